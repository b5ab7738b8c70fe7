/** How a history gets into a run. */
import assert from "node:assert/strict";
import { judge } from "../../src/gate/judge.ts";
import { loadFrom } from "../../src/load.ts";
import { render } from "../../src/mod.ts";
import { HOUR } from "../../src/model/history.ts";
import { ONE } from "../../src/model/quantity.ts";
import { isLongEnough } from "../../src/model/sizing.ts";
import { peakOf } from "../../src/model/timeline.ts";
import { writeHistory } from "../../src/usage/history/write_history.ts";
import { Folder, snapshot, tenants } from "../support/folder.ts";
import "../support/gate.ts";
import { historyOf } from "../support/history.ts";

const NOW = Date.UTC(2027, 0, 10);
const ACME = tenants({ acme: { budget: { pods: 50 }, namespaces: ["web", "db"] } });
const FLEET = { clusters: { eu: {}, us: { context: "arn:us" } } };

const file = (pods, cluster?, end = NOW) => writeHistory({ ...historyOf({ web: { pods } }, end), cluster });
const stamped = (hoursAgo, usage, stamp = {}, ...others) => {
  const time = new Date(NOW - hoursAgo * HOUR).toISOString();
  const used = Object.fromEntries(Object.entries(usage).map(([name, pods]) => [name, { pods: `${pods}` }]));
  return snapshot(used, { apiVersion: "allot.dev/v1alpha1", kind: "Snapshot", time, ...stamp }, ...others);
};

/** Paths in `history` are from the folder. */
const loadIn = (folder, history?, options = {}) =>
  loadFrom({
    dir: folder.path,
    now: NOW,
    history: history && history.map((entry) => entry.replace(/[^=]+$/, (path) => folder.at(path))),
    ...options,
  });
const podsIn = (history, namespace = "web") =>
  history &&
  history.namespaces.get(namespace).flatMap(({ peaks }) => [...peaks].map((n) => n < 0 ? null : Number(n / ONE)));
const byCluster = ({ fleet }) =>
  Object.fromEntries([...fleet.clusters].map(([name, own]) => [name, podsIn(own.history)]));

Deno.test("the flag replaces the setting, whose file is no declaration", async () => {
  const settings = { history: "tenants/h.json" };
  using folder = new Folder({ ...ACME, "allot.yaml": settings, "tenants/h.json": file([1]), "other.json": file([2]) });
  const inputs = await loadIn(folder);
  assert.deepEqual([podsIn(inputs.history), inputs.notes, judge(inputs).ok], [[1], [], true]);
  assert.deepEqual(podsIn((await loadIn(folder, ["other.json"])).history), [2]);
  assert.equal((await loadIn(folder, false)).history, undefined);
  await assert.rejects(loadIn(folder, ["absent.json"]), /cannot read the history .*absent.json[^]*--no-history/);
  await assert.rejects(loadIn(folder.write({ "allot.yaml": { history: "../h.json" } })), /\.\.\/h.json .*repository/);
});

Deno.test("a history never changes what is rendered", async () => {
  using folder = new Folder({ ...ACME, "h.json": file([999, 999]) });
  const [{ yaml }, other] = await Promise.all([
    render(folder.path),
    render(folder.path, { history: [folder.at("h.json")] }),
  ]);
  assert.match(yaml, /ResourceQuota/);
  assert.equal(other.yaml, yaml);
  await assert.rejects(render(folder.path, { history: [folder.at("absent")] }), /cannot read the history/);
});

Deno.test("histories that overlap or leave hours out are joined", async () => {
  const files = { "h/a.json": file([7, 1], undefined, NOW - 3 * HOUR), "h/b.json": file([5, 1]), "c.json": file([3]) };
  using folder = new Folder({ ...ACME, ...files });
  assert.deepEqual(podsIn((await loadIn(folder, ["h", "c.json"])).history), [7, 1, null, 5, 3]);
});

