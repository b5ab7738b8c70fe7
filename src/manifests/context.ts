/** What templates are given, once for each declared namespace. docs/output.md documents it, so it only ever grows. */
import type { Account } from "../model/account.ts";
import type { Defaults, Sharing } from "../model/declared.ts";
import { resourceOf, scopeOf } from "../model/key.ts";
import type { Ledger } from "../model/ledger.ts";
import { limitRangeEntries } from "../model/limit_range.ts";
import { memoize } from "../model/memoize.ts";
import { byName, byText } from "../model/order.ts";
import { scopeFor, type ScopeRequirement } from "../model/scope.ts";
import type { Labels } from "../model/selector.ts";
import { type NamespaceNode, quotaNameFor, type TenantNode } from "../model/tree.ts";

export interface QuotaContext {
  readonly name: string;
  readonly scope: string | undefined;
  readonly spec: {
    readonly hard: Readonly<Record<string, string>>;
    /** Never `scopes`, which cannot be edited. */
    readonly scopeSelector?: { readonly matchExpressions: readonly ScopeRequirement[] };
  };
}

export interface TenantContext {
  readonly name: string;
  readonly parent: string | undefined;
  /** The tenant at the top of its tree. */
  readonly root: string;
  readonly labels: Labels;
  readonly annotations: Labels;
  readonly owners: readonly string[];
  readonly sharing: Sharing;
}

export interface Context {
  readonly namespace: string;
  readonly createNamespace: boolean;
  readonly tenant: TenantContext;
  readonly quotas: readonly QuotaContext[];
  readonly limitRange: { readonly name: string; readonly spec: object } | undefined;
}

/** By the name of the namespace. Nothing in them depends on usage. */
export function* contextsOf({ tree, accounts }: Ledger, createNamespace: boolean): Generator<Context> {
  const byScope = Map.groupBy(accounts.values(), ({ key }) => scopeOf(key) ?? "");
  const scopes = [...byScope].sort(([a], [b]) => byText(a, b)).map(([, group]) => group);
  const roots = new Map<TenantNode | undefined, string>();
  for (const tenant of tree.tenants.values()) roots.set(tenant, roots.get(tenant.parent) ?? tenant.name);
  for (const node of [...tree.namespaces.values()].filter(({ selected }) => !selected).sort(byName)) {
    yield {
      namespace: node.name,
      createNamespace,
      tenant: tenantContext(node.parent, roots.get(node.parent)!),
      quotas: scopes.map((group) => quotaOf(node, group)).filter((quota) => quota !== undefined),
      limitRange: node.defaults?.size ? { name: node.limitRangeName, spec: limitRangeSpec(node.defaults) } : undefined,
    };
  }
}

/** `accounts` share one scope. */
function quotaOf(node: NamespaceNode, accounts: readonly Account[]): QuotaContext | undefined {
  let hard: Record<string, string> | undefined;
  for (const account of accounts) {
    const limit = account.limitText(node);
    if (limit !== undefined) (hard ??= {})[resourceOf(account.key)] = limit;
  }
  if (hard === undefined) return undefined;
  const { key, tree } = accounts[0]!;
  const scope = scopeOf(key);
  const matchExpressions = scopeFor(key, tree.declarations.scopes).requirements;
  return {
    name: quotaNameFor(node, key),
    scope,
    spec: scope === undefined ? { hard } : { hard, scopeSelector: { matchExpressions } },
  };
}

const limitRangeSpec = memoize((defaults: Defaults): object => ({
  limits: [...limitRangeEntries(defaults)].map(([type, fields]) => ({ ...fields, type })),
}));

function tenantContext(tenant: TenantNode, root: string): TenantContext {
  const { name, parent, sharing, declared: { labels, annotations, owners } } = tenant;
  return { name, parent: parent?.name, root, labels, annotations, owners, sharing };
}
