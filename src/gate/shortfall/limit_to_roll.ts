/** Finds the budget or ceiling that gives rollouts their room back. */
import type { Account } from "../../model/account.ts";
import type { Trial } from "../../model/allocation.ts";
import type { Remedy } from "../../model/finding.ts";
import { isUnder, type Limit, min } from "../../model/limit.ts";
import { blocksRollout, rolloutNeedsIn, roomOf } from "../../model/room_to_roll.ts";
import { smallestAmount } from "../../model/smallest_amount.ts";
import { ancestorsOf, type Node, subtreeOf } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";
import { limitingField, raising } from "./remedy.ts";

/**
 * The smallest value, from the trial's own upwards, that lets as much roll out beneath its node as any would. It is
 * never more than the node had in the base, unless the trial's value is.
 */
export function limitToRoll(account: Account, { node, field, value }: Trial, comparison?: Comparison): bigint {
  if (account.usage?.runningIn === undefined) return value;
  const beneath = subtreeOf(account.tree, node);
  const needs = beneath.map((each) => rolloutNeedsIn(account, each)[0]?.total ?? 0n).reduce((a, b) => a + b);
  // Under Split, a namespace gets only its weighted share of an increase.
  const plenty = (account.load(node) + needs) * BigInt(beneath.reduce((sum, { weight }) => sum + weight, 0));
  const most = min(plenty, capBefore(account, node, comparison));
  if (needs === 0n || most <= value) return value;
  const fields = field === "budget" && node.ceiling.has(account.key) ? ["budget", "ceiling"] as const : [field];
  const trialOf = (amount: bigint): Account =>
    account.with(
      fields.filter((each) => each === field || isUnder(account.cap(node), amount))
        .map((field) => ({ node, field, value: amount })),
    );
  const best = trialOf(most);
  return smallestAmount(account.key, { guess: needs, most }, (amount) => {
    if (amount < value) return false;
    const trial = trialOf(amount);
    return !beneath.some((each) => blocksRollout(trial, best, each));
  }) ?? value;
}

/** Raises the limit that the change lowered, if that gives the namespace `need`. Otherwise it gives it a budget. */
export function raisingToRoll(account: Account, namespace: Node, need: bigint, comparison: Comparison): Remedy[] {
  for (const node of [namespace, ...ancestorsOf(namespace)]) {
    const cap = account.cap(node);
    if (!isUnder(cap, capBefore(account, node, comparison))) continue;
    const lowered = { node, field: limitingField(node, account.key), value: cap! };
    const raised = { ...lowered, value: limitToRoll(account, lowered, comparison) };
    if (!isUnder(roomOf(account.with([raised]), namespace), need)) return raising(account, raised, comparison);
  }
  const isSelected = namespace.kind === "namespace" && namespace.selected;
  return isSelected ? [] : raising(account, { node: namespace, field: "budget", value: need }, comparison);
}

function capBefore(account: Account, node: Node, comparison: Comparison | undefined): Limit {
  return comparison?.figureBefore(account, node, (old, oldNode) => old.cap(oldNode)) ?? null;
}
