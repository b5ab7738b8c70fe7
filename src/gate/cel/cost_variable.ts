/** What a Check sees as `cost` and `old.cost`. Users' Checks depend on it, so fields may be added but never changed. */
import { type Costs, costsOf, inCents, unpricedKeys } from "../../model/cost.ts";
import type { Ledger } from "../../model/ledger.ts";
import { decimalText, toCents } from "../../model/money.ts";
import { type Prices, pricesFor } from "../../model/prices.ts";
import type { TenantNode } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";

export interface TenantCosts {
  readonly cost: object;
  /** Absent for a new tenant, and when there is no base. */
  readonly oldCost?: object;
  /** Whether the change makes the tenant cost more. */
  readonly rises?: boolean;
}

/**
 * Prices the head and the base alike, from the snapshot. A tenant's figures include everything beneath it, so that
 * handing a budget down does not hide it.
 */
export function costVariables(
  head: Ledger,
  prices: Prices,
  comparison?: Comparison,
): (tenant: TenantNode) => TenantCosts {
  const after = new PricedLedger(head, prices);
  const before = comparison && new PricedLedger(comparison.base, pricesFor(comparison.base.tree, prices, head.tree));
  return (tenant) => {
    const old = comparison?.before(tenant);
    const increase = before === undefined ? 0n : toCents(after.charged(tenant) - (old ? before.charged(old) : 0n));
    return {
      cost: { ...after.figures(tenant), increase: decimalText(increase) },
      oldCost: old && before!.figures(old),
      rises: increase > 0n,
    };
  };
}

class PricedLedger {
  readonly #costs: Costs;
  readonly #unpriced: readonly string[];

  constructor(ledger: Ledger, private readonly prices: Prices) {
    this.#costs = costsOf(ledger, prices);
    this.#unpriced = unpricedKeys(ledger, prices);
  }

  charged({ index }: TenantNode): bigint {
    return this.#costs.whole[index]!.charged;
  }

  figures({ index }: TenantNode): object {
    const amounts = Object.entries(inCents(this.#costs.whole[index]!)).map((
      [name, cents],
    ) => [name, decimalText(cents)]);
    return { ...Object.fromEntries(amounts), currency: this.prices.currency, unpriced: this.#unpriced };
  }
}
