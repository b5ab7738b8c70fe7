import { max, min, remainder } from "../limit.ts";
import { type AmountsByKey, type KeyState, type QuotaState, sameAmounts } from "./borrower.ts";
import type { BorrowerState } from "./stability.ts";
import type { PoolAccount } from "./pool_account.ts";

/** One change to one pool quota. Except for `create`, it applies only to the resourceVersion that it was planned on. */
export interface LeaseStep {
  /**
   * - `claim` annotates the quota with this leader's term. It acts as a fence: every write that was planned on an
   *   earlier version now fails.
   * - `seal` lowers `status.hard` to `status.used`. Admission stops, and Kubernetes does not recount.
   * - `set` seals the quota and then writes `spec.hard`. Kubernetes recounts while no admission is in flight, and the
   *   recount lifts the seal.
   * - `unseal` restores `status.hard` of a sealed quota that needs no edit.
   */
  readonly action: "create" | "claim" | "seal" | "set" | "unseal";
  readonly borrower: BorrowerState;
  readonly namespace: string;
  readonly quota: string;
  /** The quota's `spec.hard` after the step. */
  readonly hard: AmountsByKey;
}

/** Returns the `status.hard` that seals the quota, or undefined if the quota already admits nothing. */
export function sealedHard({ enforced, charged }: QuotaState): AmountsByKey | undefined {
  const sealed = new Map([...enforced].map(([key, hard]) => [key, min(hard, charged.get(key) ?? null)]));
  return sameAmounts(sealed, enforced) ? undefined : sealed;
}

interface QuotaEntry {
  readonly borrower: BorrowerState;
  readonly name: string;
  readonly keys: readonly string[];
  readonly quota: QuotaState | undefined;
  /** This term has claimed the quota, so no other leader's write can still be applied. */
  readonly claimed: boolean;
}

/** Turns target leases into steps that are safe now. They stay safe in any order, and also if some of them fail. */
export class StepPlanner {
  readonly #entries: QuotaEntry[];

