/** What a raise for one namespace does to the others, short of an error. Both ledgers have the same usage. */
import type { Account } from "../model/account.ts";
import { formatAmount } from "../model/key.ts";
import type { Ledger } from "../model/ledger.ts";
import { isUnder } from "../model/limit.ts";
import { blockedNeeds, roomOf } from "../model/room_to_roll.ts";
import type { Node } from "../model/tree.ts";
import { listOf } from "../text/wording.ts";
import type { Goal } from "./raise_search.ts";

/** For each namespace in which a workload can no longer roll out, the room that it needs. */
export function roomsToKeep(before: Ledger, after: Ledger): Goal[] {
  return [...withLessRoom(before, after)].flatMap(({ account, node, old, oldNode }) => {
    const [need] = blockedNeeds(account, node, roomOf(old, oldNode));
    return need ? { namespace: node.name, key: account.key, to: need.total } : [];
  });
}

/** `lost` is what `roomsToKeep` returned. */
export function warningsOn(before: Ledger, after: Ledger, lost: readonly Goal[]): string[] {
  const unknown = withLessRoom(before, after).filter(({ account, node }) => !account.isKnown(node))
    .map(({ account, node }) => `${formatAmount(account.key, roomOf(account, node)!)} ${account.key} for ${node.name}`)
    .toArray();
  const blocked = [...new Set(lost.map(({ namespace }) => namespace))];
  return [
    unknown.length > 0 &&
    `that leaves only ${listOf(unknown)}, where the usage is unknown: if it is more, the gate refuses the edit. ` +
      "A snapshot of the whole cluster lets allot find one that passes",
    blocked.length > 0 && `that leaves a workload in ${listOf(blocked)} no room to roll out`,
  ].filter((warning) => warning !== false);
}

interface Lowered {
  readonly account: Account;
  readonly node: Node;
  readonly old: Account;
  readonly oldNode: Node;
}

function* withLessRoom(before: Ledger, after: Ledger): Generator<Lowered> {
  for (const [key, old] of before.accounts) {
    const account = after.accounts.get(key)!;
    for (const [name, oldNode] of before.tree.namespaces) {
      const node = after.tree.namespaces.get(name)!;
      if (isUnder(roomOf(account, node), roomOf(old, oldNode))) yield { account, node, old, oldNode };
    }
  }
}
