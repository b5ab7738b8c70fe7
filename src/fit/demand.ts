/** What one manifest asks of its namespace's quotas, and what it gives back by replacing an object that exists. */
import type { V1JobSpec, V1PodSpec, V1ServiceSpec, V1StatefulSetSpec } from "@kubernetes/client-node";
import type { KubeObject } from "../kube/objects.ts";
import {
  CRON_JOBS,
  DAEMON_SETS,
  JOBS,
  nameOf,
  PODS,
  resourceNamesOf,
  SERVICES,
  STATEFUL_SETS,
  VOLUME_CLAIMS,
} from "../kube/resources.ts";
import { type Batch, type Charge, sumOf } from "../model/charge.ts";
import type { Place } from "../model/place.ts";
import { REVISIONS, type Strategy } from "../model/rollout.ts";
import type { Machine } from "../model/usage.ts";
import { type Autoscaler, objectId, type Running } from "../model/workload.ts";
import { type Admission, admitClaim, admitPod, type Claim } from "../usage/charges/admission.ts";
import type { Refusal } from "../usage/charges/bounds.ts";
import { quotaEvaluatorFor } from "../usage/charges/quota_evaluators.ts";
import { type Controller, controllerOf, isOf } from "../usage/workloads/controllers.ts";
import { countDaemonNodes } from "./daemon_nodes.ts";
import type { InputManifest } from "./manifest.ts";

export interface Demand {
  readonly kind: string;
  readonly name: string;
  readonly place: Place;
  /** 0 for an object that makes no pods. */
  readonly replicas: number;
  readonly autoscaler?: Autoscaler;
  readonly strategy?: Strategy;
  /** It is a Job that has run already, and will not run again. */
  readonly hasFinished?: boolean;
  /** The charges of one pod. Empty for an object that makes none. */
  readonly pod: readonly Charge[];
  /** The pod as the manifest has it. */
  readonly template?: V1PodSpec;
  /** What is charged beside the pods, at a number of replicas: the object itself, and a StatefulSet's claims. */
  besidePods(replicas: number): readonly Batch[];
  /** What the object that it replaces is charged now. */
  readonly held: {
    readonly pods: readonly Batch[];
    readonly besidePods: readonly Batch[];
    readonly isBarred?: boolean;
  };
  readonly refusals: readonly Refusal[];
  /** The containers that do not set a key such as `limits.cpu`. */
  lacking(key: string): readonly string[];
  /** The same demand with another pod. */
  withTemplate?(template: V1PodSpec): Demand;
}

/** What the manifests of one namespace are applied to. */
export interface Surroundings extends Admission {
  readonly running: Running | undefined;
  /** Undefined if the snapshot does not list them. */
  readonly nodes: readonly Machine[] | undefined;
  /** The autoscalers among the manifests, by the `objectId` of their target. */
  readonly autoscalers: ReadonlyMap<string, Autoscaler>;
}

export function demandOf(manifest: InputManifest, around: Surroundings): Demand {
  const controller = controllerOf(manifest.object);
  return controller === undefined ? demandOfObject(manifest, around) : demandOfWorkload(manifest, controller, around);
}

function demandOfObject({ object, place }: InputManifest, around: Surroundings): Demand {
  const identity = { kind: object.kind, name: object.metadata.name };
  const claim = isOf(object, VOLUME_CLAIMS) ? admitClaim(object as Claim, around, identity.name) : undefined;
  const own = claim?.charges ?? [chargeOf(object), ...endpointsOf(object)];
  const existing = around.running?.objects.get(objectId(identity));
  // The snapshot has the charge of a claim or a Service, but only the name of an object that is merely counted.
  const held = existing === undefined ? [] : existing.amounts.size > 0 ? [existing, ...own.slice(1)] : own;
  return {
    ...identity,
    place,
    replicas: 0,
    pod: [],
    besidePods: () => [{ count: 1, charges: own }],
    held: { pods: [], besidePods: [{ count: 1, charges: held }] },
    refusals: claim?.refusals ?? [],
    lacking: () => [],
  };
}

function chargeOf(object: KubeObject): Charge {
  return { amounts: sumOf(...resourceNamesOf(object).map((name) => quotaEvaluatorFor(name).charge(object).amounts)) };
}

function counted(name: string): Charge {
  return quotaEvaluatorFor(name).charge({ metadata: { name: "" } });
}

