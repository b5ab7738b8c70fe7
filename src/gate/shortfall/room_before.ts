import type { Account } from "../../model/account.ts";
import { type Limit, tighter } from "../../model/limit.ts";
import { roomOf } from "../../model/room_to_roll.ts";
import type { Node } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";
import { liveLimitsOf } from "../rules/snapshot.ts";

/** A namespace's room in the base. Where that sets no limit, the change may take over a quota that the cluster has. */
export function roomBefore(account: Account, node: Node, comparison: Comparison): Limit {
  return comparison.figureBefore(account, node, roomOf) ??
    (account.usage?.namespaces.get(node.name)?.quotas ?? []).flatMap((quota) => liveLimitsOf(quota, account))
      .reduce((least: Limit, { value }) => tighter(least, value), null);
}
