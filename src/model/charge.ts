import { parseQuantity } from "./quantity.ts";
import type { Scope, ScopeRequirement } from "./scope.ts";

/** An amount for each quota resource, in thousandths. */
export type ResourceAmounts = ReadonlyMap<string, bigint>;

/** What Kubernetes charges against a quota for one object. */
export interface Charge {
  /** By canonical key, without a scope. */
  readonly amounts: ResourceAmounts;
  /**
   * Has an entry for each quota scope that applies to this kind of object. For a scope such as PriorityClass, the entry
   * lists the object's classes. For a scope such as BestEffort, it is [""] if the object matches and [] if not.
   */
  readonly scopeValues?: Readonly<Record<string, readonly string[]>>;
  /** From this time on, in milliseconds since the epoch, only `count/` keys are charged. */
  readonly endsAt?: number;
}

/** A quota resource together with a quota scope. */
export interface ScopedResource {
  readonly resource: string;
  readonly scope: Scope;
}

/** A number of equal things, each of which is charged as one or more objects: a pod and its claims, for example. */
export interface Batch {
  readonly count: number;
  readonly charges: readonly Charge[];
}

/** Returns what the batches add to one resource of a quota. */
export function totalOf(batches: readonly Batch[], { resource, scope }: ScopedResource): bigint {
  let total = 0n;
  for (const { count, charges } of batches) {
    for (const charge of charges) total += BigInt(count) * amountIn(charge, resource, scope, 0);
  }
  return total;
}

/** Returns what the charge adds to one resource of a quota that has this scope. */
export function amountIn(charge: Charge, resource: string, scope: Scope, now: number): bigint {
  const amount = charge.amounts.get(resource);
  if (amount === undefined || (now > (charge.endsAt ?? Infinity) && !resource.startsWith("count/"))) return 0n;
  return isInScope(charge, scope) ? amount : 0n;
}

/** Whether a quota with this scope applies to the object. */
export function isInScope(charge: Charge, { requirements }: Scope): boolean {
  return requirements.every((requirement) => meets(charge, requirement));
}

function meets({ scopeValues }: Charge, { scopeName, operator, values = [] }: ScopeRequirement): boolean {
  const has = scopeValues?.[scopeName];
  if (has === undefined) return false;
  if (operator === "In") return has.some((value) => values.includes(value));
  if (operator === "NotIn") return has.length === 0 || has.some((value) => !values.includes(value));
  return (operator === "Exists") === (has.length > 0);
}

/** Parses quantities that the API server has validated. A quantity that is too large to parse is left out. */
export function amountsOf(quantities: Readonly<Record<string, string>> | undefined): Map<string, bigint> {
  const amounts = new Map<string, bigint>();
  for (const [name, text] of Object.entries(quantities ?? {})) {
    const quantity = parseQuantity(String(text));
    if (typeof quantity !== "string") amounts.set(name, quantity.value);
  }
  return amounts;
}

export function sumOf(...terms: readonly ResourceAmounts[]): Map<string, bigint> {
  return merge(terms, (a, b) => a + b);
}

export function greatestOf(...terms: readonly ResourceAmounts[]): Map<string, bigint> {
  return merge(terms, (a, b) => a > b ? a : b);
}

function merge(terms: readonly ResourceAmounts[], combine: (a: bigint, b: bigint) => bigint): Map<string, bigint> {
  const merged = new Map<string, bigint>();
  for (const term of terms) for (const [name, value] of term) merged.set(name, combine(merged.get(name) ?? 0n, value));
  return merged;
}
