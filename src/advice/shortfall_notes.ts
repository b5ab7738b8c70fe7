import { eachCluster } from "../gate/fleet/each_cluster.ts";
import type { AnyVerdict } from "../gate/fleet/judge_fleet.ts";
import { ancestorsOf, type Node } from "../model/tree.ts";
import { shortfallsSince } from "./shortfalls.ts";
import type { Suggestion } from "./suggestion.ts";

/** Adds each shortfall to the message of the suggestion whose edits are nearest to it in the tree. */
export function withShortfalls(
  suggestions: readonly Suggestion[],
  earlier: AnyVerdict,
  later: AnyVerdict,
  headroom: number,
): Suggestion[] {
  const edited = suggestions.filter(({ edits }) => edits.length > 0);
  const shortfalls = edited.length === 0 ? [] : shortfallsSince(earlier, later, headroom);
  const lines = new Map<Suggestion, string[]>();
  for (const group of Map.groupBy(shortfalls, ({ cluster, key }) => `${cluster} ${key}`).values()) {
    const { cluster, key } = group[0]!;
    const { tenants, namespaces } = new Map(eachCluster(later)).get(cluster)!.ledger.tree;
    const isRelated = (each: Suggestion): boolean =>
      (each.resource ?? key) === key && (each.cluster ?? cluster) === cluster;
    const subjects = edited.filter(isRelated).flatMap((each) =>
      [each, ...each.edits].flatMap(({ tenant, namespace }) => {
        const node = namespace === undefined ? tenants.get(tenant!) : namespaces.get(namespace);
        return node === undefined ? [] : [[node, each] as const];
      })
    );
    const nearest = new Map<Node, Suggestion>(subjects);
    for (const [node, each] of subjects) for (const above of ancestorsOf(node)) nearest.getOrInsert(above, each);
    for (const { node, text } of group) {
      const cause = [node, ...ancestorsOf(node)].map((each) => nearest.get(each)).find(Boolean) ?? edited[0]!;
      lines.getOrInsert(cause, []).push(`the edit leaves ${text}`);
    }
  }
  return suggestions.map((each) => {
    const message = each.message.split("\n");
    // A last line that ends in a colon introduces the edits, so it stays last.
    message.splice(each.message.endsWith(":") ? -1 : message.length, 0, ...lines.get(each) ?? []);
    return { ...each, message: message.join("\n") };
  });
}
