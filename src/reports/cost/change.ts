/** What a change costs a month, and who pays. Both sides have the same snapshot and the same prices. */
import type { Comparison } from "../../gate/change/comparison.ts";
import { isSame } from "../../gate/change/equality.ts";
import { type AnyVerdict, isFleetVerdict } from "../../gate/fleet/judge_fleet.ts";
import type { Verdict } from "../../gate/judge.ts";
import { costsOf } from "../../model/cost.ts";
import type { Ledger } from "../../model/ledger.ts";
import { roundToTotal, toCents } from "../../model/money.ts";
import { byText } from "../../model/order.ts";
import { type Prices, pricesFor } from "../../model/prices.ts";
import type { Node, TenantNode } from "../../model/tree.ts";
import { comparedClusters } from "../fleet_plan.ts";

export interface Payer {
  readonly tenant: string;
  /** Only in a fleet. */
  readonly cluster?: string;
  readonly change: bigint;
}

/** Amounts are cents. */
export interface CostChange {
  readonly currency: string;
  readonly before: bigint;
  readonly after: bigint;
  /** The rows of `allot cost` that differ, with the largest increase first. They add up to `after` less `before`. */
  readonly payers: readonly Payer[];
  /** The keys without a price of which somebody's claim changes. */
  readonly unpriced: readonly string[];
  /** Whether the change edits the prices too. That is in none of the amounts. */
  readonly editsPrices: boolean;
}

/** Undefined if nothing was compared, or neither side has prices. */
export function costChangeOf(verdict: AnyVerdict): CostChange | undefined {
  const compared: [string | undefined, Verdict][] = isFleetVerdict(verdict)
    ? comparedClusters(verdict)
    : verdict.comparison
    ? [[undefined, verdict]]
    : [];
  const allPrices = (["settings", "baseSettings"] as const).flatMap((side) =>
    compared.flatMap(([, each]) => each[side]?.prices ?? [])
  );
  const currency = allPrices[0]?.currency;
  if (currency === undefined || !verdict.isComplete) return undefined;
  let [before, after] = [0n, 0n];
  const exact: Payer[] = [];
  const unpriced = new Set<string>();
  for (const [cluster, { comparison, settings, baseSettings }] of compared) {
    const { head, base } = comparison!;
    // A cluster that the change removes has its own prices only in the base.
    const isRemoved = isFleetVerdict(verdict) && verdict.removed.has(cluster!);
    const old = baseSettings!.prices?.currency === currency ? baseSettings!.prices : undefined;
    const prices = old && (isRemoved || !settings.prices) ? pricesFor(head.tree, old, base.tree) : settings.prices;
    for (const key of changedKeys(comparison!)) if (!prices?.monthly.has(key)) unpriced.add(key);
    if (prices === undefined) continue;
    const changes = new Map<string, bigint>();
    for (const [tenant, charged] of chargesOf(head, prices)) {
      after += charged;
      changes.set(tenant.name, (changes.get(tenant.name) ?? 0n) + charged);
    }
    for (const [tenant, charged] of chargesOf(base, pricesFor(base.tree, prices, head.tree))) {
      const { name } = comparison!.after(tenant) ?? tenant;
      before += charged;
      changes.set(name, (changes.get(name) ?? 0n) - charged);
    }
    for (const [tenant, change] of changes) if (change !== 0n) exact.push({ tenant, cluster, change });
  }
  const cents = roundToTotal(exact.map(({ change }) => ({ money: change })), toCents(after) - toCents(before));
  return {
    currency,
    before: toCents(before),
    after: toCents(after),
    payers: exact.map((payer, i) => ({ ...payer, change: cents[i]! })).filter(({ change }) => change !== 0n)
      .sort((a, b) => Number(b.change - a.change)),
    unpriced: [...unpriced].sort(byText),
    editsPrices: compared.some(([cluster, { settings, baseSettings }]) =>
      !(isFleetVerdict(verdict) && verdict.removed.has(cluster!)) && !isSame(settings.prices, baseSettings!.prices)
    ),
  };
}

/** Each node's own charge, with the tenant that pays it. */
function chargesOf(ledger: Ledger, prices: Prices): [TenantNode, bigint][] {
  const { own } = costsOf(ledger, prices);
  return ledger.tree.nodes.map((node) => [node.kind === "tenant" ? node : node.parent, own[node.index]!.charged]);
}

function changedKeys(comparison: Comparison): string[] {
  const { head, base } = comparison;
  const claim = ({ accounts }: Ledger, key: string, node: Node | undefined): bigint =>
    (node && accounts.get(key)?.claim(node)) ?? 0n;
  return [...new Set([...head.tree.keys, ...base.tree.keys])].filter((key) =>
    head.tree.nodes.some((node) => claim(head, key, node) !== claim(base, key, comparison.before(node))) ||
    base.tree.nodes.some((old) => comparison.after(old) === undefined && claim(base, key, old) > 0n)
  );
}
