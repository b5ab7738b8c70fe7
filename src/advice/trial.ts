import { Account } from "../model/account.ts";
import type { Amount } from "../model/declared.ts";
import { unitOf } from "../model/key.ts";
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

/** The least amount, up to `most`, at which something holds that then goes on holding. It is a whole unit, or `most`. */
export function leastThat(key: string, most: bigint, holds: (amount: bigint) => boolean): bigint | undefined {
  if (holds(0n)) return 0n;
  if (!holds(most)) return undefined;
  const unit = unitOf(key);
  let [fails, fits] = [0n, (most + unit - 1n) / unit];
  while (fits - fails > 1n) {
    const middle = (fails + fits) / 2n;
    if (holds(middle * unit)) fits = middle;
    else fails = middle;
  }
  return fits * unit < most ? fits * unit : most;
}