  constructor(
    states: readonly BorrowerState[],
    private readonly targets: ReadonlyMap<string, PoolAccount>,
    /** The load of each namespace is its worst case. Every planned raise is added to it. */
    private readonly worstCase: ReadonlyMap<string, PoolAccount>,
    isClaimed: (borrower: BorrowerState, name: string) => boolean,
  ) {
    this.#entries = states.filter(({ active }) => active).flatMap((borrower) =>
      [...borrower.keysByQuota].map(([name, keys]) => {
        return { borrower, name, keys, quota: borrower.quotas.get(name), claimed: isClaimed(borrower, name) };
      })
    );
  }

  /** `mayRaise` is false while a former or replaced lease could still grow. */
  steps(mayRaise: boolean): LeaseStep[] {
    const steps = new Map(this.#entries.map((entry) => [entry, this.#createOrClaim(entry) ?? this.#lower(entry)]));
    // Raising is safe only when no other leader's write can still be applied and every pending recount has been seen.
    if (
      mayRaise && this.#entries.every((entry) => entry.claimed && (entry.quota === undefined || isRecounted(entry)))
    ) {
      const moreToCome = [...steps.values()].some((step) => step?.action === "set");
      const idle = this.#entries.filter((entry) =>
        steps.get(entry) === undefined && isEditable(entry) && !entry.borrower.moving
      );
      idle.sort((a, b) => Number(hasDemand(b.borrower)) - Number(hasDemand(a.borrower)));
      for (const entry of idle) steps.set(entry, this.#raise(entry, moreToCome));
    }
    return [...steps].flatMap(([entry, step]) => step ?? this.#unseal(entry) ?? []);
  }

  /**
   * A new quota starts at the greater of budget and usage. A creation has no resourceVersion precondition and could be
   * applied late, so it must not lend anything.
   */
  #createOrClaim(entry: QuotaEntry): LeaseStep | undefined {
    if (entry.quota === undefined) return step("create", entry, this.#each(entry, (key) => this.#floor(entry, key)));
    return entry.claimed ? undefined : step("claim", entry, entry.quota.spec);
  }

  #lower(entry: QuotaEntry): LeaseStep | undefined {
    const { borrower, quota } = entry;
    const hard = this.#each(entry, (key, keyState) => {
      if (keyState.spec === undefined) return this.#floor(entry, key);
      // To correct a miscount, lower the lease by the error: any edit makes Kubernetes recount. A later plan raises it
      // again.
      const error = borrower.miscounted && borrower.stability === "settled" ? miscountOf(keyState) : 0n;
      return min(remainder(keyState.spec, error), this.#wanted(entry, key, keyState));
    });
    if (sameAmounts(hard, quota!.spec)) return undefined;
    if (isEditable(entry)) return step("set", entry, hard);
    const mustStop = borrower.stability === "growing" && !awaitsRecount(quota!) && sealedHard(quota!) !== undefined;
    return mustStop ? step("seal", entry, quota!.spec) : undefined;
  }

  /** A partial raise is written only if it admits a waiting object and no more capacity is about to be freed. */
  #raise(entry: QuotaEntry, moreToCome: boolean): LeaseStep | undefined {
    const { borrower, borrower: { node } } = entry;
    const wanted = this.#each(entry, (key, keyState) => this.#wanted(entry, key, keyState));
    if (sameAmounts(wanted, entry.quota!.spec)) return undefined;
    const hard = this.#each(entry, (key, { spec, uncharged }) => {
      const account = this.worstCase.get(key)!;
      return account.isOver(node) ? spec! : min(wanted.get(key)!, account.load(node) + account.free(node)! - uncharged);
    });
    if (!sameAmounts(hard, wanted) && (moreToCome || !admitsMore(entry, hard))) return undefined;
    for (const [key, amount] of hard) {
      this.worstCase.get(key)!.growTo(node, amount + borrower.keyStates.get(key)!.uncharged);
    }
    return step("set", entry, hard);
  }

  #unseal(entry: QuotaEntry): LeaseStep | undefined {
    return entry.quota?.sealed && isEditable(entry) ? step("unseal", entry, entry.quota.spec) : undefined;
  }

  #wanted({ borrower }: QuotaEntry, key: string, { uncharged }: KeyState): bigint {
    return this.targets.get(key)!.load(borrower.node) - uncharged;
  }

  #floor({ borrower: { node, keyStates } }: QuotaEntry, key: string): bigint {
    return max(this.worstCase.get(key)!.base.budget(node), keyStates.get(key)!.used);
  }

  #each({ borrower, keys, quota }: QuotaEntry, amount: (key: string, keyState: KeyState) => bigint): AmountsByKey {
    const amounts = new Map(borrower.moving ? quota?.spec : undefined);
    for (const key of keys) amounts.set(key, amount(key, borrower.keyStates.get(key)!));
    return amounts;
  }
}

function step(action: LeaseStep["action"], { borrower, name }: QuotaEntry, hard: AmountsByKey): LeaseStep {
  return { action, borrower, namespace: borrower.node.name, quota: name, hard };
}

function isRecounted({ keys, quota }: QuotaEntry): boolean {
  return keys.every((key) => quota!.spec.has(key)) && !awaitsRecount(quota!);
}

export function awaitsRecount({ spec, enforced, sealed }: QuotaState): boolean {
  return !sealed && !sameAmounts(spec, enforced);
}

function isEditable({ borrower: { stability }, quota }: QuotaEntry): boolean {
  return (stability === "settled" || stability === "churning") && !awaitsRecount(quota!);
}

function hasDemand({ refusedDemand, inferredDemand }: BorrowerState): boolean {
  return refusedDemand.length + inferredDemand.length > 0;
}

function miscountOf({ counted, used, uncharged }: KeyState): bigint {
  return uncharged + used - (counted?.total ?? used);
}

/** Returns whether `hard` admits more waiting objects than the current quota does, considering all of its keys. */
function admitsMore(
  { borrower: { refusedDemand, inferredDemand, keyStates }, quota }: QuotaEntry,
  hard: AmountsByKey,
): boolean {
  const fitting = (unit: AmountsByKey, under: AmountsByKey): bigint | null =>
    [...under].reduce<bigint | null>((count, [key, amount]) => {
      const size = unit.get(key);
      return size ? min(remainder(amount, keyStates.get(key)?.charged ?? 0n) / size, count) : count;
    }, null);
  return [...refusedDemand, ...inferredDemand].some(({ unit }) =>
    (fitting(unit, hard) ?? 0n) > (fitting(unit, quota!.spec) ?? 0n)
  );
}
