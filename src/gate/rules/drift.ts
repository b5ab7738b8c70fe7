/**
 * Warnings that the cluster is not what the base renders. They need a base: without one, an edit that is not applied
 * yet could not be told from drift. They are never the change's doing, so they are always inherited.
 */
import { type Finding, finding } from "../../model/finding.ts";
import { byText } from "../../model/order.ts";
import { countOf, listOf } from "../../text/wording.ts";
import { compareObjects, unmanagedNamespaces } from "../drift/compare.ts";
import { Coverage } from "../drift/coverage.ts";
import { objectsOfModel } from "../drift/rendered_objects.ts";
import { markInherited } from "../inheritance.ts";
import type { Inputs } from "../inputs.ts";
import type { RuleContext } from "../rule_context.ts";

/** Only a review reports them. Every other command would pay for a comparison that cannot change its result. */
export function driftFindings(context: RuleContext, { base }: Inputs): readonly Finding[] {
  if (!context.review || !context.comparison || !context.ledger.usage) return [];
  const findings = [...drift(context, base!.repository!.templates.length > 0), ...unmanagedNamespace(context)];
  return markInherited(findings, context, () => findings);
}

/** Templates must write the model's quotas, but only rendering them would show their other objects. */
function* drift({ comparison, baseSettings }: RuleContext, hasTemplates: boolean): Generator<Finding> {
  const { tree, usage } = comparison!.base;
  const objects = objectsOfModel(comparison!.base, baseSettings!.createNamespaces);
  const drifted = compareObjects(objects, usage!, new Coverage(usage!, tree.namespaces.size)).drifted
    .filter(({ kind }) => !hasTemplates || kind === "ResourceQuota");
  if (drifted.length === 0) return;
  const namespaces = [...new Set(drifted.map(({ namespace }) => namespace))].sort(byText);
  const message = `the cluster differs from what the base renders in ${countOf(drifted.length, "object")}, ` +
    `in ${listOf(namespaces)}\n` +
    "unless the base is still being applied, run allot diff on it: that shows each difference and how to fix it";
  yield finding("drift", undefined, message);
}

/** A namespace that the change adopts or protects is left out, and so is one that it gives up. */
function* unmanagedNamespace({ ledger, comparison, settings, baseSettings }: RuleContext): Generator<Finding> {
  const protectedNames = [...settings.protectedNamespaces, ...baseSettings!.protectedNamespaces];
  const names = unmanagedNamespaces(ledger.usage!, [ledger.tree, comparison!.base.tree], protectedNames);
  if (names.length === 0) return;
  const message = `no tenant holds ${countOf(names.length, "namespace")} of the cluster: ${listOf(names)}\n` +
    "add each to a tenant, or to protectedNamespaces in allot.yaml";
  yield finding("unmanaged-namespace", undefined, message);
}
