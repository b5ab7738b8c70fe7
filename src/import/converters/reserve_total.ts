import { listOf } from "../../text/wording.ts";
import type { Estate, EstateNamespace } from "../estate.ts";
import { mergeLowest, type QuantityMap } from "../quantities.ts";
import type { TenantDraft } from "../tenant_draft.ts";
import type { InputObject } from "../input_object.ts";

/** A limit on the sum of some namespaces' quotas, where a shared quota limits the sum of what they use. */
export interface QuotaTotal {
  readonly quantities: QuantityMap;
  readonly source: InputObject;
}

/** Makes a total the budget of its tenant, in each key where that changes no namespace's quota. */
export function reserveTotal(
  { quantities, source }: QuotaTotal,
  members: ReadonlySet<EstateNamespace>,
  draft: TenantDraft,
  { remarks }: Estate,
): void {
  const leaveOut = (keys: readonly string[], reason: string): void => {
    const message = `the total of ${listOf(keys)} in ${source.title} is left out: ${reason}`;
    remarks.lost("total", `${message}. Each namespace keeps its own quota`, source.place);
  };
  if (quantities.size === 0) return;
  const tenants = draft.selfAndDescendants;
  const held = new Set(tenants.flatMap(({ namespaces }) => namespaces));
  if (tenants.some(({ isPooled }) => isPooled) || held.symmetricDifference(members).size > 0) {
    return leaveOut([...quantities.keys()], "some of its namespaces are under another quota too");
  }
  const limits = [...members].map(({ name, quotas }) => ({
    name,
    lowest: mergeLowest(new Map(), quotas.flatMap((quota) => [...quota.quantities])),
  }));
  for (const [key, total] of quantities) {
    const unlimited = limits.filter(({ lowest }) => !lowest.has(key)).map(({ name }) => name);
    const sum = limits.reduce((sum, { lowest }) => sum + (lowest.get(key)?.value ?? 0n), 0n);
    if (unlimited.length > 0) leaveOut([key], `a budget would put a new limit on ${listOf(unlimited)}`);
    else if (sum > total.value) leaveOut([key], `its namespaces' quotas add up to more than ${total.text}`);
    else mergeLowest(draft.budget, [[key, total]]);
  }
}
