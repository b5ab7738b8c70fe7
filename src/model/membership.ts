import { type Member, NO_AMOUNTS, type Tenant } from "./declared.ts";
import { type Finding, finding } from "./finding.ts";
import { byName } from "./order.ts";
import type { Place } from "./place.ts";
import { matches } from "./selector.ts";
import type { Usage } from "./usage.ts";

export const DEFAULT_PROTECTED_NAMESPACES: readonly string[] = ["kube-*", "flux-system", "argocd"];

export interface MembershipOptions {
  /** Names that no tenant may claim; `*` stands for any run of characters. */
  readonly protectedNamespaces: readonly string[];
  /** Where selectors find namespaces. Without it they match none. */
  readonly usage?: Usage;
}

export interface Holding {
  readonly member: Member;
  readonly selected: boolean;
}

/** Gives each namespace to one tenant at most. Returns the namespaces by their tenant's name. */
export function assignNamespaces(
  tenants: ReadonlyMap<string, Tenant>,
  { protectedNamespaces, usage }: MembershipOptions,
  findings: Finding[],
): Map<string, Holding[]> {
  const holdings = new Map<string, Holding[]>();
  const holders = new Map<string, Tenant>();
  const patterns = protectedNamespaces.map((pattern) => pattern.split("*"));
  const isProtected = (name: string): boolean => patterns.some((parts) => fitsPattern(name, parts));

  for (const tenant of tenants.values()) {
    const held: Holding[] = [];
    holdings.set(tenant.name, held);
    for (const member of tenant.namespaces) {
      const holder = holders.get(member.name);
      if (isProtected(member.name)) findings.push(claimsProtected(tenant, member));
      else if (holder !== undefined) findings.push(declaredTwice(tenant, member, holder));
      else {
        holders.set(member.name, tenant);
        held.push({ member, selected: false });
      }
    }
  }

  const selecting = [...tenants.values()].filter(({ selectors }) => selectors.length > 0).sort(byName);
  if (selecting.length === 0) return holdings;
  for (const { name, labels, terminating } of usage?.namespaces.values() ?? []) {
    if (labels === undefined || terminating || holders.has(name) || isProtected(name)) continue;
    const rivals = selecting.flatMap((tenant): Match[] => {
      const index = tenant.selectors.findIndex((selector) => matches(selector, labels));
      return index < 0 ? [] : [{ tenant, place: tenant.fields.at("namespaceSelectors").at(index) }];
    });
    const [first] = rivals;
    if (first === undefined) continue;
    const member = { name, place: first.place, fields: first.place, ...NOTHING_DECLARED };
    holdings.get(first.tenant.name)!.push({ member, selected: true });
    if (rivals.length > 1) findings.push(...overlaps(name, rivals));
  }
  return holdings;
}

const NOTHING_DECLARED = { budget: NO_AMOUNTS, ceiling: NO_AMOUNTS, grants: [] };

interface Match {
  readonly tenant: Tenant;
  readonly place: Place;
}

/** `parts` are the pieces between a pattern's stars. A regular expression would backtrack on many stars. */
export function fitsPattern(name: string, parts: readonly string[]): boolean {
  const first = parts[0]!;
  if (parts.length === 1) return name === first;
  if (!name.startsWith(first)) return false;
  let from = first.length;
  for (const part of parts.slice(1, -1)) {
    const found = name.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return name.slice(from).endsWith(parts.at(-1)!);
}

function claimsProtected(tenant: Tenant, { name, place }: Member): Finding {
  const message = `${tenant.name} claims ${name}, a protected namespace\n` +
    "a quota there can stop the cluster's own pods: remove it, or first change protectedNamespaces in allot.yaml";
  return finding("protected-namespace", place, message, { tenant: tenant.name, namespace: name });
}

function declaredTwice(tenant: Tenant, { name, place }: Member, holder: Tenant): Finding {
  const first = holder.namespaces.find((member) => member.name === name)!;
  const message = `namespace ${name} is already declared by ${holder.name}, at ${first.place}\n` +
    "a namespace has one tenant: remove one of the two";
  return finding("duplicate", place, message, { tenant: tenant.name, namespace: name });
}

function overlaps(namespace: string, rivals: readonly Match[]): Finding[] {
  const names = rivals.map(({ tenant }) => tenant.name);
  const message = `the selectors of ${names.join(" and ")} match namespace ${namespace}; ${names[0]} holds it\n` +
    "narrow a selector, or declare the namespace by name";
  return rivals.map(({ tenant, place }) =>
    finding("selector-overlap", place, message, { tenant: tenant.name, namespace, cause: `overlap ${names}` })
  );
}
