import type { Account } from "../../model/account.ts";
import { canonicalKey, resourceOf } from "../../model/key.ts";
import { scopeFor } from "../../model/scope.ts";
import type { ObservedQuota } from "../../model/usage.ts";
import type { RuleContext } from "../rule_context.ts";
import type { RenderedQuotas } from "./rendered_quotas.ts";

/** What is applied now, and what will replace it. */
export interface Transition extends RuleContext {
  readonly before: RenderedQuotas;
  readonly after: RenderedQuotas;
}

/** The quotas that the snapshot shows to be enforcing a key in a namespace. */
export function quotasInForce({ key, tree, usage }: Account, namespace: string): ObservedQuota[] {
  const { signature } = scopeFor(key, tree.declarations.scopes);
  return (usage?.namespaces.get(namespace)?.quotas ?? []).filter(({ scope, enforced }) =>
    scope.signature === signature && Object.keys(enforced).some((name) => canonicalKey(name) === resourceOf(key))
  );
}

/**
 * Whether a step may follow the one before it although no snapshot shows that one in force. A namespace that does not
 * exist, and that allot does not create, has nothing to show. `publish` without a snapshot relies on the `check` that
 * the change has passed.
 */
export function needsNoEvidence({ ledger: { usage }, isMerged, settings }: Transition, namespace: string): boolean {
  if (usage === undefined) return isMerged === true;
  const observed = usage.namespaces.get(namespace);
  return observed?.terminating ?? (usage.listsNamespaces && !settings.createNamespaces);
}
