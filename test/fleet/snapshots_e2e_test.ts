import assert from "node:assert/strict";
import { Folder, snapshot, tenants } from "../support/folder.ts";
import { matching, only } from "../support/gate.ts";
import { runFleet, THREE } from "./support.ts";

const CLUSTERS = { ...THREE, "us-1": { groups: ["prod"], context: "admin@us" } };
const settings = (more = {}, clusters = {}) => ({ "allot.yaml": { clusters: { ...CLUSTERS, ...clusters }, ...more } });
const FLEET = { ...settings(), ...tenants({ t: { budget: { pods: 10 }, namespaces: ["api"] } }) };

const plain = (pods) => snapshot({ api: { pods } });
const stamped = (cluster, pods) =>
  snapshot({ api: { pods } }, { apiVersion: "allot.dev/v1alpha1", kind: "Snapshot", cluster });

/** The pods that each cluster is judged to use. */
function usedIn({ verdict }) {
  const known = [...verdict.clusters].filter(([, { inputs }]) => inputs.usage);
  return Object.fromEntries(
    known.map(([name, { inputs }]) => [name, Number(inputs.usage.namespaces.get("api").used.get("pods") / 1000n)]),
  );
}

/** `flags` name `files` by their path from a folder outside the repository. */
async function withFlags(files, flags, options = {}) {
  using outside = new Folder(files);
  const paths = flags.map((flag) => flag.replace(/[^=]+$/, (file) => outside.at(file)));
  return await runFleet(FLEET, { snapshot: paths, ...options });
}

Deno.test("a snapshot goes to the cluster whose name or context it is stamped with", async () => {
  const result = await withFlags({ a: stamped("eu-1", 11), b: stamped("admin@us", 2) }, ["a", "b"]);
  assert.deepEqual(usedIn(result), { "eu-1": 11, "us-1": 2 });
  only(result.errors, { code: "below-usage", namespace: "api", cluster: "eu-1" });
});

Deno.test("a cluster with no snapshot has unknown usage, and holds up no other", async () => {
  const usage = { "eu-1": { api: { pods: 6 } }, "us-1": { api: { pods: 1 } } };
  const lower = (clusters) =>
    tenants({ t: { budget: { pods: 10 }, overrides: [{ clusters, budget: { pods: 5 } }], namespaces: ["api"] } });
  const fits = await runFleet(lower(["us-1"]), { base: FLEET, usage });
  assert.equal(fits.ok, true);
  only(fits.findings, { code: "usage-unknown", cluster: "dev", severity: "warning" });
  const { errors } = await runFleet(lower(["prod"]), { base: FLEET, usage });
  only(errors, { code: "below-usage", namespace: "api", cluster: "eu-1" });
});

Deno.test("CLUSTER=FILE and --cluster place a snapshot with no stamp, but not one of another cluster", async () => {
  const files = { a: plain(3), b: plain(4), c: stamped("eu-1", 5) };
  assert.deepEqual(usedIn(await withFlags(files, ["dev=a", "dev=b", "eu-1=a"])), { "dev": 4, "eu-1": 3 });
  assert.deepEqual(usedIn(await withFlags(files, ["a", "c"], { cluster: "dev" })), { dev: 3 });
  await assert.rejects(withFlags(files, ["dev=c"]), /is of the cluster eu-1, but it is given for dev/);
});

Deno.test("each snapshot in a folder goes to its cluster, and a folder with none is refused", async () => {
  const files = { "all/x.json": stamped("dev", 1), "all/y.YML": stamped("eu-1", 2), "all/notes/README.md": "hello" };
  assert.deepEqual(usedIn(await withFlags(files, ["all"])), { "dev": 1, "eu-1": 2 });
  await assert.rejects(withFlags(files, ["all/notes"]), /has no snapshot/);
});

Deno.test("a snapshot of no known cluster is one error, with a hint", async () => {
  const files = { "a.json": stamped("eu1", 1), "b.json": plain(1) };
  for (
    const [flag, message] of [
      ["a.json", /is of "eu1".*did you mean "eu-1"/],
      ["deb=b.json", /is of "deb".*did you mean "dev"/],
      ["b.json", /does not say which cluster/],
    ]
  ) {
    const { errors } = await withFlags(files, [flag]);
    assert.equal(errors.length, 1);
    only(errors, { code: "unknown-reference", file: /[ab]\.json$/, message, clusters: undefined });
  }
});

const KEPT = {
  ...FLEET,
  ...settings({ snapshot: "usage" }, { dev: { snapshot: "dev.json" } }),
  "usage/eu.json": stamped("eu-1", 7),
  "usage/us.json": stamped("admin@us", 8),
  "dev.json": plain(9),
};
const context = (context) => ({ groups: ["prod"], context });
const ATTEMPTS = {
  "does nothing": {},
  "edits them": { "usage/eu.json": stamped("eu-1", 0), "dev.json": plain(0) },
  "deletes one": { "usage/eu.json": null, "dev.json": null },
  "deletes the folder and the settings": { "usage": null, ...settings() },
  "adds another to the folder": { "usage/more.json": stamped("eu-1", 10) },
  "names others": { ...settings({ snapshot: "x.json" }, { dev: { snapshot: "x.json" } }), "x.json": plain(0) },
  "names another for one cluster": { ...settings({}, { "eu-1": { snapshot: "x.json" } }), "x.json": plain(10) },
  "moves a context": settings({}, { "eu-1": context("admin@us"), "us-1": context("new") }),
};
for (const [name, files] of Object.entries(ATTEMPTS)) {
  Deno.test(`the base's snapshots of a fleet are used if the change ${name}`, async () => {
    const result = await runFleet(files, { base: KEPT });
    assert.deepEqual([result.errors, usedIn(result)], [[], { "eu-1": 7, "us-1": 8, "dev": 9 }]);
  });
}

Deno.test("the base's copy of a folder also wins if a flag names the folder", async () => {
  const files = { "usage/us.json": null, "usage/more.json": stamped("eu-1", 10), "usage/new.json": stamped("dev", 1) };
  const result = await runFleet(files, { base: KEPT, snapshot: (folder) => [folder.at("usage")] });
  assert.deepEqual(usedIn(result), { "eu-1": 7, "us-1": 8, "dev": 1 });
});

Deno.test("a removed cluster's snapshot must go with it, and a stray snapshot can be deleted", async () => {
  const without = settings({ snapshot: "usage" }, { "us-1": undefined });
  const strays = async (files, base) => matching((await runFleet(files, { base })).errors, { code: /unknown-ref/ });
  only(await strays(without, KEPT), { file: "usage/us.json" });
  assert.deepEqual(await strays({ ...without, "usage/us.json": null }, KEPT), []);
  assert.deepEqual(await strays({ "usage/us.json": null }, { ...KEPT, ...without }), []);
});
