import { isCpuOrMemory, resourceOf, scopeOf, unitOf } from "../key.ts";
import { max } from "../limit.ts";
import { poolQuotaName } from "../pools.ts";
import { type Borrower, type KeyState, keyStateOf, type PendingObjects } from "./borrower.ts";

/**
 * These three constants are multiples of the settling time (`--settle`). This one is how long to wait when a quota
 * reports more usage than the objects explain, because admitted objects may not be stored yet.
 */
const IN_FLIGHT_PERIODS = 5;
/** How long a namespace keeps a raise that it was given because its lease was full. */
const GRACE_PERIODS = 5;
/** How long to wait for usage that never settles. */
const MAX_WAIT_PERIODS = 8;

/** A borrower, with the facts that are derived from its recent changes. */
export interface BorrowerState extends Borrower {
  readonly keyStates: ReadonlyMap<string, KeyState>;
  /**
   * - `settled`: nothing was admitted recently, so a recount would miss nothing.
   * - `changing`: usage changed within the settling time.
   * - `growing`: usage has kept changing for too long. The quota must be sealed to make it settle.
   * - `churning`: like `growing`, but objects are also being deleted. Each deletion makes Kubernetes recount, which
   *   lifts a seal, so an edit adds no further risk.
   */
  readonly stability: "settled" | "changing" | "growing" | "churning";
  /** The lease was raised recently because it was full. */
  readonly recentlyRaised: boolean;
  /**
   * A new pool quota has just taken the place of another, as after a rename. Objects that only the old one admitted may
   * not be visible yet, so the namespace may hold more than its figures say.
   */
  readonly recentlyReplaced: boolean;
  /** The quota and the objects disagree on usage, and no edit has made Kubernetes recount since. */
  readonly miscounted: boolean;
  /**
   * Demand inferred from a lease that the namespace has filled: enough copies of its largest object to double its
   * usage. A refused bare pod leaves no Event, so a full lease is the only evidence of it.
   */
  readonly inferredDemand: readonly PendingObjects[];
}

/**
 * Tracks how one namespace's usage has changed recently. Safety does not depend on this state surviving: a new leader
 * starts without it, and waits for usage to settle.
 */
export class StabilityTracker {
  #last: ReadonlyMap<string, KeyState> = new Map();
  #changedAt = -Infinity;
  #changingSince = -Infinity;
  #fellAt = -Infinity;
  #raisedAt = -Infinity;
  #replacedAt = -Infinity;
  /** The keys whose quota has gone, until a new one has counted them. */
  readonly #lost = new Set<string>();
  #recounted = false;
  #wasSettled = true;
  /**
   * The key groups whose lease the namespace filled by growing. A lease that was cut down to its usage implies no
   * demand.
   */
  readonly #fullGroups = new Set<string>();

  constructor(private readonly settleMs: number) {}

  read(borrower: Borrower, now: number): BorrowerState {
    const { node, keys, quotas, counted } = borrower;
    const keyStates = new Map(
      keys.map((key) => [key, keyStateOf(quotas.get(poolQuotaName(node, key)), counted.get(key), key)]),
    );
    const grown = new Set([...keyStates].filter(([key, keyState]) => this.#record(key, keyState, now)).map(groupOf));
    this.#last = keyStates;
    const all = [...keyStates.values()];
    const unexplained = all.some(({ counted, used }) => counted !== undefined && counted.total < used);
    const settled = now - this.#changedAt >= this.settleMs * (unexplained ? IN_FLIGHT_PERIODS : 1);
    if (this.#wasSettled) this.#changingSince = now;
    this.#wasSettled = settled;
    return {
      ...borrower,
      keyStates,
      stability: settled ? "settled" : this.#unsettledState(now),
      recentlyRaised: now - this.#raisedAt < this.settleMs * GRACE_PERIODS,
      recentlyReplaced: this.#isRecentlyReplaced(now),
      miscounted: !this.#recounted && (unexplained || all.some(({ uncharged }) => uncharged > 0n)),
      inferredDemand: this.#inferDemand(keyStates, grown),
    };
  }

  /** Returns whether the namespace's state can change just because time passes. */
  isWaiting(now: number): boolean {
    return !this.#wasSettled || now - this.#raisedAt < this.settleMs * GRACE_PERIODS || this.#isRecentlyReplaced(now);
  }

  #isRecentlyReplaced(now: number): boolean {
    return now - this.#replacedAt < this.settleMs * IN_FLIGHT_PERIODS;
  }

  #unsettledState(now: number): BorrowerState["stability"] {
    const maxWaitMs = this.settleMs * MAX_WAIT_PERIODS;
    if (now - this.#changingSince < maxWaitMs) return "changing";
    return now - this.#fellAt < maxWaitMs ? "churning" : "growing";
  }

  /** Records any change in one key, and returns whether its usage grew. */
  #record(key: string, keyState: KeyState, now: number): boolean {
    const last = this.#last.get(key);
    const [total, before] = [keyState.counted?.total, last?.counted?.total];
    if (keyState.spec !== last?.spec) this.#recounted = last?.spec !== undefined;
    if ((keyState.spec ?? 0n) > (last?.spec ?? 0n) && this.#fullGroups.has(groupOf([key]))) this.#raisedAt = now;
    if (last?.spec !== undefined && keyState.spec === undefined) this.#lost.add(key);
    if (keyState.charged !== undefined && this.#lost.delete(key)) this.#replacedAt = now;
    // The first count of a new quota is not a change if it matches what the objects already showed.
    if (last !== undefined && total === before && (keyState.charged ?? total) === (last.charged ?? before)) {
      return false;
    }
    this.#changedAt = now;
    this.#recounted = false;
    if (last !== undefined && (total ?? keyState.used) < (before ?? last.used)) this.#fellAt = now;
    return keyState.used > (last?.used ?? 0n) || (total ?? 0n) > (before ?? 0n);
  }

  #inferDemand(keyStates: ReadonlyMap<string, KeyState>, grown: ReadonlySet<string>): PendingObjects[] {
    const inferredDemand: PendingObjects[] = [];
    for (const [group, entries] of Map.groupBy(keyStates, groupOf)) {
      const sized = entries.map(([key, keyState]) => ({ key, ...keyState, size: sizeOf(key, keyState) }))
        .filter(({ size }) => size > 0n);
      const full = sized.some(({ spec, charged = 0n, size }) => spec !== undefined && spec - charged < size);
      if (!full) this.#fullGroups.delete(group);
      else if (grown.has(group)) this.#fullGroups.add(group);
      if (!this.#fullGroups.has(group)) continue;
      const count = sized.reduce((most, { used, size }) => max(most, used / size), 1n);
      inferredDemand.push({ unit: new Map(sized.map(({ key, size }) => [key, size])), count });
    }
    return inferredDemand;
  }
}

/**
 * Returns the key's group. The keys that every pod needs together form one group for each scope; any other key is its
 * own group.
 */
function groupOf([key]: readonly [key: string, ...unknown[]]): string {
  const resource = resourceOf(key);
  return isCpuOrMemory(resource) || resource === "pods" || resource === "count/pods" ? `@${scopeOf(key) ?? ""}` : key;
}

function sizeOf(key: string, { counted }: KeyState): bigint {
  return counted?.largest ?? unitOf(key);
}
