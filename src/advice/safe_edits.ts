/** Keeps the proposals that do no harm together, and says why the others are not made. */
import { eachCluster } from "../gate/fleet/each_cluster.ts";
import type { AnyVerdict } from "../gate/fleet/judge_fleet.ts";
import type { Finding } from "../model/finding.ts";
import { asRequest } from "../model/key.ts";
import { ancestorsOf, type Node } from "../model/tree.ts";
import { nodeOf } from "./budget_errors.ts";
import { type DryRun, refusalFor, whyNotEditable } from "./dry_run.ts";
import { type Advice, type EditJson, editJson, type Proposal } from "./suggestion.ts";

/** Judges all proposals together. While that adds an error, it drops the edits of the likely causes and tries again. */
export function keepSafeEdits(from: DryRun, proposals: readonly Proposal[], headroom = 0): Advice {
  const refusals = new Map<Proposal, string | undefined>();
  const editsAsJson = new Map<Proposal, EditJson[]>();
  for (const each of groupedByTenant(proposals)) {
    refusals.set(each, each.edits.map((edit) => whyNotEditable(from, edit)).find(Boolean));
    editsAsJson.set(each, each.edits.map((edit) => editJson(edit)));
  }
  for (;;) {
    const remaining = proposals.filter((each) => each.edits.length > 0 && refusals.get(each) === undefined);
    const result = remaining.length === 0 ? from : from.with(remaining.flatMap(({ edits }) => edits));
    const errors = result.harmSince(from, headroom);
    for (const error of errors) {
      for (const each of suspects(remaining, error, from.whole)) {
        refusals.set(each, refusalFor(error));
      }
    }
    if (errors.length > 0) continue;
    const suggestions = proposals.map((proposal) => {
      const { node: _, edits: _edits, message, ...subject } = proposal;
      const refusal = refusals.get(proposal);
      const fullMessage = refusal === undefined ? message : `${message}\nnot edited: ${refusal}`;
      return {
        ...subject,
        message: fullMessage,
        edits: refusal === undefined ? editsAsJson.get(proposal)! : [],
      };
    });
    return { suggestions, result };
  }
}

/**
 * The proposals that most likely caused an error. Going up from the error's node, it returns the first node's own
 * proposals, or the less urgent half of those beneath it. It never returns an empty list, so the caller's loop ends.
 */
function suspects(remaining: readonly Proposal[], error: Finding, whole: AnyVerdict): readonly Proposal[] {
  const node = error.tenant === undefined
    ? undefined
    : eachCluster(whole).values().map(([, each]) => nodeOf(each, error)).find(Boolean);
  const lineage = node === undefined ? [] : [node, ...ancestorsOf(node)];
  const related = remaining.filter(({ node, resource }) =>
    node !== undefined && (!resource || !error.resource || asRequest(resource) === asRequest(error.resource))
  );
  for (const level of lineage) {
    // In a fleet, the error and a proposal may be about the trees of different clusters.
    const isLevel = ({ kind, name }: Node): boolean => kind === level.kind && name === level.name;
    const own = related.filter((each) => isLevel(each.node!));
    if (own.length > 0) return own;
    const beneath = related.filter((each) => ancestorsOf(each.node!).some(isLevel));
    if (beneath.length > 0) return beneath.slice(beneath.length >> 1);
  }
  return remaining;
}

/** Finding a position parses its document, and only the latest few stay parsed. This order parses each of them once. */
export function groupedByTenant<Item extends { readonly tenant?: string }>(items: readonly Item[]): Item[] {
  return [...Map.groupBy(items, ({ tenant }) => tenant).values()].flat();
}
