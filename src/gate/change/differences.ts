/**
 * The one comparison of the resolved base with the resolved head. The plan and the approvals are both made from it.
 * It walks whatever fields a node and the settings have, so a new field is compared without being named here.
 */
import type { Named } from "../../model/declarations.ts";
import { realAmounts } from "../../model/overcommit.ts";
import { Place } from "../../model/place.ts";
import { amountsAt } from "../../model/resolve.ts";
import type { Node } from "../../model/tree.ts";
import type { RuleContext } from "../rule_context.ts";
import type { Comparison } from "./comparison.ts";
import { isSame } from "./equality.ts";
import { type ValueDifference, valueDifferences } from "./values.ts";

/** A difference in one field of a tenant or a namespace. */
export interface NodeDifference extends ValueDifference {
  /** Absent if the change removes it. */
  readonly node?: Node;
  /** Absent if the change adds it. */
  readonly old?: Node;
}

/** A difference in the settings, a policy or a template. It has no tenant. */
export interface GateDifference extends ValueDifference {
  readonly subject: "setting" | "template" | "Check" | "CapacityClass" | "QuotaScope";
  /** The name of the setting, the policy or the template's file. */
  readonly name: string;
  readonly place: Place;
}

export interface Differences {
  /** In the order of the head's tree, and then the nodes that are removed. */
  readonly nodes: readonly NodeDifference[];
  readonly gate: readonly GateDifference[];
}

/**
 * The fields that say where a node is or where it is written. `parent` and `name` are compared apart. A node's members
 * are nodes themselves, and its Profile shows in its resolved values.
 */
const NOT_VALUES = new Set(
  ["kind", "index", "name", "parent", "members", "namespaces", "declared", "place", "fields", "profile"],
);

export function differencesOf(context: RuleContext, comparison: Comparison): Differences {
  const nodes: NodeDifference[] = [];
  for (const node of comparison.head.tree.nodes) {
    if (!comparison.mayDiffer(node)) continue;
    const old = comparison.before(node);
    if (old === undefined) nodes.push({ node, path: ["parent"], after: node.parent?.name });
    else for (const difference of between(old, node, comparison)) nodes.push({ ...difference, node, old });
  }
  for (const old of comparison.base.tree.nodes) {
    if (comparison.after(old) === undefined) nodes.push({ old, path: ["parent"], before: old.parent?.name });
  }
  return { nodes, gate: [...gateDifferences(context, comparison)] };
}

function between(old: Node, node: Node, comparison: Comparison): ValueDifference[] {
  const found: ValueDifference[] = [];
  if (old.name !== node.name) found.push({ path: ["name"], before: old.name, after: node.name });
  if (comparison.hasMoved(node)) found.push({ path: ["parent"], before: old.parent?.name, after: node.parent?.name });
  const compare = (field: string, was: object, is: object): void => {
    const [before, after] = [Reflect.get(was, field), Reflect.get(is, field)];
    if (before !== after && !NOT_VALUES.has(field)) found.push(...valueDifferences([field], before, after));
  };
  // Budgets and ceilings are compared without their grants and factors, which are fields of their own.
  const [wasLasting, isLasting] = [ownAmounts(old), ownAmounts(node)];
  for (const field in node) {
    if (field === "budget" || field === "ceiling") compare(field, wasLasting, isLasting);
    else compare(field, old, node);
  }
  if (old.declared === node.declared) return found;
  for (const field in { ...old.declared, ...node.declared }) {
    // A tenant may name a Check that it also inherits. The Check then still applies if the ancestor drops it.
    const isHiddenByAncestor = field === "checks" && !found.some(({ path }) => path[0] === field);
    if (!(field in node) || isHiddenByAncestor) compare(field, old.declared, node.declared);
  }
  return found;
}

function ownAmounts(node: Node): Pick<Node, "budget" | "ceiling"> {
  const amounts = amountsAt(node, Infinity);
  if (node.parent !== undefined) return amounts;
  return { budget: realAmounts(amounts.budget), ceiling: realAmounts(amounts.ceiling) };
}

function* gateDifferences(
  { settings, baseSettings, changedTemplates = [] }: RuleContext,
  { head, base }: Comparison,
): Generator<GateDifference> {
  for (const field in { ...baseSettings, ...settings }) {
    const name = field === "snapshots" ? "snapshot" : field === "histories" ? "history" : field;
    const [before, after] = [Reflect.get(baseSettings!, field), Reflect.get(settings, field)];
    for (const difference of valueDifferences([name], before, after)) {
      yield { place: settings.place.at(name), ...difference, subject: "setting", name };
    }
  }
  const policies = [["checks", "Check"], ["classes", "CapacityClass"], ["scopes", "QuotaScope"]] as const;
  for (const [field, subject] of policies) {
    const [was, is]: ReadonlyMap<string, Named>[] = [base.tree.declarations[field], head.tree.declarations[field]];
    for (const name of new Set([...was!.keys(), ...is!.keys()])) {
      const [old, fresh] = [was!.get(name), is!.get(name)];
      if (isSame(old, fresh)) continue;
      const after = fresh && (old ? "changed" : "declared");
      yield {
        subject,
        name,
        path: [`${subject} ${name}`],
        before: old && "declared",
        after,
        place: (fresh ?? old)!.place,
      };
    }
  }
  for (const name of changedTemplates) {
    yield { subject: "template", name, path: [name], after: "changed", place: Place.inFile(name) };
  }
}
