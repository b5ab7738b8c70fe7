/**
 * Says whose word each difference needs. The rules are closed by default: a difference in a field that has no rule here
 * is a loosening, and needs an owner above the tenant. A setting, such as `prices`, has no rule here: approvals.ts makes
 * an edit of it a change to the gate itself.
 */
import type { Account } from "../../model/account.ts";
import type { Grant, Sharing, Waiver } from "../../model/declarations.ts";
import type { Code } from "../../model/finding.ts";
import {
  ancestorsOf,
  type NamespaceNode,
  type Node,
  quotaNamesFor,
  subjectOf,
  type TenantNode,
} from "../../model/tree.ts";
import type { Comparison } from "./comparison.ts";
import type { NodeDifference } from "./differences.ts";
import { isSame } from "./equality.ts";
import { lineOf, ownersAbove, ownersAboveAll, ownersAtOrAbove, topOwners } from "./owners.ts";
import type { Requirement } from "./requirement.ts";

/** A difference in a node that both sides have. */
interface FieldEdit<Kind extends Node = TenantNode> extends NodeDifference {
  readonly node: Kind;
  readonly old: Kind;
  readonly comparison: Comparison;
}

/** What a rule finds. The owners are by default those above the tenant. */
type Loosening = Pick<Requirement, "what"> & Partial<Pick<Requirement, "owners" | "place">>;

/** A difference in which its rule finds no loosening is the tenant's own business. */
type Rule<Kind extends Node> = (edit: FieldEdit<Kind>) => readonly Loosening[];

/**
 * For a field that is judged by its effect, in amounts.ts, bounds.ts, claims.ts or overcommit.ts, or that only divides
 * what there is.
 */
const byEffect = (): readonly Loosening[] => [];

const COMMON_RULES = {
  budget: byEffect,
  ceiling: byEffect,
  defaults: byEffect,
};

const NAMESPACE_RULES: Readonly<Record<string, Rule<NamespaceNode>>> = {
  ...COMMON_RULES,
  grants: byEffect,
  weight: byEffect,
  quotaName: objectName,
  formerQuotaNames: formerNames,
  limitRangeName: objectName,
  scopedQuotaNames: objectName,
  selected: ({ node }) => node.selected ? [{ what: "leaves only a selector in place of the declaration" }] : [],
};

const TENANT_RULES: Readonly<Record<string, Rule<TenantNode>>> = {
  ...COMMON_RULES,
  ratios: byEffect,
  overcommit: byEffect,
  namespaceProfile: byEffect,
  quotaName: byEffect,
  formerQuotaNames: byEffect,
  limitRangeName: byEffect,
  scopedQuotaNames: byEffect,
  name: ({ before }) => [{ what: `renames it from ${before}` }],
  weight: ({ node, old }) =>
    node.weight > old.weight ? [{ what: `raises its weight from ${old.weight} to ${node.weight}` }] : [],
  sharing: ({ node, old }) => sharingChange(node, old),
  selectors: ({ node, old }) => {
    const isWider = node.declared.selectors.some((each) => !old.declared.selectors.some((one) => isSame(one, each)));
    return [{ what: "edits which namespaces it selects", owners: isWider ? ownersAboveAll(lineOf(old)) : undefined }];
  },
  owners: ({ node, old }) =>
    isSame(node.declared.owners.toSorted(), old.declared.owners.toSorted()) ? [] : [{ what: "edits its owners" }],
  checks: ({ node, old }) =>
    old.declared.checks.filter(({ name }) => !node.checks.some((check) => check.name === name))
      .map(({ name }) => ({ what: `drops its Check ${name}` })),
  capacity: ({ node, old }) =>
    old.declared.capacity.filter((draw) =>
      !node.declared.capacity.some((each) =>
        each.class === draw.class && each.percent <= draw.percent && isSame(each.resources, draw.resources)
      )
    ).map((draw) => ({ what: `removes or loosens its capacity entry for the class ${draw.class}` })),
  grants: ({ node, old }) =>
    node.declared.grants.filter((grant) =>
      !old.declared.grants.some((each) => isSame(each.add, grant.add) && outlasts(each, grant))
    ).map(({ place }) => ({ what: "adds or extends a grant", place })),
  waivers: ({ node, old, comparison }) => waiverLoosenings(node, old.declared.waivers, comparison),
};

