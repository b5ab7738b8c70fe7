/** Findings about a change that escapes a limit. They need a base to compare with. */
import type { Account } from "../../model/account.ts";
import { type Finding, finding } from "../../model/finding.ts";
import { formatAmount, resourceOf, whyUnenforced } from "../../model/key.ts";
import { subjectOf } from "../../model/tree.ts";
import type { NamespaceNode } from "../../model/tree.ts";
import type { RuleContext } from "../rule_context.ts";
import { listOf } from "../../text/wording.ts";

export function* limitRemoved({ comparison, settings, baseSettings }: RuleContext): Generator<Finding> {
  if (comparison === undefined) return;
  const namespaces = [...comparison.base.tree.namespaces.values()].filter((old) => {
    const node = comparison.after(old);
    return node === undefined || node.selected || comparison.mayDiffer(node);
  });
  for (const before of comparison.base.accounts.values()) {
    const { key } = before;
    const after = comparison.accountAfter(before);
    if (whyUnenforced(resourceOf(key)) !== "") continue;
    for (const old of namespaces) {
      const node = comparison.after(old);
      if (
        !isLimited(before, old, baseSettings!.watcher) || (node && after && isLimited(after, node, settings.watcher))
      ) {
        continue;
      }
      const used = before.used(old);
      const uses = used > 0n
        ? `uses ${formatAmount(key, used)} ${key}, and would lose its limit of ${before.limitText(old)}`
        : `would lose its limit of ${before.limitText(old)} ${key}`;
      const advice = node === undefined
        ? "it no longer belongs to any tenant: declare it again, or waive limit-removed for it in allot.yaml"
        : "limit it again, or add a waiver for limit-removed";
      // Point at a declaration in the head where there is one, because the author cannot edit the base's text.
      const tenant = node?.parent ?? comparison.after(old.parent);
      const place = (node ?? tenant ?? old).declared.place;
      const severity = used > 0n ? "error" : "warning";
      const subject = { ...subjectOf(old), tenant: (tenant ?? old.parent).name };
      yield finding("limit-removed", place, `namespace ${old.name} ${uses}\n${advice}`, {
        ...subject,
        resource: key,
        severity,
        cause: `removed from ${subject.tenant}`,
      });
    }
  }
}

/** A selected namespace gets no rendered quota, so it is limited only if the watcher runs. */
function isLimited(account: Account, node: NamespaceNode, hasWatcher: boolean): boolean {
  return account.limit(node) !== null && (hasWatcher || !node.selected);
}

export function* newRoot({ comparison }: RuleContext): Generator<Finding> {
  if (comparison === undefined) return;
  const roots = listOf(comparison.base.tree.roots.map(({ name }) => name), 4, "or");
  for (const root of comparison.head.tree.roots) {
    const old = comparison.before(root);
    if (old !== undefined && old.parent === undefined) continue;
    const advice = old === undefined
      ? `give it a parent at or beneath ${roots}`
      : `give it back its parent, ${old.parent!.name}`;
    const message =
      `${root.name} is a new root, so no parent's budget limits it\n${advice}, or add a waiver for new-root`;
    yield finding("new-root", root.declared.place, message, { tenant: root.name });
  }
}
