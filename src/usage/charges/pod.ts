import type { V1Container, V1PodAffinityTerm, V1PodSpec, V1PodStatus } from "@kubernetes/client-node";
import { canonicalKey, isStandardResource } from "../../model/key.ts";
import { ONE } from "../../model/quantity.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { amountsOf, type Charge, greatestOf, type ResourceAmounts, sumOf } from "../../model/charge.ts";

export type Pod = KubeObject<V1PodSpec, V1PodStatus>;

type ResourceField = "requests" | "limits";

/** Returns a pod's charge. A finished pod is still an object, so it counts toward `count/pods` but nothing else. */
export function chargePod(pod: Pod): Charge {
  const amounts = new Map([["count/pods", ONE]]);
  const scopeValues = scopeValuesOf(pod);
  if (isFinished(pod)) return { amounts, scopeValues };
  amounts.set("pods", ONE);
  for (const [name, value] of podTotal(pod, "requests")) amounts.set(canonicalKey(name), value);
  for (const [name, value] of podTotal(pod, "limits")) {
    if (isStandardResource(`limits.${name}`)) amounts.set(`limits.${name}`, value);
  }
  // Kubernetes stops charging a deleted pod one grace period after its deletionTimestamp, even if it is stuck on a lost
  // node.
  const { deletionTimestamp, deletionGracePeriodSeconds: grace } = pod.metadata;
  if (deletionTimestamp === undefined || grace === undefined) return { amounts, scopeValues };
  return { amounts, scopeValues, endsAt: Date.parse(deletionTimestamp) + grace * 1000 };
}

/**
 * Returns the node that this pod makes "in use". DaemonSet pods and static pods are part of the node, so they do not
 * count.
 */
export function nodeUsedBy(pod: Pod): string | undefined {
  const owner = pod.metadata.ownerReferences?.find(({ controller }) => controller)?.kind;
  return isFinished(pod) || owner === "DaemonSet" || owner === "Node" ? undefined : pod.spec?.nodeName;
}

export function isFinished({ status }: Pod): boolean {
  return status?.phase === "Succeeded" || status?.phase === "Failed";
}

/**
 * Returns the pod's peak requests or limits. Init containers run one at a time, together with the sidecars started
 * before them.
 */
export function podTotal(pod: Pod, field: ResourceField): ResourceAmounts {
  const { containers = [], initContainers = [], resources, overhead } = pod.spec ?? {};
  let sidecars: ResourceAmounts = new Map();
  let starting: ResourceAmounts = new Map();
  for (const container of initContainers) {
    if (container.restartPolicy === "Always") sidecars = sumOf(sidecars, containerAmounts(pod, container, field));
    else starting = greatestOf(starting, sumOf(sidecars, amountsOf(container.resources?.[field])));
  }
  const needed = greatestOf(starting, sumOf(sidecars, ...containers.map((each) => containerAmounts(pod, each, field))));
  for (const [name, value] of amountsOf(resources?.[field])) needed.set(name, value);
  // Overhead is added to a limit only if the pod has that limit.
  return sumOf(needed, new Map([...amountsOf(overhead)].filter(([name]) => field === "requests" || needed.get(name))));
}

/** While a container is being resized it is charged the greater of what it has and what it asks for. */
function containerAmounts({ status }: Pod, { name, resources }: V1Container, field: ResourceField): ResourceAmounts {
  const asked = amountsOf(resources?.[field]);
  const running = [...status?.containerStatuses ?? [], ...status?.initContainerStatuses ?? []]
    .find((each) => each.name === name);
  if (running?.resources === undefined) return asked;
  const allocated = amountsOf(field === "requests" ? running.allocatedResources : undefined);
  const has = greatestOf(amountsOf(running.resources[field]), allocated);
  const refused = status?.conditions?.some(({ type, reason }) =>
    type === "PodResizePending" && reason === "Infeasible"
  );
  return refused ? has : greatestOf(asked, has);
}

function scopeValuesOf(pod: Pod): Charge["scopeValues"] {
  const when = (holds: boolean): string[] => holds ? [""] : [];
  const bestEffort = isBestEffort(pod);
  const terminating = pod.spec?.activeDeadlineSeconds !== undefined;
  return {
    BestEffort: when(bestEffort),
    NotBestEffort: when(!bestEffort),
    Terminating: when(terminating),
    NotTerminating: when(!terminating),
    CrossNamespacePodAffinity: when(
      affinityTerms(pod).some((term) => term.namespaces?.length || term.namespaceSelector),
    ),
    PriorityClass: pod.spec?.priorityClassName ? [pod.spec.priorityClassName] : [],
  };
}

/** A pod template has no `status.qosClass`, so the class is then derived from the resources. */
function isBestEffort(pod: Pod): boolean {
  if (pod.status?.qosClass !== undefined) return pod.status.qosClass === "BestEffort";
  const totals = [podTotal(pod, "requests"), podTotal(pod, "limits")];
  return !totals.some((amounts) => amounts.get("cpu") || amounts.get("memory"));
}

function affinityTerms({ spec }: Pod): V1PodAffinityTerm[] {
  return [spec?.affinity?.podAffinity, spec?.affinity?.podAntiAffinity].flatMap((rules) => [
    ...rules?.requiredDuringSchedulingIgnoredDuringExecution ?? [],
    ...rules?.preferredDuringSchedulingIgnoredDuringExecution?.map(({ podAffinityTerm }) => podAffinityTerm) ?? [],
  ]);
}
