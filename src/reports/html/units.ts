/** The page gives every amount of a resource in one unit, so that a column can be compared by eye. */
import { type Measure, measureOf } from "../../model/key.ts";
import { MEBI, ONE, parseQuantity } from "../../model/quantity.ts";

const UNITS: Readonly<Record<Measure, { readonly name: string; readonly size: bigint }>> = {
  cpu: { name: "cores", size: ONE },
  bytes: { name: "GiB", size: 1024n * MEBI },
  count: { name: "", size: ONE },
};

/** "" for a count. */
export function unitNameOf(key: string): string {
  return UNITS[measureOf(key)].name;
}

/** Only bytes need rounding. An amount that is not zero never becomes 0. */
export function inUnit(key: string, amount: bigint): number {
  const exact = Number(amount) / Number(UNITS[measureOf(key)].size);
  if (measureOf(key) !== "bytes" || amount === 0n) return exact;
  return exact < 1 ? Math.max(0.001, Math.round(exact * 1000) / 1000) : Math.round(exact * 100) / 100;
}

/** The same for a quantity that is already text. A word such as "unlimited" stays as it is. */
export function quantityInUnit(key: string, text: string): number | string {
  const quantity = parseQuantity(text);
  return typeof quantity === "string" ? text : inUnit(key, quantity.value);
}

/** The two sides of a change. If rounding would make them look the same, they stay as they are written. */
export function sidesInUnit(key: string, before: string, after: string): (number | string)[] {
  const sides = [before, after].map((text) => quantityInUnit(key, text));
  return sides[0] === sides[1] ? [before, after] : sides;
}
