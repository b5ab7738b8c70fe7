/** Arranges quotas over sets of namespaces as a tree. A quota whose set lies inside another's becomes its child. */
import { byName } from "../../model/order.ts";
import type { Selector } from "../../model/selector.ts";
import type { TenantDraft, TenantDrafts } from "../tenant_draft.ts";
import type { Estate, EstateNamespace } from "../estate.ts";
import { mergeLowest, type QuantityMap } from "../quantities.ts";
import type { InputObject } from "../input_object.ts";
import { type QuotaTotal, reserveTotal } from "./reserve_total.ts";

export interface SharedQuota {
  readonly name: string;
  /** The tool and the object that it comes from, such as "Capsule's Tenant web". */
  readonly origin: string;
  readonly ceiling: QuantityMap;
  readonly total?: QuotaTotal;
  readonly members: ReadonlySet<EstateNamespace>;
  /** They match the namespaces that will be created later. */
  readonly selectors: readonly Selector[];
}

export function addSharedQuotas(quotas: readonly SharedQuota[], estate: Estate, drafts: TenantDrafts): void {
  const placed = new Map<SharedQuota, TenantDraft>();
  const widestFirst = quotas.toSorted((a, b) =>
    b.members.size - a.members.size || b.selectors.length - a.selectors.length
  );
  for (const quota of widestFirst) {
    const outer = [...placed.keys()].findLast((other) => contains(other, quota));
    const isSame = outer !== undefined && contains(quota, outer) &&
      selectorIds(quota).join() === selectorIds(outer).join();
    const draft = isSame ? placed.get(outer)! : drafts.add(outer ? placed.get(outer) : drafts.root, quota.name);
    draft.isPool ||= quota.ceiling.size > 0;
    draft.selectors = quota.selectors;
    draft.comments.push(`From ${quota.origin}.`);
    mergeLowest(draft.ceiling, quota.ceiling);
    placed.set(quota, draft);
    // A namespace that both would select belongs to the inner one, and counts against both.
    for (const above of draft.selfAndAncestors.slice(1)) {
      above.selectors = above.selectors.filter((each) => !selectorIds(quota).includes(JSON.stringify(each)));
    }
  }
  const deepestFirst = [...placed].sort(([, a], [, b]) => b.selfAndAncestors.length - a.selfAndAncestors.length);
  for (const [{ members, selectors, origin }, draft] of deepestFirst) {
    for (const namespace of [...members].sort(byName)) drafts.claim(draft, namespace);
    if (members.size + selectors.length === 0) estate.remarks.note("empty-pool", `${origin} has no namespace`);
  }
  for (const [{ total, members }, draft] of placed) if (total) reserveTotal(total, members, draft, estate);
}

/** Reports on an object that gives each of its namespaces limits of its own, which allot does for declared ones only. */
export function reportPerNamespace(
  { title, place }: InputObject,
  members: ReadonlySet<EstateNamespace>,
  { remarks }: Estate,
): void {
  const subject = `${title} limits each of its namespaces`;
  if (members.size === 0) remarks.lost("converter", `${subject}, but the input has none of them`, place);
  else remarks.todo("future", `${subject}: a new namespace gets those limits only once you declare it`);
}

function selectorIds({ selectors }: SharedQuota): string[] {
  return selectors.map((selector) => JSON.stringify(selector)).sort();
}

function contains(outer: SharedQuota, inner: SharedQuota): boolean {
  if (inner.members.size > 0) return inner.members.isSubsetOf(outer.members);
  return inner.selectors.length > 0 && selectorIds(inner).every((id) => selectorIds(outer).includes(id));
}
