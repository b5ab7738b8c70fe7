/** The variables that a Check's rules see. Users' Checks depend on them, so fields may be added but never changed. */
import { API_VERSION } from "../../model/kinds.ts";
import { defined } from "../../text/value.ts";
import { amountTexts, defaultsTexts } from "../../model/amount_texts.ts";
import type { Grant } from "../../model/declarations.ts";
import { figuresOf, type Ledger } from "../../model/ledger.ts";
import { realAmounts } from "../../model/overcommit.ts";
import { namespacesOf, type Node, type TenantNode } from "../../model/tree.ts";
import type { TenantCosts } from "./cost_variable.ts";
import type { Variables } from "./expression.ts";

/** The tenant that a Check is evaluated for, with the ledger that holds its figures. */
export interface Subject {
  readonly ledger: Ledger;
  readonly tenant: TenantNode;
}

export type TenantVariables = Omit<Variables, "params">;

/** `before` is the same tenant in the base. The watcher has no `costs`. */
export function variablesOf({ ledger, tenant }: Subject, before?: Subject, costs?: TenantCosts): TenantVariables {
  const old = before && { tenant: resolvedDocument(before.tenant), resources: figuresOf(before.ledger, before.tenant) };
  return {
    tenant: resolvedDocument(tenant),
    resources: figuresOf(ledger, tenant),
    members: tenant.members.map((member) => ({
      kind: member.kind,
      name: member.name,
      resources: figuresOf(ledger, member),
    })),
    old: old === undefined ? null : { ...old.tenant, ...old, ...costs?.oldCost && { cost: costs.oldCost } },
    cost: costs?.cost ?? null,
  };
}

interface ResolvedDocument {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: object;
  readonly spec: object;
}

/** A tenant's document with its values resolved. Empty mappings and lists are present, so rules rarely need `has()`. */
export function resolvedDocument(tenant: TenantNode): ResolvedDocument {
  const { labels, annotations, selectors, owners, checks, capacity, waivers } = tenant.declared;
  return {
    apiVersion: API_VERSION,
    kind: "Tenant",
    metadata: { name: tenant.name, labels, annotations },
    spec: {
      ...(tenant.parent && { parent: tenant.parent.name }),
      sharing: tenant.sharing,
      ...memberFields(tenant),
      overcommit: amountTexts(tenant.declared.overcommit),
      namespaces: namespacesOf(tenant).filter(({ selected }) => !selected).map((node) => ({
        name: node.name,
        ...memberFields(node),
      })),
      namespaceSelectors: selectors,
      owners,
      checks: checks.map(({ name }) => name),
      capacity: capacity.map((draw) => ({
        class: draw.class,
        percent: Number(draw.percent) / 1000,
        resources: draw.resources ?? [],
      })),
      waivers: waivers.map(({ code, namespace, resource, until, reason }) =>
        defined({ code, namespace, resource, until: until?.text, reason })
      ),
    },
  };
}

function memberFields(node: Node): object {
  return defined({
    budget: amountTexts(realAmounts(node.budget)),
    ceiling: amountTexts(realAmounts(node.ceiling)),
    weight: BigInt(node.weight),
    profile: node.declared.profile?.name,
    defaults: defaultsTexts(node.defaults),
    grants: node.declared.grants.map(({ add, until, reason }: Grant) =>
      defined({ add: amountTexts(add), until: until?.text, reason })
    ),
  });
}
