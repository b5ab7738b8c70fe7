import { type Amount, type Defaults, DEFAULTS_FIELDS, type DefaultsField } from "./declarations.ts";
import { type Finding, finding } from "./finding.ts";
import { ONE } from "./quantity.ts";

/** The API server requires each field of a chain to be at most the next one. */
const CHAINS: readonly (readonly DefaultsField[])[] = [
  ["min", "requests", "limits", "max"],
  ["podMin", "podMax"],
  ["claimMin", "claimMax"],
];

const RATIOS: readonly (readonly [ratio: DefaultsField, minimum: DefaultsField, maximum: DefaultsField])[] = [
  ["maxLimitRequestRatio", "min", "max"],
  ["podMaxLimitRequestRatio", "podMin", "podMax"],
];

/** Reports what the API server would refuse in the LimitRange. One refused object blocks a whole Kustomization. */
export function whyDefaultsRefused(defaults: Defaults): Finding[] {
  const resources = new Set([...defaults.values()].flatMap((amounts) => [...amounts.keys()]));
  return [...resources].flatMap((resource) => {
    const of = (field: DefaultsField): Amount | undefined => defaults.get(field)?.get(resource);
    return [...outOfOrder(resource, of), ...badRatios(resource, of), ...unequalDeviceDefaults(resource, of)];
  });
}

type FieldLookup = (field: DefaultsField) => Amount | undefined;

function* outOfOrder(resource: string, of: FieldLookup): Generator<Finding> {
  for (const chain of CHAINS) {
    const fields = chain.filter(of);
    for (let i = 1; i < fields.length; i++) {
      const [low, high] = [of(fields[i - 1]!)!, of(fields[i]!)!];
      if (low.value <= high.value) continue;
      const message = `defaults.${fields[i - 1]} has ${low.text} ${resource}, more than the ${high.text} of ` +
        `defaults.${fields[i]}: lower defaults.${fields[i - 1]} or raise defaults.${fields[i]}`;
      yield finding("invalid", low.place, message);
    }
  }
}

function* badRatios(resource: string, of: FieldLookup): Generator<Finding> {
  for (const fields of RATIOS) {
    const [ratio, minimum, maximum] = fields.map(of);
    if (ratio === undefined) continue;
    if (ratio.value < ONE || (minimum && maximum && ratio.value * minimum.value > maximum.value * ONE)) {
      const message = `defaults.${fields[0]} of ${resource} must lie between 1 and ${fields[2]} ÷ ${fields[1]}`;
      yield finding("invalid", ratio.place, message);
    }
  }
}

function* unequalDeviceDefaults(resource: string, of: FieldLookup): Generator<Finding> {
  const [request, limit] = [of("requests"), of("limits") ?? of("max")];
  if (!/\/|^hugepages-/.test(resource) || !request || !limit || request.value >= limit.value) return;
  yield finding("invalid", request.place, `the default request and limit of ${resource} must be equal`);
}

/** One entry of a LimitRange's `spec.limits`, apart from its type: quantities by field and resource. */
export type LimitFields<Value = unknown> = Readonly<Record<string, Readonly<Record<string, Value>> | undefined>>;

export type ContainerResources<Value> = Readonly<Record<"requests" | "limits", Readonly<Record<string, Value>>>>;

/**
 * What a LimitRange's Container entry gives a container that sets nothing. The API server completes the entry: `max`
 * stands in for a missing limit, and the limit, or else `min`, stands in for a missing request.
 */
export function containerResources<Value>(entry: LimitFields<Value>): ContainerResources<Value> {
  const limits = { ...entry.max, ...entry.default };
  return { limits, requests: { ...entry.min, ...limits, ...entry.defaultRequest } };
}

/**
 * Whether a request and a limit keep a `maxLimitRequestRatio`. The API server divides in floating point, so it refuses a
 * few ratios that equal the maximum, such as 2.007. It refuses a request or a limit of 0 too.
 */
export function keepsRatio(request: bigint, limit: bigint, ratio: bigint): boolean {
  return limit > 0n && Number(limit) / Number(request) * 1000 <= Number(ratio);
}

/** The keys, such as `limits.cpu`, that a LimitRange's Container entry fills in. */
export function keysFilledBy(entry: LimitFields): string[] {
  return Object.entries(containerResources(entry))
    .flatMap(([side, amounts]) => Object.keys(amounts).map((name) => `${side}.${name}`));
}

/** The entries of the LimitRange for these defaults, by type. */
export function limitRangeEntries(defaults: Defaults): Map<string, Record<string, Record<string, string>>> {
  const entries = new Map<string, Record<string, Record<string, string>>>();
  for (const [field, [type, target]] of Object.entries(DEFAULTS_FIELDS)) {
    const amounts = defaults.get(field as DefaultsField);
    if (amounts === undefined) continue;
    const values = Object.fromEntries([...amounts].map(([resource, { text }]) => [resource, text]));
    entries.set(type, { ...entries.get(type), [target]: values });
  }
  return entries;
}
