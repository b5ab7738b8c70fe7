/**
 * The rule `unsafe-transition`. Objects are applied and pruned in any order, and a new quota limits nothing until it has
 * a status. So a key that a namespace has on both sides of a change needs one quota that is in force throughout.
 * The rule compares the quotas of the two sides, and does not ask which field has made them differ.
 */
import type { Finding } from "../../model/finding.ts";
import type { NamespaceNode } from "../../model/tree.ts";
import type { ExistingOutput } from "../../output/existing_output.ts";
import type { RuleContext } from "../rule_context.ts";
import type { Destination } from "../rules/output.ts";
import { unsafePoolChanges } from "./pools.ts";
import { type Handover, unsafeRename } from "./renames.ts";
import { declaredQuotas, publishedQuotas } from "./rendered_quotas.ts";
import { unsafeResharding } from "./resharding.ts";
import type { Transition } from "./transition.ts";

/** These findings are about the change itself, so none is ever inherited. */
export function unsafeTransitions(
  context: RuleContext,
  published?: ExistingOutput,
  destination?: Destination,
): Finding[] {
  const { ledger, settings, comparison, baseSettings } = context;
  const inBase = comparison && declaredQuotas(comparison.base, baseSettings!);
  const before = published === undefined ? inBase : publishedQuotas(published, inBase);
  if (before === undefined) return [];
  const transition = { ...context, before, after: declaredQuotas(ledger, settings) };
  // One stream of documents has no shards.
  const resharding = destination === "stream" ? undefined : unsafeResharding(transition);
  // What is published need not be what the base renders, so then any namespace may differ.
  const nodes = published === undefined ? comparison!.touchedNamespaces() : ledger.tree.namespaces.values();
  return [...resharding ? [resharding] : [], ...unsafeRenames(transition, nodes), ...unsafePoolChanges(transition)];
}

function* unsafeRenames(transition: Transition, nodes: Iterable<NamespaceNode>): Generator<Finding> {
  const { ledger, before, after } = transition;
  const accounts = [...ledger.accounts.values()];
  for (const node of nodes) {
    const [oldNames, names] = [before.namesIn(node.name), after.namesIn(node.name)];
    const handovers: Handover[] = [];
    for (const account of accounts) {
      const [was, is] = [oldNames(account.usageKey), names(account.usageKey)];
      if (is.length > 0 && was.some((name) => !is.includes(name))) handovers.push({ account, was, is });
    }
    const unsafe = handovers.length > 0 && unsafeRename(transition, node, handovers);
    if (unsafe) yield unsafe;
  }
}
