/** Reads from the cluster how far a controller has come, and what it would create next. */
import type { Site } from "./site.ts";

export const versionOf = ({ metadata }) => metadata.annotations?.version;
export const isReady = ({ status }) => status.phase === "Running";

const podOf = ({ spec }) => ({ kind: "Pod", metadata: { generateName: "next-" }, spec });

/**
 * `next` has one entry for each controller that lacks a pod: the objects that it has to create for that pod. `isStale`
 * means that a controller has not yet seen all that has happened.
 */
export async function progressOf(site: Site, object) {
  const { name } = object.metadata;
  const [live, pods, claims, sets] = await Promise.all([
    site.get(object),
    site.list("Pod", name),
    site.list("PersistentVolumeClaim"),
    object.kind === "Deployment" ? site.list("ReplicaSet", name) : [],
  ]);
  // A StatefulSet's new pod has the name of the old one, and so has its ephemeral claim.
  const idOf = ({ metadata }) => `${metadata.name} ${metadata.ownerReferences?.[0].uid}`;
  const hasClaim = (wanted) => claims.some((claim) => idOf(claim) === idOf(wanted));
  const { isDone, next = [], isStale = false } = (READERS[object.kind] ?? counted)({ live, pods, sets, hasClaim });
  const isOrphan = ({ metadata }) =>
    metadata.name.startsWith(name) &&
    metadata.ownerReferences?.some(({ uid }) => !pods.some((pod) => pod.metadata.uid === uid));
  const isLeaving = [...pods, ...claims].some(({ metadata }) => metadata.deletionTimestamp) || claims.some(isOrphan);
  return {
    live,
    sets,
    next,
    isDone: isDone && pods.every(isReady) && !isLeaving,
    isStale: isStale || isLeaving,
    unready: pods.filter((pod) => !isReady(pod))
      .map((pod) => ({ pod, missing: ephemeralClaimsOf(pod).filter((claim) => !hasClaim(claim)) })),
    fingerprint: JSON.stringify([
      pods.map((pod) => [pod.metadata.uid, isReady(pod)]),
      claims.map(({ metadata }) => metadata.uid),
      sets.map(({ metadata, spec }) => [metadata.uid, spec.replicas]),
    ]),
  };
}

const isCurrent = (live) => (pod) => versionOf(pod) === versionOf(live.spec.template);
const isBehind = ({ metadata, status }) => status.observedGeneration !== metadata.generation;
const total = (objects, field) => objects.reduce((sum, { status }) => sum + (status[field] ?? 0), 0);

function counted({ live, pods }) {
  const { replicas, parallelism, completions = Infinity, suspend, template } = live.spec;
  const wanted = replicas ?? (suspend ? 0 : Math.min(parallelism, completions));
  return { isDone: pods.length === wanted, next: pods.length < wanted ? [[podOf(template)]] : [] };
}

const READERS = {
  Pod: () => ({ isDone: true }),

  Deployment({ live, pods, sets }) {
    const { replicas, selector, template } = live.spec;
    const current = sets.find(({ spec }) => isCurrent(live)(spec.template));
    if (current === undefined) {
      const set = { kind: "ReplicaSet", metadata: { generateName: "next-" }, spec: { selector, template } };
      return { isDone: false, next: [[set]] };
    }
    const podsOf = ({ spec }) => pods.filter((pod) => versionOf(pod) === versionOf(spec.template));
    const isStale = isBehind(live) || ["replicas", "readyReplicas"].some((f) => total([live], f) !== total(sets, f)) ||
      sets.some((set) =>
        isBehind(set) || podsOf(set).length > set.spec.replicas || set.status.replicas !== podsOf(set).length ||
        total([set], "availableReplicas") !== podsOf(set).filter(isReady).length
      );
    return {
      isDone: !isStale && pods.length === replicas && pods.every(isCurrent(live)) && current.spec.replicas === replicas,
      next: sets.filter((set) => podsOf(set).length < set.spec.replicas).map(({ spec }) => [podOf(spec.template)]),
      isStale,
    };
  },

  StatefulSet({ live, pods, hasClaim }) {
    const { replicas, template, volumeClaimTemplates = [] } = live.spec;
    const absent = Array.from({ length: replicas }, (_, i) => `${live.metadata.name}-${i}`)
      .find((name) => !pods.some(({ metadata }) => metadata.name === name));
    const claims = volumeClaimTemplates.map(({ metadata, spec }) =>
      claim({ name: `${metadata.name}-${absent}` }, spec)
    );
    return {
      isDone: absent === undefined && pods.length === replicas && pods.every(isCurrent(live)),
      next: absent === undefined ? [] : [[...claims.filter((each) => !hasClaim(each)), podOf(template)]],
      isStale: isBehind(live) || total([live], "readyReplicas") !== pods.filter(isReady).length,
    };
  },

  DaemonSet({ live, pods }) {
    const { status: { desiredNumberScheduled: nodes }, spec: { template, updateStrategy } } = live;
    const { maxSurge } = updateStrategy.rollingUpdate;
    const surge = typeof maxSurge === "string" ? Math.ceil(parseInt(maxSurge) * nodes / 100) : maxSurge;
    const current = pods.filter(isCurrent(live));
    const maySurge = current.length < nodes && pods.length < nodes + surge;
    return {
      isDone: !isBehind(live) && pods.length === nodes && current.length === nodes,
      next: pods.length < nodes || maySurge ? [[podOf(template)]] : [],
      isStale: isBehind(live),
    };
  },
};

function claim(metadata, spec) {
  return { kind: "PersistentVolumeClaim", apiVersion: "v1", metadata, spec };
}

function ephemeralClaimsOf({ metadata: { name, uid }, spec }) {
  const ownerReferences = [{ apiVersion: "v1", kind: "Pod", name, uid, controller: true }];
  return (spec.volumes ?? []).filter(({ ephemeral }) => ephemeral).map((volume) =>
    claim({ name: `${name}-${volume.name}`, ownerReferences }, volume.ephemeral.volumeClaimTemplate.spec)
  );
}
