import assert from "node:assert/strict";
import { judgeInMemory } from "../support/in_memory.ts";
import { deployment, fitIn, object, podSpec, quota, running, workload } from "./objects.ts";

const autoscaler = (minReplicas, maxReplicas) =>
  object("autoscaling/v2", "HorizontalPodAutoscaler", "web", {
    scaleTargetRef: { kind: "Deployment", name: "web" },
    minReplicas,
    maxReplicas,
  });
const claimSpec = (storage) => ({ resources: { requests: { storage } } });

Deno.test("a workload has the first verdict that applies", () => {
  const cases = [
    ["2999m", [deployment("web", 3, 1)], "refused"],
    ["3999m", [deployment("web", 3, 1)], "stuck"],
    ["4", [deployment("web", 3, 1)], "fits"],
    ["3", [deployment("web", 3, 1, { strategy: { type: "Recreate" } })], "fits"],
    ["3", [workload("StatefulSet", "web", 3, podSpec(1))], "fits"],
    ["4", [deployment("web", 4, 1)], "slow"],
    ["5", [deployment("web", undefined, 1), autoscaler(2, 6)], "capped"],
    ["2", [deployment("web", undefined, 1), autoscaler(2, 6)], "stuck"],
    ["6", [deployment("web", undefined, 1), autoscaler(2, 6)], "fits"],
    ["0", [deployment("web", 0, 1), autoscaler(2, 6)], "fits"],
    ["2", [workload("Job", "web", undefined, podSpec(1), { parallelism: 5, completions: 2 })], "fits"],
    ["2", [workload("Job", "web", undefined, podSpec(1), { parallelism: 3 })], "refused"],
  ];
  for (const [cpu, manifests, verdict] of cases) {
    const { ok, verdicts } = fitIn([quota({ cpu })], manifests);
    assert.deepEqual([verdicts.web, ok], [verdict, !/refused|stuck/.test(verdict)], JSON.stringify([cpu, manifests]));
  }
});

Deno.test("the peak has the autoscaler at its maximum and the rollout at full surge", () => {
  const { resources } = fitIn([quota({ cpu: 20 }, { cpu: "1500m" })], [deployment("web", 3, 1), autoscaler(2, 9)]);
  assert.deepEqual(resources, { "requests.cpu": { limit: "20", others: "1500m", steady: "3", peak: "12" } });
});

Deno.test("a workload that runs is replaced, not added, and keeps its replicas if the manifest names none", () => {
  const cluster = [quota({ cpu: 5 }, { cpu: 4 }), running(deployment("web", 3, 1))];
  const same = fitIn(cluster, [deployment("web", undefined, 1)]);
  assert.deepEqual(same.resources["requests.cpu"], { limit: "5", others: "1", steady: "3", peak: "4" });
  assert.equal(same.verdicts.web, "fits");
  assert.equal(fitIn(cluster, [deployment("other", 3, 1)]).verdicts.other, "refused");
});

Deno.test("smaller pods are stuck if the first of them does not fit beside the old ones", () => {
  const cluster = [quota({ cpu: "3500m" }, { cpu: 3 }), running(deployment("web", 3, 1))];
  const { first, needs } = fitIn(cluster, [deployment("web", 3, "600m")]);
  assert.equal(first.verdict, "stuck");
  assert.deepEqual(needs, { "requests.cpu": "3600m" });
  assert.equal(fitIn(cluster, [deployment("web", 3, "500m")]).first.verdict, "fits");
});

Deno.test("one rollout may wait for the room that another gives back, but two cannot wait for each other", () => {
  const cluster = [quota({ cpu: "4200m" }, { cpu: 4 }), running(deployment("a", 2, 1)), running(deployment("b", 2, 1))];
  assert.equal(fitIn(cluster, [deployment("a", 2, "500m"), deployment("b", 2, "200m")]).ok, true);
  const { verdicts } = fitIn(cluster, [deployment("a", 2, "500m"), deployment("b", 2, "500m")]);
  assert.deepEqual(verdicts, { a: "stuck", b: "stuck" });
});

Deno.test("what runs is not refused for a newcomer, nor for a limit that is under its usage", () => {
  const web = workload("StatefulSet", "web", 3, podSpec(1));
  const cluster = (cpu) => [quota({ cpu }, { cpu: 3 }), running(web)];
  assert.deepEqual(fitIn(cluster(4), [deployment("new", 2, 1), web]).verdicts, { new: "refused", web: "fits" });
  assert.equal(fitIn(cluster(2), [web]).verdicts.web, "stuck");
});