Deno.test("a change cannot edit its own history", async () => {
  const changes = [
    ["h.json", { "h.json": file([1]) }],
    ["h.json", { "h.json": null, "allot.yaml": null }],
    ["h.json", { "allot.yaml": { history: "low.json" }, "low.json": file([1]) }],
    ["h.json", { "allot.yaml": null }],
    ["past", { "past/1.json": stamped(1, { web: 1 }) }],
    ["past", { "past/2.json": stamped(2, { web: 1 }) }],
    ["past", { "past": null, "allot.yaml": null }],
  ];
  using folder = new Folder();
  for (const [history, change] of changes) {
    const evidence = { "h.json": file([9]), "past/1.json": stamped(1, { web: 9 }), "past/2.json": "" };
    await folder.write(evidence).commit({ ...ACME, "allot.yaml": { history }, "past/2.json": null });
    folder.write(change);
    for (const flag of "allot.yaml" in change ? [undefined] : [undefined, [history]]) {
      const inputs = await loadIn(folder, flag, { base: "HEAD" });
      assert.deepEqual(podsIn(inputs.history), [9]);
      assert.match(inputs.notes.join(), /the base's copy was used/);
    }
  }
});

for (const [setting, whole] of Object.entries({ history: file([9]), snapshot: stamped(1, { web: 9 }) })) {
  const files = { ...ACME, "allot.yaml": { [setting]: "f.json" } };
  const damaged = { "f.json": whole.slice(0, -20) };

  Deno.test(`a change that damages the ${setting} is refused, and the one that repairs it passes`, async () => {
    using folder = new Folder();
    await folder.commit({ ...files, "f.json": whole });
    await assert.rejects(loadIn(folder.write(damaged), undefined, { base: "HEAD" }), /f\.json/);
    await folder.commit();
    await assert.rejects(loadIn(folder, undefined, { base: "HEAD" }), /f\.json/);
    const repaired = await loadIn(folder.write({ "f.json": whole }), undefined, { base: "HEAD" });
    assert.ok(repaired[setting === "history" ? "history" : "usage"].namespaces.has("web"));
    assert.match(repaired.notes.join(), /cannot be read, so the change's/);
  });

  Deno.test(`a ${setting} that was only touched gets no note`, async () => {
    using folder = new Folder();
    await folder.commit({ ...files, "f.json": whole });
    Deno.utimeSync(folder.at("f.json"), 1000, 1000);
    assert.deepEqual((await loadIn(folder, undefined, { base: "HEAD" })).notes, []);
  });
}

Deno.test("a history may not be deleted while it is named, and a lost one can be given up", async () => {
  using folder = new Folder();
  await folder.commit({ ...ACME, "allot.yaml": { history: "h.json" }, "h.json": file([9]) });
  await assert.rejects(
    loadIn(folder.write({ "h.json": null }), undefined, { base: "HEAD" }),
    /cannot read the history/,
  );
  await folder.commit();
  assert.equal((await loadIn(folder.write({ "allot.yaml": null }), undefined, { base: "HEAD" })).history, undefined);
});

Deno.test("a history of the future, or of other namespaces, gets a note", async () => {
  const other = writeHistory(historyOf({ shop: { pods: [1] } }));
  using folder = new Folder({ ...ACME, "later.json": file([1], undefined, NOW + 72 * HOUR), "other.json": other });
  assert.match((await loadIn(folder, ["later.json"])).notes.join(), /in the future/);
  assert.match((await loadIn(folder, ["other.json"])).notes.join(), /none of the declared namespaces, but shop/);
});

Deno.test("a folder that Git ignores is read from disk, with a base and at a commit", async () => {
  using folder = new Folder({ ...ACME, "allot.yaml": { history: "past" }, "past/.gitignore": "*.json" });
  await folder.commit({ "past/1.json": stamped(1, { web: 9 }) });
  for (const options of [{ base: "HEAD" }, { ref: "HEAD" }]) {
    assert.deepEqual(podsIn((await loadIn(folder, undefined, options)).history), [9]);
  }
});

Deno.test("a history of another cluster is refused, and an old one gets a note", async () => {
  using folder = new Folder({ ...ACME, "a.json": file([1], "a", NOW - 72 * HOUR), "b.json": file([1], "b") });
  await assert.rejects(loadIn(folder, ["a.json", "b.json"]), /b.json is of the cluster b, but .*a.json is of a/);
  folder.write({ "allot.yaml": { cluster: "a" } });
  await assert.rejects(loadIn(folder, ["b.json"]), /is of the cluster b, but allot.yaml is for a/);
  assert.deepEqual((await loadIn(folder, ["a.json"])).notes, [
    "The history ends at 2027-01-07T00:00:00Z, 3d ago, so it shows no later peak.",
  ]);
});

Deno.test("in a fleet, each history goes to its cluster", async () => {
  using folder = new Folder({
    ...ACME,
    "allot.yaml": { ...FLEET, history: "h" },
    "h/one.json": file([1], "eu"),
    "h/monday/us.json": stamped(1, { web: 2 }, { cluster: "arn:us" }),
    "h/gone.json": file([3], "gone"),
    "bare.json": file([4]),
  });
  for (const inputs of [await loadIn(folder), await loadIn(folder, ["h"])]) {
    assert.deepEqual(byCluster(inputs), { eu: [1], us: [2] });
    assert.match(inputs.notes.join(), /name no cluster of this fleet: .*gone.json/);
  }
  assert.deepEqual(byCluster(await loadIn(folder, ["us=bare.json"])), { eu: undefined, us: [4] });
  assert.deepEqual(byCluster(await loadIn(folder, ["bare.json"], { cluster: "eu" })), { eu: [4], us: undefined });
  await assert.rejects(loadIn(folder, ["bare.json"]), /does not say which cluster[^]*CLUSTER=FILE/);
  await assert.rejects(loadIn(folder, ["us=h/one.json"]), /is of the cluster eu, but it is given for us/);
  await assert.rejects(loadIn(folder, ["h/gone.json"]), /"gone", which is not a cluster of this fleet/);
  await assert.rejects(loadIn(folder, ["asia=bare.json"]), /"asia", which is not a cluster of this fleet/);
});

Deno.test("a folder of snapshots has gaps, scopes, and the highest sample of each hour", async () => {
  const scoped = {
    kind: "ResourceQuota",
    metadata: { name: "jobs", namespace: "db" },
    spec: { scopes: ["Terminating"] },
    status: { used: { pods: "1" } },
  };
  using folder = new Folder({
    ...ACME,
    "past/z.json": stamped(4, { web: 1, db: 2 }),
    "past/b.json": stamped(1.9, { web: 7, db: 2 }, {}, scoped),
    "past/c.json": stamped(1.1, { web: 3, db: 4 }),
    "past/d.json": stamped(1, { web: 5 }, { namespaces: ["web"] }),
    "past/kubectl.json": snapshot({ web: { pods: "99" } }),
    "past/README.md": "Taken by cron.",
  });
  const { history, notes } = await loadIn(folder, ["past"]);
  assert.deepEqual(podsIn(history), [1, null, 7, 5]);
  assert.deepEqual(podsIn(history, "db"), [2, null, 4, null, /* scoped: */ null, null, 1, null]);
  assert.deepEqual(history.namespaces.get("db").map(({ scope }) => scope), ["", "Terminating Exists"]);
  assert.match(notes.join(), /leaves out the files that have no time.*kubectl.json/);
  folder.write({ "past/e.json": stamped(1, { web: 1 }).slice(0, -20) });
  await assert.rejects(loadIn(folder, ["past"]), /past\/e.json:\d+:\d+: it is cut short/);
});

Deno.test("a folder that makes no history is refused", async () => {
  using folder = new Folder({ ...ACME, "empty/.keep": "", "past/a.json": snapshot({ web: { pods: "1" } }) });
  await assert.rejects(loadIn(folder, ["empty"]), /has no snapshot or history/);
  await assert.rejects(loadIn(folder, ["past"]), /no snapshot with a time.*a.json/);
});

Deno.test("a snapshot a day, or every few hours, covers a week after seven days", async () => {
  for (const [every, count, isAWeek] of [[24, 6, false], [24, 7, true], [6, 27, false], [6, 28, true]]) {
    const past = Array.from({ length: count }, (_, i) => [`past/${i}.json`, stamped(i * every, { web: i, db: 1 })]);
    using folder = new Folder({ ...ACME, ...Object.fromEntries(past) });
    const inputs = await loadIn(folder, ["past"]);
    const { ledger } = judge(inputs);
    const peak = peakOf(ledger.accounts.get("pods"), inputs.history, ledger.tree.tenants.get("acme"));
    assert.deepEqual([peak.amount, isLongEnough(peak)], [BigInt(count) * ONE, isAWeek]);
  }
});
