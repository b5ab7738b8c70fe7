import type {
  V1PersistentVolumeClaimSpec,
  V1PersistentVolumeClaimStatus,
  V1ResourceClaimSpec,
  V1ServiceSpec,
} from "@kubernetes/client-node";
import { DEVICE_CLASS, STORAGE_CLASS } from "../../model/key.ts";
import { ONE } from "../../model/quantity.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { PODS, type Resource, SERVICES, VOLUME_CLAIMS } from "../../kube/resources.ts";
import { amountsOf, type Charge, greatestOf, type ResourceAmounts, sumOf } from "../../model/charge.ts";
import { chargePod } from "./pod.ts";

/**
 * Computes the charge for the objects of one API resource, like the quota evaluator of the same resource in Kubernetes.
 */
interface QuotaEvaluator {
  /** A string is a `PLURAL.GROUP`, which must be resolved by discovery. */
  readonly resource: Resource | string;
  readonly metadataOnly?: boolean;
  charge(object: KubeObject): Charge;
}

const DEVICE_CLAIMS = "resourceclaims.resource.k8s.io";
/** Kubernetes charges a request for all devices with the maximum that one claim can be allocated. */
const MAX_DEVICES = 32;

const QUOTA_EVALUATORS: ReadonlyMap<string, QuotaEvaluator> = new Map<string, QuotaEvaluator>([
  [PODS.plural, { resource: PODS, charge: chargePod }],
  [VOLUME_CLAIMS.plural, { resource: VOLUME_CLAIMS, charge: chargeVolumeClaim }],
  [SERVICES.plural, { resource: SERVICES, charge: chargeService }],
  [DEVICE_CLAIMS, { resource: DEVICE_CLAIMS, charge: chargeDeviceClaim }],
]);

/**
 * Returns the `PLURAL.GROUP` of the objects that are charged to a quota resource, such as `pods` for `requests.cpu`.
 */
export function apiResourceFor(resource: string): string {
  if (resource.startsWith("count/")) return resource.slice("count/".length);
  if (resource === "requests.storage" || resource.includes(STORAGE_CLASS)) return VOLUME_CLAIMS.plural;
  if (resource.includes(DEVICE_CLASS)) return DEVICE_CLAIMS;
  return /^(requests|limits)\./.test(resource) ? PODS.plural : resource.split(".")[0]!;
}

export function quotaEvaluatorFor(name: string): QuotaEvaluator {
  const counted = { amounts: counts(name) };
  return QUOTA_EVALUATORS.get(name) ?? { resource: name, metadataOnly: true, charge: () => counted };
}

/** A few core resources also have a key without `count/`. */
function counts(name: string): Map<string, bigint> {
  return new Map([[`count/${name}`, ONE], [name, ONE]]);
}

function chargeVolumeClaim(
  { metadata, spec, status }: KubeObject<V1PersistentVolumeClaimSpec, V1PersistentVolumeClaimStatus>,
): Charge {
  const size = greatestOf(amountsOf(spec?.resources?.requests), amountsOf(status?.allocatedResources)).get("storage");
  const bytes = ((size ?? 0n) + ONE - 1n) / ONE * ONE;
  const amounts = counts(VOLUME_CLAIMS.plural).set("requests.storage", bytes);
  const storageClass = metadata.annotations?.["volume.beta.kubernetes.io/storage-class"] ?? spec?.storageClassName;
  if (storageClass) {
    amounts.set(`${storageClass}${STORAGE_CLASS}persistentvolumeclaims`, ONE);
    amounts.set(`${storageClass}${STORAGE_CLASS}requests.storage`, bytes);
  }
  const classes = [
    spec?.volumeAttributesClassName,
    status?.currentVolumeAttributesClassName,
    status?.modifyVolumeStatus?.targetVolumeAttributesClassName,
  ];
  return { amounts, scopeValues: { VolumeAttributesClass: classes.flatMap((name) => name || []) } };
}

function chargeService({ spec = {} }: KubeObject<V1ServiceSpec>): Charge {
  const amounts = counts(SERVICES.plural);
  if (spec.type === "LoadBalancer") amounts.set("services.loadbalancers", ONE);
  if (spec.type === "LoadBalancer" || spec.type === "NodePort") {
    const ports = spec.ports?.filter(({ nodePort }) => nodePort || spec.allocateLoadBalancerNodePorts !== false);
    amounts.set("services.nodeports", BigInt(ports?.length ?? 0) * ONE);
  }
  return { amounts };
}

/** If a request lists alternatives, each device class is charged the largest count among them. */
function chargeDeviceClaim({ spec }: KubeObject<V1ResourceClaimSpec>): Charge {
  const requests = (spec?.devices?.requests ?? []).map(({ exactly, firstAvailable = [] }) => {
    const choices = (exactly ? [exactly] : firstAvailable).map(
      ({ deviceClassName, allocationMode, count }): ResourceAmounts => {
        const devices = allocationMode === "All" ? MAX_DEVICES : count ?? 1;
        return new Map([[`${deviceClassName}${DEVICE_CLASS}devices`, BigInt(devices) * ONE]]);
      },
    );
    return greatestOf(...choices);
  });
  return { amounts: sumOf(counts(DEVICE_CLAIMS), ...requests) };
}
