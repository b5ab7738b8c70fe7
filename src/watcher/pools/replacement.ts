import { amountsOf } from "../../model/charge.ts";
import type { Quota } from "../../kube/objects.ts";
import { canonicalKey, resourceOf } from "../../model/key.ts";
import { POOL_SUFFIX } from "../../model/names.ts";
import { toScope, usageKey } from "../../model/scope.ts";
import type { ClusterState } from "../cluster_state.ts";
import { isPoolQuota, TENANT_LABEL } from "./marks.ts";
import type { PoolQuota } from "./pool_quota.ts";

/**
 * Returns whether the namespace can do without a pool quota that no pool needs. `poolQuotas` are those that it should
 * have. Flux may apply a rendered quota long after the Tenant, and until then the old one allows the whole pool.
 */
export function isReplaced(cluster: ClusterState, obsolete: Quota, poolQuotas: readonly PoolQuota[]): boolean {
  if (!poolQuotas.every(({ isEnforced }) => isEnforced)) return false;
  const { namespace, name } = obsolete.metadata;
  const node = cluster.hierarchy.tree.namespaces.get(namespace!);
  const others = cluster.quotas.get(namespace)!.filter((quota) => !isPoolQuota(quota));
  const rendered = others.filter(({ metadata }) =>
    metadata.labels?.[TENANT_LABEL] !== undefined || metadata.name + POOL_SUFFIX === name
  );
  const pooled = poolQuotas.flatMap(({ keys, scope }) => keys.map((key) => usageKey(resourceOf(key), scope)));
  const accounts = [...cluster.ledger.accounts.values()];
  return [...limitsOf(obsolete, "spec").keys()].filter((key) => !pooled.includes(key)).every((key) => {
    const limit = node && accounts.find((account) => account.usageKey === key)?.limit(node);
    // Where the tree sets no limit, a rendered quota that still has the key is from before the change.
    if (limit === undefined || limit === null) return !rendered.some((quota) => limitsOf(quota, "spec").has(key));
    return others.some((quota) => (limitsOf(quota, "status").get(key) ?? limit + 1n) <= limit);
  });
}

/** The quota's `hard` amounts, by usage key. */
function limitsOf(quota: Quota, part: "spec" | "status"): Map<string, bigint> {
  const scope = toScope(quota.spec ?? {});
  return new Map(
    [...amountsOf(quota[part]?.hard)].map(([name, amount]) => [usageKey(canonicalKey(name), scope), amount]),
  );
}
