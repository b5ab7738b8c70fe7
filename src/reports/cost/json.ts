/** The JSON of `allot cost`, and of the cost in a plan. Its fields are public: they may be added to, and never changed. */
import type { AnyVerdict } from "../../gate/fleet/judge_fleet.ts";
import type { CostInCents } from "../../model/cost.ts";
import { decimalText } from "../../model/money.ts";
import { costChangeOf } from "./change.ts";
import type { Statement } from "./statement.ts";

/** For a month, as decimals such as "368.00". */
export interface CostAmountsJson {
  readonly charged: string;
  readonly used: string;
  readonly idle: string;
  /** The part of `charged` whose usage is unknown, which is neither used nor idle. Absent if the total has none. */
  readonly unknown?: string;
}

export interface CostJson {
  readonly currency: string;
  readonly rows: readonly (CostAmountsJson & { readonly name: string; readonly cluster?: string })[];
  readonly total: CostAmountsJson;
  /** The keys that have no price. */
  readonly unpriced: readonly string[];
  readonly notes: readonly string[];
}

export function costJson({ currency, rows, total, unpriced, notes }: Statement): CostJson {
  const amountsOf = ({ charged, used, idle, unknown }: CostInCents): CostAmountsJson => ({
    charged: decimalText(charged),
    used: decimalText(used),
    idle: decimalText(idle),
    unknown: total.unknown > 0n ? decimalText(unknown) : undefined,
  });
  return {
    currency,
    rows: rows.map((row) => ({ name: row.name, cluster: row.cluster, ...amountsOf(row) })),
    total: amountsOf(total),
    unpriced,
    notes,
  };
}

export interface CostChangeJson {
  readonly currency: string;
  /** The total for a month in the base, and with the change, at the same prices. */
  readonly before: string;
  readonly after: string;
  readonly change: string;
  /** Who pays more or less. These add up to `change`. */
  readonly tenants: readonly { readonly tenant: string; readonly cluster?: string; readonly change: string }[];
  /** The keys that the change affects, and that have no price. */
  readonly unpriced: readonly string[];
}

export function costChangeJson(verdict: AnyVerdict): CostChangeJson | undefined {
  const cost = costChangeOf(verdict);
  return cost && {
    currency: cost.currency,
    before: decimalText(cost.before),
    after: decimalText(cost.after),
    change: decimalText(cost.after - cost.before),
    tenants: cost.payers.map((payer) => ({ ...payer, change: decimalText(payer.change) })),
    unpriced: cost.unpriced,
  };
}
