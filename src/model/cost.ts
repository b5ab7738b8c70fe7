/** What a tree costs in a month. docs/cost.md gives the rules. */
import { Account } from "./account.ts";
import type { History } from "./history.ts";
import { type Holding, holdingsOf } from "./holdings.ts";
import { scopeOf } from "./key.ts";
import type { Ledger } from "./ledger.ts";
import { isUnder, max, plus, remainder } from "./limit.ts";
import { roundToTotal, toCents } from "./money.ts";
import { byText } from "./order.ts";
import { type Prices, rateOf, widerPricedKey } from "./prices.ts";
import type { Node } from "./tree.ts";
import { isPartial } from "./usage.ts";

/** In the unit of money.ts. What is neither `used` nor `unknown` is idle. */
export interface Cost {
  readonly charged: bigint;
  readonly used: bigint;
  /** The part of `charged` that may be used or idle, because usage is unknown. */
  readonly unknown: bigint;
}

export interface CostInCents extends Cost {
  readonly idle: bigint;
}

export interface Costs {
  /** By `Node.index`: a namespace's claim, or what a tenant has reserved and not handed down. These add up to the total. */
  readonly own: readonly Cost[];
  /** By `Node.index`: the node with everything beneath it. */
  readonly whole: readonly Cost[];
  /** By priced key, where each namespace's usage comes from. It has an entry for every node. */
  readonly sources: ReadonlyMap<string, readonly Holding["source"][]>;
}

const NO_COST: Cost = { charged: 0n, used: 0n, unknown: 0n };

/** With a history, the figures are averages over its hours. */
export function costsOf({ tree, usage, accounts }: Ledger, prices: Prices, history?: History): Costs {
  const keys = [...prices.monthly.keys()].filter((key) => !scopeOf(key) || tree.declarations.scopes.has(scopeOf(key)!));
  // A key that no budget names has no account in the ledger, but may be in use.
  const priced = keys.map((key) => accounts.get(key) ?? new Account(tree, key, usage));
  const holdings = new Map(priced.map((account) => [account.key, holdingsOf(account, history)]));
  const own = tree.nodes.map(() => NO_COST);
  for (const account of priced) {
    const narrower = keys.filter((key) => widerPricedKey(key, prices) === account.key).map((key) => holdings.get(key)!);
    const rate = rateOf(account.key, prices.monthly.get(account.key)!);
    for (const [{ index }, { charged, used, unknown }] of ownAmounts(account, holdings.get(account.key)!, narrower)) {
      own[index] = addCosts(own[index]!, { charged: charged * rate, used: used * rate, unknown: unknown * rate });
    }
  }
  const whole = own.slice();
  for (const { index, parent } of tree.nodes.toReversed()) {
    if (parent !== undefined) whole[parent.index] = addCosts(whole[parent.index]!, whole[index]!);
  }
  const sources = new Map(holdings.entries().map(([key, all]) => [key, all.map(({ source }) => source)]));
  return { own, whole, sources };
}

/**
 * Each node's own part of one key, as amounts that are yet to be priced. What a narrower key holds is left out, because
 * it is paid at that key's price.
 */
export function* ownAmounts(
  account: Account,
  holdings: readonly Holding[],
  narrower: readonly (readonly Holding[])[],
): Generator<[Node, Cost]> {
  const { tree, usage } = account;
  const handedDown = tree.nodes.map(() => 0n);
  // A namespace of unknown usage may be using what the tenants above it have reserved, if its limit lets it.
  const isInDoubt = tree.nodes.map((node) =>
    node.kind === "namespace"
      ? holdings[node.index]!.source === undefined
      : node.declared.selectors.length > 0 && (usage === undefined || isPartial(usage))
  );
  for (const node of tree.nodes.toReversed()) {
    const { index, parent } = node;
    const rest = (field: "claim" | "used"): bigint =>
      narrower.reduce((left, each) => remainder(left, each[index]![field]), holdings[index]![field]);
    const used = node.kind === "namespace" ? rest("used") : 0n;
    const claim = max(rest("claim"), plus(used, handedDown[index]!));
    const charged = claim - handedDown[index]!;
    if (charged > 0n) yield [node, { charged, used, unknown: isInDoubt[index] ? charged - used : 0n }];
    if (parent === undefined) continue;
    handedDown[parent.index] = plus(handedDown[parent.index]!, claim);
    isInDoubt[parent.index] ||= isInDoubt[index]! && isUnder(account.budget(node), account.limit(node));
  }
}

/** The keys without a price that a budget or a ceiling names, or that a namespace of the tree uses. Sorted. */
export function unpricedKeys({ tree, usage }: Ledger, prices: Prices | undefined): string[] {
  const keys = new Set(tree.keys);
  for (const name of tree.namespaces.keys()) {
    usage?.namespaces.get(name)?.used.forEach((amount, key) => amount > 0n && !scopeOf(key) && keys.add(key));
  }
  return [...keys].filter((key) => !prices?.monthly.has(key)).sort(byText);
}

function addCosts(a: Cost, b: Cost): Cost {
  return { charged: plus(a.charged, b.charged), used: plus(a.used, b.used), unknown: plus(a.unknown, b.unknown) };
}

export function sumOfCosts(costs: readonly Cost[]): Cost {
  return costs.reduce(addCosts, NO_COST);
}

export function inCents({ charged, used, unknown }: Cost): CostInCents {
  const [all, known, notIdle] = [toCents(charged), toCents(used), toCents(used + unknown)];
  return { charged: all, used: known, idle: all - notIdle, unknown: notIdle - known };
}

/** Rounds the rows of a table so that each column adds up to the rounded total, and each row to its `charged`. */
export function rowsInCents(rows: readonly Cost[]): CostInCents[] {
  const total = inCents(sumOfCosts(rows));
  const charged = roundToTotal(rows.map((row) => ({ money: row.charged })), total.charged);
  // A row with nothing idle goes first, so that rounding does not give it an idle cent.
  const used = roundToTotal(
    rows.map((row, i) => ({ money: row.used, most: charged[i], isFirst: row.used === row.charged })),
    total.used,
  );
  const unknown = roundToTotal(
    rows.map((row, i) => ({
      money: row.unknown,
      most: charged[i]! - used[i]!,
      isFirst: row.unknown > 0n && row.used + row.unknown === row.charged,
    })),
    total.unknown,
  );
  return charged.map((all, i) => ({
    charged: all,
    used: used[i]!,
    idle: all - used[i]! - unknown[i]!,
    unknown: unknown[i]!,
  }));
}
