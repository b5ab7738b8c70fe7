/** Connects the quotas and LimitRanges in the cluster with the declarations that set them. */
import type { Editable } from "../fit/raise_edit.ts";
import type { Bound, QuotaLimit } from "../fit/rules.ts";
import type { Quota } from "../kube/objects.ts";
import type { Account } from "../model/account.ts";
import { DEFAULTS_FIELDS } from "../model/declarations.ts";
import type { Ledger } from "../model/ledger.ts";
import type { Place } from "../model/place.ts";
import { poolQuotaName } from "../model/pools.ts";
import { usageKey } from "../model/scope.ts";
import { ancestorsOf, type NamespaceNode, quotaNameFor } from "../model/tree.ts";
import type { Usage } from "../model/usage.ts";
import { observe } from "../usage/observe.ts";
import type { Problem } from "./problem.ts";
import type { NamespaceView } from "./namespace_view.ts";

/** Returns undefined if the declarations do not set this quota. */
export function declarationOf(
  limit: QuotaLimit,
  quota: string,
  ledger: Ledger,
  view: NamespaceView,
): Bound["declared"] {
  const node = ledger.tree.namespaces.get(view.live.name);
  const account = ledger.accounts.values().find((each) => each.usageKey === usageKey(limit.resource, limit.scope));
  if (node === undefined || account === undefined || account.limit(node) === null) return undefined;
  const names = [...node.selected ? [] : [quotaNameFor(node, account.key)], poolQuotaName(node, account.key)];
  return names.includes(quota) ? { node, account } : undefined;
}

/** Where the limit that refuses is written. */
export function placeOfProblem(problem: Problem, ledger: Ledger, view: NamespaceView): Place | undefined {
  const { key, quota, limitRange, brokenBound } = problem;
  const node = ledger.tree.namespaces.get(view.live.name);
  if (node !== undefined && limitRange === node.limitRangeName) {
    const resource = brokenBound?.resource ?? key?.replace(/^\w+\./, "") ?? "";
    const isBroken = (field: keyof typeof DEFAULTS_FIELDS): boolean =>
      DEFAULTS_FIELDS[field].join() === [brokenBound?.entry, brokenBound?.field].join();
    const amounts = [...node.defaults ?? []].filter(([, each]) => each.has(resource));
    return (amounts.find(([field]) => isBroken(field)) ?? amounts[0])?.[1].get(resource)?.place;
  }
  const limit = view.limits.find((each) => each.key === key);
  const declared = limit && quota !== undefined ? declarationOf(limit, quota, ledger, view) : undefined;
  return declared &&
    placeOfLimit(declared.node, declared.account, quota === poolQuotaName(node!, declared.account.key));
}

/** A namespace with no budget or ceiling of its own has a share of a tenant's. A pool's limit is always a tenant's. */
function placeOfLimit(node: NamespaceNode, account: Account, isPool: boolean): Place | undefined {
  const holder = [...isPool ? [] : [node], ...ancestorsOf(node)]
    .find((each) => account.declaredCap(each) !== undefined && account.cap(each) === account.limit(each));
  return holder && account.declaredCap(holder)!.place;
}

/** An edit must make room beside what is in use now, which may be more than the repository's snapshot shows. */
export function withLiveUsage(editable: Editable, quotas: readonly Quota[]): Editable {
  const { inputs, cluster } = editable;
  const updated = (usage: Usage | undefined): Usage => {
    const live = observe(quotas);
    const namespaces = new Map(usage?.namespaces);
    for (const [name, fresh] of live.namespaces) {
      const old = namespaces.get(name) ?? { ...fresh, quotas: [] };
      namespaces.set(name, { ...old, used: new Map([...old.used, ...fresh.used]) });
    }
    return { ...usage ?? live, namespaces };
  };
  if (inputs.fleet === undefined) return { ...editable, inputs: { ...inputs, usage: updated(inputs.usage) } };
  const own = inputs.fleet.clusters.get(cluster!);
  const clusters = new Map(inputs.fleet.clusters).set(cluster!, { ...own, usage: updated(own?.usage) });
  return { ...editable, inputs: { ...inputs, fleet: { ...inputs.fleet, clusters } } };
}
