/** What one cluster costs in a month, in units of its currency. */
import type { Verdict } from "../../gate/judge.ts";
import { type Cost, costsOf, inCents, sumOfCosts, unpricedKeys } from "../../model/cost.ts";
import { decimalText } from "../../model/money.ts";
import { ancestorsOf } from "../../model/tree.ts";
import { costNotes } from "../cost/notes.ts";
import { type UnusedRanking, unusedRanking } from "./unused.ts";

type CostFigures = readonly [charged: number, used: number, idle: number, unknown: number];

export interface PageCost {
  readonly currency: string;
  readonly total: CostFigures;
  /** One for each node, with everything beneath it. */
  readonly nodes: readonly CostFigures[];
  /** The nodes at or beneath which some usage is unknown, so that they may be charged more. */
  readonly inDoubt: readonly number[];
  readonly unused: UnusedRanking;
  /** What the figures leave out, such as the keys that have no price. */
  readonly notes: readonly string[];
}

/** Undefined without prices, and if errors leave part of the tree out. */
export function pageCost({ ledger, history, settings: { prices }, isComplete }: Verdict): PageCost | undefined {
  if (prices === undefined || !isComplete) return undefined;
  const costs = costsOf(ledger, prices, history);
  const unknown = [...ledger.tree.namespaces.values()].filter(({ index }) =>
    costs.sources.values().some((sources) => sources[index] === undefined)
  );
  return {
    currency: prices.currency,
    total: costFigures(sumOfCosts(costs.own)),
    nodes: costs.whole.map(costFigures),
    inDoubt: [...new Set(unknown.flatMap((node) => [node, ...ancestorsOf(node)]))].map(({ index }) => index),
    unused: unusedRanking(ledger.tree, costs.own, (held) => {
      const [charged, , idle] = costFigures(held);
      return [idle, charged];
    }),
    notes: costNotes([{ ledger, history, prices, costs, unpriced: unpricedKeys(ledger, prices) }]),
  };
}

function costFigures(cost: Cost): CostFigures {
  const { charged, used, idle, unknown } = inCents(cost);
  const inCurrency = (cents: bigint): number => Number(decimalText(cents));
  return [inCurrency(charged), inCurrency(used), inCurrency(idle), inCurrency(unknown)];
}