Deno.test("a StatefulSet's claims keep their size, and only the missing ones need room", () => {
  const volumeClaimTemplates = [{ metadata: { name: "data" }, spec: claimSpec("10Gi") }];
  const db = (replicas) => workload("StatefulSet", "db", replicas, podSpec(1), { volumeClaimTemplates });
  const cluster = [
    quota({ "requests.storage": "50Gi" }, { "requests.storage": "40Gi" }),
    running(db(2)),
    object("v1", "PersistentVolumeClaim", "data-db-0", claimSpec("30Gi")),
    object("v1", "PersistentVolumeClaim", "data-db-1", claimSpec("10Gi")),
  ];
  const steady = (replicas) => fitIn(cluster, [db(replicas)]).resources["requests.storage"].steady;
  assert.deepEqual([1, 2, 3].map(steady), ["40Gi", "40Gi", "50Gi"]);
  assert.deepEqual([3, 4].map((replicas) => fitIn(cluster, [db(replicas)]).verdicts.db), ["fits", "refused"]);
});

Deno.test("a DaemonSet has a pod on each Node that it selects and tolerates", () => {
  const node = (name, labels, ...taints) => ({ kind: "Node", metadata: { name, labels }, spec: { taints } });
  const cluster = [
    quota({ pods: 10 }),
    node("a", { cores: "4" }),
    node("b", { cores: "16" }, { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" }),
    node("c", { cores: "32" }, { key: "gpu", value: "yes", effect: "NoSchedule" }),
  ];
  const pods = (pod) =>
    fitIn(cluster, [workload("DaemonSet", "agent", undefined, podSpec(1, pod))]).resources.pods.steady;
  const nodeSelectorTerms = [{ matchExpressions: [{ key: "cores", operator: "Gt", values: ["8"] }] }];
  const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
  assert.equal(pods({}), "2");
  assert.equal(pods({ tolerations: [{ operator: "Exists" }] }), "3");
  assert.equal(pods({ tolerations: [{ key: "gpu", value: "no" }] }), "2");
  assert.equal(pods({ nodeSelector: { cores: "4" } }), "1");
  assert.equal(pods({ affinity, tolerations: [{ key: "gpu", value: "yes" }] }), "2");
});

Deno.test("Services and counted objects are listed only if they are refused", () => {
  const service = object("v1", "Service", "front", { type: "LoadBalancer", ports: [{ port: 80 }] });
  const policy = object("networking.k8s.io/v1", "NetworkPolicy", "deny", {});
  const hard = (most) => ({ "services.nodeports": most, "count/networkpolicies.networking.k8s.io": most });
  assert.deepEqual(fitIn([quota(hard(1))], [service, policy]).verdicts, {});
  assert.deepEqual(fitIn([quota(hard(0))], [service, policy]).verdicts, { front: "refused", deny: "refused" });
});

Deno.test("an unknown kind is named, and a kind that makes no pods is not", () => {
  const manifests = [object("postgresql.cnpg.io/v1", "Cluster", "db"), object("v1", "ConfigMap", "settings")];
  assert.deepEqual(fitIn([quota({ cpu: 1 })], manifests).notCounted.map(({ kind, name }) => [kind, name]), [
    ["Cluster", "db"],
  ]);
});

Deno.test("each way out passes, and the request that it names is the largest that does", () => {
  const cluster = [quota({ cpu: "3800m" }, { cpu: "100m" })];
  const { first: { waysOut }, needs } = fitIn(cluster, [deployment("web", 3, 1)]);
  assert.deepEqual(waysOut.map(({ change }) => change), ["resources", "strategy", "replicas"]);
  assert.match(waysOut[0].message, /925m/);
  assert.deepEqual(["925m", "926m"].map((cpu) => fitIn(cluster, [deployment("web", 3, cpu)]).ok), [true, false]);
  const strategy = { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } };
  assert.equal(fitIn(cluster, [deployment("web", 3, 1, { strategy })]).ok, true);
  assert.deepEqual(needs, { "requests.cpu": "4100m" });
});

Deno.test("the declarations replace allot's own quota, a foreign quota still holds, and a pool gives what is available", async () => {
  const neighbour = { ...quota({ cpu: 10 }, { cpu: 7 }), metadata: { name: "quota", namespace: "batch" } };
  const limitWith = async (spec, ...others) => {
    const cluster = [neighbour, quota({ cpu: 1 }, {}, {}, "ours"), ...others];
    const tenant = {
      apiVersion: "allot.dev/v1alpha1",
      kind: "Tenant",
      metadata: { name: "team" },
      spec: { budget: { cpu: 10 }, namespaces: ["batch", { name: "shop", quotaName: "ours" }], ...spec },
    };
    const { verdict } = await judgeInMemory({ "tenants/team.yaml": tenant }, { usage: JSON.stringify(cluster) });
    return fitIn(cluster, [deployment("web", 1, 1)], verdict.ledger).resources["requests.cpu"].limit;
  };
  assert.equal(await limitWith({}), "5");
  assert.equal(await limitWith({}, quota({ cpu: 2 }, {}, {}, "foreign")), "2");
  assert.equal(await limitWith({ sharing: "Leased" }), "3");
});