/** Kubernetes makes these for a Service that selects pods. */
function endpointsOf(object: KubeObject): Charge[] {
  const { selector = {}, type } = isOf(object, SERVICES) ? object.spec as V1ServiceSpec : {};
  const hasEndpoints = Object.keys(selector).length > 0 && type !== "ExternalName";
  return hasEndpoints ? ["endpoints", "endpointslices.discovery.k8s.io"].map(counted) : [];
}

function demandOfWorkload(manifest: InputManifest, controller: Controller, around: Surroundings): Demand {
  const { object, place } = manifest;
  const { resource, template, strategy } = controller;
  const identity = { kind: object.kind, name: object.metadata.name };
  const running = around.running?.workloads.get(objectId(identity));
  const pod = admitPod(template, around, running?.injected);
  const onNodes = resource === DAEMON_SETS && around.nodes ? countDaemonNodes(template, around.nodes) : undefined;
  const hasFinished = running?.finished && !isMadeAnew(object);
  const written = hasFinished ? 0 : onNodes ?? controller.replicas ?? running?.replicas;
  // An autoscaler leaves alone a workload that somebody has scaled to zero.
  const scaler = around.autoscalers.get(objectId(identity)) ?? running?.autoscaler;
  const autoscaler = written === 0 && scaler?.minReplicas !== 0 ? undefined : scaler;
  const replicas = Math.min(Math.max(written ?? 1, autoscaler?.minReplicas ?? 0), autoscaler?.maxReplicas ?? Infinity);
  const own = resource === PODS ? [] : [nameOf(resource), ...REVISIONS[object.kind] ? [REVISIONS[object.kind]!] : []];
  const objects = (hasPods: boolean): Batch => ({
    count: 1,
    charges: [...own, ...resource === CRON_JOBS && hasPods ? [nameOf(JOBS)] : []].map(counted),
  });
  const [idle, busy] = [objects(false), objects(true)];
  const claims = resource === STATEFUL_SETS ? claimsOf(object as KubeObject<V1StatefulSetSpec>, around) : [];
  const existingClaims = claims.map(({ existing }) => ({ count: 1, charges: [...existing.values()] }));
  const newClaims = (count: number): Batch[] =>
    claims.map(({ existing, charges }) => ({
      count: count - existing.keys().filter((ordinal) => ordinal >= 0 && ordinal < count).toArray().length,
      charges,
    }));
  const claimRefusals = newClaims(replicas).flatMap(({ count }, i) => count > 0 ? claims[i]!.refusals : []);
  return {
    ...identity,
    place,
    replicas,
    autoscaler,
    strategy,
    hasFinished,
    pod: pod.charges,
    template,
    besidePods: (count) => [count > 0 ? busy : idle, ...existingClaims, ...newClaims(count)],
    held: {
      pods: running?.pods ?? [],
      isBarred: running?.barred,
      besidePods: [...running === undefined ? [] : [running.pods.length > 0 ? busy : idle], ...existingClaims],
    },
    refusals: replicas === 0 ? [] : [...claimRefusals, ...pod.refusals],
    lacking: replicas === 0 ? () => [] : pod.lacking,
    withTemplate: (other) => demandOfWorkload(manifest, { ...controller, template: other }, around),
  };
}

/** Whether a Job is deleted before it is applied again: as a hook, by force, or because it removes itself. */
function isMadeAnew({ metadata: { annotations = {}, labels = {} }, spec }: KubeObject): boolean {
  return (spec as V1JobSpec).ttlSecondsAfterFinished !== undefined ||
    Object.keys({ ...labels, ...annotations }).some((name) => /\/(hook|force|sync-options)$/.test(name));
}

interface ClaimSet {
  readonly charges: readonly Charge[];
  readonly refusals: readonly Refusal[];
  /** By the position of their pod in the StatefulSet. They keep their size, and stay when their pod goes. */
  readonly existing: ReadonlyMap<number, Charge>;
}

function claimsOf({ metadata, spec }: KubeObject<V1StatefulSetSpec>, around: Surroundings): ClaimSet[] {
  return (spec!.volumeClaimTemplates ?? []).map((template) => {
    const name = `${template.metadata?.name}-${metadata.name}`;
    const prefix = objectId({ kind: VOLUME_CLAIMS.kind, name: `${name}-` });
    const existing = [...around.running?.objects ?? []]
      .filter(([id]) => id.startsWith(prefix) && /^\d+$/.test(id.slice(prefix.length)))
      .map(([id, charge]) => [Number(id.slice(prefix.length)) - (spec!.ordinals?.start ?? 0), charge] as const);
    return { ...admitClaim(template as Claim, around, name), existing: new Map(existing) };
  });
}
