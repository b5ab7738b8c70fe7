import type { Account } from "../../model/account.ts";
import { totalOf } from "../../model/charge.ts";
import { type Finding, finding } from "../../model/finding.ts";
import { formatAmount } from "../../model/key.ts";
import { paceOf } from "../../model/rollout.ts";
import { blockedNeeds, type RolloutNeed, rolloutNeedsIn, roomOf, titleOf } from "../../model/room_to_roll.ts";
import { labelOf, type Node, subjectOf } from "../../model/tree.ts";
import { countOf, listOf } from "../../text/wording.ts";
import { scopedResourceOf } from "../../usage/charges/usage_counter.ts";
import type { Comparison } from "../change/comparison.ts";
import type { RuleContext } from "../rule_context.ts";
import { placeOfLimit, sourceOfLimit } from "../shortfall/blame.ts";
import { raisingToRoll } from "../shortfall/limit_to_roll.ts";
import { roomBefore } from "../shortfall/room_before.ts";

/** A limit that covers the usage can still leave no room for the extra pod that a rolling update starts first. */
export function* blockedRollouts({ ledger: { accounts, tree, usage }, comparison }: RuleContext): Generator<Finding> {
  if (comparison === undefined || usage?.runningIn === undefined) return;
  for (const account of accounts.values()) {
    for (const node of tree.namespaces.values()) {
      if (roomOf(account, node) === null) continue;
      const blocked = blockedNeeds(account, node, roomBefore(account, node, comparison));
      if (blocked.length > 0) yield describe(account, node, blocked, comparison);
    }
  }
}

function describe(account: Account, node: Node, blocked: readonly RolloutNeed[], comparison: Comparison): Finding {
  const { key } = account;
  const show = (value: bigint): string => formatAmount(key, value);
  const [room, need, largest] = [roomOf(account, node)!, blocked[0]!, rolloutNeedsIn(account, node)[0]!];
  const isPooled = room !== account.limit(node);
  const limit = isPooled ? `the ${show(room)} ${key} that its pool leaves it` : `a limit of ${show(room)} ${key}`;
  const enough = `the smallest ${isPooled ? "amount" : "limit"} that lets everything roll out is ${
    show(largest.total)
  }`;
  const lines = [
    `${listOf(blocked.map(titleOf), 2)} in namespace ${node.name} can no longer roll out, with ${limit}`,
    arithmeticOf(need, account),
    largest === need ? enough : `${enough}; ${show(need.total)} is enough for all that can roll out today`,
  ];
  return finding("blocks-rollout", placeOfLimit(account, node, comparison), lines.join("\n"), {
    ...subjectOf(node),
    resource: key,
    excess: need.total - room,
    // Nothing of it holds in the base.
    baseExcess: 0n,
    cause: `rollouts under the ${key} of ${labelOf(sourceOfLimit(account, node))}`,
    remedy: () => raisingToRoll(account, node, need.total, comparison),
  });
}

function arithmeticOf(need: RolloutNeed, { key, tree }: Account): string {
  const { workload: { kind, strategy, replicas, pod }, own, total } = need;
  const show = (value: bigint): string => formatAmount(key, value);
  const each = totalOf([{ count: 1, charges: pod }], scopedResourceOf(tree, key));
  if (each === 0n) return `a rollout of ${titleOf(need)} makes one more object, and there are ${show(total - own)}`;
  const { unavailable } = paceOf({ kind, strategy: strategy!, replicas });
  const size = /^(count\/)?pods(@|$)/.test(key) ? "" : ` of ${show(each)}`;
  const step = unavailable === 0 ? "must start a new pod before it stops one" : "must replace each of them";
  const rest = total === own ? "" : `, and the rest of the namespace uses ${show(total - own)}`;
  return `${titleOf(need)} has ${countOf(replicas, "pod")}${size} and ${step}: that takes ${show(own)}${rest}`;
}
