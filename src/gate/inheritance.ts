/**
 * Decides which findings a change inherits from its base. No rule decides that for itself: a rule that has raised
 * findings is run again on the base, with the same snapshot and clock, and the two results are compared.
 */
import { type Finding, isError, isUnwaivable } from "../model/finding.ts";
import { isUnder } from "../model/limit.ts";
import { Comparison } from "./change/comparison.ts";
import type { RuleContext } from "./rule_context.ts";

/**
 * Marks each finding that holds in the base and is no worse. `raiseInBase` runs the rule that raised them. It is called
 * only if some finding needs it.
 */
export function markInherited(
  findings: readonly Finding[],
  context: RuleContext,
  raiseInBase: (base: RuleContext) => Iterable<Finding>,
): readonly Finding[] {
  const { comparison } = context;
  if (comparison === undefined) return findings;
  const inherited = new Set<Finding>();
  const sought = new Map<Finding, Finding>();
  for (const each of findings) {
    if (isUnwaivable(each.code)) continue;
    if (each.isLocal && !comparison.mayDiffer(comparison.head.tree.namespaces.get(each.namespace!)!)) {
      inherited.add(each);
    } else if (each.baseExcess === undefined) {
      const old = withBaseNames(each, comparison);
      if (old !== undefined) sought.set(each, old);
    } else if (each.excess! <= each.baseExcess) inherited.add(each);
  }
  if (sought.size > 0) {
    const inBase = Map.groupBy(raiseInBase(baseContext(context, comparison, [...sought.values()])), identityOf);
    for (const [each, old] of sought) {
      const candidates = inBase.get(identityOf(old)) ?? [];
      const index = candidates.findIndex((candidate) => isNoWorse(each, candidate));
      if (index < 0) continue;
      // A finding of the base excuses only one, so a second mistake of the same kind is new.
      candidates.splice(index, 1);
      inherited.add(each);
    }
  }
  return findings.map((each) => inherited.has(each) ? { ...each, inherited: true } : each);
}

/** The finding with the names that the base has for its tenant and key. Undefined if it is about a new tenant. */
function withBaseNames(each: Finding, comparison: Comparison): Finding | undefined {
  const { tree, accounts } = comparison.head;
  const [node, account] = [tree.tenants.get(each.tenant ?? ""), accounts.get(each.resource ?? "")];
  const tenant = node && comparison.before(node)?.name;
  if (node !== undefined && tenant === undefined && each.namespace === undefined) return undefined;
  const resource = (account && comparison.accountBefore(account)?.key) ?? each.resource;
  return tenant === each.tenant && resource === each.resource ? each : { ...each, tenant, resource };
}

/** A namespace is identified by its name alone, so it keeps its findings when it moves to another tenant. */
function identityOf({ code, tenant = "", namespace, resource = "" }: Finding): string {
  return `${code} ${namespace === undefined ? tenant : `/${namespace}`} ${resource}`;
}

/** The severities are those that the rule gave, before the `severity` setting applies. */
function isNoWorse(fresh: Finding, old: Finding): boolean {
  if ((isError(fresh) && !isError(old)) || (fresh.excess ?? 0n) > (old.excess ?? 0n)) return false;
  for (const [part, size] of fresh.extent ?? []) {
    const oldSize = old.extent?.get(part);
    if (oldSize === undefined || isUnder(oldSize, size)) return false;
  }
  return true;
}

/**
 * The base is judged as a change to itself. So a rule about what a change does finds nothing there, and a rule that is
 * stricter against a base is equally strict on both sides.
 */
function baseContext(
  { baseSettings, now, history, review, isMerged }: RuleContext,
  { base }: Comparison,
  sought: readonly Finding[],
): RuleContext {
  const comparison = new Comparison(base, base);
  return { ledger: base, settings: baseSettings!, comparison, baseSettings, now, history, review, isMerged, sought };
}
