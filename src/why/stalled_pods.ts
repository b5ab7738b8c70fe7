/** Pods that were admitted and do not run. Every quota has let them in, so the cause is another. */
import { PODS } from "../kube/resources.ts";
import { objectId } from "../model/workload.ts";
import { countOf } from "../text/wording.ts";
import { isFinished, type Pod } from "../usage/charges/pod.ts";
import { conditionOf } from "./missing_pods.ts";
import type { Problem } from "./problem.ts";
import type { NamespaceView } from "./namespace_view.ts";
import { lacksClaim } from "./symptoms.ts";

/** Every container passes through these. */
const STARTING = ["ContainerCreating", "PodInitializing"];

/** One for each workload and kind of stall. A pod that waits for a claim in `diagnosed` is left out. */
export function stalledPodsIn(view: NamespaceView, diagnosed: readonly Problem[]): Problem[] {
  const explained = new Set(diagnosed.map(objectId));
  const stalls = view.all<Pod>(PODS).flatMap((pod) => {
    const stall = isFinished(pod) || pod.metadata.deletionTimestamp ? undefined : stallOf(pod);
    const { kind, metadata: { name } } = view.workloadOf(pod);
    if (explained.has(objectId({ kind: kind!, name })) && lacksClaim(pod, view)) return [];
    return stall ? { kind: kind!, name, ...stall } : [];
  });
  return [...Map.groupBy(stalls, (each) => `${objectId(each)} ${each.what}`).values()].map((same) => {
    const { what, ...oldest } = same.sort((a, b) => Number(a.since) - Number(b.since))[0]!;
    return { ...oldest, cause: "not-quota", lines: [`${countOf(same.length, "pod")} passed every quota, but ${what}`] };
  });
}

function stallOf(pod: Pod): { what: string; said: string; since?: number } | undefined {
  const timeOf = (type: string): number | undefined =>
    Date.parse(conditionOf(pod, type)?.lastTransitionTime ?? "") || undefined;
  const quoted = ({ reason, message }: { reason?: string; message?: string }): string =>
    [reason, message].filter(Boolean).join(": ");
  const scheduled = conditionOf(pod, "PodScheduled");
  if (scheduled?.status === "False") {
    return { what: "cannot be scheduled", said: quoted(scheduled), since: timeOf("PodScheduled") };
  }
  const waiting = [...pod.status?.initContainerStatuses ?? [], ...pod.status?.containerStatuses ?? []]
    .map(({ state }) => state?.waiting).find((each) => each?.reason && !STARTING.includes(each.reason));
  return waiting && { what: "cannot run", said: quoted(waiting), since: timeOf("Ready") };
}
