/** Manifests and clusters as application teams have them. */
import assert from "node:assert/strict";
import { judgeFit } from "../../src/fit/fit.ts";
import { parseManifests } from "../../src/fit/manifest.ts";
import { fitJson } from "../../src/reports/fit/json.ts";
import { tenants } from "../support/folder.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { deployment, fitIn, limitRange, object, podSpec, quota, running, workload } from "./objects.ts";

const job = (cpu, spec = {}) => workload("Job", "once", undefined, podSpec(cpu), spec);
const withMetadata = (manifest, more) => ({ ...manifest, metadata: { ...manifest.metadata, ...more } });
const hook = (hooks) => withMetadata(job(9), { annotations: { "helm.sh/hook": hooks } });
const autoscaler = (minReplicas, maxReplicas) =>
  object("autoscaling/v2", "HorizontalPodAutoscaler", "web", {
    scaleTargetRef: { kind: "Deployment", name: "web" },
    minReplicas,
    maxReplicas,
  });
const waysOf = ({ first }) => first.waysOut.map(({ message }) => message);

Deno.test("a Job that has finished is not counted again, unless it is made anew", () => {
  const cluster = [quota({ cpu: 2 }), { ...job(9), status: { conditions: [{ type: "Complete", status: "True" }] } }];
  const { ok, notes } = fitIn(cluster, [job(9)]);
  assert.deepEqual([ok, /Job\/once has finished/.test(notes)], [true, true]);
  for (const again of [hook("pre-upgrade"), job(9, { ttlSecondsAfterFinished: 60 })]) {
    assert.equal(fitIn(cluster, [again]).ok, false);
  }
  assert.equal(fitIn([quota({ cpu: 2 }), job(9)], [job(9)]).ok, false);
});

Deno.test("a Helm hook is counted only if an install or an upgrade can create it", () => {
  const okWith = (hooks) => fitIn([quota({ cpu: 2 })], [hook(hooks), deployment("web", 1, 1)]).ok;
  const hooks = ["pre-delete", "post-delete, test", "pre-delete,pre-install", "post-upgrade", "unheard-of"];
  assert.deepEqual(hooks.map(okWith), [true, true, false, false, false]);
});

Deno.test("what kubectl get all prints is counted once", () => {
  const owned = (manifest, kind, name) =>
    withMetadata(manifest, { ownerReferences: [{ kind, name, controller: true }] });
  const all = [
    owned(object("v1", "Pod", "web-1-a", podSpec(1)), "ReplicaSet", "web-1"),
    deployment("web", 1, 1),
    owned(workload("ReplicaSet", "web-1", 1, podSpec(1)), "Deployment", "web"),
  ];
  assert.deepEqual(fitIn([quota({ cpu: 2 })], all).verdicts, { web: "fits" });
  assert.deepEqual(fitIn([quota({ cpu: 2 })], [all[0]]).verdicts, { "web-1-a": "fits" });
});

Deno.test("an autoscaler that can take the room of a rollout gets a note, and can be lowered", () => {
  const notesAt = (cpu) => fitIn([quota({ cpu })], [deployment("web", undefined, 1), autoscaler(1, 2)]).notes;
  assert.match(String(notesAt(2)), /cannot finish a rollout while its autoscaler keeps it at 2 pods: that needs 3/);
  assert.deepEqual(notesAt(3), []);
  const scaled = [quota({ cpu: 4 }, { cpu: 4 }), { ...deployment("web", 8, 1), status: { replicas: 4 } }];
  const ways = waysOf(fitIn(scaled, [deployment("web", undefined, 1), autoscaler(1, 8)]));
  assert.equal(ways.at(-1), "run 4 pods instead of 8: lower its autoscaler's maximum to that");
  assert.equal(fitIn(scaled, [deployment("web", undefined, 1), autoscaler(1, 4)]).ok, true);
});

Deno.test("a way out is one that the API server takes", () => {
  const large = { containers: [{ name: "app", resources: { requests: { cpu: 2 }, limits: { cpu: 2 } } }] };
  assert.deepEqual(
    waysOf(fitIn([limitRange({ type: "Container", max: { cpu: 1 } })], [workload("Deployment", "web", 1, large)])),
    ["set limits.cpu and requests.cpu of container app to at most 1"],
  );
  const wide = job(1, { parallelism: 4 });
  assert.match(waysOf(fitIn([quota({ cpu: 2 }), wide], [wide]))[0], /to 500m; delete the Job first/);
  assert.match(waysOf(fitIn([quota({ cpu: 2 })], [wide]))[0], /to 500m$/);
});

Deno.test("a slip that kubectl refuses is not taken for a smaller workload", () => {
  for (const apiVersion of ["v1", "extensions/v1beta1"]) {
    assert.throws(() => fitIn([quota({})], [{ ...deployment("web", 50, 1), apiVersion }]), /did you mean "apps\/v1"/);
  }
  assert.throws(
    () => fitIn([quota({})], [deployment("web", undefined, 1, { replica: 50 })]),
    /did you mean "replicas"/,
  );
  assert.equal(fitIn([quota({})], [{ ...job(1), apiVersion: "batch.volcano.sh/v1alpha1" }]).notCounted.length, 1);
});

/** shop has a budget in a team of 8 CPUs, and dev gets the rest. */
async function fitInTeam(budget, cluster, replicas) {
  const team = { parent: "org", budget: { cpu: 8 }, namespaces: [{ name: "shop", budget: { cpu: budget } }, "dev"] };
  const files = tenants({ org: { budget: { cpu: 20 } }, team });
  const { inputs, ledger } = (await judgeInMemory(files, { usage: JSON.stringify(cluster) })).verdict;
  const text = JSON.stringify(deployment("web", replicas, 1));
  const editable = { inputs, flags: [], folder: "" };
  return fitJson(
    judgeFit({ manifests: parseManifests([{ name: "app.json", text }]), ledger, usage: ledger.usage, editable }),
  );
}

const SHOP = quota({ cpu: 5 }, {}, {}, "allot");

Deno.test("a limit that is declared and not yet applied is named where it matters", async () => {
  const gapsWith = async (replicas) => (await fitInTeam(7, [SHOP], replicas)).notCounted.map(({ message }) => message);
  assert.deepEqual(await gapsWith(7), [
    "the declarations give 7 requests.cpu, but the quota allot has 5: they have not been applied",
  ]);
  assert.deepEqual(await gapsWith(2), []);
});

Deno.test("an edit spares a neighbour's rollout, and warns if it cannot see the neighbour", async () => {
  const dev = [quota({ cpu: 3 }, { cpu: 2 }, {}, "allot"), running(deployment("api", 2, 1))]
    .map((each) => withMetadata(each, { namespace: "dev" }));
  const seen = (await fitInTeam(5, [SHOP, ...dev], 6)).raise;
  const commands = ["tenant/team requests.cpu=9", "ns/shop requests.cpu=6"].map((each) => `allot edit set ${each}`);
  assert.deepEqual([seen.commands, seen.warnings], [commands, []]);
  const unseen = (await fitInTeam(5, [SHOP], 6)).raise;
  assert.deepEqual(unseen.commands, [commands[1]]);
  assert.match(String(unseen.warnings), /only 2 requests.cpu for dev, where the usage is unknown/);
});
