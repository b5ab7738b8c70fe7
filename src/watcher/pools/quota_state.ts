/** Converts between a ResourceQuota's quantities and the model's amounts. */
import type { Quantities, Quota } from "../../kube/objects.ts";
import { formatAmount, resourceOf } from "../../model/key.ts";
import { type AmountsByKey, type QuotaState, sameAmounts } from "../../model/leases/borrower.ts";
import { amountsOf } from "../../model/charge.ts";
import { CLAIM_ANNOTATION, SEALED_ANNOTATION } from "./marks.ts";

/** `scope` is the name of the quota's QuotaScope, if it has one. */
export function stateOf({ metadata: { annotations }, spec, status }: Quota, scope: string | undefined): QuotaState {
  const [hard, enforced] = [amountsInScope(spec?.hard, scope), amountsInScope(status?.hard, scope)];
  return {
    spec: hard,
    enforced,
    charged: amountsInScope(status?.used, scope),
    term: annotations?.[CLAIM_ANNOTATION]?.split("/")[0],
    // A recount lifts the seal but leaves the annotation, so the annotation alone is not enough.
    sealed: annotations?.[SEALED_ANNOTATION] !== undefined && !sameAmounts(hard, enforced),
  };
}

/** Converts quantities to amounts by key, adding the scope to each resource name. */
export function amountsInScope(quantities: Quantities | undefined, scope: string | undefined): AmountsByKey {
  const amounts = amountsOf(quantities);
  return scope === undefined
    ? amounts
    : new Map([...amounts].map(([resource, amount]) => [`${resource}@${scope}`, amount]));
}

export function quantitiesOf(amountsByKey: AmountsByKey): Quantities {
  return Object.fromEntries([...amountsByKey].map(([key, amount]) => [resourceOf(key), formatAmount(key, amount)]));
}
