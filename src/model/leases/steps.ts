import { max, min, remainder } from "../limit.ts";
import { keysByQuota } from "../pools.ts";
import { type Holdings, isSame, type LeaseQuota, type Position } from "./borrower.ts";
import type { Standing } from "./history.ts";
import type { Room } from "./room.ts";

/** One write to one pool quota. Each but `create` is made only to the version of the quota that it was planned on. */
export interface Step {
  /**
   * `claim` marks the quota with this leader's term, which fails every write planned on an earlier version.
   * `seal` pulls `status.hard` down to `status.used`: admission stops, and Kubernetes does not recount.
   * `set` seals, then writes `spec.hard`; Kubernetes recounts with nothing on its way, and so lifts the seal.
   * `unseal` lifts a seal that no edit is going to.
   */
  readonly action: "create" | "claim" | "seal" | "set" | "unseal";
  readonly standing: Standing;
  readonly quota: string;
  /** The quota's `spec.hard` after the step. */
  readonly hard: Holdings;
}

/** The most that a namespace could come to hold under its quota as it stands. */
export function reachOf({ spec = 0n, enforced = 0n, used, uncharged }: Position, { open }: Standing): bigint {
  return open ? max(used, max(spec, enforced) + uncharged) : used;
}

/** `status.hard` for a seal; undefined if the quota admits nothing as it is. */
export function sealedHard({ enforced, charged }: LeaseQuota): Holdings | undefined {
  const sealed = new Map([...enforced].map(([key, hard]) => [key, min(hard, charged.get(key) ?? null)]));
  return isSame(sealed, enforced) ? undefined : sealed;
}

interface Entry {
  readonly standing: Standing;
  readonly name: string;
  readonly keys: readonly string[];
  readonly quota: LeaseQuota | undefined;
  /** No other leader can write it any more. */
  readonly claimed: boolean;
}

/** Turns targets into the writes that are safe now, in whatever order they land and whether or not they do. */
export class Stepper {
  readonly #entries: Entry[];

  constructor(
    standings: readonly Standing[],
    private readonly targets: ReadonlyMap<string, Room>,
    /** Holds each namespace's reach, and grows with every raise that is planned. */
    private readonly reach: ReadonlyMap<string, Room>,
    isClaimed: (standing: Standing, name: string) => boolean,
  ) {
    this.#entries = standings.filter(({ open }) => open).flatMap((standing) =>
      [...keysByQuota(standing)].map(([name, keys]) => {
        return { standing, name, keys, quota: standing.quotas.get(name), claimed: isClaimed(standing, name) };
      })
    );
  }

  steps(): Step[] {
    const steps = new Map(this.#entries.map((entry) => [entry, this.#establish(entry) ?? this.#lower(entry)]));
    // The ledger can be trusted when no other leader's write can still land, and every recount has been seen.
    if (this.#entries.every((entry) => entry.claimed && (entry.quota === undefined || isSettled(entry)))) {
      const moreToCome = [...steps.values()].some((step) => step?.action === "set");
      const idle = this.#entries.filter((entry) => steps.get(entry) === undefined && isEditable(entry));
      idle.sort((a, b) => Number(isHungry(b.standing)) - Number(isHungry(a.standing)));
      for (const entry of idle) steps.set(entry, this.#raise(entry, moreToCome));
    }
    return [...steps].flatMap(([entry, step]) => step ?? this.#unseal(entry) ?? []);
  }

  /** A new quota starts at the budget or the usage. No version guards a creation, so it must lend nothing. */
  #establish(entry: Entry): Step | undefined {
    if (entry.quota === undefined) return step("create", entry, this.#each(entry, (key) => this.#floor(entry, key)));
    return entry.claimed ? undefined : step("claim", entry, entry.quota.spec);
  }

  #lower(entry: Entry): Step | undefined {
    const { standing, quota } = entry;
    const hard = this.#each(entry, (key, position) => {
      if (position.spec === undefined) return this.#floor(entry, key);
      // Any edit makes Kubernetes recount. This one is undone as soon as the count is right.
      const error = standing.miscounted && standing.motion === "still" ? errorOf(position) : 0n;
      return min(remainder(position.spec, error), this.#wanted(entry, key, position));
    });
    if (isSame(hard, quota!.spec)) return undefined;
    if (isEditable(entry)) return step("set", entry, hard);
    const mustStop = standing.motion === "restless" && !awaitsRecount(quota!) && sealedHard(quota!) !== undefined;
    return mustStop ? step("seal", entry, quota!.spec) : undefined;
  }

  /** Part of a raise is worth a write only to a namespace that is waiting, and only if nothing more is being freed. */
  #raise(entry: Entry, moreToCome: boolean): Step | undefined {
    const { standing, standing: { node } } = entry;
    const wanted = this.#each(entry, (key, position) => this.#wanted(entry, key, position));
    if (isSame(wanted, entry.quota!.spec)) return undefined;
    const hard = this.#each(entry, (key, { spec, uncharged }) => {
      const room = this.reach.get(key)!;
      return room.isOver(node) ? spec! : min(wanted.get(key)!, room.load(node) + room.free(node)! - uncharged);
    });
    if (!isSame(hard, wanted) && (moreToCome || !admitsMore(entry, hard))) return undefined;
    for (const [key, amount] of hard) {
      this.reach.get(key)!.growTo(node, amount + standing.positions.get(key)!.uncharged);
    }
    return step("set", entry, hard);
  }

  #unseal(entry: Entry): Step | undefined {
    return entry.quota?.sealed && isEditable(entry) ? step("unseal", entry, entry.quota.spec) : undefined;
  }

  #wanted({ standing }: Entry, key: string, { uncharged }: Position): bigint {
    return this.targets.get(key)!.load(standing.node) - uncharged;
  }

  #floor({ standing: { node, positions } }: Entry, key: string): bigint {
    return max(this.reach.get(key)!.account.budget(node), positions.get(key)!.used);
  }

  #each({ standing, keys }: Entry, amount: (key: string, position: Position) => bigint): Holdings {
    return new Map(keys.map((key) => [key, amount(key, standing.positions.get(key)!)]));
  }
}

function step(action: Step["action"], { standing, name }: Entry, hard: Holdings): Step {
  return { action, standing, quota: name, hard };
}

function isSettled({ keys, quota }: Entry): boolean {
  return keys.every((key) => quota!.spec.has(key)) && !awaitsRecount(quota!);
}

function awaitsRecount({ spec, enforced, sealed }: LeaseQuota): boolean {
  return !sealed && !isSame(spec, enforced);
}

function isEditable({ standing: { motion }, quota }: Entry): boolean {
  return (motion === "still" || motion === "churning") && !awaitsRecount(quota!);
}

function isHungry({ wants, guesses }: Standing): boolean {
  return wants.length + guesses.length > 0;
}

function errorOf({ counted, used, uncharged }: Position): bigint {
  return uncharged + used - (counted?.total ?? used);
}

/** Whether one more object that is waited for fits under `hard` than does now, in all of this quota's keys. */
function admitsMore({ standing: { wants, guesses, positions }, quota }: Entry, hard: Holdings): boolean {
  const fitting = (unit: Holdings, under: Holdings): bigint | null =>
    [...under].reduce<bigint | null>((count, [key, amount]) => {
      const size = unit.get(key);
      return size ? min(remainder(amount, positions.get(key)?.charged ?? 0n) / size, count) : count;
    }, null);
  return [...wants, ...guesses].some(({ unit }) => (fitting(unit, hard) ?? 0n) > (fitting(unit, quota!.spec) ?? 0n));
}
