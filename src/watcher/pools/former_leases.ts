import { scopeOf } from "../../model/key.ts";
import type { FormerLease } from "../../model/leases/borrower.ts";
import { formerLendersIn } from "../../model/leases/handover.ts";
import type { Pool } from "../../model/pools.ts";
import { scopeFor, toScope } from "../../model/scope.ts";
import { type ClusterState, countedIn, isActive } from "../cluster_state.ts";
import type { LeaderContext } from "../context.ts";
import type { PoolInventory } from "./inventory.ts";
import { stateOf } from "./quota_state.ts";

/** Returns the pool quotas that still count against the pool, although their namespaces have left some of its tenants. */
export function formerLeasesOf(
  { caches }: LeaderContext,
  cluster: ClusterState,
  pool: Pool,
  { pending, placements }: PoolInventory,
): FormerLease[] {
  const { tree } = cluster.ledger;
  return [...pending.keys()].flatMap((loan) => {
    const { namespace, quota, object } = loan;
    const place = placements.get(namespace);
    const lenders = formerLendersIn(tree, pool, loan, place);
    if (lenders.length === 0) return [];
    const { signature } = toScope(object.spec ?? {});
    const keys = tree.keys.filter((key) => scopeFor(key, tree.declarations.scopes).signature === signature);
    // Several QuotaScopes may say the same thing.
    return [...Map.groupBy(keys, scopeOf)].map(([scope, keys]): FormerLease => ({
      namespace,
      quota,
      lenders,
      state: stateOf(object, scope),
      active: isActive(cluster, { name: namespace }),
      counted: countedIn(caches, cluster, namespace, keys),
      placed: place?.pool.leased === true,
    }));
  });
}
