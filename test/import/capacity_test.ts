import assert from "node:assert/strict";
import { runCount } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { imported, namespace, node, object, quota } from "./objects.ts";

const NODES = ["a", "b"].map((name) =>
  node(name, { "cpu": "3500m", "memory": "16Gi", "pods": "110", "hugepages-2Mi": "0" })
);
const BY_TEAM = { groupBy: ["team"], capacity: true };

/** A namespace of the team before the hyphen, with a quota if `hard` is given. */
function member(name, hard?, labels = {}) {
  return [namespace(name, { team: name.split("-")[0], ...labels }), ...hard ? [quota(`${name}/compute`, hard)] : []];
}

/** Imports with `--capacity`, and makes sure that the flag changes nothing that is rendered. */
async function importedExactly(objects, options = {}) {
  const [result, plain] = [
    await imported(objects, { ...BY_TEAM, ...options }),
    await imported(objects, { groupBy: ["team"] }),
  ];
  assert.deepEqual(result.quotas, plain.quotas);
  assert.deepEqual(result.lost, plain.lost);
  return result;
}

Deno.test("the root gets what the schedulable Nodes hold, and the least overcommit that covers the quotas", async () => {
  const hard = { "cpu": 10, "requests.memory": "8Gi", "pods": 220, "secrets": 5 };
  const { tenants, notes } = await importedExactly([
    ...NODES,
    node("cordoned", { cpu: 64 }, { unschedulable: true }),
    { ...node("down", { cpu: 64 }), status: { allocatable: { cpu: 64 } } },
    node("boss", { cpu: 64 }, { taints: [{ key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" }] }),
    node("gpu", { "nvidia.com/gpu": 8, "cpu": 0, "pods": 20 }, { taints: [{ key: "gpu", effect: "NoSchedule" }] }),
    ...["web-a", "data-a"].flatMap((name) => member(name, hard)),
  ]);
  assert.deepEqual(tenants.cluster.budget, { "requests.cpu": 7, "requests.memory": "32Gi", "pods": 240 });
  assert.deepEqual(tenants.cluster.overcommit, { "requests.cpu": 2.86, "pods": 1.84 });
  assert.deepEqual(notes.match(/(?<=Node )\w+(?= does not count)/g), ["cordoned", "down", "boss"]);
  assert.equal(tenants.unlimited, undefined);
});

Deno.test("the overcommit covers the teams' headroom, and a root with no teams gets no budget but the Nodes'", async () => {
  const objects = [...NODES, ...member("web-a", { pods: 220, secrets: 5 })];
  assert.deepEqual((await importedExactly(objects, { budgets: 50_000n })).tenants.cluster.overcommit, { pods: 1.5 });
  const flat = await importedExactly(objects, { budgets: 50_000n, groupBy: [] });
  assert.deepEqual([flat.tenants.cluster.budget, flat.tenants.cluster.overcommit], [{ pods: 220 }, undefined]);
});

Deno.test("a namespace with no quota goes under a second root, and keeps its owners", async () => {
  const { tenants, notes } = await importedExactly([
    ...NODES,
    namespace("default"),
    ...member("web-a", { pods: 300 }, { owner: "ann" }),
    ...member("web-b"),
    ...member("lab-a", { secrets: 3 }, { owner: "bo" }),
  ], { owners: "owner", rootOwner: ["@platform"], budgets: 0n });
  const places = Object.entries(tenants).map(([name, { parent, owners }]) => [name, [parent, owners]]);
  assert.deepEqual(Object.fromEntries(places), {
    "cluster": [undefined, ["@platform"]],
    "web": ["cluster", ["ann"]],
    "unlimited": [undefined, ["@platform"]],
    "web-unlimited": ["unlimited", ["ann"]],
    "lab": ["unlimited", ["bo"]],
    "unassigned": ["unlimited", undefined],
  });
  assert.deepEqual(tenants.web.budget, { pods: 300 });
  assert.match(notes, /would put a new limit on 3 namespaces \(.*web-b.*\), so the second root unlimited holds them/);
});

Deno.test("a key that many namespaces lack is left out, and one that few lack moves those few", async () => {
  const objects = Array.from(
    { length: 10 },
    (_, i) => member(`web-${i}`, { pods: 30, ...i > 0 && { cpu: 1 }, ...i > 4 && { memory: "1Gi" } }),
  );
  const { tenants, notes } = await importedExactly([...NODES, ...objects.flat()]);
  assert.deepEqual(tenants.cluster.budget, { "requests.cpu": 7, "pods": 220 });
  assert.deepEqual(tenants["web-unlimited"].namespaces.map(({ name }) => name), ["web-0"]);
  assert.match(
    notes,
    /no budget for requests.memory, because that would put a new limit on web-1, web-2, web-3 and web-4/,
  );
});

Deno.test("a shared quota counts once, and moves whole if it lacks the key", async () => {
  const shared = (team, hard) =>
    object("quota.openshift.io/v1", "ClusterResourceQuota", team, {
      selector: { labels: { matchLabels: { team } } },
      quota: { hard },
    });
  const { tenants } = await importedExactly([
    ...NODES,
    shared("web", { pods: 330 }),
    shared("lab", { secrets: 9 }),
    ...member("web-a"),
    ...member("web-b", { pods: 300 }),
    ...member("lab-a", { pods: 5 }),
  ]);
  assert.deepEqual(tenants.cluster.overcommit, { pods: 1.5 });
  assert.deepEqual([tenants.web.parent, tenants.lab.parent], ["cluster", "unlimited"]);
});

Deno.test("it says when the root is nearly full, and when it can have no budget", async () => {
  const busy = { ...quota("web-a/compute", { pods: 300 }), status: { used: { pods: 200 } } };
  assert.match(
    (await importedExactly([...NODES, ...member("web-a"), busy])).notes,
    /uses 200 of the 220 pods.*will refuse/,
  );
  const { tenants, todo } = await importedExactly([...NODES, ...member("web-a", { secrets: 1 })]);
  assert.deepEqual([tenants.cluster.budget, tenants.web.parent], [undefined, "cluster"]);
  assert.match(todo, /cluster gets no budget, because no quota limits pods/);
});

Deno.test("--capacity without a Node to count is an error", async () => {
  const web = member("web-a", { pods: 1 });
  await assert.rejects(imported(web, BY_TEAM), /needs the cluster's Nodes.*kubectl get nodes -o json/);
  await assert.rejects(
    imported([...web, node("a", { pods: 1 }, { unschedulable: true })], BY_TEAM),
    /each is cordoned/,
  );
  await assert.rejects(imported([...web, node("a", { pods: "many" })], BY_TEAM), /allocatable of Node a, pods/);
});

Deno.test("whichever keys the namespaces limit, --capacity changes no quota", async () => {
  for (let seed = 0; seed < runCount(25); seed++) {
    const random = new Seeded(seed);
    const share = random.pick([0.5, 0.9, 0.97]);
    const objects = Array.from({ length: random.int(1, 25) }, (_, i) => {
      const hard = { cpu: `${random.int(0, 9000)}m`, memory: `${random.int(2, 9000)}M`, pods: random.int(0, 99) };
      const kept = Object.entries(hard).filter(() => random.chance(share));
      return member(`${random.pick(["web", "data", "lab"])}-${i}`, Object.fromEntries(kept), { unit: `u${i % 2}` });
    });
    const groupBy = random.pick([[], ["team"], ["unit", "team"]]);
    await importedExactly([...NODES, ...objects.flat()], { groupBy, budgets: random.pick([undefined, 0n, 20_000n]) });
  }
});

Deno.test("--budgets names the teams with no room for one more of their usual namespaces", async () => {
  const sized = (team, ...sizes) => sizes.flatMap((pods, i) => member(`${team}-${i}`, { pods }));
  const objects = [...sized("web", 10, 10), ...sized("data", 5, 5, 90), ...sized("lab", 10, 30)];
  const without = async (budgets) => (await imported(objects, { groupBy: ["team"], budgets })).report.teamsWithoutRoom;
  assert.deepEqual(await without(20_000n), [
    { tenant: "lab", resources: ["pods"], percent: 75 },
    { tenant: "web", resources: ["pods"], percent: 50 },
  ]);
  assert.deepEqual(await without(75_000n), []);
});
