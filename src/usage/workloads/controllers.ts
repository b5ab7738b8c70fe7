/** Reads the kinds of Kubernetes that make pods, with the defaults that the API server gives their fields. */
import type {
  V1CronJobSpec,
  V1DaemonSetSpec,
  V1DeploymentSpec,
  V1JobSpec,
  V1PodSpec,
  V1StatefulSetSpec,
} from "@kubernetes/client-node";
import type { KubeObject } from "../../kube/objects.ts";
import * as RESOURCES from "../../kube/resources.ts";
import { groupOf } from "../../model/names.ts";
import type { Strategy } from "../../model/rollout.ts";
import type { Autoscaler } from "../../model/workload.ts";
import { asMapping, asText } from "../../text/value.ts";

export interface Controller {
  readonly resource: RESOURCES.Resource;
  readonly template: V1PodSpec;
  /** Absent if the manifest leaves the number to the cluster. */
  readonly replicas?: number;
  readonly strategy?: Strategy;
}

type Reader = (spec: never) => Omit<Controller, "resource">;

const RECREATE: Strategy = { maxSurge: 0, maxUnavailable: "100%" };
const ONE_AT_A_TIME: Strategy = { maxSurge: 0, maxUnavailable: 1 };

const READERS: ReadonlyMap<RESOURCES.Resource, Reader> = new Map<RESOURCES.Resource, Reader>([
  [RESOURCES.DEPLOYMENTS, (spec: V1DeploymentSpec) => ({
    ...replicated(spec),
    strategy: spec.strategy?.type === "Recreate"
      ? RECREATE
      : { maxSurge: "25%", maxUnavailable: "25%", ...spec.strategy?.rollingUpdate },
  })],
  [RESOURCES.STATEFUL_SETS, (spec: V1StatefulSetSpec) => ({
    ...replicated(spec),
    strategy: spec.updateStrategy?.type === "OnDelete" ? undefined : ONE_AT_A_TIME,
  })],
  [RESOURCES.DAEMON_SETS, ({ template, updateStrategy }: V1DaemonSetSpec) => ({
    template: template.spec!,
    strategy: updateStrategy?.type === "OnDelete" ? undefined : { ...ONE_AT_A_TIME, ...updateStrategy?.rollingUpdate },
  })],
  [RESOURCES.CRON_JOBS, ({ jobTemplate, suspend }: V1CronJobSpec) => job({ ...jobTemplate.spec!, suspend })],
  [RESOURCES.REPLICA_SETS, replicated],
  [RESOURCES.REPLICATION_CONTROLLERS, replicated],
  [RESOURCES.JOBS, job],
  [RESOURCES.PODS, (template: V1PodSpec) => ({ template, replicas: 1 })],
]);

/** Every resource that `controllerOf` reads. Owners come before what they own. */
export const POD_MAKERS: readonly RESOURCES.Resource[] = [...READERS.keys()];

/** Whether the object is of this resource, in any version. */
export function isOf({ apiVersion = "", kind }: KubeObject, resource: RESOURCES.Resource): boolean {
  return kind === resource.kind && groupOf(apiVersion) === groupOf(resource.apiVersion);
}

/** Returns undefined for any other kind. A Pod counts as the controller of itself. */
export function controllerOf(object: KubeObject): Controller | undefined {
  const resource = POD_MAKERS.find((each) => isOf(object, each));
  return resource && { resource, ...READERS.get(resource)!(object.spec as never) };
}

function replicated({ template, replicas }: Pick<V1DeploymentSpec, "template" | "replicas">): ReturnType<Reader> {
  return { template: template.spec!, replicas };
}

function job({ template, parallelism = 1, completions = Infinity, suspend }: V1JobSpec): ReturnType<Reader> {
  return { template: template.spec!, replicas: suspend ? 0 : Math.min(parallelism, completions) };
}

const SCALED_OBJECTS: RESOURCES.Resource = {
  apiVersion: "keda.sh/v1alpha1",
  kind: "ScaledObject",
  plural: "scaledobjects",
};

export interface Scaling extends Autoscaler {
  readonly target: { readonly kind: string; readonly name: string };
}

/** Reads a HorizontalPodAutoscaler, or the ScaledObject from which KEDA makes one. */
export function scalingOf(object: KubeObject): Scaling | undefined {
  const isKeda = isOf(object, SCALED_OBJECTS);
  if (!isKeda && !isOf(object, RESOURCES.AUTOSCALERS)) return undefined;
  const spec = asMapping(object.spec);
  const { kind, name } = asMapping(spec.scaleTargetRef);
  return {
    target: { kind: asText(kind) ?? RESOURCES.DEPLOYMENTS.kind, name: asText(name) ?? "" },
    minReplicas: Number(isKeda ? spec.minReplicaCount ?? 0 : spec.minReplicas ?? 1),
    maxReplicas: Number(isKeda ? spec.maxReplicaCount ?? 100 : spec.maxReplicas),
  };
}
