import assert from "node:assert/strict";
import { parse, parseAllDocuments } from "yaml";
import { importFleet } from "../../src/import/fleet/import_fleet.ts";
import { readClusterInputs } from "../../src/import/fleet/read_clusters.ts";
import { importJson, importText } from "../../src/reports/import_report.ts";
import { outputOf } from "../fleet/random_fleets/fleet.ts";
import { runFleet } from "../fleet/support.ts";
import { Folder } from "../support/folder.ts";
import { only } from "../support/gate.ts";
import { runs } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { byId, limitRange, namespace, node, object, quota, stream } from "./objects.ts";

const PLAIN = { colours: new Proxy({}, { get: () => (text) => text }) };

/** Imports each cluster's objects, then reads the result from disk and renders it. */
async function imported(clusters, options = {}) {
  const names = Object.keys(clusters);
  using folder = new Folder(Object.fromEntries(names.map((name) => [`${name}.yaml`, stream(...clusters[name])])));
  const inputs = await readClusterInputs(new Map(names.map((name) => [name, [folder.at(`${name}.yaml`)]])), []);
  const result = await importFleet(inputs, { name: "org", ...options });
  const files = Object.fromEntries(result.files);
  const { errors, verdict, hard } = await runFleet(files);
  assert.deepEqual(errors, []);
  const documents = Object.entries(files).filter(([file]) => /^(tenants|policies)\//.test(file))
    .flatMap(([, text]) => parseAllDocuments(text).map((each) => each.toJS()));
  const specs = (kind) =>
    Object.fromEntries(documents.filter((each) => each.kind === kind).map((each) => [each.metadata.name, each.spec]));
  return {
    ...JSON.parse(JSON.stringify(importJson(result, true))),
    text: importText(result, "out", PLAIN, true),
    files,
    specs,
    tenants: specs("Tenant"),
    settings: parse(files["allot.yaml"]),
    hard,
    output: () => outputOf(verdict),
  };
}

const held = (name, labels, hard) => [namespace(name, labels), quota(`${name}/allot`, hard)];
const ofTeam = (team, name, hard) => held(name, { team }, hard);
const BY_TEAM = { groupBy: ["team"] };

Deno.test("clusters that are alike get no placement and no override", async () => {
  const objects = [...ofTeam("web", "a", { pods: 1 }), ...ofTeam("web", "b", { pods: 2 })];
  const { tenants, settings, profiles, namespaces, text } = await imported({ us: objects, eu: objects }, BY_TEAM);
  assert.deepEqual(tenants.web, {
    parent: "org",
    namespaces: [{ name: "a", budget: { pods: 1 } }, { name: "b", budget: { pods: 2 } }],
  });
  assert.deepEqual([settings, profiles, namespaces], [{ clusters: { eu: {}, us: {} } }, 0, 2]);
  assert.match(text, /^imported 2 clusters[^]*eu: 2 of 2 [^]*4 of 4 ResourceQuotas the same; everything is carried/);
});

Deno.test("only what differs is overridden, and a key that a cluster lacks is in overrides alone", async () => {
  const prod = [...ofTeam("web", "a", { pods: 9, secrets: 5, services: 3 }), ...ofTeam("db", "b", { pods: 7 })];
  const dev = [...ofTeam("web", "a", { pods: 1, services: 3 }), ...ofTeam("web", "c", { pods: 4 })];
  const { tenants } = await imported({ eu: prod, us: prod, dev }, BY_TEAM);
  assert.deepEqual(tenants.db, {
    parent: "org",
    clusters: ["eu", "us"],
    namespaces: [{ name: "b", budget: { pods: 7 } }],
  });
  assert.deepEqual(tenants.web.namespaces, [
    {
      name: "a",
      budget: { pods: 9, services: 3 },
      overrides: [{ clusters: ["dev"], budget: { pods: 1 } }, { clusters: ["eu", "us"], budget: { secrets: 5 } }],
    },
    { name: "c", clusters: ["dev"], budget: { pods: 4 } },
  ]);
});

Deno.test("Profiles are found across the clusters", async () => {
  const sized = (pods, ...names) => names.flatMap((name) => ofTeam("web", name, { pods }));
  const { tenants, specs } = await imported({
    eu: sized(9, "a", "b"),
    us: sized(9, "a", "b"),
    dev: sized(1, "a", "b"),
  });
  assert.deepEqual(specs("Profile"), { "standard": { budget: { pods: 9 } }, "pods-1": { budget: { pods: 1 } } });
  assert.deepEqual(tenants.org, {
    namespaceProfile: "standard",
    overrides: [{ clusters: ["dev"], namespaceProfile: "pods-1" }],
    namespaces: ["a", "b"],
  });
  const mixed = await imported({ eu: [...sized(9, "a", "b"), ...sized(5, "c")], us: sized(9, "a", "b") });
  assert.doesNotMatch(mixed.files["tenants/org.yaml"], /overrides/);
});

Deno.test("a namespace may have another team in each cluster, and a cluster may lack the labels", async () => {
  const { tenants, remarks } = await imported({
    eu: held("a", { unit: "shop", team: "web" }, { pods: 1 }),
    us: held("a", { team: "db" }, { pods: 1 }),
    ap: held("a", { team: "web" }, { pods: 1 }),
    dev: held("a", {}, { pods: 1 }),
  }, { groupBy: ["unit", "team"] });
  assert.deepEqual(Object.entries(tenants).map(([name, spec]) => `${name} ${spec.parent} ${spec.clusters}`).sort(), [
    "db org us",
    "org undefined undefined",
    "shop org ap,eu",
    "unassigned org dev",
    "web shop undefined",
  ]);
  only(remarks, { message: /^namespace a belongs to web in ap and eu, and to db in us, and to unassigned in dev/ });
  assert.deepEqual(only(remarks, { message: /has no unit or team/ }).clusters, ["dev"]);
});

Deno.test("a team gets its owners from every cluster, and a unit only those that all of it has", async () => {
  const owned = (name, team, owner) => held(name, { unit: "shop", team, owner }, { pods: 1 });
  const { tenants } = await imported({
    eu: [...owned("a", "web", "ann"), ...owned("b", "db", "ann")],
    us: owned("a", "web", "bob"),
    dev: ofTeam("web", "a", { pods: 1 }),
  }, { groupBy: ["unit", "team"], owners: "owner", rootOwner: ["@root"] });
  const owners = ["org", "shop", "web", "db"].map((name) => tenants[name].owners);
  assert.deepEqual(owners, [["@root"], undefined, ["ann", "bob"], ["ann"]]);
});

Deno.test("--budgets and --capacity give each cluster its own figures", async () => {
  const { tenants, remarks, hard, teamsWithoutRoom } = await imported({
    eu: [...ofTeam("web", "a", { pods: 100 }), ...ofTeam("db", "b", { pods: 10 }), node("n", { pods: 66 })],
    us: [...ofTeam("web", "a", { pods: 10 }), namespace("b", { team: "db" }), node("n", { pods: 110 })],
  }, { ...BY_TEAM, budgets: 20_000n, capacity: true });
  assert.deepEqual(tenants.org, {
    budget: { pods: 66 },
    overrides: [{ clusters: ["us"], budget: { pods: 110 } }, { clusters: ["eu"], overcommit: { pods: 2 } }],
  });
  assert.deepEqual(tenants.web.overrides, [{ clusters: ["us"], budget: { pods: 12 } }]);
  assert.deepEqual([tenants.db.clusters, tenants.unlimited.clusters], [["eu"], ["us"]]);
  assert.deepEqual(only(remarks, { message: /db is written as the tenant db-unlimited/ }).clusters, ["us"]);
  assert.deepEqual(only(teamsWithoutRoom, { tenant: "web" }).clusters, ["eu", "us"]);
  assert.deepEqual(hard().us, { a: { pods: "10" } });
});

Deno.test("pools, waivers and protected namespaces of one cluster leave the others as they were", async () => {
  const selector = { labels: { matchLabels: { team: "web" } } };
  const pool = object("quota.openshift.io/v1", "ClusterResourceQuota", "web", {
    selector,
    quota: { hard: { pods: 5 } },
  });
  const over = { ...quota("kube-system/allot", { pods: 1 }), status: { used: { pods: 2 } } };
  const { settings, remarks, hard, text } = await imported({
    eu: [namespace("a", { team: "web" }), pool, quota("argocd/allot", { pods: 3 })],
    us: [...ofTeam("web", "a", { pods: 9 }), over],
  });
  assert.deepEqual(settings, {
    clusters: { eu: { watcher: true }, us: {} },
    protectedNamespaces: ["flux-system", "kube-public", "kube-node-lease"],
  });
  assert.deepEqual(hard().us, { "a": { pods: "9" }, "kube-system": { pods: "1" } });
  assert.deepEqual(only(remarks, { message: /^below-usage is waived/ }).clusters, ["us"]);
  assert.match(text, /1 object of other tools converted, but not compared/);
});

Deno.test("the report names the cluster of what is lost, and claims nothing for one with no limits", async () => {
  const lossy = await imported({
    eu: [quota("a/q", { "pods": 1, "nvidia.com/gpu": 1 })],
    us: [quota("a/q", { pods: 1 })],
  });
  assert.match(lossy.text, /Not carried over:\n +in eu: .*eu.yaml.*nvidia[^]*1 thing not carried over\n$/);
  const empty = await imported({ eu: [quota("a/q", { pods: 1 })], us: [namespace("a")] });
  assert.match(empty.text, /1 of 1 ResourceQuota the same; nothing to compare in us\n$/);
  const withNode = [quota("a/q", { pods: 1 }), node("n", { pods: 9 })];
  await assert.rejects(imported({ eu: withNode, us: [namespace("a")] }, { capacity: true }), /in us: --capacity needs/);
});

Deno.test("every cluster of a random fleet renders the objects that it had, whatever the order of clusters", async () => {
  const { seed: first, numRuns } = runs(12);
  for (let seed = first; seed < first + numRuns; seed++) {
    const random = new Seeded(seed);
    const some = (...keys) =>
      Object.fromEntries(keys.filter((_, i) => !i || random.chance(0.6)).map((key) => [key, `${random.int(1, 2)}`]));
    const scoped = (name) => ({
      scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: [name] }] },
    });
    const objectsOf = (name) =>
      [
        namespace(
          name,
          random.chance(0.9) ? { unit: random.pick(["x", "y"]), team: random.pick(["x", "p", "q"]) } : {},
        ),
        random.chance(0.8) && quota(`${name}/${random.pick(["q", "allot"])}`, some("pods", "secrets", "services")),
        random.chance(0.3) && quota(`${name}/class`, some("pods"), scoped(random.pick(["a.b", "a-b"]))),
        random.chance(0.4) &&
        limitRange(`${name}/${random.pick(["l", "m"])}`, { type: "Container", defaultRequest: some("cpu") }),
      ].filter(Boolean);
    const usual = ["a", "b", "c", "d", "e"].map(objectsOf);
    const clusters = random.times(2, 4, (i) => [`c${i}`, [
      ...usual.flatMap((objects) => random.pick([objects, objects, [], objectsOf(objects[0].metadata.name)])),
      ...held("z", { unit: "x", team: "p" }, { pods: "1" }),
      node("n", { pods: random.int(1, 9) }),
    ]]);
    const options = {
      groupBy: random.pick([[], ["team"], ["unit", "team"]]),
      capacity: random.chance(0.5),
      budgets: random.pick([undefined, 0n, 50_000n]),
    };
    const result = await imported(Object.fromEntries(clusters), options);
    const output = result.output();
    for (const [name, objects] of clusters) {
      for (const kind of ["ResourceQuota", "LimitRange"]) {
        assert.deepEqual(byId(output[name], kind), byId(objects, kind), `ALLOT_FUZZ_SEED=${seed}, ${name}`);
      }
    }
    assert.deepEqual((await imported(Object.fromEntries(clusters.toReversed()), options)).files, result.files);
  }
});
