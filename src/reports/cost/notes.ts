/** What a reader must know about the figures of `allot cost`. */
import { mergeAcross } from "../../gate/fleet/merge.ts";
import type { Costs } from "../../model/cost.ts";
import { type History, HOUR } from "../../model/history.ts";
import type { Holding } from "../../model/holdings.ts";
import type { Ledger } from "../../model/ledger.ts";
import { overcommitOf } from "../../model/overcommit.ts";
import { overlappingKeys, type Prices, widerPricedKey } from "../../model/prices.ts";
import { dateText } from "../../model/time.ts";
import { listOf } from "../../text/wording.ts";

export interface PricedCluster {
  /** Only in a fleet. */
  readonly name?: string;
  readonly ledger: Ledger;
  readonly history?: History;
  /** Like `costs`, absent for a cluster of a fleet that has no prices. */
  readonly prices?: Prices;
  readonly costs?: Costs;
  readonly unpriced: readonly string[];
}

/** A note that holds in only some of a fleet's clusters starts with their names. */
export function costNotes(clusters: readonly PricedCluster[]): string[] {
  const lists = clusters.map((each) => [each.name, [...notesOn(each)].map((text) => ({ text }))] as const);
  return mergeAcross(lists, ({ text }) => text).map(({ text, clusters: names = [] }) =>
    names.length === 0 || names.length === clusters.length ? text : `${names.join(", ")}: ${text}`
  );
}

function* notesOn({ ledger: { tree, usage }, history, prices, costs, unpriced }: PricedCluster): Generator<string> {
  for (const [wider, keys] of Map.groupBy(unpriced, (key) => prices && widerPricedKey(key, prices))) {
    yield wider === undefined
      ? `No price, so not counted: ${keys.join(", ")}.`
      : `No price, so counted only as part of ${wider}: ${keys.join(", ")}.`;
  }
  if (prices === undefined || costs === undefined) return;
  for (const [one, other] of overlappingKeys(prices, tree)) {
    yield `The scopes of ${one} and ${other} can overlap, and what is in both is charged twice.`;
  }
  for (const root of tree.roots) {
    const keys = [...prices.monthly.keys()].filter((key) => overcommitOf(root, key));
    if (keys.length > 0) yield `${root.name} overcommits ${listOf(keys)}, and only what it really has is charged.`;
  }
  if (history !== undefined) {
    const [first, last] = [0, history.hours - 1].map((hour) => dateText(history.start + hour * HOUR));
    yield `The figures are averages over the history from ${first} to ${last}.`;
  }
  if (usage === undefined && history === undefined) {
    yield "There is no snapshot, so usage is unknown and only what is reserved is charged.";
    return;
  }
  /** The keys and the namespaces whose usage has this source. Keys with the same namespaces are named together. */
  const subjectsWith = (source: Holding["source"]): string[] => {
    const namesIn = (key: string): string =>
      listOf(
        [...tree.namespaces.values()].filter(({ index }) => costs.sources.get(key)![index] === source).map(({ name }) =>
          name
        ),
      );
    return [...Map.groupBy(costs.sources.keys(), namesIn)].filter(([names]) => names !== "")
      .map(([names, keys]) => `${listOf(keys, Infinity)} in ${names}`);
  };
  for (const each of subjectsWith(undefined)) yield `Usage is unknown, so only what is reserved is charged: ${each}.`;
  if (history === undefined) return;
  for (const each of subjectsWith("part of history")) yield `Averaged over the known hours only: ${each}.`;
  for (const each of subjectsWith("snapshot")) yield `Not in the history, so taken from the snapshot: ${each}.`;
}
