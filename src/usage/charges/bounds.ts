/** The reasons for which the API server refuses a container, a pod or a claim before any quota is asked. */
import { amountsOf, type ResourceAmounts } from "../../model/charge.ts";
import { formatAmount, isInKubernetesDomain } from "../../model/key.ts";
import { keepsRatio, type LimitFields } from "../../model/limit_range.ts";
import { ONE } from "../../model/quantity.ts";
import type { ObservedLimitRange } from "../../model/usage.ts";
import { asMapping } from "../../text/value.ts";

export type LimitRange = Pick<ObservedLimitRange, "name" | "limits">;

export interface Refusal {
  /** A canonical key, such as `limits.cpu`. */
  readonly key: string;
  /** The LimitRange whose bound is broken. Absent if the pod is invalid in itself. */
  readonly limitRange?: string;
  readonly reason: string;
  /** What to change in the manifest. */
  readonly remedy: string;
}

/** A claim has no limits. */
interface Resources {
  readonly requests: ResourceAmounts;
  readonly limits?: ResourceAmounts;
}

type EntryType = "Container" | "Pod" | "PersistentVolumeClaim";

export function entriesOf({ limits }: LimitRange, type: EntryType): LimitFields<string>[] {
  return limits.map(asMapping).filter((entry) => entry.type === type) as LimitFields<string>[];
}

/** `written` is what the manifest sets, without defaults. */
export function* validationRefusals(subject: string, given: Resources, written: Resources): Generator<Refusal> {
  for (const [name, request] of given.requests) {
    const [key, limit] = [`limits.${name}`, given.limits?.get(name)];
    const mustEqual = name.startsWith("hugepages-") || (name.includes("/") && !isInKubernetesDomain(name));
    if (mustEqual ? limit === request : limit === undefined || request <= limit) continue;
    const asked = formatAmount(key, request);
    const whose = written.limits?.has(name) ? "its limit" : "the default limit that the LimitRange gives it";
    const has = limit === undefined ? "it has no limit" : `${whose} is ${formatAmount(key, limit)}`;
    yield {
      key: `requests.${name}`,
      reason: `${subject} requests ${asked} ${name}, but ${has}`,
      remedy: `set ${key} of ${subject} to ${
        mustEqual ? asked : `at least ${asked}, or lower its request to ${formatAmount(key, limit!)}`
      }`,
    };
  }
}

export function boundRefusals(
  subject: string,
  given: Resources,
  limitRanges: readonly LimitRange[],
  type: EntryType,
): Refusal[] {
  return limitRanges.flatMap((range) =>
    entriesOf(range, type).flatMap((entry) => [
      ...outsideBound(subject, given, "min", entry, range.name),
      ...outsideBound(subject, given, "max", entry, range.name),
      ...overRatio(subject, given, entry, range.name),
    ])
  );
}

/** A `min` needs a request and a `max` needs a limit. Each also binds the other side, if that is set. */
function* outsideBound(
  subject: string,
  given: Resources,
  field: "min" | "max",
  entry: LimitFields<string>,
  limitRange: string,
): Generator<Refusal> {
  const sides = field === "max" && given.limits ? ["limits", "requests"] as const : ["requests", "limits"] as const;
  for (const [name, bound] of amountsOf(entry[field])) {
    const [side, other] = sides.filter((side, i) => {
      const value = given[side]?.get(name);
      return value === undefined ? i === 0 : field === "min" ? value < bound : value > bound;
    });
    if (side === undefined) continue;
    const [key, value] = [`${side}.${name}`, given[side]!.get(name)];
    const allowed = `at ${field === "min" ? "least" : "most"} ${formatAmount(key, bound)}`;
    const has = value === undefined ? `sets no ${key}` : `has ${formatAmount(key, value)} ${key}`;
    const reason = `${subject} ${has}, but the LimitRange ${limitRange} requires ${allowed}`;
    const keys = other === undefined ? key : `${key} and ${other}.${name}`;
    yield { key, limitRange, reason, remedy: `set ${keys} of ${subject} to ${allowed}` };
  }
}

function* overRatio(
  subject: string,
  { requests, limits }: Resources,
  entry: LimitFields<string>,
  limitRange: string,
): Generator<Refusal> {
  for (const [name, ratio] of limits ? amountsOf(entry.maxLimitRequestRatio) : []) {
    const [key, request = 0n, limit = 0n] = [`limits.${name}`, requests.get(name), limits!.get(name)];
    if (keepsRatio(request, limit, ratio)) continue;
    const times = `${Number(ratio) / Number(ONE)} times`;
    const isSet = request > 0n && limit > 0n;
    const has = isSet
      ? `has a limit of ${formatAmount(key, limit)} ${name} and a request of ${formatAmount(key, request)}`
      : `lacks a request or a limit of ${name}`;
    yield {
      key,
      limitRange,
      reason: `${subject} ${has}, but the LimitRange ${limitRange} requires a limit of at most ${times} the request`,
      remedy: isSet
        ? `set ${key} of ${subject} to at most ${formatAmount(key, request * ratio / ONE)}, or raise its request`
        : `set both requests.${name} and ${key} of ${subject}`,
    };
  }
}
