import pLimit from "p-limit";
import { ApiError } from "../../kube/errors.ts";
import type { Borrower, FormerLease } from "../../model/leases/borrower.ts";
import type { Loan } from "../../model/leases/handover.ts";
import { LeasePlanner, type LeaseWrite } from "../../model/leases/planner.ts";
import type { Pool, PoolMember } from "../../model/pools.ts";
import type { NamespaceNode } from "../../model/tree.ts";
import type { LeaderContext } from "../context.ts";
import { type ClusterState, countedIn, isActive } from "../cluster_state.ts";
import type { WorkItem } from "../work_queue.ts";
import { formerLeasesOf } from "./former_leases.ts";
import type { PoolInventory } from "./inventory.ts";
import { claimFormerLease, executeStep } from "./lease_step.ts";
import type { LeaseStatus, PoolReport } from "./pool_report.ts";
import type { PoolQuota } from "./pool_quota.ts";

const MAX_CONCURRENT_STEPS = 8;
/** The interval between plans while a namespace's usage is settling. */
const SETTLING_MS = 50;
/**
 * After each plan, a pool rests for this many times as long as the plan took. Planning a pool of a thousand namespaces
 * takes several times as long as the rest of a pass, and status must not wait for that in every pass.
 */
const REST_FACTOR = 4;
const MAX_REST_MS = 1000;

type Writes = ReadonlyMap<LeaseWrite, () => Promise<void>>;

/** What a pool's last plan reports. */
interface Outcome {
  readonly leases: ReadonlyMap<NamespaceNode, LeaseStatus>;
  readonly overlent: boolean;
}

/**
 * Feeds the cached state to the `LeasePlanner` and executes its steps, keeping the guarantees that the planner
 * requires.
 */
export class LeasedPoolReconciler {
  readonly #planner: LeasePlanner;
  /**
   * The namespaces of all pools that have steps in flight. Pools are tracked by namespace because a pool's root may
   * change meanwhile.
   */
  readonly #busy = new Set<string>();
  /** A new tree has new pools, so it is planned at once. */
  readonly #last = new WeakMap<Pool, Outcome & { readonly restsUntil: number }>();

  constructor(private readonly context: LeaderContext) {
    this.#planner = new LeasePlanner(context.term.id, context.settleMs);
  }

  retain(pools: readonly Pool[], handovers: Iterable<Loan>): void {
    const members = pools.flatMap(({ members }) => members.map(({ node }) => node.name));
    this.#planner.retain(new Set([...members, ...[...handovers].map(({ namespace }) => namespace)]));
    this.context.caches.refusals.follow(pools.length > 0);
  }

  reconcile(cluster: ClusterState, pool: Pool, inventory: PoolInventory, report: PoolReport): void {
    const started = performance.now();
    let last = this.#last.get(pool);
    if (last === undefined || last.restsUntil <= started) {
      const outcome = this.#plan(cluster, pool, inventory, report);
      const now = performance.now();
      last = { ...outcome, restsUntil: now + Math.min((now - started) * REST_FACTOR, MAX_REST_MS) };
      this.#last.set(pool, last);
    } else report.nextPassMs = Math.min(report.nextPassMs, last.restsUntil - started);
    for (const [node, lease] of last.leases) report.leases.set(node, lease);
    if (last.overlent) report.overlent.push(pool.root);
  }

  #plan(cluster: ClusterState, pool: Pool, inventory: PoolInventory, report: PoolReport): Outcome {
    const { context } = this;
    const poolQuotasOf = (namespace: string): readonly PoolQuota[] => inventory.poolQuotas.get(namespace)!;
    const borrowers = pool.members.map((member) => this.#borrower(cluster, member, poolQuotasOf(member.node.name)));
    const former = formerLeasesOf(context, cluster, pool, inventory);
    const { steps, claims, unmet, overlent, waiting } = this.#planner.plan(
      cluster.ledger,
      pool.root,
      borrowers,
      former,
      performance.now(),
    );
    if (waiting) report.nextPassMs = Math.min(report.nextPassMs, SETTLING_MS);
    const writes = new Map<LeaseWrite, () => Promise<void>>();
    for (const step of steps) {
      const poolQuota = poolQuotasOf(step.namespace).find(({ name }) => name === step.quota)!;
      writes.set(step, () => executeStep(context, cluster, step, poolQuota));
    }
    for (const claim of claims) {
      const quota = cluster.quotas.get(claim.namespace)!.find(({ metadata }) => metadata.name === claim.quota)!;
      writes.set(claim, () => claimFormerLease(context, quota));
    }
    if (writes.size > 0 && !report.held.has(pool.root)) report.work.push(...this.#workFor(pool, former, writes));
    const leases = new Map(borrowers.map(({ node, quotas }) => {
      const hard = quotas.size === 1
        ? [...quotas.values()][0]!.spec
        : new Map([...quotas.values()].flatMap(({ spec }) => [...spec]));
      return [node, { hard, unmet: unmet.get(node.name)! }];
    }));
    return { leases, overlent };
  }

  #workFor(pool: Pool, former: readonly FormerLease[], writes: Writes): WorkItem[] {
    const namespaces = [...pool.members.map(({ node }) => node.name), ...former.map(({ namespace }) => namespace)];
    const isBusy = (): boolean => namespaces.some((name) => this.#busy.has(name));
    if (isBusy()) return [];
    const run = async (): Promise<void> => {
      // Two pools share a namespace during its handover, and the other one may have started first.
      if (isBusy()) return;
      for (const name of namespaces) this.#busy.add(name);
      await this.#executeAll(writes).finally(() => namespaces.forEach((name) => this.#busy.delete(name)));
    };
    // Creations get their own id, so that the backoff of one that keeps failing does not delay the next transfer.
    const onlyCreates = [...writes.keys()].every(({ action }) => action === "create");
    return [{ id: `${onlyCreates ? "new quotas" : "leases"} of ${pool.root.name}`, run }];
  }

  #borrower(cluster: ClusterState, member: PoolMember, poolQuotas: readonly PoolQuota[]): Borrower {
    const { refusals } = this.context.caches;
    const { node, keys } = member;
    return {
      ...member,
      active: isActive(cluster, node),
      quotas: new Map(
        poolQuotas.flatMap((poolQuota) => poolQuota.existing ? [[poolQuota.name, poolQuota.read()!]] : []),
      ),
      counted: countedIn(this.context.caches, cluster, node.name, keys),
      refusedDemand: refusals.demandOf(node.name, poolQuotas),
      moving: poolQuotas.some(({ moving }) => moving),
    };
  }

  /** A step often conflicts with a pod's admission, so the pool backs off only if every step failed. */
  async #executeAll(writes: Writes): Promise<void> {
    if ([...writes.keys()].some(({ action }) => action === "claim")) await this.context.term.confirm();
    const errors: unknown[] = [];
    await pLimit(MAX_CONCURRENT_STEPS).map(writes, async ([step, execute]) => {
      try {
        await execute();
        this.#planner.report(step, "done");
      } catch (error) {
        this.#planner.report(step, error instanceof ApiError && error.status < 500 ? "refused" : "unknown");
        errors.push(error);
      }
    });
    if (errors.length === writes.size) throw errors[0];
  }
}
