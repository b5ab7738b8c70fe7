/** Findings about what the snapshot shows, or fails to show. */
import { asText } from "../../text/value.ts";
import type { Account } from "../../model/account.ts";
import { observationsOf } from "../../model/columns.ts";
import { extentOf, type Finding, finding } from "../../model/finding.ts";
import { canonicalKey, isExtendedResource, resourceOf, whyUnenforced } from "../../model/key.ts";
import { isUnder } from "../../model/limit.ts";
import { POOL_SUFFIX } from "../../model/names.ts";
import { parseQuantity, type Quantity } from "../../model/quantity.ts";
import { scopeFor } from "../../model/scope.ts";
import { type NamespaceNode, type Node, quotaNamesFor, subjectOf } from "../../model/tree.ts";
import { isPartial, type ObservedQuota } from "../../model/usage.ts";
import type { RuleContext } from "../rule_context.ts";
import { listOf } from "../../text/wording.ts";
import { timeText } from "../../model/time.ts";

export function* usageUnknown({ ledger: { accounts, tree, usage }, comparison }: RuleContext): Generator<Finding> {
  if (usage === undefined) {
    const message =
      "there is no snapshot, so budgets are not checked against usage\ntake one with allot snapshot, and pass it as --snapshot";
    if (accounts.size > 0) yield finding("usage-unknown", undefined, message);
    return;
  }
  for (const tenant of isPartial(usage) ? tree.tenants.values() : []) {
    if (tenant.declared.selectors.length === 0) continue;
    const message =
      `the snapshot is partial, so any other namespace that ${tenant.name} selects counts as using nothing\n` +
      "take a snapshot without --namespace";
    yield finding("usage-unknown", tenant.declared.place, message, { ...subjectOf(tenant), cause: "partial snapshot" });
  }
  for (const account of accounts.values()) {
    const { key } = account;
    if (whyUnenforced(resourceOf(key)) !== "" || tree.roots.every((root) => account.isKnown(root))) continue;
    for (const node of tree.namespaces.values()) {
      if (account.isKnown(node) || account.limit(node) === null) continue;
      const before = comparison?.figureBefore(account, node, (old, oldNode) => old.limit(oldNode)) ?? null;
      const isTightened = comparison !== undefined && usage.namespaces.has(node.name) &&
        isUnder(account.limit(node), before);
      const message = isTightened
        ? `the ${key} limit of namespace ${node.name} ${before === null ? "is newly set to" : "falls to"} ${
          account.limitText(node)
        }, ` +
          "and its usage is unknown\nrun allot snapshot on the changed declarations: it computes usage that no quota reports"
        : `the snapshot does not show how much ${key} namespace ${node.name} uses; it counts as 0`;
      const severity = isTightened ? "error" : "warning";
      yield finding("usage-unknown", node.declared.place, message, {
        ...subjectOf(node),
        resource: key,
        severity,
        cause: `unknown ${severity}`,
      });
    }
  }
}

/**
 * A List from kubectl does not say whether it contains every namespace, and a missing namespace counts as unused. That
 * matters if its limit falls. With `createNamespaces`, `namespace-missing` is not raised, so this rule warns instead.
 */
export function* absentFromSnapshot(
  { ledger: { accounts, tree, usage }, comparison, settings }: RuleContext,
): Generator<Finding> {
  if (!comparison || !settings.createNamespaces || !usage?.listsNamespaces) return;
  if (usage.stamps.some(({ listed }) => listed.includes("namespaces"))) return;
  for (const node of tree.namespaces.values()) {
    if (usage.namespaces.has(node.name)) continue;
    const falls = (account: Account): boolean =>
      comparison.figureBefore(account, node, (old, oldNode) => isUnder(account.limit(node), old.limit(oldNode))) ===
        true;
    if (!accounts.values().some(falls)) continue;
    const message =
      `a limit of namespace ${node.name} falls, but the namespace is not in the snapshot, so its usage counts as 0\n` +
      "if it exists, take a snapshot of all namespaces";
    yield finding("usage-unknown", node.declared.place, message, { ...subjectOf(node), cause: "absent namespaces" });
  }
}

