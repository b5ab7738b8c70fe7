import type { Ledger } from "../ledger.ts";
import { max } from "../limit.ts";
import { subtreeOf, type TenantNode } from "../tree.ts";
import type { AmountsByKey, Borrower, FormerLease, KeyState } from "./borrower.ts";
import { openPoolAccounts, type PoolState, worstCaseOf } from "./pool_state.ts";
import { type BorrowerState, StabilityTracker } from "./stability.ts";
import { awaitsRecount, type LeaseStep, StepPlanner } from "./steps.ts";
import { planTargets } from "./targets.ts";

/**
 * After this many refused creations, the pool stops waiting for a quota. A namespace without one is not limited by the
 * pool, so waiting would protect nothing.
 */
const MAX_CREATE_FAILURES = 3;

/** Identifies a write. The `claim` of a former lease needs no more than this. */
export type LeaseWrite = Pick<LeaseStep, "action" | "namespace" | "quota">;

interface LeasePlan {
  readonly steps: readonly LeaseStep[];
  /** The former leases to claim. Nothing else about them is changed. */
  readonly claims: readonly LeaseWrite[];
  /** By namespace: the demand that exceeds its lease. */
  readonly unmet: ReadonlyMap<string, AmountsByKey>;
  /** The leases add up to more than a limit, and existing usage does not explain the excess. */
  readonly overlent: boolean;
  /** More steps may become possible as time passes, with no change in the cluster. */
  readonly waiting: boolean;
}

/** `refused` means that the write certainly did not happen. `unknown` means that it may have happened, or still may. */
type StepResult = "done" | "refused" | "unknown";

/**
 * Plans the leases of all Leased pools during one leadership term. The pool quotas are the only durable state.
 *
 * The caller must guarantee two things:
 * - A pool is not planned again until every step of its last plan has a reported result, and the input shows every
 *   quota that was written.
 * - A `claim` is sent only if leadership was confirmed after its quota was read.
 */
export class LeasePlanner {
  readonly #trackers = new Map<string, StabilityTracker>();
  /** Quotas that a write with an unknown result could still change. A new claim makes that write fail. */
  readonly #uncertain = new Set<string>();
  /** For each missing quota, how many times its creation was refused. */
  readonly #createFailures = new Map<string, number>();

  constructor(readonly term: string, private readonly settleMs: number) {}

  /** `now` is in milliseconds, on a monotonic clock. */
  plan(
    ledger: Ledger,
    root: TenantNode,
    borrowers: readonly Borrower[],
    former: readonly FormerLease[],
    now: number,
  ): LeasePlan {
    const states = borrowers.map((borrower) => this.#trackerOf(borrower).read(borrower, now));
    const isClaimed = ({ node, quotas }: BorrowerState, name: string): boolean => {
      const [id, quota] = [`${node.name}/${name}`, quotas.get(name)];
      if (quota === undefined) return (this.#createFailures.get(id) ?? 0) >= MAX_CREATE_FAILURES;
      this.#createFailures.delete(id);
      return quota.term === this.term && !this.#uncertain.has(id);
    };
    const open = former.filter(({ active }) => active);
    const claims = open
      .filter(({ namespace, quota, state }) => state.term !== this.term || this.#uncertain.has(`${namespace}/${quota}`))
      .map(({ namespace, quota }): LeaseWrite => ({ action: "claim", namespace, quota }));
    const mayRaise = claims.length === 0 && !open.some(({ state }) => awaitsRecount(state)) &&
      !states.some(({ recentlyReplaced }) => recentlyReplaced);
    const worstCase = openPoolAccounts({ ledger, root, states, former }, worstCaseOf);
    // A lease that a pool answers for is not lent again, but it is no reason to cut the leases of those who stay.
    const pool = { ledger, root, states, former: former.filter(({ placed }) => !placed) };
    return {
      steps: new StepPlanner(states, planTargets(pool), worstCase, isClaimed).steps(mayRaise),
      claims,
      unmet: new Map(states.map((borrower) => [borrower.node.name, unmetOf(borrower)])),
      overlent: isOverlent(pool),
      waiting: borrowers.some((borrower) => this.#trackerOf(borrower).isWaiting(now)),
    };
  }

  report({ action, namespace, quota }: LeaseWrite, outcome: StepResult): void {
    const id = `${namespace}/${quota}`;
    if (outcome === "unknown") this.#uncertain.add(id);
    else if (outcome === "done" && action === "claim") this.#uncertain.delete(id);
    else if (outcome === "refused" && action === "create") {
      this.#createFailures.set(id, (this.#createFailures.get(id) ?? 0) + 1);
    }
  }

  /** Drops the state of all other namespaces, which are in no Leased pool and have no former lease. */
  retain(namespaces: ReadonlySet<string>): void {
    for (const known of [this.#trackers, this.#uncertain, this.#createFailures]) {
      for (const id of known.keys()) if (!namespaces.has(id.split("/")[0]!)) known.delete(id);
    }
  }

  #trackerOf({ node: { name } }: Borrower): StabilityTracker {
    if (!this.#trackers.has(name)) this.#trackers.set(name, new StabilityTracker(this.settleMs));
    return this.#trackers.get(name)!;
  }
}

/** Returns the demand that exceeds the lease. Inferred demand counts as one object, since more is only a guess. */
function unmetOf({ refusedDemand, inferredDemand, keyStates, active }: BorrowerState): AmountsByKey {
  const unmet = new Map<string, bigint>();
  for (const [key, { spec = 0n, used }] of active ? keyStates : []) {
    const refused = refusedDemand.reduce((sum, { unit, count }) => sum + (unit.get(key) ?? 0n) * count, 0n);
    const asked = inferredDemand.reduce((most, { unit }) => max(most, unit.get(key) ?? 0n), refused);
    if (asked > 0n && used + asked > spec) unmet.set(key, used + asked - max(spec, used));
  }
  return unmet;
}

/** Ignores uncharged usage. Objects look uncharged for a moment while they are deleted, which would make Ready flap. */
function isOverlent(pool: PoolState): boolean {
  const lentTo = (keyState: KeyState, borrower: Pick<Borrower, "active">): bigint =>
    worstCaseOf({ ...keyState, used: keyState.charged ?? keyState.used, uncharged: 0n }, borrower);
  const used = openPoolAccounts(pool, ({ used }) => used);
  return [...openPoolAccounts(pool, lentTo)].some(([key, lent]) =>
    subtreeOf(pool.ledger.tree, pool.root).some((node) => {
      const limit = lent.base.limit(node);
      return limit !== null && lent.load(node) > max(limit, used.get(key)!.load(node));
    })
  );
}
