/** Manifests that replace what runs. */
import assert from "node:assert/strict";
import { deployment, fitIn, limitRange, object, podSpec, quota, running, workload } from "./objects.ts";

const RECREATE = { strategy: { type: "Recreate" } };
const job = (name, cpu) => workload("Job", name, undefined, podSpec(cpu));

Deno.test("old pods keep their room until their rollout has finished, whatever comes before it", () => {
  const verdictsAt = (cpu, manifests) =>
    fitIn([quota({ cpu }, { cpu: 6 }), running(deployment("web", 3, 2))], manifests).verdicts;
  for (const manifests of [[deployment("web", 3, 1), job("new", 3)], [job("new", 3), deployment("web", 3, 1)]]) {
    assert.deepEqual(verdictsAt(7, manifests), { web: "fits", new: "fits" });
    assert.deepEqual(verdictsAt(6, manifests), { web: "stuck", new: "refused" });
  }
  assert.deepEqual(verdictsAt(7, [job("new", 1), deployment("web", 3, 1)]), { web: "stuck", new: "fits" });
});

Deno.test("a rollout that halts is charged for as far as it gets", () => {
  const cluster = [quota({ cpu: 5 }, { cpu: 3 }), running(deployment("web", 3, 1))];
  const verdictsWith = (web, cpu) => fitIn(cluster, [web, job("new", cpu)]).verdicts;
  assert.deepEqual(verdictsWith(deployment("web", 3, 6), 2), { web: "refused", new: "fits" });
  assert.deepEqual(verdictsWith(deployment("web", 3, 6), 3), { web: "refused", new: "refused" });
  assert.deepEqual(verdictsWith(deployment("web", 3, 6, RECREATE), 5), { web: "refused", new: "fits" });
  assert.deepEqual(verdictsWith(deployment("web", 3, 2), 1), { web: "refused", new: "fits" });
  assert.deepEqual(verdictsWith(deployment("web", 3, 2), 2), { web: "refused", new: "refused" });
});

Deno.test("what runs beyond a limit or a bound is refused only if its pods will be made again", () => {
  for (const rules of [[quota({ cpu: 2 }, { cpu: 3 })], [limitRange({ type: "Container", min: { cpu: 2 } })]]) {
    const verdictOf = (kind, replicas) =>
      fitIn([...rules, running(workload(kind, "web", 3, podSpec(1)))], [workload(kind, "web", replicas, podSpec(1))])
        .first.verdict;
    assert.deepEqual([verdictOf("ReplicaSet", 3), verdictOf("ReplicaSet", 4)], ["fits", "refused"]);
    const smaller = deployment("web", 3, "900m", RECREATE);
    assert.equal(fitIn([...rules, running(deployment("web", 3, 1))], [smaller]).first.verdict, "refused");
  }
});

Deno.test("a Deployment that also gets more replicas cannot add old pods that a LimitRange refuses", () => {
  const strategy = { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
  const cluster = [quota({ cpu: 6 }, { cpu: 4 }), running(deployment("web", 2, 2))];
  const bound = limitRange({ type: "Container", max: { cpu: 1 } });
  const okIn = (cluster) => fitIn(cluster, [deployment("web", 3, 1, { strategy })]).ok;
  assert.deepEqual([okIn(cluster), okIn([...cluster, bound])], [false, true]);
});

Deno.test("a rollout is not slow if the pods that may stop leave room for all that may start", () => {
  const strategy = { rollingUpdate: { maxSurge: 2, maxUnavailable: 1 } };
  const verdictAt = (cpu) => fitIn([quota({ cpu })], [deployment("web", 2, 1, { strategy })]).first.verdict;
  assert.deepEqual([verdictAt(3), verdictAt("2999m")], ["fits", "slow"]);
});

Deno.test("a Deployment with no replicas still needs a second ReplicaSet to roll out", () => {
  const verdictAt = (most) =>
    fitIn([quota({ "count/replicasets.apps": most })], [deployment("web", 0, 1)]).first.verdict;
  assert.deepEqual([verdictAt(1), verdictAt(2)], ["stuck", "fits"]);
});

Deno.test("a pod's own amounts must cover its containers' defaults", () => {
  const cluster = [limitRange({ type: "Container", default: { cpu: 2 }, defaultRequest: { cpu: 1 } })];
  const keyOf = (resources) =>
    fitIn(cluster, [object("v1", "Pod", "web", { containers: [{ name: "app" }], resources })]).first.resource;
  assert.equal(keyOf({ requests: { cpu: "999m" } }), "requests.cpu");
  assert.equal(keyOf({ limits: { cpu: "1999m" } }), "limits.cpu");
  assert.equal(keyOf({ requests: { cpu: 1 }, limits: { cpu: 2 } }), null);
});
