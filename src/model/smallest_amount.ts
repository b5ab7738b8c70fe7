import { unitOf } from "./key.ts";
import { min } from "./limit.ts";

/**
 * Finds the smallest amount, up to `most`, for which `passes` is true. `passes` must stay true for all larger amounts.
 * The result is a whole number of units, or `most`. Each call computes an account, so the search starts at `guess`,
 * which is often right.
 */
export function smallestAmount(
  key: string,
  { guess, most }: { readonly guess: bigint; readonly most: bigint },
  passes: (amount: bigint) => boolean,
): bigint | undefined {
  const unit = unitOf(key);
  const unitsIn = (amount: bigint): bigint => (amount + unit - 1n) / unit;
  const passesAt = (units: bigint): boolean => passes(min(units * unit, most));
  let [fails, fits] = [-1n, unitsIn(min(guess, most))];
  while (!passesAt(fits)) {
    if (fits * unit >= most) return undefined;
    [fails, fits] = [fits, fits * 4n + 1n];
  }
  for (let middle = fits - 1n; middle > fails; middle = (fails + fits) >> 1n) {
    if (passesAt(middle)) fits = middle;
    else fails = middle;
  }
  return min(fits * unit, most);
}
