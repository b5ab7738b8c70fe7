import type { Account } from "../model/account.ts";
import type { Trial } from "../model/allocation.ts";
import { max, min } from "../model/limit.ts";
import { blockedNeeds, blocksRollout, roomOf, titleOf } from "../model/room_to_roll.ts";
import { roundedUp } from "../model/rounding.ts";
import { ancestorsOf, type Node, subtreeOf } from "../model/tree.ts";
import { smallestAmount } from "../model/smallest_amount.ts";

/**
 * Raises each of the lowered `budgets`, in the order of the tree, to the nearest round figure under which all that can
 * roll out now still can. Returns a line to add to the message of each one that it raised.
 */
export function raiseForRollouts(account: Account, budgets: Map<Node, bigint>): Map<Node, string> {
  const notes = new Map<Node, string>();
  if (account.usage?.runningIn === undefined) return notes;
  const { key, tree } = account;
  const budgetOf = (node: Node, value: bigint): Trial => ({ node, field: "budget", value });
  let together = account.with([...budgets].map(([node, value]) => budgetOf(node, value)));
  // A budget answers only for what it blocks itself, so it is tried beneath unchanged ones. Those come later.
  for (const [node, value] of [...budgets].toReversed()) {
    const beneath = subtreeOf(tree, node);
    const stuckIn = (trial: Account): Node | undefined => beneath.find((each) => blocksRollout(trial, account, each));
    if (stuckIn(together) === undefined) continue;
    const above = [...ancestorsOf(node)].filter((each) => budgets.has(each));
    const alone = together.with(above.map((each) => budgetOf(each, account.budget(each))));
    const stuck = stuckIn(alone);
    if (stuck === undefined) continue;
    const [need] = blockedNeeds(alone, stuck, roomOf(account, stuck));
    const range = { guess: max(value, need!.total), most: account.budget(node) };
    const least = smallestAmount(
      key,
      range,
      (budget) => budget > value && !stuckIn(alone.with([budgetOf(node, budget)])),
    );
    budgets.set(node, min(roundedUp(key, least ?? range.most), range.most));
    together = together.with([budgetOf(node, budgets.get(node)!)]);
    notes.set(node, `\nthis figure leaves room for ${titleOf(need!)} in namespace ${stuck.name} to roll out`);
  }
  return notes;
}
