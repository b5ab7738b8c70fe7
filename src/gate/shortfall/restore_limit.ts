/** Finds the edits that give a node back the room that a change took from it. */
import type { Account } from "../../model/account.ts";
import type { Trial } from "../../model/allocation.ts";
import type { Remedy } from "../../model/finding.ts";
import { isUnder, type Limit } from "../../model/limit.ts";
import { ancestorsOf, type Node } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";
import { limitingField, raising } from "./remedy.ts";

export interface WantedRoom {
  readonly need: bigint;
  /** Measures the node's room. */
  readonly read: (account: Account, node: Node) => Limit;
  /** The value to try for a cap that the change lowered. */
  readonly valueFor: (lowered: Trial) => bigint;
}

/** Raises the limit that the change lowered, if that gives the node what it needs. Otherwise it gives it a budget. */
export function restoring(account: Account, node: Node, comparison: Comparison, wanted: WantedRoom): Remedy[] {
  const { need, read, valueFor } = wanted;
  for (const holder of [node, ...ancestorsOf(node)]) {
    const cap = account.cap(holder);
    if (!isUnder(cap, capBefore(account, holder, comparison))) continue;
    const lowered = { node: holder, field: limitingField(holder, account.key), value: cap! };
    const raised = { ...lowered, value: valueFor(lowered) };
    if (!isUnder(read(account.with([raised]), node), need)) return raising(account, raised, comparison);
  }
  const isSelected = node.kind === "namespace" && node.selected;
  return isSelected ? [] : raising(account, { node, field: "budget", value: need }, comparison);
}

export function capBefore(account: Account, node: Node, comparison: Comparison | undefined): Limit {
  return comparison?.figureBefore(account, node, (old, oldNode) => old.cap(oldNode)) ?? null;
}
