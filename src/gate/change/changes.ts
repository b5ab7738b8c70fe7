import type { Account } from "../../model/account.ts";
import type { Limit } from "../../model/limit.ts";
import { byText } from "../../model/order.ts";
import type { NamespaceNode } from "../../model/tree.ts";
import type { Comparison } from "./comparison.ts";

/** A rendered limit that differs from the base's. `before` or `after` is absent where there is no limit. */
export interface Change {
  readonly tenant: string;
  readonly namespace: string;
  readonly resource: string;
  readonly before?: string;
  readonly after?: string;
}

/** Sorted by namespace, then by key. */
export function changesOf(comparison: Comparison): Change[] {
  const { head, base } = comparison;
  const keys = [...new Set([...head.tree.keys, ...base.tree.keys])].sort(byText);
  const columns = keys.map((key) => ({ key, was: base.accounts.get(key), is: head.accounts.get(key) }));
  const changes: Change[] = [];
  const compare = (old: NamespaceNode | undefined, node: NamespaceNode | undefined): void => {
    for (const { key, was, is } of columns) {
      const [before, after] = [rendered(was, old), rendered(is, node)];
      if (before === after) continue;
      const { name, parent } = (node ?? old)!;
      changes.push({
        tenant: parent.name,
        namespace: name,
        resource: key,
        ...(before !== null && { before: was!.limitText(old!) }),
        ...(after !== null && { after: is!.limitText(node!) }),
      });
    }
  };
  for (const node of comparison.touchedNamespaces()) compare(comparison.before(node), node);
  for (const old of base.tree.namespaces.values()) if (!comparison.after(old)) compare(old, undefined);
  return changes.sort((a, b) => byText(a.namespace, b.namespace));
}

function rendered(account: Account | undefined, node: NamespaceNode | undefined): Limit {
  return account === undefined || node === undefined || node.selected ? null : account.limit(node);
}