export function* staleSnapshot({ ledger, settings, baseSettings, now }: RuleContext): Generator<Finding> {
  const maxAge = Math.min(settings.maxSnapshotAge, baseSettings?.maxSnapshotAge ?? Infinity);
  for (const { time } of ledger.usage?.stamps ?? []) {
    if (time === undefined || now - time <= maxAge) continue;
    const taken = timeText(time);
    yield finding(
      "stale-snapshot",
      undefined,
      `the snapshot was taken at ${taken}, longer ago than maxSnapshotAge allows: take a new one`,
    );
  }
}

/** Flux does not create namespaces, and one object that it cannot apply blocks the whole Kustomization. */
export function* namespaceMissing({ ledger: { accounts, tree, usage }, settings }: RuleContext): Generator<Finding> {
  if (!usage?.listsNamespaces || settings.createNamespaces) return;
  for (const node of tree.namespaces.values()) {
    const observed = usage.namespaces.get(node.name);
    if (observed !== undefined && !observed.terminating) continue;
    if (!node.defaults?.size && accounts.values().every((account) => account.limit(node) === null)) continue;
    const message =
      `namespace ${node.name} ${
        observed === undefined ? "does not exist" : "is being deleted"
      }, so Flux would fail to apply the output\n` +
      "create it first, or set createNamespaces: true in allot.yaml";
    yield finding("namespace-missing", node.declared.place, message, {
      ...subjectOf(node),
      cause: "missing namespaces",
    });
  }
}

export function* competingDefaults({ ledger: { tree, usage }, comparison }: RuleContext): Generator<Finding> {
  for (const node of tree.nodes.filter(({ kind, defaults }) => kind === "namespace" && defaults?.size)) {
    const ours = [node.limitRangeName, comparison?.before(node)?.limitRangeName];
    const others = usage?.namespaces.get(node.name)?.limitRanges.map(({ name }) => name).filter((name) =>
      !ours.includes(name)
    );
    if (!others?.length) continue;
    const message =
      `namespace ${node.name} already has the LimitRange ${
        listOf(others)
      }, and a pod may get its defaults from that or from allot's\n` +
      `set limitRangeName: ${others[0]} to take it over, or defaults: {} to render no LimitRange`;
    yield finding("competing-defaults", node.declared.place, message, {
      ...subjectOf(node),
      cause: `competing ${others[0]}`,
      extent: extentOf(others),
    });
  }
}

/** Kubernetes enforces every quota in a namespace, so a lower quota from another source overrides allot's. */
export function* shadowedQuota({ ledger: { accounts, tree, usage }, comparison }: RuleContext): Generator<Finding> {
  const observations = observationsOf(tree, usage);
  const hasOthers = (node: Node): node is NamespaceNode =>
    observations[node.index]?.quotas.some(({ name }) => name !== node.quotaName) === true;
  for (const node of tree.nodes.filter(hasOthers)) {
    for (const quota of observations[node.index]!.quotas) {
      if (quota.name === node.quotaName) continue;
      for (const account of accounts.values()) {
        const ours = [node, comparison?.before(node) ?? node].flatMap((each) => quotaNamesFor(each, account.key));
        if (ours.some((name) => quota.name === name || quota.name === name + POOL_SUFFIX)) continue;
        const shadow = shadowOf(quota, account, node);
        if (shadow !== undefined) yield shadow;
      }
    }
  }
}

/** What a quota in the cluster sets for an account's key, in each spelling that it has. */
export function liveLimitsOf(quota: ObservedQuota, { key, tree }: Account): Quantity[] {
  if (quota.scope.signature !== scopeFor(key, tree.declarations.scopes).signature) return [];
  return Object.entries(quota.hard)
    .filter(([name]) => canonicalKey(name) === resourceOf(key) && !isExtendedResource(name))
    .map(([, written]) => parseQuantity(asText(written) ?? ""))
    .filter((hard) => typeof hard !== "string");
}

function shadowOf(quota: ObservedQuota, account: Account, node: NamespaceNode): Finding | undefined {
  if (account.limit(node) === null) return undefined;
  const hard = liveLimitsOf(quota, account).find(({ value }) => isUnder(value, account.limit(node)));
  if (hard === undefined) return undefined;
  const message =
    `the quota ${quota.name} restricts namespace ${node.name} to ${hard.text} ${account.key}, less than its limit of ` +
    `${account.limitText(node)}\ndelete that quota, or set quotaName: ${quota.name} to take it over`;
  return finding("shadowed-quota", node.declared.place, message, {
    ...subjectOf(node),
    resource: account.key,
    cause: `shadow ${quota.name}`,
    extent: extentOf([quota.name]),
  });
}
