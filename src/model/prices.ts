import { measureOf, resourceOf, scopeOf, STORAGE_CLASS } from "./key.ts";
import { BYTES_IN_GIB } from "./money.ts";
import type { Place } from "./place.ts";
import { scopeFor, type ScopeRequirement } from "./scope.ts";
import type { Tree } from "./tree.ts";

/** For a month of one core, one GiB or one object. */
export interface Price {
  /** In billionths of the currency. */
  readonly value: bigint;
  /** The same for every way to write the value. */
  readonly text: string;
  readonly place: Place;
}

export interface Prices {
  /** A code of ISO 4217, such as USD. */
  readonly currency: string;
  /** By canonical key. */
  readonly monthly: ReadonlyMap<string, Price>;
}

/** The money that an amount of 1 costs, where amounts are thousandths times `FINE`. */
export function rateOf(key: string, { value }: Price): bigint {
  return measureOf(key) === "bytes" ? value : value * BYTES_IN_GIB;
}

/**
 * The nearest priced key that also counts whatever `key` counts: `requests.cpu` for `requests.cpu@spot`, and
 * `requests.storage` for a storage class.
 */
export function widerPricedKey(key: string, { monthly }: Prices): string | undefined {
  const scope = key.slice(resourceOf(key).length);
  return widerResources(resourceOf(key)).flatMap((resource) => [resource + scope, resource])
    .find((each) => each !== key && monthly.has(each));
}

/** The resource itself, and then each that includes it. `count/services` includes `services`, as its other name. */
function widerResources(resource: string): string[] {
  const wider = resource.includes(STORAGE_CLASS)
    ? resource.split("/")[1]
    : resource.startsWith("services.")
    ? "services"
    : /^[a-z]+$/.test(resource)
    ? `count/${resource}`
    : undefined;
  return [resource, ...wider === undefined ? [] : widerResources(wider)];
}

/** The pairs of priced keys whose scopes may both match one pod. Nothing in a snapshot says how many pods that is. */
export function overlappingKeys({ monthly }: Prices, { declarations: { scopes } }: Tree): [string, string][] {
  const scoped = [...monthly.keys()].filter((key) => scopeOf(key) !== undefined);
  const termsOf = (key: string): readonly ScopeRequirement[] => scopeFor(key, scopes).requirements;
  return scoped.flatMap((one, i) =>
    scoped.slice(i + 1).filter((other) =>
      resourceOf(one) === resourceOf(other) &&
      !termsOf(one).some((a) => termsOf(other).some((b) => excludes(a, b) || excludes(b, a)))
    ).map((other): [string, string] => [one, other])
  );
}

function excludes(one: ScopeRequirement, other: ScopeRequirement): boolean {
  if (one.scopeName !== other.scopeName) return other.scopeName === `Not${one.scopeName}`;
  if (other.operator === "DoesNotExist") return one.operator === "In" || one.operator === "Exists";
  if (one.operator !== "In" || other.values === undefined) return false;
  return one.values!.every((value) => other.values!.includes(value) === (other.operator === "NotIn"));
}

/** Prices that were written for one version of the tree, with the names that another version has for their scopes. */
export function pricesFor(tree: Tree, prices: Prices, writtenFor: Tree): Prices {
  const { scopes } = tree.declarations;
  const renamed = (key: string): string => {
    const { signature } = scopeFor(key, writtenFor.declarations.scopes);
    if (scopeFor(key, scopes).signature === signature) return key;
    const name = scopes.values().find((scope) => scope.signature === signature)?.name;
    return name === undefined ? key : `${resourceOf(key)}@${name}`;
  };
  return { ...prices, monthly: new Map(prices.monthly.entries().map(([key, price]) => [renamed(key), price])) };
}
