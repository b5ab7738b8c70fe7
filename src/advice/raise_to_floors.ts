import type { Account } from "../model/account.ts";
import { unitOf } from "../model/key.ts";
import { isUnder, min } from "../model/limit.ts";
import { blockedNeeds, roomOf, titleOf } from "../model/room_to_roll.ts";
import { roundedUp } from "../model/rounding.ts";
import { ancestorsOf, labelOf, type Node, subtreeOf } from "../model/tree.ts";
import type { PeakFloor } from "./peak_floor.ts";

/**
 * Raises each of the lowered `budgets` to the nearest round figure under which all that can roll out now still can, and
 * no limit falls under `floor`. Returns a line to add to the message of each one that it raised.
 */
export function raiseToFloors(account: Account, budgets: Map<Node, bigint>, floor?: PeakFloor): Map<Node, string> {
  const notes = new Map<Node, string>();
  if (account.usage?.runningIn === undefined && floor === undefined) return notes;
  const [{ key, tree }, unit] = [account, unitOf(account.key)];
  const lackIn = (trial: Account, top: Node): string | undefined =>
    subtreeOf(tree, top).values().map((node) => lackOf(trial, account, node, floor)).find(Boolean);
  // The last trial that fails is the nearest to the figure, so its reason is the one to give.
  const fails = (trial: Account, node: Node): boolean => {
    const lack = lackIn(trial, node);
    if (lack !== undefined) notes.set(node, `\nthis figure leaves ${lack}`);
    return lack !== undefined;
  };
  const withBudgets = (from: Account, nodes: readonly Node[], valueOf: (node: Node) => bigint): Account =>
    from.with(nodes.map((node) => ({ node, field: "budget", value: valueOf(node) })));
  const levels = Map.groupBy(budgets.keys(), (node) => [...ancestorsOf(node)].length);
  let settled = account;
  // A budget answers only for what it blocks itself, so it is tried beneath unchanged ones. Those come later.
  for (const [, nodes] of [...levels].sort(([a], [b]) => b - a)) {
    const lowered = withBudgets(settled, nodes, (node) => budgets.get(node)!);
    const ranges = new Map<Node, { fails: bigint; fits: bigint }>();
    for (const node of nodes) {
      if (!fails(lowered, node)) continue;
      ranges.set(node, { fails: budgets.get(node)! / unit, fits: (account.budget(node) + unit - 1n) / unit });
    }
    // A trial copies a figure for every node, so the budgets of one level share the trials of their searches.
    const middleOf = (node: Node): bigint => (ranges.get(node)!.fails + ranges.get(node)!.fits + 1n) >> 1n;
    while (ranges.values().some(({ fails, fits }) => fits - fails > 1n)) {
      const trial = withBudgets(lowered, [...ranges.keys()], (node) => middleOf(node) * unit);
      for (const [node, range] of ranges) {
        if (range.fits - range.fails > 1n) range[fails(trial, node) ? "fails" : "fits"] = middleOf(node);
      }
    }
    for (const [node, { fits }] of ranges) budgets.set(node, min(roundedUp(key, fits * unit), account.budget(node)));
    settled = withBudgets(lowered, [...ranges.keys()], (node) => budgets.get(node)!);
  }
  return notes;
}

/** What a trial takes from a node that it must keep, in words. */
function lackOf(trial: Account, reference: Account, node: Node, floor?: PeakFloor): string | undefined {
  if (floor?.isCrossedBy(trial, reference, node)) {
    return `${labelOf(node)} room for its own peak${floor.forecast(trial, node) > 0n ? " and growth" : ""}`;
  }
  // A limit of 0 would forbid the resource.
  if (floor && node.kind === "namespace" && trial.limit(node) === 0n && isUnder(0n, reference.limit(node))) {
    return `${labelOf(node)} a limit above 0`;
  }
  if (trial.usage?.runningIn === undefined) return undefined;
  const [need] = blockedNeeds(trial, node, roomOf(reference, node));
  return need && `room for ${titleOf(need)} in namespace ${node.name} to roll out`;
}
