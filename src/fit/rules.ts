/** Gathers the quotas and LimitRanges of a namespace: from the declarations, the snapshot and the manifests. */
import type { Account } from "../model/account.ts";
import { amountsOf, type ScopedResource } from "../model/charge.ts";
import { canonicalKey, isExtendedResource, resourceOf, whyUnenforced } from "../model/key.ts";
import type { Ledger } from "../model/ledger.ts";
import { limitRangeEntries } from "../model/limit_range.ts";
import { POOL_SUFFIX } from "../model/names.ts";
import { byText } from "../model/order.ts";
import { type Placement, poolQuotaName } from "../model/pools.ts";
import { scopeFor, usageKey } from "../model/scope.ts";
import { type NamespaceNode, quotaNameFor } from "../model/tree.ts";
import type { ObservedNamespace, ObservedQuota } from "../model/usage.ts";
import { asLabels } from "../text/value.ts";
import type { LimitRange } from "../usage/charges/bounds.ts";

/** One quota's limit on one key. */
export interface Bound {
  readonly quota: string;
  readonly amount: bigint;
  /** Present if the declarations set it. */
  readonly declared?: { readonly node: NamespaceNode; readonly account: Account };
  /** The tenant whose pool has only this much available for the namespace. */
  readonly pool?: string;
}

/** All that limits one resource in one scope. */
export interface QuotaLimit extends ScopedResource {
  /** Canonical. A scope has the name that the declarations give it, or else the name of its quota. */
  readonly key: string;
  /** The tightest comes first. */
  readonly bounds: readonly [Bound, ...Bound[]];
  /** Undefined if the snapshot does not say. */
  readonly used: bigint | undefined;
}

export interface NamespaceRules {
  /** Sorted by key. */
  readonly limits: readonly QuotaLimit[];
  readonly limitRanges: readonly LimitRange[];
  /** The Leased pools of which only the namespace's present lease is known, and not what is available. */
  readonly unknownPools: readonly string[];
}

export interface RuleSources {
  /** Present if the declarations have the namespace. */
  readonly declared?: { readonly ledger: Ledger; readonly node: NamespaceNode; readonly placement?: Placement };
  readonly observed?: ObservedNamespace;
  /** The quotas and LimitRanges among the manifests. They replace those of the same name. */
  readonly applied?: ObservedNamespace;
  /** The namespace does not exist yet, so it uses nothing. */
  readonly isNew: boolean;
}

type Entry = ScopedResource & { readonly key: string; readonly bound: Bound };

export function rulesOf({ declared, observed, applied, isNew }: RuleSources): NamespaceRules {
  const ours = declared ? declaredEntries(declared) : [];
  const ourRanges = declared ? declaredLimitRanges(declared.node) : [];
  // What allot rendered earlier is replaced or pruned when the declarations are applied.
  const isOurs = ({ name, labels }: Pick<ObservedQuota, "name" | "labels">, names: readonly string[]): boolean =>
    declared !== undefined && (names.includes(name) || labels["allot.dev/tenant"] !== undefined);
  const quotas = withReplaced(observed?.quotas, applied?.quotas)
    .filter((quota) => !isOurs(quota, ours.map(({ bound }) => bound.quota)));
  const ranges = withReplaced(observed?.limitRanges, applied?.limitRanges)
    .filter((range) => !isOurs(range, ourRanges.map(({ name }) => name)));
  const entries = [...ours, ...quotas.filter((quota) => !isLease(quota)).flatMap(observedEntries)];
  return {
    limits: limitsOf(entries, (id) => isNew ? 0n : observed?.used.get(id)),
    limitRanges: [...ourRanges, ...ranges],
    unknownPools: [...new Set(quotas.filter(isLease).map(({ labels }) => String(labels["allot.dev/pool"])))],
  };
}

/** What admission enforces at this moment: each quota's `status.hard`, which includes a lease at its present size. */
export function enforcedLimitsOf({ quotas, used }: Pick<ObservedNamespace, "quotas" | "used">): QuotaLimit[] {
  return limitsOf(quotas.flatMap((quota) => observedEntries({ ...quota, showsSpec: false })), (id) => used.get(id));
}

function limitsOf(entries: readonly Entry[], usedOf: (usageKey: string) => bigint | undefined): QuotaLimit[] {
  const limits = [...Map.groupBy(entries, ({ resource, scope }) => usageKey(resource, scope))].map(([id, all]) => ({
    key: all[0]!.key,
    resource: all[0]!.resource,
    scope: all[0]!.scope,
    bounds: all.map(({ bound }) => bound).sort((a, b) => Number(a.amount - b.amount)) as [Bound, ...Bound[]],
    used: usedOf(id),
  }));
  return limits.sort((a, b) => byText(a.key, b.key));
}

function withReplaced<Item extends { readonly name: string }>(
  existing: readonly Item[] = [],
  applied: readonly Item[] = [],
): Item[] {
  return [...new Map([...existing, ...applied].map((each) => [each.name, each])).values()];
}

/** The watcher raises a lease on demand, so its present size is no limit. */
function isLease({ name, labels }: ObservedQuota): boolean {
  return name.endsWith(POOL_SUFFIX) && labels["allot.dev/pool"] !== undefined &&
    labels["allot.dev/sharing"] !== "Shared";
}

function declaredEntries({ ledger, node, placement }: NonNullable<RuleSources["declared"]>): Entry[] {
  return [...ledger.accounts.values()].flatMap((account) => {
    const { key } = account;
    const [limit, live, declared] = [account.limit(node), account.live(node), { node, account }];
    const bounds: Bound[] = [];
    if (limit !== null && !node.selected) bounds.push({ quota: quotaNameFor(node, key), amount: limit, declared });
    if (live !== null && placement?.member.keys.includes(key)) {
      bounds.push({ quota: poolQuotaName(node, key), amount: live, declared, pool: placement.pool.root.name });
    }
    const scoped = { key, resource: resourceOf(key), scope: scopeFor(key, ledger.tree.declarations.scopes) };
    return whyUnenforced(scoped.resource) ? [] : bounds.map((bound) => ({ ...scoped, bound }));
  });
}

function declaredLimitRanges({ selected, defaults, limitRangeName }: NamespaceNode): LimitRange[] {
  if (selected || !defaults?.size) return [];
  return [{
    name: limitRangeName,
    limits: [...limitRangeEntries(defaults)].map(([type, each]) => ({ type, ...each })),
  }];
}

function observedEntries({ name, hard, enforced, showsSpec, scope, labels }: ObservedQuota): Entry[] {
  const pool = labels["allot.dev/pool"] as string | undefined;
  // Kubernetes never charges a device name without the `requests.` prefix.
  return [...amountsOf(asLabels(showsSpec ? hard : enforced))].filter(([written]) => !isExtendedResource(written))
    .map(([written, amount]) => {
      const resource = canonicalKey(written);
      const key = scope.signature === "" ? resource : `${resource}@${name}`;
      return { key, resource, scope, bound: { quota: name, amount, pool } };
    });
}
