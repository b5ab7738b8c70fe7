/**
 * Reads the two signals that a controller leaves when a quota refuses an object: an Event, and a ReplicaSet's
 * condition.
 */
import type { V1Container, V1ReplicaSetSpec, V1ReplicaSetStatus } from "@kubernetes/client-node";
import type { Charge } from "../../model/charge.ts";
import { chargePod } from "../../usage/charges/pod.ts";
import type { KubeObject, Quantities } from "../../kube/objects.ts";
import { REPLICA_SETS } from "../../kube/resources.ts";
import { POOL_SUFFIX } from "../../model/names.ts";

export interface RefusalSignal {
  readonly namespace: string;
  /** The controller's uid. */
  readonly owner: string;
  readonly message: string;
}

/** A `FailedCreate` event. */
export interface EventSignal extends RefusalSignal {
  readonly time: number;
  /** Included so that an Event that repeats within the same second still counts as a change. */
  readonly count: number | undefined;
  readonly ofReplicaSet: boolean;
}

/** A `ReplicaFailure` condition. */
export interface ReplicaSetSignal extends RefusalSignal {
  readonly missing: number;
  readonly template: Charge;
}

export interface RawEvent extends KubeObject {
  readonly involvedObject?: Readonly<Partial<Record<"uid" | "apiVersion" | "kind" | "name", string>>>;
  readonly message?: string;
  readonly reason?: string;
  readonly count?: number;
  readonly firstTimestamp?: string | null;
  readonly lastTimestamp?: string | null;
  readonly eventTime?: string | null;
  readonly series?: { readonly lastObservedTime?: string };
}

export function readEvent(event: RawEvent): EventSignal {
  const { metadata, involvedObject: about, message = "", count } = event;
  const namespace = metadata.namespace!;
  return {
    namespace,
    owner: about?.uid ?? `${namespace}/${about?.kind}/${about?.name}`,
    message,
    time: Date.parse(
      event.series?.lastObservedTime ?? event.lastTimestamp ?? event.eventTime ?? metadata.creationTimestamp!,
    ),
    count,
    ofReplicaSet: about?.kind === REPLICA_SETS.kind,
  };
}

export function readReplicaSet(object: KubeObject): ReplicaSetSignal | undefined {
  const { metadata, spec, status } = object as KubeObject<V1ReplicaSetSpec, V1ReplicaSetStatus>;
  const failure = status?.conditions?.find(({ type, status }) => type === "ReplicaFailure" && status === "True");
  const pod = spec?.template?.spec;
  if (failure === undefined || pod === undefined || metadata.deletionTimestamp !== undefined) return undefined;
  const [containers, initContainers] = [pod.containers.map(withRequests), pod.initContainers?.map(withRequests)];
  return {
    namespace: metadata.namespace!,
    owner: metadata.uid!,
    message: failure.message ?? "",
    missing: (spec!.replicas ?? 1) - status!.replicas,
    template: chargePod({ metadata: { name: metadata.name }, spec: { ...pod, containers, initContainers } }),
  };
}

/** A missing request defaults to the limit. The API server fills that in on pods, but not on pod templates. */
function withRequests({ resources, ...container }: V1Container): V1Container {
  return { ...container, resources: { ...resources, requests: { ...resources?.limits, ...resources?.requests } } };
}

interface QuotaError {
  readonly quota: string;
  /** The amounts of the exceeded resources. Empty if the quota refused for another reason. */
  readonly requested: Quantities;
}

/** Parses a quota admission error. Returns undefined if no pool quota is named. */
export function parseRefusal(message: string): QuotaError | undefined {
  const error = parseQuotaError(message);
  return error?.quota.endsWith(POOL_SUFFIX) ? error : undefined;
}

/** Returns undefined if no quota is named. */
export function parseQuotaError(message: string): QuotaError | undefined {
  const [, quota, list] = /quota: ([a-z0-9.-]+)(?:, requested: (\S+), used)?/.exec(message) ?? [];
  if (quota === undefined) return undefined;
  return { quota, requested: Object.fromEntries(list?.split(",").map((term) => term.split("=")) ?? []) };
}
