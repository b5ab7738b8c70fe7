import assert from "node:assert/strict";
import { DryRun } from "../../src/advice/dry_run.ts";
import { sizingReports } from "../../src/advice/sizing_report.ts";
import { sizingLines } from "../../src/reports/suggest_text.ts";
import { snapshot, tenants } from "../support/folder.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { advise, cpuHistory, editsOf, judgeFleet } from "./peaks_support.ts";

const hours = (days, at) => Array.from({ length: days * 24 }, (_, hour) => at(hour));
/** 1 CPU, but for one hour. */
const spike = (peak, when = 30, days = 14) => hours(days, (hour) => hour === when ? peak : 1);
const member = (cpu, namespaces = [], more = {}) => ({ parent: "org", budget: { cpu }, namespaces, ...more });
const org = (members, cpu = 100) => tenants({ org: { budget: { cpu } }, ...members });
const using = (cpus) =>
  snapshot(Object.fromEntries(Object.entries(cpus).map(([name, cpu]) => [name, { "requests.cpu": `${cpu}` }])));
const judged = async (files, series, scenario = {}) =>
  (await judgeInMemory(files, { history: series && cpuHistory(series), ...scenario })).verdict;
const edits = async (kind, files, series, scenario = {}, options = {}) =>
  editsOf(advise(await judged(files, series, scenario), [kind], options));
const TEAM = org({ team: member(60, ["a"]) });

Deno.test("an idle budget falls to its peak plus the headroom, with or without a snapshot", async () => {
  assert.deepEqual(await edits("idle", TEAM, { a: spike(10) }), ["team 15"]);
  assert.deepEqual(await edits("idle", TEAM, { a: spike(10) }, { usage: using({ a: 1 }) }), ["team 15"]);
  assert.deepEqual(await edits("idle", TEAM, { a: spike(10) }, { usage: using({ a: 20 }) }), ["team 30"]);
  assert.deepEqual(await edits("idle", TEAM, { a: spike(10) }, {}, { headroom: 200 }), ["team 30"]);
  assert.deepEqual(await edits("idle", TEAM, { a: spike(30) }, { usage: using({ a: 1 }) }), []);
});

Deno.test("without a history, the headroom is added to the snapshot's usage", async () => {
  const scenario = { usage: using({ a: 20 }) };
  assert.deepEqual(await edits("idle", TEAM, undefined, scenario), ["team 25"]);
  assert.deepEqual(await edits("idle", TEAM, undefined, scenario, { headroom: 100 }), ["team 40"]);
});

Deno.test("a pool is sized by the peak of the sum, and shares by their own peaks", async () => {
  const series = { a: spike(9, 30), b: spike(7, 40) };
  const team = (more, namespaces = ["a", "b"]) => org({ team: member(60, namespaces, more) });
  assert.deepEqual(await edits("idle", team({ sharing: "Shared" }), series), ["team 15"]);
  assert.deepEqual(await edits("idle", team(), series), ["team 27"]);
  const reserved = team({ sharing: "Shared" }, ["a", "b", { name: "c", budget: { cpu: 20 } }]);
  const together = { a: spike(4), b: spike(4), c: spike(10, 50) };
  assert.deepEqual(await edits("idle", reserved, together), ["team 32"], "a and b cannot use what c reserves");
});

Deno.test("a node needs seven days, in which a gap does not count and a daily sample does", async () => {
  const cases = {
    "seven days": [hours(7, () => 10), ["team 15"]],
    "an hour less": [hours(7, (hour) => hour === 0 ? null : 10), []],
    "six days among gaps": [hours(12, (hour) => hour % 48 < 24 ? 10 : null), []],
    "seven daily samples": [hours(7, (hour) => hour % 24 === 3 ? 10 : null), ["team 15"]],
    "six daily samples": [hours(6, (hour) => hour % 24 === 3 ? 10 : null), []],
    "every six hours": [hours(7, (hour) => hour % 6 === 0 ? 10 : null), ["team 15"]],
    "three weekly samples": [hours(21, (hour) => hour % 168 === 0 ? 10 : null), []],
  };
  for (const [name, [a, expected]] of Object.entries(cases)) {
    assert.deepEqual(await edits("idle", TEAM, { a }, { usage: using({ a: 1 }) }), expected, name);
  }
});

Deno.test("a tenant is left out while any of its namespaces is unknown", async () => {
  assert.deepEqual(await edits("idle", org({ team: member(60, ["a", "new"]) }), { a: spike(10) }), []);
  const selecting = org({
    team: member(60, ["a"], { sharing: "Shared", namespaceSelectors: [{ matchLabels: { team: "x" } }] }),
  });
  assert.ok((await judged(selecting)).isComplete);
  assert.deepEqual(await edits("idle", selecting, { a: spike(10) }), []);
});

