/** Finds what is waiting to be created, and what the cluster last said about it. It judges no cause. */
import type { KubeObject } from "../kube/objects.ts";
import { CRON_JOBS, DEPLOYMENTS, PODS, VOLUME_CLAIMS } from "../kube/resources.ts";
import { asMapping, asText } from "../text/value.ts";
import type { Pod } from "../usage/charges/pod.ts";
import { POD_MAKERS } from "../usage/workloads/controllers.ts";
import { type RawEvent, readEvent } from "../watcher/pools/refusal_signals.ts";
import { parseAdmissionError } from "./admission_error.ts";
import { conditionOf, missingPods } from "./missing_pods.ts";
import type { NamespaceView } from "./namespace_view.ts";

/** Controllers retry at least every 1,000 seconds, so one that has been silent for longer has stopped. */
const SILENCE_MS = 20 * 60_000;

export interface Symptom {
  readonly kind: string;
  readonly name: string;
  /** The controller that lacks pods, such as a Deployment's ReplicaSet. Absent if something else is refused. */
  readonly maker?: KubeObject;
  readonly missing?: number;
  /** Absent if the cluster has said nothing since the controller last created something. */
  readonly said?: string;
  readonly since?: number;
  readonly lastSeen?: number;
  /** Its object cannot be read, so only the Event shows that it is waiting. */
  readonly isUnconfirmed?: boolean;
}

type Testimony = Pick<Symptom, "said" | "since" | "lastSeen">;

/** One for each workload. */
export function symptomsIn(view: NamespaceView): Symptom[] {
  const failures = view.live.events.filter(({ reason, message = "" }) =>
    reason === "FailedCreate" || parseAdmissionError(message) !== undefined
  );
  const events = Map.groupBy(failures, (event) => readEvent(event).owner);
  const known = view.live.objects.filter(({ metadata }) => metadata.deletionTimestamp === undefined)
    .flatMap((object) => symptomOf(object, events.get(object.metadata.uid!) ?? [], view) ?? []);
  const unknown = [...events].flatMap(([uid, own]) => symptomOfUnknownKind(uid, own, view) ?? []);
  return [...Map.groupBy([...known, ...unknown], ({ kind, name }) => `${kind}/${name}`).values()].map(merged);
}

function symptomOf(object: KubeObject, events: readonly RawEvent[], view: NamespaceView): Symptom | undefined {
  const workload = view.workloadOf(object);
  const identity = { kind: workload.kind!, name: workload.metadata.name };
  const testimony = testimonyOf(events, view.childrenOf(object.metadata.uid));
  const missing = missingPods(object, view.podsOf(object));
  if (missing !== undefined) {
    if (missing === 0) return undefined;
    // The condition keeps its first message for as long as it holds, so an Event is more recent.
    const failure = conditionOf(object, "ReplicaFailure");
    if (failure?.status !== "True") return { ...identity, maker: object, missing, ...testimony };
    const since = Date.parse(failure.lastTransitionTime!);
    return { ...identity, maker: object, missing, said: failure.message, ...testimonyOf(events, [], since), since };
  }
  if (object.kind === DEPLOYMENTS.kind) {
    const { reason, message: said, lastTransitionTime } = conditionOf(object, "Progressing") ?? {};
    if (reason !== "ReplicaSetCreateError") return undefined;
    return { ...identity, said, ...testimony, since: Date.parse(lastTransitionTime!) };
  }
  const isWaiting = object.kind === PODS.kind ? lacksClaim(object as Pod, view) : isDue(object, testimony);
  return isWaiting && testimony ? { ...identity, ...testimony } : undefined;
}

function isDue({ kind, spec, status }: KubeObject, testimony: Testimony | undefined): boolean {
  const lastRun = Date.parse(asText(asMapping(status).lastScheduleTime) ?? "") || 0;
  return kind === CRON_JOBS.kind && !asMapping(spec).suspend && lastRun < (testimony?.lastSeen ?? 0);
}

/** A pod's ephemeral volumes and device claims are created after the pod, and can be refused by themselves. */
export function lacksClaim({ metadata, spec, status }: Pod, view: NamespaceView): boolean {
  const claims = view.childrenOf(metadata.uid).filter(({ kind }) => kind === VOLUME_CLAIMS.kind);
  const devices = spec?.resourceClaims?.filter(({ resourceClaimTemplateName }) => resourceClaimTemplateName) ?? [];
  return claims.length < (spec?.volumes?.filter(({ ephemeral }) => ephemeral).length ?? 0) ||
    (status?.resourceClaimStatuses?.length ?? 0) < devices.length;
}

/** An operator's resource, for example. An Event of a built-in controller that has been deleted means nothing. */
function symptomOfUnknownKind(uid: string, events: readonly RawEvent[], view: NamespaceView): Symptom | undefined {
  const { kind = "", name = "", apiVersion } = events[0]!.involvedObject ?? {};
  if (POD_MAKERS.some((each) => each.kind === kind && each.apiVersion === (apiVersion ?? each.apiVersion))) return;
  const testimony = testimonyOf(events, view.childrenOf(uid));
  if (testimony === undefined || view.live.now - testimony.lastSeen! > SILENCE_MS) return undefined;
  return { kind, name, ...testimony, isUnconfirmed: true };
}

/** What the Events say that are not older than the newest of the controller's `children`, nor than `from`. */
function testimonyOf(events: readonly RawEvent[], children: readonly KubeObject[], from = 0): Testimony | undefined {
  const start = children.reduce((last, { metadata }) => Math.max(last, Date.parse(metadata.creationTimestamp!)), from);
  const current = events.map((event) => ({ ...readEvent(event), first: event.firstTimestamp ?? event.eventTime }))
    .filter(({ time }) => time >= start).sort((a, b) => a.time - b.time);
  const last = current.at(-1);
  if (last === undefined) return undefined;
  const first = Math.min(...current.map(({ first, time }) => Date.parse(first ?? "") || time));
  const said = last.message.replace(/^(\(combined from similar events\): )?(Error creating: )?/, "");
  return { said, since: Math.max(first, start), lastSeen: last.time };
}

/** Of a Deployment's ReplicaSets, the one of the latest revision speaks for all. */
function merged(symptoms: readonly Symptom[]): Symptom {
  const revisionOf = ({ maker }: Symptom): number =>
    maker === undefined ? -1 : Number(maker.metadata.annotations?.["deployment.kubernetes.io/revision"] ?? 0);
  const [first] = symptoms.toSorted((a, b) =>
    Number(b.said !== undefined) - Number(a.said !== undefined) || revisionOf(b) - revisionOf(a)
  );
  return { ...first!, missing: symptoms.reduce((sum, { missing = 0 }) => sum + missing, 0) || undefined };
}
