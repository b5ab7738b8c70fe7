/** What the API server does to a pod or a claim before a quota sees it: it fills in defaults, and checks bounds. */
import type {
  V1Container,
  V1PersistentVolumeClaimSpec,
  V1PodSpec,
  V1ResourceRequirements,
} from "@kubernetes/client-node";
import type { KubeObject } from "../../kube/objects.ts";
import { VOLUME_CLAIMS } from "../../kube/resources.ts";
import { amountsOf, type Charge, greatestOf, type ResourceAmounts, sumOf } from "../../model/charge.ts";
import { formatAmount } from "../../model/key.ts";
import { containerResources } from "../../model/limit_range.ts";
import type { Classes } from "../../model/usage.ts";
import { boundRefusals, entriesOf, type LimitRange, type Refusal, validationRefusals } from "./bounds.ts";
import { chargePod, podTotal } from "./pod.ts";
import { quotaEvaluatorFor } from "./quota_evaluators.ts";

/** The rules of one namespace. */
export interface Admission {
  readonly limitRanges: readonly LimitRange[];
  readonly classes: Classes | undefined;
}

export interface Admitted {
  /** The object's own charge comes first. A pod's is followed by those of its ephemeral volumes. */
  readonly charges: readonly Charge[];
  /** Empty unless the server refuses it whatever the quotas say. */
  readonly refusals: readonly Refusal[];
}

export interface AdmittedPod extends Admitted {
  /** The containers that lack a key such as `limits.cpu`, for which a quota on that key refuses the pod. */
  lacking(key: string): string[];
}

type Side = "requests" | "limits";
export type Claim = Partial<KubeObject<V1PersistentVolumeClaimSpec>>;

/** `injected` is what a webhook is known to add to the pod. */
export function admitPod(template: V1PodSpec, admission: Admission, injected?: ResourceAmounts): AdmittedPod {
  const spec = completed(template, admission);
  const containers = [...spec.initContainers ?? [], ...spec.containers];
  const { limitRanges } = admission;
  const refusals = containers.flatMap(({ name, resources }, i) => {
    const [subject, amounts] = [`container ${name}`, amountsIn(resources)];
    const written = [...template.initContainers ?? [], ...template.containers][i]!.resources;
    return [
      ...validationRefusals(subject, amounts, amountsIn(written)),
      ...boundRefusals(subject, amounts, limitRanges, "Container"),
    ];
  });
  refusals.push(...boundRefusals("the pod", totalsOf({ ...spec, overhead: undefined }), limitRanges, "Pod"));
  refusals.push(...podLevelRefusals(spec));
  const claims = (spec.volumes ?? []).flatMap(({ name, ephemeral }) =>
    ephemeral?.volumeClaimTemplate ? admitClaim(ephemeral.volumeClaimTemplate as Claim, admission, name) : []
  );
  const charge = chargePod({ metadata: { name: "" }, spec });
  const isSizedAsAWhole = Object.values(amountsIn(spec.resources)).some(({ size }) => size > 0);
  return {
    charges: [withInjected(charge, injected), ...claims.flatMap(({ charges }) => charges)],
    refusals: [...refusals, ...claims.flatMap(({ refusals }) => refusals)],
    lacking: (key) => {
      const [side, resource] = key.split(".") as [Side, string];
      if (isSizedAsAWhole) return [];
      return containers.filter(({ resources }) => resources?.[side]?.[resource] === undefined).map(({ name }) => name);
    },
  };
}

export function withInjected(charge: Charge, injected: ResourceAmounts | undefined): Charge {
  return injected === undefined ? charge : { ...charge, amounts: sumOf(charge.amounts, injected) };
}

export function admitClaim({ metadata, spec }: Claim, { limitRanges, classes }: Admission, name: string): Admitted {
  const storageClassName = spec?.storageClassName ?? classes?.defaultStorageClass;
  const claim = { metadata: { ...metadata, name }, spec: { ...spec, storageClassName } };
  // A claim's bounds are all about its request.
  const requests = amountsOf(spec?.resources?.requests);
  return {
    charges: [quotaEvaluatorFor(VOLUME_CLAIMS.plural).charge(claim)],
    refusals: boundRefusals(`claim ${name}`, { requests }, limitRanges, "PersistentVolumeClaim"),
  };
}

/** A limit stands in for a missing request first. Only then does a LimitRange fill in what is still missing. */
function completed(template: V1PodSpec, { limitRanges, classes }: Admission): V1PodSpec {
  const own = mapResources(template, ({ requests, limits }) => ({ requests: { ...limits, ...requests }, limits }));
  const defaults = limitRanges.flatMap((range) => entriesOf(range, "Container").slice(-1)).map(containerResources);
  const filled = (side: Side, given: V1ResourceRequirements): Record<string, string> =>
    Object.assign({}, ...defaults.toReversed().map((each) => each[side]), given[side]);
  return {
    ...mapResources(own, (given) => ({ requests: filled("requests", given), limits: filled("limits", given) })),
    resources: podLevelResources(own),
    priorityClassName: template.priorityClassName || classes?.defaultPriorityClass,
    overhead: classes?.overheads.get(template.runtimeClassName ?? "") ?? template.overhead,
  };
}

/** A pod with limits of its own requests what its containers request, or else those limits. */
function podLevelResources(spec: V1PodSpec): V1ResourceRequirements | undefined {
  const { requests, limits = {} } = spec.resources ?? {};
  if (Object.keys(limits).length === 0) return spec.resources;
  const summed = [...totalsOf({ ...spec, resources: undefined, overhead: undefined }).requests]
    .filter(([name]) => name === "cpu" || name === "memory")
    .map(([name, value]) => [name, formatAmount(`requests.${name}`, value)]);
  return { limits, requests: { ...limits, ...Object.fromEntries(summed), ...requests } };
}

/** The server checks a pod's own amounts against its containers' only after a LimitRange has filled those in. */
function podLevelRefusals(spec: V1PodSpec): Refusal[] {
  if (spec.resources === undefined) return [];
  const own = amountsIn(spec.resources);
  const least = {
    requests: totalsOf({ ...spec, resources: undefined, overhead: undefined }).requests,
    limits: greatestOf(own.requests, ...spec.containers.map(({ resources }) => amountsOf(resources?.limits))),
  };
  return (["requests", "limits"] as const).flatMap((side) =>
    [...own[side]].filter(([name, value]) => value < (least[side].get(name) ?? 0n)).map(([name, value]) => {
      const key = `${side}.${name}`;
      const needed = formatAmount(key, least[side].get(name)!);
      const reason = `the pod has ${
        formatAmount(key, value)
      } ${key}, but its containers, with their defaults, need ${needed}`;
      return { key, reason, remedy: `set ${key} of the pod to at least ${needed}` };
    })
  );
}

function mapResources(spec: V1PodSpec, map: (given: V1ResourceRequirements) => V1ResourceRequirements): V1PodSpec {
  const mapped = (container: V1Container): V1Container => ({ ...container, resources: map(container.resources ?? {}) });
  return { ...spec, containers: spec.containers.map(mapped), initContainers: spec.initContainers?.map(mapped) };
}

function amountsIn(resources: V1ResourceRequirements | undefined): Record<Side, ResourceAmounts> {
  return { requests: amountsOf(resources?.requests), limits: amountsOf(resources?.limits) };
}

function totalsOf(spec: V1PodSpec): Record<Side, ResourceAmounts> {
  const pod = { metadata: { name: "" }, spec };
  return { requests: podTotal(pod, "requests"), limits: podTotal(pod, "limits") };
}
