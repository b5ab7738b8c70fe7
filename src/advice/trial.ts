import { Account } from "../model/account.ts";
import type { Amount } from "../model/declared.ts";
import { unitOf } from "../model/key.ts";
import { min } from "../model/limit.ts";
import type { Setting } from "./edit.ts";

/** One resource's account as it would be after these settings. Its figures are read with the original's nodes. */
export function accountWith({ tree, key, usage }: Account, settings: readonly Setting[]): Account {
  const nodes = [...tree.nodes];
  for (const { node: { index, declared: { place } }, field, value } of settings) {
    const amount: Amount = { value, text: "", place };
    nodes[index] = { ...nodes[index]!, [field]: new Map(nodes[index]![field]).set(key, amount) };
  }
  return new Account({ ...tree, nodes }, key, usage);
}

/**
 * The least amount, up to `most`, at which something holds that then goes on holding. It is a whole unit, or `most`.
 * Each try works out an account, so the search starts at `guess`, which simple arithmetic often gets right.
 */
export function leastThat(
  key: string,
  { guess, most }: { readonly guess: bigint; readonly most: bigint },
  holds: (amount: bigint) => boolean,
): bigint | undefined {
  const unit = unitOf(key);
  const unitsIn = (amount: bigint): bigint => (amount + unit - 1n) / unit;
  const holdsAt = (units: bigint): boolean => holds(min(units * unit, most));
  let [fails, fits] = [-1n, unitsIn(min(guess, most))];
  while (!holdsAt(fits)) {
    if (fits * unit >= most) return undefined;
    [fails, fits] = [fits, fits * 4n + 1n];
  }
  for (let middle = fits - 1n; middle > fails; middle = (fails + fits) >> 1n) {
    if (holdsAt(middle)) fits = middle;
    else fails = middle;
  }
  return min(fits * unit, most);
}
