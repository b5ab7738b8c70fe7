import { idOf } from "../../kube/objects.ts";
import type { Pool } from "../../model/pools.ts";
import { ancestorsOf } from "../../model/tree.ts";
import type { LeaderContext } from "../context.ts";
import { type ClusterState, isActive } from "../cluster_state.ts";
import type { WorkItem } from "../work_queue.ts";
import { InventoryReader, type PoolInventory } from "./inventory.ts";
import { LeasedPoolReconciler } from "./leased_pool_reconciler.ts";
import { isOwnedByTenant, isPoolQuota, TENANT_LABEL, withMarks } from "./marks.ts";
import type { PoolReport } from "./pool_report.ts";
import { RepairLog } from "./repair_log.ts";
import { reconcileSharedQuota } from "./shared_quota.ts";

/** Computes all writes to pool quotas, for both Shared and Leased pools. */
export class PoolReconciler {
  readonly #inventory: InventoryReader;
  readonly #leases: LeasedPoolReconciler;
  readonly #repairs: RepairLog;

  constructor(private readonly context: LeaderContext) {
    this.#inventory = new InventoryReader(context);
    this.#leases = new LeasedPoolReconciler(context);
    this.#repairs = new RepairLog(context.log);
  }

  reconcile(cluster: ClusterState): PoolReport {
    const empty = { work: [], pending: [], overlent: [], leases: new Map(), nextPassMs: Infinity };
    if (this.context.statusOnly) return { ...empty, held: new Map(), handovers: new Map() };
    const inventory = this.#inventory.read(cluster);
    const { pools, poolQuotas, held, pending } = inventory;
    const report: PoolReport = { ...empty, held, handovers: pending };
    const untilHandover = this.context.handoverMs - this.context.caches.unchangedMs;
    if (pending.size > 0 && untilHandover > 0) report.nextPassMs = untilHandover;
    this.#repairs.observe([...poolQuotas.values()].flat().filter(({ node }) => isActive(cluster, node)));
    this.#leases.retain(pools.filter(({ leased }) => leased), pending.keys());
    for (const pool of pools) this.#reconcilePool(cluster, pool, inventory, report);
    report.pending.push(...unlistedNamespaces(cluster, pools));
    report.work.push(...this.#tidy(cluster, inventory));
    return report;
  }

  #reconcilePool(cluster: ClusterState, pool: Pool, inventory: PoolInventory, report: PoolReport): void {
    const { poolQuotas } = inventory;
    const active = pool.members.map(({ node }) => node).filter((node) => isActive(cluster, node));
    for (const node of active) {
      if (!poolQuotas.get(node.name)!.every(({ isEnforced }) => isEnforced)) report.pending.push(node);
    }
    if (pool.leased) return this.#leases.reconcile(cluster, pool, inventory, report);
    if (report.held.has(pool.root)) return;
    for (const poolQuota of active.flatMap(({ name }) => poolQuotas.get(name)!)) {
      if (!poolQuota.moving) report.work.push(...reconcileSharedQuota(this.context, cluster, poolQuota));
    }
  }

  /** Deletes obsolete quotas, and removes the owner references that their pools will not remove soon. */
  #tidy(cluster: ClusterState, { loans, obsolete, pending, held }: PoolInventory): WorkItem[] {
    const { writer, caches: { quotas } } = this.context;
    const deleted = new Set(obsolete);
    return loans.flatMap((loan): WorkItem[] => {
      const { object, namespace } = loan;
      if (!deleted.has(loan) && !isOwnedByTenant(object) || !isActive(cluster, { name: namespace })) return [];
      const id = idOf(object.metadata);
      if (deleted.has(loan)) return [{ id, run: () => writer.remove(quotas, object) }];
      const isLeftAlone = pending.has(loan) || held.has(cluster.ledger.tree.namespaces.get(namespace)!);
      return isLeftAlone ? [{ id, run: () => writer.update(quotas, withMarks(object, loan)) }] : [];
    });
  }
}

/**
 * Finds the namespaces that no Tenant has and no pool quota limits, although their rendered quotas are for a Leased
 * pool. Each of them can use the whole pool.
 */
function unlistedNamespaces(cluster: ClusterState, pools: readonly Pool[]): PoolReport["pending"] {
  const { tree } = cluster.ledger;
  const roots = new Set(pools.filter(({ leased }) => leased).map(({ root }) => root));
  const unlisted: PoolReport["pending"] = [];
  for (const [name = "", quotas] of cluster.quotas) {
    if (tree.namespaces.has(name) || !isActive(cluster, { name }) || quotas.some(isPoolQuota)) continue;
    const parent = quotas.flatMap(({ metadata }) => tree.tenants.get(metadata.labels?.[TENANT_LABEL] ?? "") ?? [])[0];
    if (parent && [parent, ...ancestorsOf(parent)].some((each) => roots.has(each))) unlisted.push({ name, parent });
  }
  return unlisted;
}
