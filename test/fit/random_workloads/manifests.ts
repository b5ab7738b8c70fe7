/** Random manifests of every kind that `allot fit` reads, and second versions of them. */
import { PLACEMENTS, randomClaimSpec, randomPodSpec } from "./pods.ts";

const object = (apiVersion, kind, name, rest) => ({ apiVersion, kind, metadata: { name }, ...rest });

/** The label tells whose a pod is, and the annotation which template it was made from. */
function template(name, spec) {
  return { metadata: { labels: { app: name }, annotations: { version: "1" } }, spec };
}

function controller(kind, name, pod, spec) {
  const selector = { matchLabels: { app: name } };
  return object("apps/v1", kind, name, { spec: { selector, template: template(name, pod), ...spec } });
}

function randomStrategy(random) {
  if (random.chance(0.25)) return {};
  if (random.chance(0.12)) return { type: "Recreate" };
  const maxSurge = random.pick([0, 1, 2, 2, 3, "10%", "50%", "100%", undefined]);
  const maxUnavailable = random.pick([...maxSurge === 0 ? [] : [0, 0, "0%"], 1, 2, "10%", "50%", undefined]);
  return { rollingUpdate: { maxSurge, maxUnavailable } };
}

function randomJobSpec(random, name, pod) {
  const deadline = random.chance(0.4) && { activeDeadlineSeconds: 3600 };
  return {
    parallelism: random.pick([undefined, 2, 3]),
    completions: random.pick([undefined, 1, 2, 5]),
    template: template(name, { ...pod, ...deadline, restartPolicy: "Never" }),
  };
}

const MAKERS = {
  Deployment: (random, name, pod) =>
    controller("Deployment", name, pod, {
      replicas: random.pick([undefined, 0, 1, 2, 3, 3, 4, 4, 5]),
      strategy: randomStrategy(random),
    }),
  StatefulSet: (random, name, pod) =>
    controller("StatefulSet", name, pod, {
      replicas: random.int(1, 3),
      podManagementPolicy: random.pick(["OrderedReady", "Parallel"]),
      volumeClaimTemplates: random.times(0, 2, (i) => ({ metadata: { name: `d${i}` }, spec: randomClaimSpec(random) })),
    }),
  DaemonSet: (random, name, pod) =>
    controller("DaemonSet", name, { ...pod, ...random.pick(PLACEMENTS)[1] }, {
      updateStrategy: {
        rollingUpdate: random.pick([
          undefined,
          { maxUnavailable: "50%" },
          ...[1, 2, "30%"].map((maxSurge) => ({ maxSurge, maxUnavailable: 0 })),
        ]),
      },
    }),
  ReplicaSet: (random, name, pod) => controller("ReplicaSet", name, pod, { replicas: random.int(1, 3) }),
  ReplicationController: (random, name, pod) =>
    object("v1", "ReplicationController", name, {
      spec: { replicas: random.int(1, 3), template: template(name, pod) },
    }),
  Job: (random, name, pod) =>
    object("batch/v1", "Job", name, { spec: { ...randomJobSpec(random, name, pod), suspend: random.chance(0.1) } }),
  CronJob: (random, name, pod) =>
    object("batch/v1", "CronJob", name, {
      spec: { schedule: "0 0 29 2 *", jobTemplate: { spec: randomJobSpec(random, name, pod) } },
    }),
  Pod: (_random, name, spec) => ({ apiVersion: "v1", kind: "Pod", metadata: { name, labels: { app: name } }, spec }),
  PersistentVolumeClaim: (random, name) =>
    object("v1", "PersistentVolumeClaim", name, { spec: randomClaimSpec(random) }),
  Service: (random, name) =>
    object("v1", "Service", name, {
      spec: {
        type: random.pick(["ClusterIP", "NodePort", "LoadBalancer"]),
        ports: random.times(1, 2, (i) => ({ name: `port-${i}`, port: 80 + i })),
      },
    }),
  ConfigMap: (_random, name) => object("v1", "ConfigMap", name, { data: { a: "b" } }),
  Secret: (_random, name) => object("v1", "Secret", name, { stringData: { a: "b" } }),
};

const KINDS = [...Object.keys(MAKERS), ...Array(9).fill("Deployment"), "StatefulSet", "DaemonSet", "DaemonSet"];

export function randomManifest(random, name, style) {
  return MAKERS[random.pick(KINDS)](random, name, randomPodSpec(random, name, style));
}

/** Changes only what Kubernetes lets one change, and in a ReplicaSet nothing that its pods would ignore. */
export function secondVersion(random, first, style) {
  const { kind, metadata: { name } } = first;
  if (kind === "Service") return MAKERS.Service(random, name);
  const second = structuredClone(first);
  if (/Deployment|StatefulSet|Replica/.test(kind) && random.chance(0.5)) {
    second.spec.replicas = Math.max(1, (first.spec.replicas ?? 1) + random.pick([-1, 1, 1, 2]));
  }
  if (/Deployment|StatefulSet|DaemonSet/.test(kind) && random.chance(0.75)) {
    const { spec, metadata } = second.spec.template;
    const { containers, initContainers, resources } = randomPodSpec(random, name, style);
    Object.assign(spec, { containers, initContainers, resources });
    metadata.annotations.version = "2";
  }
  return second;
}

export function randomAutoscaler(random, { kind, metadata: { name }, spec: { replicas = 1 } }) {
  return object("autoscaling/v2", "HorizontalPodAutoscaler", name, {
    spec: {
      scaleTargetRef: { apiVersion: "apps/v1", kind, name },
      minReplicas: replicas,
      maxReplicas: replicas + random.int(1, 3),
    },
  });
}
