/** The lines of a plan that are about money. */
import type { AnyVerdict } from "../../gate/fleet/judge_fleet.ts";
import { decimalText } from "../../model/money.ts";
import { countOf, listOf } from "../../text/wording.ts";
import { inClusters } from "../groups.ts";
import { costChangeOf } from "./change.ts";

/**
 * Such as "+$368 a month, charged to payments". It names at most `most` tenants that pay more, and as many that pay
 * less. Empty without prices.
 */
export function costLines(verdict: AnyVerdict, quote: (text: string) => string, most: number): string[] {
  const cost = costChangeOf(verdict);
  if (cost === undefined) return [];
  const { currency, before, after, payers, unpriced, editsPrices } = cost;
  const money = (cents: bigint, signDisplay: "auto" | "always" = "auto"): string =>
    new Intl.NumberFormat("en-US", {
      style: "currency",
      currency,
      signDisplay,
      minimumFractionDigits: 2,
      trailingZeroDisplay: "stripIfInteger",
    }).format(decimalText(cents) as Intl.StringNumericLiteral);
  const sumOf = (some: readonly { change: bigint }[]): bigint => some.reduce((sum, { change }) => sum + change, 0n);
  const tenants = [...Map.groupBy(payers, ({ tenant }) => tenant)].map(([tenant, rows]) => {
    const clusters = rows[0]!.cluster === undefined ? undefined : rows.map(({ cluster }) => cluster!).sort();
    return { name: quote(tenant) + inClusters({ clusters }, quote), change: sumOf(rows) };
  });
  const linesOf = (sign: bigint, verb: string): string[] => {
    const all = tenants.filter(({ change }) => change * sign > 0n).sort((a, b) => Number((b.change - a.change) * sign));
    const rest = all.splice(most);
    if (rest.length > 0) all.push({ name: countOf(rest.length, "other tenant"), change: sumOf(rest) });
    return all.map(({ name, change }) => `${money(change, "always")} a month, ${verb} ${name}`);
  };
  return [
    ...linesOf(1n, "charged to"),
    ...linesOf(-1n, "no longer charged to"),
    before === after
      ? `the total stays at ${money(after)} a month`
      : `the total goes from ${money(before)} to ${money(after)} a month (${money(after - before, "always")})`,
    ...editsPrices
      ? ["both sides are counted at the same prices, so the edit of the prices is not in these figures"]
      : [],
    ...unpriced.length > 0 ? [`no price for ${listOf(unpriced.map(quote), 8)}, which this change also affects`] : [],
  ];
}
