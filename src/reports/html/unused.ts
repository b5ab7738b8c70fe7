/** Ranks tenants by what they hold and do not use. */
import { type Cost, sumOfCosts } from "../../model/cost.ts";
import { namespacesOf, type Tree } from "../../model/tree.ts";

export interface UnusedRanking {
  /** The most unused first. */
  readonly ranked: readonly (readonly [node: number, unused: number, held: number])[];
  /** The tenants that may hold more unused capacity than is ranked, because some of their usage is unknown. */
  readonly unknown: readonly number[];
}

/**
 * As in a row of `allot cost`, a tenant holds its own namespaces and what it has reserved and not handed down, so
 * nothing is counted twice. `own` is by `Node.index`, in money or in amounts of one resource.
 */
export function unusedRanking(
  tree: Tree,
  own: readonly (Cost | undefined)[],
  figuresOf: (held: Cost) => readonly [unused: number, held: number],
): UnusedRanking {
  const rows = [...tree.tenants.values()].map((tenant) => ({
    index: tenant.index,
    held: sumOfCosts([tenant, ...namespacesOf(tenant)].flatMap(({ index }) => own[index] ?? [])),
  }));
  return {
    ranked: rows.map(({ index, held }) => [index, ...figuresOf(held)] as const).filter(([, unused]) => unused > 0)
      .sort(([, a], [, b]) => b - a),
    unknown: rows.filter(({ held }) => held.unknown > 0n).map(({ index }) => index),
  };
}
