/**
 * Finds the nodes that a change cannot have touched, so that comparing a large tree costs little more than the change.
 * It names no field. A node is resolved from its own declaration, its ancestors' and the documents of other kinds, and
 * two versions share a declaration only if its file is the same. In any doubt a node counts as touched.
 */
import type { Declarations, Named } from "../../model/declarations.ts";
import type { Ledger } from "../../model/ledger.ts";
import type { Node } from "../../model/tree.ts";
import { isSame } from "./equality.ts";

/** By the head's `Node.index`, whether the node and all its ancestors have the base's declarations and limits. */
export function findUntouched(head: Ledger, base: Ledger, before: (node: Node) => Node | undefined): boolean[] {
  const untouched = head.tree.nodes.map(() => false);
  if (!isSame(head.tree.keys, base.tree.keys)) return untouched;
  if (!hasSamePolicies(head.tree.declarations, base.tree.declarations)) return untouched;
  const accounts = [...head.accounts.values()].map((is) => ({ is, was: base.accounts.get(is.key)! }));
  for (const node of head.tree.nodes) {
    const old = before(node);
    if (old?.declared !== node.declared) continue;
    if (node.parent !== undefined && !(untouched[node.parent.index] && before(node.parent) === old.parent)) continue;
    untouched[node.index] = accounts.every(({ is, was }) => is.limit(node) === was.limit(old));
  }
  return untouched;
}

/** Compares the documents of every kind but Tenant. */
function hasSamePolicies({ tenants: _, ...policies }: Declarations, base: Declarations): boolean {
  return Object.entries(policies).every(([kind, is]: [string, ReadonlyMap<string, Named>]) => {
    const was: ReadonlyMap<string, Named> = Reflect.get(base, kind);
    return was.size === is.size && is.entries().every(([name, declared]) => isSame(was.get(name), declared));
  });
}
