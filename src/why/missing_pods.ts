/** How many pods a controller is trying to create now. One that waits for something else is trying to create none. */
import type {
  V1DaemonSetSpec,
  V1DaemonSetStatus,
  V1JobSpec,
  V1JobStatus,
  V1StatefulSetSpec,
} from "@kubernetes/client-node";
import type { Condition, KubeObject } from "../kube/objects.ts";
import { DAEMON_SETS, JOBS, REPLICA_SETS, REPLICATION_CONTROLLERS, STATEFUL_SETS } from "../kube/resources.ts";
import { asList, asMapping } from "../text/value.ts";
import type { Pod } from "../usage/charges/pod.ts";
import { controllerOf } from "../usage/workloads/controllers.ts";

/** Returns undefined for a kind that creates no pods itself. `pods` are its own that have not finished. */
export function missingPods(object: KubeObject, pods: readonly Pod[]): number | undefined {
  const wanted = wantedBy(object, pods);
  if (wanted === undefined) return undefined;
  // The others replace a pod as soon as its deletion begins.
  const waitsForDeletion = object.kind === STATEFUL_SETS.kind || object.kind === DAEMON_SETS.kind;
  const present = pods.filter(({ metadata }) => waitsForDeletion || metadata.deletionTimestamp === undefined);
  return Math.max(0, wanted - present.length);
}

function wantedBy(object: KubeObject, pods: readonly Pod[]): number | undefined {
  const { resource, replicas = 1 } = controllerOf(object) ?? {};
  if (resource === REPLICA_SETS || resource === REPLICATION_CONTROLLERS) return replicas;
  if (resource === STATEFUL_SETS) {
    const { podManagementPolicy, ordinals } = object.spec as V1StatefulSetSpec;
    if (podManagementPolicy === "Parallel") return replicas;
    // It creates a pod only when all before it are ready.
    const byName = new Map(pods.map((pod) => [pod.metadata.name, pod]));
    for (let ordinal = ordinals?.start ?? 0;; ordinal++) {
      const pod = byName.get(`${object.metadata.name}-${ordinal}`);
      if (pod === undefined) return replicas;
      if (conditionOf(pod, "Ready")?.status !== "True") return 0;
    }
  }
  if (resource === DAEMON_SETS) {
    const { spec, status } = object as KubeObject<V1DaemonSetSpec, V1DaemonSetStatus>;
    const { desiredNumberScheduled: desired = 0, updatedNumberScheduled: updated = 0 } = status ?? {};
    const surges = parseInt(String(spec?.updateStrategy?.rollingUpdate?.maxSurge)) > 0;
    return desired + Number(surges && updated < Math.min(desired, pods.length));
  }
  if (resource !== JOBS) return undefined;
  const { spec, status } = object as KubeObject<V1JobSpec, V1JobStatus>;
  const ends = ["Complete", "Failed", "FailureTarget", "SuccessCriteriaMet"];
  if (ends.some((type) => conditionOf(object, type)?.status === "True")) return 0;
  const succeeded = status?.succeeded ?? 0;
  // A Job with no `completions` starts no pod after its first success.
  return spec?.completions === undefined
    ? succeeded > 0 ? 0 : replicas
    : Math.min(replicas, spec.completions - succeeded);
}

export function conditionOf({ status }: KubeObject, type: string): Condition | undefined {
  return (asList(asMapping(status).conditions) as Condition[]).find((each) => each.type === type);
}
