/** Compares the spec of a rendered object with that of the live one, by meaning and not by spelling. */
import { canonicalKey, isExtendedResource } from "../../model/key.ts";
import { containerResources, type LimitFields } from "../../model/limit_range.ts";
import { memoize } from "../../model/memoize.ts";
import { parseQuantity } from "../../model/quantity.ts";
import type { ObservedLimitRange, ObservedQuota } from "../../model/usage.ts";
import { asList, asMapping, asText, type Mapping } from "../../text/value.ts";
import { scopeOfSpec } from "../../usage/observe.ts";

export type DifferenceKind = "missing" | "changed" | "extra" | "orphaned" | "unmanaged";

/** A difference with no `resource` is about the whole object. */
export interface Difference {
  readonly kind: DifferenceKind;
  /** A quota's key, `SCOPE`, or a LimitRange's type, field and resource, as in `Container.max.cpu`. */
  readonly resource?: string;
  readonly rendered?: string;
  readonly live?: string;
}

/** No key of a quota can have this name. */
export const SCOPE = "scope";

export function quotaDifferences(spec: Mapping, live: ObservedQuota): Difference[] {
  const hard = asMapping(spec.hard);
  const differences = valueDifferences(hard, withRenderedKeys(live.hard, hard));
  const { signature } = scopeOfSpec(spec);
  if (signature === live.scope.signature) return differences;
  const scope = { resource: SCOPE, rendered: signature || undefined, live: live.scope.signature || undefined };
  return [{ kind: "changed", ...scope }, ...differences];
}

/**
 * `cpu` alone is another spelling of `requests.cpu`. Beside it, it is a second limit, which allot would never move. A
 * device without `requests.` stands for nothing, because Kubernetes does not enforce it.
 */
function withRenderedKeys(live: Mapping, rendered: Mapping): Mapping {
  let result = live;
  for (const written in live) {
    const key = canonicalKey(written);
    if (key in live || !(key in rendered) || isExtendedResource(written)) continue;
    const { [written]: value, ...others } = result;
    result = { ...others, [key]: value };
  }
  return result;
}

export function limitRangeDifferences(spec: Mapping, live: ObservedLimitRange): Difference[] {
  return valueDifferences(renderedLimits(spec), completedLimits(live.limits));
}

/** Namespaces that inherit their defaults share one spec. */
const renderedLimits = memoize((spec: Mapping): Mapping => completedLimits(asList(spec.limits)));

/** Every quantity of a LimitRange, with those that the API server fills in. */
function completedLimits(entries: readonly unknown[]): Mapping {
  const values: Record<string, unknown> = {};
  for (const { type, ...written } of entries.map(asMapping)) {
    const filled = type === "Container" ? containerResources(written as LimitFields) : undefined;
    const fields: Mapping = filled ? { ...written, default: filled.limits, defaultRequest: filled.requests } : written;
    for (const field in fields) {
      const amounts = asMapping(fields[field]);
      for (const resource in amounts) values[`${asText(type)}.${field}.${resource}`] = amounts[resource];
    }
  }
  return values;
}

function valueDifferences(rendered: Mapping, live: Mapping): Difference[] {
  const differences: Difference[] = [];
  for (const resource in rendered) {
    if (rendered[resource] === live[resource]) continue;
    const wanted = textOf(rendered[resource]);
    if (!(resource in live)) differences.push({ kind: "missing", resource, rendered: wanted });
    else if (valueOf(wanted) !== valueOf(textOf(live[resource]))) {
      differences.push({ kind: "changed", resource, rendered: wanted, live: textOf(live[resource]) });
    }
  }
  for (const resource in live) {
    if (!Object.hasOwn(rendered, resource)) differences.push({ kind: "extra", resource, live: textOf(live[resource]) });
  }
  return differences;
}

function textOf(value: unknown): string {
  return typeof value === "symbol" ? value.description! : asText(value) ?? JSON.stringify(value);
}

/** Text that is not a quantity equals only itself. */
function valueOf(text: string): bigint | string {
  const quantity = parseQuantity(text);
  return typeof quantity === "string" ? text : quantity.value;
}