export function requirementsOf(difference: NodeDifference, comparison: Comparison): Requirement[] {
  const { node, old, path: [field] } = difference;
  if (field === "parent") return placementRequirements(difference, comparison);
  const rules = node!.kind === "tenant" ? TENANT_RULES : NAMESPACE_RULES;
  const rule = Object.hasOwn(rules, field!) ? rules[field!] as Rule<Node> : undefined;
  const what = `edits ${node!.kind === "tenant" ? "its" : "the"} ${field}`;
  const loosenings = rule?.({ ...difference, node: node!, old: old!, comparison }) ?? [{ what }];
  const oldTenant = old!.kind === "tenant" ? old! : old!.parent;
  const place = node!.declared.fields.at(field === "selectors" ? "namespaceSelectors" : field!);
  const subject = subjectOf(node!);
  if (loosenings.length === 0) {
    return [{ ...subject, what, place, owners: ownersAtOrAbove(oldTenant), isOwnBusiness: true }];
  }
  return loosenings.map((each) => ({
    ...subject,
    what: each.what,
    place: each.place ?? place,
    owners: each.owners ?? ownersAbove(oldTenant),
  }));
}

/** A node that is added, removed or moved leaves one place, enters another, or both. */
function placementRequirements({ node, old }: NodeDifference, comparison: Comparison): Requirement[] {
  const leaving = old === undefined
    ? []
    : old.kind === "tenant"
    ? [tenantLeaves(old, node)]
    : [namespaceLeaves(old, node, comparison)];
  if (node === undefined) return leaving;
  const above = comparison.oldTenantAbove(node);
  const owners = above === undefined ? topOwners(comparison.base.tree) : ownersAtOrAbove(above);
  const entering = { tenant: subjectOf(node).tenant, place: node.declared.place, owners };
  if (node.kind === "namespace") {
    return [...leaving, { ...entering, what: `adds the namespace ${node.name}`, isOwnBusiness: true }];
  }
  if (old === undefined) {
    const loosenings = [{ what: "creates it" }, ...newTenantLoosenings(node, above, comparison)];
    return loosenings.map((each) => ({ ...entering, ...each }));
  }
  // It takes capacity from its new parent, so an owner at or above that parent must approve too.
  if (leaving[0]!.owners.length > 0 && leaving[0]!.owners.every((owner) => owners.includes(owner))) return leaving;
  const what = `puts it under ${node.parent?.name ?? "no parent"}`;
  return [...leaving, { ...entering, what, place: node.declared.fields.at("parent") }];
}

function tenantLeaves(old: TenantNode, node: Node | undefined): Requirement {
  const owners = ownersAbove(old);
  if (node === undefined) return { tenant: old.name, what: "removes it", place: old.declared.place, owners };
  const what = `moves it from ${old.parent?.name ?? "the top"} to ${node.parent?.name ?? "the top"}`;
  return { tenant: node.name, what, place: node.declared.fields.at("parent"), owners };
}

/** The namespace's usage stops counting against each tenant that it leaves, unless the snapshot shows that it is gone. */
function namespaceLeaves(old: NamespaceNode, node: Node | undefined, comparison: Comparison): Requirement {
  const stays = new Set(node && ancestorsOf(node).map((each) => comparison.before(each)));
  const left = lineOf(old.parent).filter((each) => !stays.has(each));
  const { usage } = comparison.base;
  const isGone = usage?.listsNamespaces === true && !usage.namespaces.has(old.name);
  const parent = comparison.after(old.parent) ?? old.parent;
  const subject = { tenant: parent.name, place: parent.declared.fields.at("namespaces") };
  return left.length === 0
    ? { ...subject, what: `moves its namespace ${old.name}`, owners: ownersAtOrAbove(old.parent), isOwnBusiness: true }
    : { ...subject, what: `drops its namespace ${old.name}`, owners: ownersAboveAll(isGone ? [old.parent] : left) };
}

