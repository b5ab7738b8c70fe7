/** One namespace's worth of trial: what runs there, its limits, and the manifests to judge. */
import { Seeded } from "../../support/seeded.ts";
import { randomLimitRange, randomQuotas } from "./limits.ts";
import { randomAutoscaler, randomManifest, secondVersion } from "./manifests.ts";

export function randomSet(seed: number) {
  const random = new Seeded(seed);
  const limitRange = random.chance(0.5) ? randomLimitRange(random) : undefined;
  const complete = random.chance(limitRange ? 0.4 : 0.92);
  const style = () => ({ complete, unruly: random.chance(0.1) });
  const neighbours = random.times(0, 2, (i) => randomManifest(random, `neighbour-${i}`, { complete, mustRun: true }));
  const firsts = random.chance(0.5)
    ? random.times(1, 2, (i) => randomManifest(random, `old-${i}`, { complete, mustRun: true }))
    : [];
  // A snapshot does not even have the names of Secrets, so a second version of one is counted again.
  const seconds = firsts.filter(({ kind }) => kind !== "Secret").map((first) => secondVersion(random, first, style()));
  const added = random.times(seconds.length > 0 ? 0 : 1, 3, (i) => randomManifest(random, `new-${i}`, style()));
  const workloads = [...seconds, ...added].map((each) => [random.next(), each]).sort(([a], [b]) => a - b)
    .map(([, each]) => each);
  const autoscalers = workloads.filter(({ kind, spec }) => /Deployment|StatefulSet/.test(kind) && spec.replicas !== 0)
    .filter(() => random.chance(0.45)).map((each) => randomAutoscaler(random, each));
  const installed = autoscalers.filter(({ metadata }) => metadata.name.startsWith("old-") && random.chance(0.5));
  const before = [...neighbours, ...firsts, ...installed];
  // A snapshot holds no templates, so it cannot tell whether a second version adds a ReplicaSet.
  const avoided = firsts.some(({ kind }) => kind === "Deployment") && "count/replicasets.apps";
  const after = [...neighbours, ...firsts.filter(({ kind }) => kind === "Secret"), ...workloads];
  const quotas = randomQuotas(random, { before, after, manifests: workloads, limitRange, avoided });
  const manifests = [...workloads, ...autoscalers.filter((each) => !installed.includes(each))];
  return { seed, namespace: `seed-${seed}`, limitRange, quotas, before, workloads, autoscalers, manifests };
}

/** The classes of a cluster. With `defaults`, a pod or claim that names no class is given one. */
export function classes(defaults: boolean) {
  const annotations = { "storageclass.kubernetes.io/is-default-class": String(defaults) };
  const storage = { apiVersion: "storage.k8s.io/v1", kind: "StorageClass", provisioner: "example.com/none" };
  const priority = { apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass" };
  const runtime = { apiVersion: "node.k8s.io/v1", kind: "RuntimeClass", handler: "vm" };
  return [
    { ...storage, metadata: { name: "fast", annotations } },
    { ...storage, metadata: { name: "slow" } },
    { ...priority, metadata: { name: "high" }, value: 10 },
    { ...priority, metadata: { name: "low" }, value: 1, globalDefault: defaults },
    { ...runtime, metadata: { name: "vm" }, overhead: { podFixed: { cpu: "50m", memory: "50Mi" } } },
  ];
}
