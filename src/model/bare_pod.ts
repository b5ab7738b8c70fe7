/** What a LimitRange does to a bare pod: a pod with one container that sets no resources. */
import type { Amount, Defaults, DefaultsField } from "./declarations.ts";
import { isInKubernetesDomain } from "./key.ts";
import { type ContainerResources, containerResources, keepsRatio } from "./limit_range.ts";
import type { Place } from "./place.ts";
import { parseQuantity } from "./quantity.ts";

/** One amount of `defaults`, with the field and the resource under which it is written. */
export interface DefaultsAmount extends Amount {
  readonly field: DefaultsField;
  readonly resource: string;
}

/** The requests and limits that the LimitRange gives the container, by resource. */
export type BarePod = ContainerResources<DefaultsAmount>;

/** A reason for which the API server refuses a bare pod, or gives it a device. */
export interface BarePodFault {
  readonly effect: "refused" | "device";
  /** A canonical key, such as `limits.cpu`. */
  readonly key: string;
  readonly place: Place;
  readonly reason: string;
  /** The key that the pod lacks, if that is the reason. Another LimitRange could fill it in. */
  readonly missing?: string;
}

export function barePodOf(defaults: Defaults): BarePod {
  const of = (field: DefaultsField): Record<string, DefaultsAmount> =>
    Object.fromEntries(amountsIn(defaults, field).map((amount) => [amount.resource, amount]));
  return containerResources({ min: of("min"), max: of("max"), default: of("limits"), defaultRequest: of("requests") });
}

/** Says which field gave the pod a request or a limit, because a `max` that acts as a default surprises people. */
export function originOf(side: keyof BarePod, { field, resource, text }: DefaultsAmount): string {
  const source = field === side ? `defaults.${field}` : `defaults.${field}, as defaults.${side} has no ${resource}`;
  return `the default ${side === "limits" ? "limit" : "request"} of ${resource} is ${text} (from ${source})`;
}

/**
 * The faults that do not depend on a quota. The Container `min` and `max` need no check here, because
 * `whyDefaultsRefused` keeps every default between them.
 */
export function* faultsOf(defaults: Defaults, pod: BarePod): Generator<BarePodFault> {
  for (const request of Object.values(pod.requests)) yield* deviceAndHugePageFaults(request, pod);
  for (const bound of amountsIn(defaults, "podMin")) yield* podBoundFaults(bound, "requests", pod);
  for (const bound of amountsIn(defaults, "podMax")) yield* podBoundFaults(bound, "limits", pod);
  for (const field of ["maxLimitRequestRatio", "podMaxLimitRequestRatio"] as const) {
    for (const ratio of amountsIn(defaults, field)) yield* ratioFaults(ratio, pod);
  }
}

function amountsIn(defaults: Defaults, field: DefaultsField): DefaultsAmount[] {
  return [...defaults.get(field) ?? []].map(([resource, amount]) => ({ ...amount, field, resource }));
}

function* deviceAndHugePageFaults(request: DefaultsAmount, { requests, limits }: BarePod): Generator<BarePodFault> {
  const { resource, place } = request;
  const [isDevice, pageSize] = [resource.includes("/"), /^hugepages-([^/]*)$/.exec(resource)?.[1]];
  if (!isDevice && pageSize === undefined) return;
  const fault = (effect: BarePodFault["effect"], advice: string): BarePodFault => {
    return { effect, key: `requests.${resource}`, place, reason: `${originOf("requests", request)}${advice}` };
  };
  if (limits[resource] === undefined && !isInKubernetesDomain(resource)) {
    yield fault(
      "refused",
      `, and Kubernetes requires an equal limit: remove ${resource} from defaults.${request.field}`,
    );
  } else if (pageSize === undefined) {
    if (request.value > 0n) yield fault("device", `: set ${resource} to 0 in defaults.limits`);
  } else if (requests.cpu === undefined && requests.memory === undefined) {
    yield fault("refused", ", and huge pages need CPU or memory beside them: add one to defaults.requests");
  } else {
    const page = parseQuantity(pageSize);
    const isWhole = typeof page !== "string" && page.value > 0n && request.value % page.value === 0n;
    if (!isWhole) yield fault("refused", `, which is not a whole number of pages of ${pageSize}`);
  }
}

function* podBoundFaults(bound: DefaultsAmount, side: keyof BarePod, pod: BarePod): Generator<BarePodFault> {
  const given = pod[side][bound.resource];
  if (given === undefined) return yield missingDefault(bound, side);
  if (side === "limits" ? given.value <= bound.value : given.value >= bound.value) return;
  const reason = `${originOf(side, given)}, but defaults.${bound.field} is ${bound.text}: change one of the two`;
  yield { effect: "refused", key: `${side}.${bound.resource}`, place: bound.place, reason };
}

function* ratioFaults(ratio: DefaultsAmount, pod: BarePod): Generator<BarePodFault> {
  const [request, limit] = [pod.requests[ratio.resource], pod.limits[ratio.resource]];
  if (limit === undefined || request === undefined) return yield missingDefault(ratio, "limits");
  if (keepsRatio(request.value, limit.value, ratio.value)) return;
  const reason = `${originOf("limits", limit)} and the default request is ${request.text}, ` +
    `which breaks the ${ratio.text} of defaults.${ratio.field}: raise the ${
      request.value > 0n ? "ratio or the " : ""
    }request`;
  yield { effect: "refused", key: `limits.${ratio.resource}`, place: ratio.place, reason };
}

function missingDefault({ field, resource, place }: DefaultsAmount, side: keyof BarePod): BarePodFault {
  const key = `${side}.${resource}`;
  const reason = `defaults.${field} requires every pod to set ${key}: add ${resource} to defaults.${side}`;
  return { effect: "refused", key, place, reason, missing: key };
}