/** What a new tenant declares that loosens the tenants above it. */
function newTenantLoosenings(node: TenantNode, above: TenantNode | undefined, comparison: Comparison): Loosening[] {
  if (above === undefined) return [];
  const owners = ownersAboveAll(lineOf(above));
  return [
    ...STRICTNESS[node.sharing] < STRICTNESS[above.sharing] ? sharingChange(node, above) : [],
    ...node.declared.selectors.length > 0 ? [{ what: "makes it select namespaces", owners }] : [],
    ...waiverLoosenings(node, [], comparison).filter((each) => each.owners !== undefined),
  ];
}

/** How well each kind of sharing holds a limit: by the rendered quotas alone, with the watcher, or with overshoot. */
const STRICTNESS: Readonly<Record<Sharing, number>> = { Split: 2, Leased: 1, Shared: 0 };

/** The quotas of a looser pool can add up to more than any limit above it. */
function sharingChange({ sharing }: TenantNode, old: TenantNode): Loosening[] {
  const what = `switches its sharing from ${old.sharing} to ${sharing}`;
  return [STRICTNESS[sharing] < STRICTNESS[old.sharing] ? { what, owners: ownersAboveAll(lineOf(old)) } : { what }];
}

/** claims.ts finds a name that is somebody else's. Without a snapshot of the namespace, any new name may be. */
function objectName({ node, path, comparison }: FieldEdit<NamespaceNode>): Loosening[] {
  const { usage } = comparison.head;
  if (node.selected || usage?.listsNamespaces || usage?.namespaces.has(node.name)) return [];
  return [{ what: `sets a new ${path[0]}, which no snapshot shows to be free` }];
}

/** A former name that the namespace's quota already had takes nothing over, and neither does dropping one. */
function formerNames(edit: FieldEdit<NamespaceNode>): Loosening[] {
  const { node, old, comparison } = edit;
  const isNew = (account: Account): boolean => {
    const before = comparison.accountBefore(account) ?? account;
    return quotaNamesFor(node, account.key).slice(1).some((name) => !quotaNamesFor(old, before.key).includes(name));
  };
  return comparison.head.accounts.values().some(isNew) ? objectName(edit) : [];
}

function waiverLoosenings(node: TenantNode, earlier: readonly Waiver[], comparison: Comparison): Loosening[] {
  return newWaivers(node.declared.waivers, earlier).flatMap(({ code, place }) => {
    const ancestor = ancestorWithRule(code, node, comparison);
    const own = { what: `waives ${code}`, place };
    if (ancestor === undefined) return [own];
    return [
      { what: `${own.what}, which enforces a rule on ${ancestor.name}`, place, owners: ownersAbove(ancestor) },
      own,
    ];
  });
}

export function newWaivers(waivers: readonly Waiver[], earlier: readonly Waiver[]): Waiver[] {
  return waivers.filter((waiver) =>
    !earlier.some((old) =>
      old.code === waiver.code && outlasts(old, waiver) && (old.namespace ?? waiver.namespace) === waiver.namespace &&
      (old.resource ?? waiver.resource) === waiver.resource
    )
  );
}

function outlasts(old: Grant | Waiver, fresh: Grant | Waiver): boolean {
  return (old.until?.time ?? Infinity) >= (fresh.until?.time ?? Infinity);
}

/**
 * The highest ancestor, in the base, that has the rule which a waiver of `code` would lift. That ancestor's owners may
 * not lift the rule for their own tenant, so they may not lift it through a tenant beneath it either. Returns undefined
 * if the waiver needs no other approver than any change to `tenant` needs.
 */
function ancestorWithRule(code: Code, tenant: TenantNode, comparison: Comparison): TenantNode | undefined {
  const hasRule = ({ budget, ceiling, declared }: TenantNode): boolean => {
    if (code.startsWith("check-")) return declared.checks.length > 0;
    if (code === "exceeds-capacity") return declared.capacity.length > 0;
    return code === "needs-approval" ||
      (/^(needs-watcher|limit-removed|unsafe-transition)$/.test(code) && budget.size + ceiling.size > 0);
  };
  const above = [...ancestorsOf(tenant)].flatMap((each) => comparison.before(each) ?? []);
  const ancestor = above.findLast((each) => hasRule(each) && ownersAbove(each).length > 0);
  const owners = ancestor && ownersAbove(ancestor);
  return owners && above.some(({ declared }) => declared.owners.some((owner) => !owners.includes(owner)))
    ? ancestor
    : undefined;
}
