/**
 * The variables that templates get for each declared namespace. Users' templates depend on them, so fields may be added
 * but never changed.
 */
import type { Account } from "../../model/account.ts";
import type { Defaults, Sharing } from "../../model/declarations.ts";
import { resourceOf, scopeOf } from "../../model/key.ts";
import type { Ledger } from "../../model/ledger.ts";
import { limitRangeEntries } from "../../model/limit_range.ts";
import { memoize } from "../../model/memoize.ts";
import { byName, byText } from "../../model/order.ts";
import { scopeFor, type ScopeRequirement } from "../../model/scope.ts";
import type { Labels } from "../../model/selector.ts";
import { type NamespaceNode, quotaNamesFor, type TenantNode } from "../../model/tree.ts";

export interface QuotaContext {
  readonly name: string;
  readonly scope: string | undefined;
  readonly spec: {
    readonly hard: Readonly<Record<string, string>>;
    /** A scope is always written as a `scopeSelector`, because a quota's `scopes` field is immutable. */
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

export interface TemplateContext {
  readonly namespace: string;
  readonly createNamespace: boolean;
  readonly tenant: TenantContext;
  readonly quotas: readonly QuotaContext[];
  readonly limitRange: { readonly name: string; readonly spec: object } | undefined;
}

/** Sorted by the name of the namespace. Nothing in a context depends on usage. */
export function* contextsOf(ledger: Ledger, createNamespace: boolean): Generator<TemplateContext> {
  const { tree } = ledger;
  const quotasOf = quotasMaker(ledger);
  // Nodes are in depth-first order, so a node's root is the last root before it.
  let root = "";
  const roots = tree.nodes.map(({ name, parent }) => parent === undefined ? root = name : root);
  for (const node of [...tree.namespaces.values()].filter(({ selected }) => !selected).sort(byName)) {
    yield {
      namespace: node.name,
      createNamespace,
      tenant: tenantContext(node.parent, roots[node.index]!),
      quotas: quotasOf(node),
      limitRange: limitRangeOf(node),
    };
  }
}

/** Returns a function that builds all the quotas of a namespace, sorted by scope. */
export function quotasMaker({ accounts }: Ledger): (node: NamespaceNode) => QuotaContext[] {
  const byScope = Map.groupBy(accounts.values(), ({ key }) => scopeOf(key) ?? "");
  const makers = [...byScope].sort(([a], [b]) => byText(a, b)).map(([, group]) => quotaMaker(group));
  return makers.length === 1 ? makers[0]! : (node) => makers.flatMap((make) => make(node));
}

export function limitRangeOf({ defaults, limitRangeName }: NamespaceNode): TemplateContext["limitRange"] {
  return defaults?.size ? { name: limitRangeName, spec: limitRangeSpec(defaults) } : undefined;
}

/**
 * Returns a function that builds one scope's quota for a namespace, once under each of its names. All `accounts` must
 * have that scope.
 */
function quotaMaker(accounts: readonly Account[]): (node: NamespaceNode) => QuotaContext[] {
  const { key, tree } = accounts[0]!;
  const scope = scopeOf(key);
  const scopeSelector = { matchExpressions: scopeFor(key, tree.declarations.scopes).requirements };
  const resources = accounts.map((account) => resourceOf(account.key));
  return (node: NamespaceNode): QuotaContext[] => {
    let hard: Record<string, string> | undefined;
    accounts.forEach((account, i) => {
      const limit = account.limitText(node);
      if (limit !== undefined) (hard ??= {})[resources[i]!] = limit;
    });
    if (hard === undefined) return [];
    const spec = scope === undefined ? { hard } : { hard, scopeSelector };
    return quotaNamesFor(node, key).map((name) => ({ name, scope, spec }));
  };
}

/** A quota counts once, however many names it has. */
export function countQuotas({ quotas }: TemplateContext): number {
  return quotas.filter(({ spec }, i) => spec !== quotas[i - 1]?.spec).length;
}

const limitRangeSpec = memoize((defaults: Defaults): object => ({
  limits: [...limitRangeEntries(defaults)].map(([type, fields]) => ({ ...fields, type })),
}));

function tenantContext(tenant: TenantNode, root: string): TenantContext {
  const { name, parent, sharing, declared: { labels, annotations, owners } } = tenant;
  return { name, parent: parent?.name, root, labels, annotations, owners, sharing };
}
