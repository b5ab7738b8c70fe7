import { API_VERSION } from "../../model/kinds.ts";
import { formatAmount, resourceOf } from "../../model/key.ts";
import { max } from "../../model/limit.ts";
import { scopeFor, usageKey } from "../../model/scope.ts";
import type { Tree } from "../../model/tree.ts";
import { amountIn, type Charge, type ScopedResource } from "../../model/charge.ts";
import type { KubeObject } from "../../kube/objects.ts";

export function scopedResourceOf(tree: Tree, key: string): ScopedResource {
  return { resource: resourceOf(key), scope: scopeFor(key, tree.declarations.scopes) };
}

export type NamespacedCharge = readonly [namespace: string, charge: Charge];

export interface UsageSum {
  readonly total: bigint;
  /** The charge of the largest single object. */
  readonly largest: bigint;
}

interface NamespaceCharges {
  readonly charges: Map<string, Charge>;
  /** Cached sums, by `usageKey`. They are valid until a charge changes, or until the time `until`, when one expires. */
  readonly sums: Map<string, UsageSum>;
  until: number;
}

const ZERO: UsageSum = { total: 0n, largest: 0n };

/** Sums the charges of one API resource's objects for each namespace. */
export class UsageCounter {
  readonly #namespaces = new Map<string, NamespaceCharges>();

  static of(charges: readonly NamespacedCharge[]): UsageCounter {
    const counter = new UsageCounter();
    charges.forEach(([namespace, charge], i) => counter.set(namespace, String(i), charge));
    return counter;
  }

  /** Records an object's charge. An undefined charge removes the object. */
  set(namespace: string, id: string, charge: Charge | undefined): void {
    const entry = this.#namespaces.get(namespace) ?? { charges: new Map(), sums: new Map(), until: Infinity };
    if (charge === undefined) entry.charges.delete(id);
    else entry.charges.set(id, charge);
    entry.sums.clear();
    if (entry.charges.size === 0) this.#namespaces.delete(namespace);
    else this.#namespaces.set(namespace, entry);
  }

  sum(namespace: string, { resource, scope }: ScopedResource, now: number): UsageSum {
    const entry = this.#namespaces.get(namespace);
    if (entry === undefined) return ZERO;
    if (now > entry.until) {
      entry.sums.clear();
      entry.until = Infinity;
    }
    const key = usageKey(resource, scope);
    const known = entry.sums.get(key);
    if (known !== undefined) return known;
    let [total, largest] = [0n, 0n];
    for (const charge of entry.charges.values()) {
      const amount = amountIn(charge, resource, scope, now);
      [total, largest] = [total + amount, max(largest, amount)];
      if (charge.endsAt !== undefined && charge.endsAt >= now) entry.until = Math.min(entry.until, charge.endsAt);
    }
    entry.sums.set(key, { total, largest });
    return { total, largest };
  }

  /** Returns every quota resource that at least one object is charged for. */
  resources(): Set<string> {
    const resources = new Set<string>();
    for (const { charges } of this.#namespaces.values()) {
      for (const { amounts } of charges.values()) for (const resource of amounts.keys()) resources.add(resource);
    }
    return resources;
  }
}

/**
 * Builds a snapshot's Usage items for one namespace, one for each scope. An undefined amount is left out, which means
 * unknown.
 */
export function usageItems(
  namespace: string,
  wanted: readonly ScopedResource[],
  amountOf: (scoped: ScopedResource) => bigint | undefined,
): object[] {
  const items = new Map<string, Pick<KubeObject, "spec"> & { status: { used: Record<string, string> } }>();
  for (const scoped of wanted) {
    const amount = amountOf(scoped);
    if (amount === undefined) continue;
    const { resource, scope: { signature, requirements } } = scoped;
    const spec = signature === "" ? {} : { scopeSelector: { matchExpressions: requirements } };
    if (!items.has(signature)) items.set(signature, { spec, status: { used: {} } });
    items.get(signature)!.status.used[resource] = formatAmount(resource, amount);
  }
  return [...items.values()].map((item) => ({
    apiVersion: API_VERSION,
    kind: "Usage",
    metadata: { namespace },
    ...item,
  }));
}
