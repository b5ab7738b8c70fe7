/** Money is a big integer in a unit so small that a price times an amount loses nothing. Only reports round it. */
import { ONE } from "./quantity.ts";

export const PRICE_DECIMALS = 9;

/** Amounts are multiplied by this before they are averaged or shared out. */
export const FINE = 10n ** 9n;

export const BYTES_IN_GIB = 1n << 30n;

/** A hundredth of the currency. */
const CENT = 10n ** BigInt(PRICE_DECIMALS - 2) * ONE * FINE * BYTES_IN_GIB;

/** Rounds to the nearest cent, and half a cent up. */
export function toCents(money: bigint): bigint {
  return wholeCents(money + CENT / 2n);
}

/** Such as "1234.50" or "-0.05". */
export function decimalText(cents: bigint): string {
  const digits = String(cents < 0n ? -cents : cents).padStart(3, "0");
  return `${cents < 0n ? "-" : ""}${digits.slice(0, -2)}.${digits.slice(-2)}`;
}

/** An amount to round, which may be negative. */
export interface Unrounded {
  readonly money: bigint;
  /** The most cents that it may become. */
  readonly most?: bigint;
  /** It is rounded up before any other is. */
  readonly isFirst?: boolean;
}

/**
 * Rounds amounts to cents that add up to `total`: each is rounded down, and those with the largest remainders get the
 * cents that are left. Ties go to the earlier one. `total` must lie between the sums of the amounts rounded down and of `most`.
 */
export function roundToTotal(amounts: readonly Unrounded[], total: bigint): bigint[] {
  const cents = amounts.map(({ money, most }) => {
    const whole = wholeCents(money);
    return most !== undefined && most < whole ? most : whole;
  });
  const remainders = amounts.map(({ money, isFirst }, i) => money - cents[i]! * CENT + (isFirst ? CENT : 0n));
  let open = [...amounts.keys()].sort((a, b) => Number(remainders[b]! - remainders[a]!));
  let left = cents.reduce((rest, each) => rest - each, total);
  while (left > 0n && open.length > 0) {
    open = open.filter((i) => cents[i] !== amounts[i]!.most).slice(0, Number(left));
    for (const i of open) cents[i]!++;
    left -= BigInt(open.length);
  }
  return cents;
}

/** Rounds down, also below zero. */
function wholeCents(money: bigint): bigint {
  return (money < 0n ? money - CENT + 1n : money) / CENT;
}
