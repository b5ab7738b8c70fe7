/** What `allot cost` reports, in any format: rows in cents that add up to their total, and what the figures leave out. */
import { Failure } from "../../failure.ts";
import { eachCluster } from "../../gate/fleet/each_cluster.ts";
import { type AnyVerdict, isFleetVerdict } from "../../gate/fleet/judge_fleet.ts";
import {
  type Cost,
  type CostInCents,
  costsOf,
  inCents,
  rowsInCents,
  sumOfCosts,
  unpricedKeys,
} from "../../model/cost.ts";
import { byText } from "../../model/order.ts";
import { didYouMean } from "../../model/spelling.ts";
import type { Node } from "../../model/tree.ts";
import { listOf } from "../../text/wording.ts";
import { costNotes, type PricedCluster } from "./notes.ts";

export interface CostRow extends CostInCents {
  readonly name: string;
  /** Only in a fleet. */
  readonly cluster?: string;
}

export interface Statement {
  readonly currency: string;
  /** `tenant`, `namespace`, a label, or in a fleet `cluster`. */
  readonly by: string;
  /** The dearest first. */
  readonly rows: readonly CostRow[];
  readonly total: CostInCents;
  /** The keys that have no price, in at least one cluster. */
  readonly unpriced: readonly string[];
  readonly notes: readonly string[];
}

const GROUPINGS = ["tenant", "namespace"];

/** The verdict must be complete. Throws a Failure if there are no prices, or no tenant has the label. */
export function statementOf(verdict: AnyVerdict, by: string): Statement {
  const clusters = eachCluster(verdict).map(([name, { ledger, history, settings: { prices } }]): PricedCluster => {
    const costs = prices && costsOf(ledger, prices, history);
    return { name, ledger, history, prices, costs, unpriced: unpricedKeys(ledger, prices) };
  });
  const currency = clusters.find(({ prices }) => prices)?.prices?.currency;
  if (currency === undefined) {
    throw new Failure(
      "allot.yaml has no prices; add them for a month of one core, one GiB or one object:\n" +
        "  prices: { currency: USD, monthly: { requests.cpu: 23, requests.memory: 3.10 } }",
    );
  }
  const isByCluster = by === "cluster" && isFleetVerdict(verdict);
  if (!isByCluster) requireGrouping(verdict, by);
  const rows = clusters.flatMap((cluster) => isByCluster ? totalRows(cluster) : exactRows(cluster, by)).sort((a, b) =>
    Number(b.charged - a.charged) || byText(a.name, b.name)
  );
  return {
    currency,
    by,
    rows: rowsInCents(rows).map((cents, i) => ({ ...rows[i]!, ...cents })),
    total: inCents(sumOfCosts(rows)),
    unpriced: [...new Set(clusters.flatMap(({ unpriced }) => unpriced))].sort(byText),
    notes: costNotes(clusters),
  };
}

function requireGrouping({ inputs: { head } }: AnyVerdict, by: string): void {
  const labels = head.declarations.tenants.values().flatMap(({ labels }) => Object.keys(labels));
  const choices = [...new Set([...GROUPINGS, ...labels])];
  if (choices.includes(by)) return;
  const hint = didYouMean(by, choices) || `; group by ${listOf(choices, 8, "or")}`;
  throw new Failure(`no tenant has the label ${JSON.stringify(by)}${hint}`);
}

type ExactRow = Cost & Pick<CostRow, "name" | "cluster">;

function totalRows({ name, costs }: PricedCluster): ExactRow[] {
  return costs === undefined ? [] : [{ name: name!, ...sumOfCosts(costs.own) }];
}

function exactRows({ name: cluster, ledger, costs }: PricedCluster, by: string): ExactRow[] {
  if (costs === undefined) return [];
  const nodes = ledger.tree.nodes.filter(({ kind, index }) =>
    by !== "namespace" || kind === "namespace" || costs.own[index]!.charged > 0n
  );
  const names: string[] = [];
  const groups = Map.groupBy(
    nodes,
    (node) => names[node.index] = rowName(node, by, node.parent && names[node.parent.index]),
  );
  return [...groups].map(([name, all]) => ({
    name,
    cluster,
    ...sumOfCosts(all.map(({ index }) => costs.own[index]!)),
  }));
}

/** No tenant or namespace can have a name with parentheses. */
function rowName(node: Node, by: string, parentRow: string | undefined): string {
  if (by === "namespace") return node.kind === "namespace" ? node.name : `${node.name} (reserved)`;
  if (node.kind === "namespace") return parentRow!;
  if (by === "tenant") return node.name;
  const { labels } = node.declared;
  return Object.hasOwn(labels, by) && labels[by] || (parentRow ?? `(no ${by})`);
}
