/** Finds the budget or ceiling that gives rollouts their room back. */
import type { Account } from "../../model/account.ts";
import type { Trial } from "../../model/allocation.ts";
import type { Remedy } from "../../model/finding.ts";
import { isUnder, min } from "../../model/limit.ts";
import { blocksRollout, rolloutNeedsIn, roomOf } from "../../model/room_to_roll.ts";
import { smallestAmount } from "../../model/smallest_amount.ts";
import { type Node, subtreeOf } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";
import { capBefore, restoring } from "./restore_limit.ts";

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

/** The edits that give a namespace the room of `need` for its rollouts. */
export function raisingToRoll(account: Account, namespace: Node, need: bigint, comparison: Comparison): Remedy[] {
  return restoring(account, namespace, comparison, {
    need,
    read: roomOf,
    valueFor: (lowered) => limitToRoll(account, lowered, comparison),
  });
}