Deno.test("a full limit rises to its peak plus the headroom, and is said to have capped that peak", async () => {
  const files = org({ team: member(20, ["a"]) });
  const capped = advise(await judged(files, { a: spike(20) }, { usage: using({ a: 1 }) }), ["full"]);
  assert.deepEqual(editsOf(capped), ["team 30"]);
  assert.match(capped.suggestions[0].message, /peaked at 20 of its 20 .*\nthe limit capped this peak/);
  const near = advise(await judged(files, { a: spike(18) }), ["full"]);
  assert.deepEqual(editsOf(near), ["team 27"]);
  assert.doesNotMatch(near.suggestions[0].message, /capped/);
});

Deno.test("a full namespace takes its tenant up with it, rather than its neighbour's headroom", async () => {
  const series = { a: spike(20, 30), b: spike(13, 40) };
  assert.deepEqual(await edits("full", org({ team: member(40, ["a", "b"]) }), series), ["a 30", "team 50"]);
});

Deno.test("a raise that stops short of the headroom says so", async () => {
  const files = org({ team: member(20, ["a"]), other: { parent: "org", namespaces: ["b"] } }, 40);
  const advice = advise(await judged(files, { a: spike(20), b: spike(10) }), ["full"]);
  assert.deepEqual(editsOf(advice), ["team 25"], "b keeps a share of 15");
  assert.match(
    advice.suggestions[0].message,
    /leaves team a limit of 25 requests.cpu, under its peak of 20 plus 50%/,
  );
});

Deno.test("a donor keeps its headroom, gives it up only with a word, and never its peak", async () => {
  const files = (cpu) => org({ donor: member(25, ["a"]), team: member(cpu) }, 30);
  const fit = async (cpu, a = spike(10)) =>
    advise(await judged(files(cpu), { a }, { base: files(5), usage: using({ a: 1 }) }), ["fit"]);
  const [ample, tight] = [await fit(15), await fit(20)];
  assert.deepEqual([editsOf(ample), editsOf(tight)], [["donor 15"], ["donor 10"]]);
  assert.doesNotMatch(ample.suggestions[0].message, /leaves/);
  assert.match(
    tight.suggestions[0].message,
    /leaves donor a limit of 10 requests.cpu, under its peak of 10 plus/,
  );
  assert.deepEqual(editsOf(await fit(21)), ["team 5"]);
  assert.deepEqual(editsOf(await fit(15, spike(10, 30, 3))), ["team 5"], "three days are too few to take from");
});

Deno.test("a limit under the usage is raised to the peak plus the headroom", async () => {
  const files = (cpu) => org({ team: member(cpu, ["a"]) });
  const usage = using({ a: 4 });
  assert.deepEqual(await edits("fit", files(2), { a: spike(10) }, { usage }), ["team 15"]);
  assert.deepEqual(await edits("fit", files(2), { a: spike(10) }, { usage, base: files(20) }), ["team 15"]);
  assert.deepEqual(await edits("fit", files(2), { a: spike(10) }, { usage, base: files(12) }), ["team 12"]);
});

Deno.test("an expired grant that the peak needs is left to a person", async () => {
  const files = org({ team: member(5, ["a"], { grants: [{ add: { cpu: 10 }, until: "2026-01-01" }] }) });
  const [{ message, edits }] = advise(await judged(files, { a: spike(10) }), ["expired"]).suggestions;
  assert.deepEqual(edits, []);
  assert.match(
    message,
    /not edited: the edit would leave .* a limit of 5 requests.cpu, under its peak of 10$/,
  );
});

Deno.test("each cluster of a fleet is sized by its own history, and a fleet budget by the neediest", async () => {
  const settings = { "allot.yaml": { clusters: { eu: {}, us: {} } } };
  const histories = { eu: cpuHistory({ a: spike(10) }), us: cpuHistory({ a: spike(4) }) };
  const idle = async (files) => editsOf(advise(await judgeFleet({ ...settings, ...files }, histories), ["idle"]));
  assert.deepEqual(await idle(TEAM), ["team 15", "team 6"]);
  const team = { parent: "org", namespaces: ["a"], fleet: { budget: { cpu: 80 } } };
  assert.deepEqual(await idle(org({ team })), ["team 30"]);
});

Deno.test("the back-test sizes on the earlier days alone, and counts what was left out", async () => {
  const own = (name) => ({ name, budget: { cpu: 30 } });
  const files = tenants({ org: { namespaces: ["calm", "grows", "new"].map(own) } });
  const lines = async (series) => sizingReports(new DryRun(await judged(files, series))).flatMap(sizingLines);
  // Both limits are 15. On average, calm leaves 5 idle and grows none.
  const series = { calm: hours(21, () => 10), grows: hours(21, (hour) => hour < 14 * 24 ? 10 : 16) };
  assert.deepEqual(await lines(series), [
    "back-test of the peak plus 50%, sized on the first 14 days and tried on the last 7: " +
    "1 of 2 limits would have been breached",
    "it would have left idle 17% of requests.cpu",
    "left out 1 limit with under 7 days of history: ns/new requests.cpu",
  ]);
  assert.match((await lines({ calm: hours(7, () => 10) }))[0], /^the history is too short to tell/);
});
