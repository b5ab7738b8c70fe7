import type { Account } from "../../model/account.ts";
import { type Limit, tighter } from "../../model/limit.ts";
import { roomOf } from "../../model/room_to_roll.ts";
import type { Node } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";
import { liveLimitsOf } from "../rules/snapshot.ts";

/**
 * A node's room in the base, as `read` measures it. Where the base sets no limit for a namespace, the change may take
 * over a quota that the cluster has.
 */
export function roomBefore(account: Account, node: Node, comparison: Comparison, read: typeof roomOf = roomOf): Limit {
  const quotas = node.kind === "namespace" ? account.usage?.namespaces.get(node.name)?.quotas : undefined;
  return comparison.figureBefore(account, node, read) ??
    (quotas ?? []).flatMap((quota) => liveLimitsOf(quota, account))
      .reduce((least: Limit, { value }) => tighter(least, value), null);
}
