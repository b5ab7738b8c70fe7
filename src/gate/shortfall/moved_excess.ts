import type { Account } from "../../model/account.ts";
import { remainder } from "../../model/limit.ts";
import { ancestorsOf, type Node } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";

/** By how much a node is over its limit, in the head or in the base. Results are cached by this function. */
export type ExcessMeasure = (account: Account, node: Node) => bigint;

/** The excess that the change's moves take out of a tenant, and bring into it. Keys are nodes of the head. */
interface MovedExcess {
  readonly leaving: ReadonlyMap<Node, bigint>;
  readonly arriving: ReadonlyMap<Node, bigint>;
}

/** By the head's account. A search for a budget asks about every node many times. */
const cache = new WeakMap<Account, Map<ExcessMeasure, MovedExcess>>();

/**
 * The excess that a node of the head had in the base. A namespace or tenant that moves takes its excess with it: from
 * the tenants that it leaves, to those that it joins. `account` must be one of `comparison.head`.
 */
export function excessAfterMoves(account: Account, node: Node, excess: ExcessMeasure, comparison: Comparison): bigint {
  const { leaving, arriving } = cache.getOrInsertComputed(account, () => new Map<ExcessMeasure, MovedExcess>())
    .getOrInsertComputed(excess, () => movedExcess(account, excess, comparison));
  const own = comparison.figureBefore(account, node, excess) ?? 0n;
  return remainder(own, leaving.get(node) ?? 0n) + (arriving.get(node) ?? 0n);
}

function movedExcess(account: Account, excess: ExcessMeasure, comparison: Comparison): MovedExcess {
  const [leaving, arriving] = [new Map<Node, bigint>(), new Map<Node, bigint>()];
  const before = comparison.accountBefore(account);
  if (before === undefined) return { leaving, arriving };
  /** By node of the base: the excess that nodes beneath it take along in moves of their own. It is not counted twice. */
  const taken = new Map<Node, bigint>();
  for (const old of before.tree.nodes.toReversed()) {
    const node = comparison.after(old);
    if (node === undefined || (old.parent && comparison.after(old.parent)) === node.parent) continue;
    const amount = remainder(excess(before, old), taken.get(old) ?? 0n);
    if (amount === 0n) continue;
    const add = (totals: Map<Node, bigint>, tenants: Iterable<Node>): void => {
      for (const tenant of tenants) totals.set(tenant, (totals.get(tenant) ?? 0n) + amount);
    };
    const from = new Set(ancestorsOf(old).flatMap((tenant) => [comparison.after(tenant) ?? []].flat()));
    const to = new Set(ancestorsOf(node));
    add(taken, ancestorsOf(old));
    add(leaving, from.difference(to));
    add(arriving, to.difference(from));
  }
  return { leaving, arriving };
}
