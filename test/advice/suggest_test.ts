import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DryRun } from "../../src/advice/dry_run.ts";
import { suggest } from "../../src/advice/suggest.ts";
import { judge } from "../../src/gate/judge.ts";
import { loadFrom } from "../../src/load.ts";
import { document, snapshot, tenants } from "../support/folder.ts";
import { runGate } from "../support/gate.ts";
import { trees } from "../support/random_trees.ts";
import { assertEnough, runs } from "../support/runs.ts";

const advise = (verdict, kinds, more = {}) => suggest(verdict, { kinds, applied: kinds, idle: 50, full: 90, ...more });
const editsOf = ({ suggestions }) =>
  suggestions.flatMap(({ edits }) => edits)
    .map(({ tenant, namespace, before, after }) => `${namespace ?? tenant} ${before}→${after}`);
const pods = (usage) => snapshot(Object.fromEntries(Object.entries(usage).map(([name, pods]) => [name, { pods }])));
const team = (parent, pods, more = {}) => ({ parent, budget: { pods }, ...more });
const grant = (add, until = "2027-06-30") => ({ grants: [{ add, until }] });

Deno.test("no budget is raised to cover a temporary grant beneath it", async () => {
  const fit = async (a, unit = {}) => {
    const files = tenants({ acme: team(undefined, 100), unit: team("acme", 20, unit), a });
    return advise((await runGate(files)).verdict, ["fit"]);
  };
  const covered = await fit(team("unit", 20, grant({ pods: 40 })));
  assert.deepEqual(editsOf(covered), []);
  assert.match(
    covered.suggestions[0].message,
    /outlast the grant to a; instead give unit a grant of 40 until 2027-06-30$/,
  );
  const partly = await fit(team("unit", 25, grant({ pods: 40 })));
  assert.match(partly.suggestions[0].message, /a grant of 40 until 2027-06-30, and raise its budget by 5$/);

  assert.deepEqual(editsOf(await fit(team("unit", 25, grant({ pods: 40 })), grant({ pods: 40 }))), ["unit 60→65"]);
  assert.deepEqual(editsOf(await fit(team("unit", 20, { grants: [{ add: { pods: 40 } }] }))), ["unit 20→60"]);
});

Deno.test("a temporary grant that the change removes does not come back as budget", async () => {
  const files = (more) => tenants({ acme: team(undefined, 100), a: team("acme", 20, { namespaces: ["a"], ...more }) });
  const { verdict } = await runGate(files({}), { base: files(grant({ pods: 40 })), usage: pods({ a: 45 }) });
  const advice = advise(verdict, ["fit"]);
  assert.deepEqual([editsOf(advice), advice.result.verdict.ok], [[], false]);
});

Deno.test("a request that is derived from a limit with a temporary grant is not written out", async () => {
  const files = tenants({
    acme: { budget: { "limits.cpu": 200 }, ratios: { cpu: 2 } },
    unit: { parent: "acme", budget: { "limits.cpu": 20 }, ...grant({ "limits.cpu": 40 }) },
    a: { parent: "unit", budget: { "requests.cpu": 35 } },
  });
  const advice = advise((await runGate(files)).verdict, ["fit"]);
  assert.deepEqual(editsOf(advice), ["a 35→30"]);
  assert.match(advice.suggestions[0].message, /a written request would outlast that grant/);
});

Deno.test("a full limit is raised until it is no longer full, unless it is partly a temporary grant", async () => {
  const raise = async (used, full, more = {}) => {
    const files = tenants({ acme: team(undefined, 100), a: team("acme", 5, { namespaces: ["a"], ...more }) });
    return advise((await runGate(files, { usage: pods({ a: used }) })).verdict, ["full"], { full });
  };
  assert.deepEqual(editsOf(await raise(4, 80)), ["a 5→6"]);
  assert.deepEqual(editsOf(await raise(3, 50)), ["a 5→7"]);
  const granted = await raise(44, 90, grant({ pods: 40 }));
  assert.deepEqual(editsOf(granted), []);
  assert.match(granted.suggestions[0].message, /part of that limit ends on 2027-06-30/);
});

Deno.test("refusals in several branches are each fixed where they are, also when a Check objects to one fix", async () => {
  const units = (more) =>
    tenants({
      acme: team(undefined, 60),
      ...Object.fromEntries(["x", "y"].flatMap((unit) => [
        [unit, team("acme", 30)],
        [`${unit}1`, team(unit, 15, { namespaces: [`${unit}1`] })],
        [`${unit}2`, team(unit, 10, { namespaces: [`${unit}2`], ...unit === "x" && more })],
        [`${unit}3`, team(unit, 10, { namespaces: [`${unit}3`] })],
      ])),
    });
  const usage = pods({ x1: 1, x2: 1, x3: 3, y1: 1, y2: 1, y3: 3 });
  const keeps = document("Check", "keeps", { rules: [{ expression: 'resources["pods"].limit == "10"' }] });
  const fit = async (files) => {
    const advice = advise((await runGate(files, { usage })).verdict, ["fit"]);
    assert.equal(advice.result.verdict.ok, true);
    return editsOf(advice);
  };
  assert.deepEqual(await fit(units({})), ["y2 10→5", "x2 10→5"]);
  assert.deepEqual(await fit({ ...units({ checks: ["keeps"] }), "policies/keeps.yaml": keeps }), [
    "y2 10→5",
    "x3 10→5",
  ]);
});

Deno.test("one run lowers an idle budget all the way, and the budgets above it too", async () => {
  const files = tenants({
    acme: team(undefined, 900),
    unit: team("acme", 400),
    a: team("unit", 300, { namespaces: ["a"] }),
  });
  const { verdict } = await runGate(files, { usage: pods({ a: 8 }) });
  assert.deepEqual(editsOf(advise(verdict, ["idle"])), ["a 300→10", "unit 400→13"]);
});

Deno.test("in any tree, idle proposes no edit after its proposals were applied", async () => {
  let lowered = 0;
  const used = fc.array(fc.nat(6), { minLength: 24, maxLength: 24 });
  await fc.assert(
    fc.asyncProperty(trees(), used, fc.integer({ min: 1, max: 100 }), async (specs, used, idle) => {
      const names = Object.values(specs).flatMap(({ namespaces }) => namespaces.map(({ name }) => name));
      const usage = snapshot(
        Object.fromEntries(names.map((name, i) => [name, { "pods": used[i], "requests.cpu": `${used[i]}m` }])),
      );
      const files = tenants(specs);
      const first = advise((await runGate(files, { usage })).verdict, ["idle"], { idle });
      if (editsOf(first).length > 0) lowered++;
      const { verdict } = await runGate({
        ...files,
        ...Object.fromEntries(first.result.files.values().map(({ path, text }) => [path, text])),
      }, { usage });
      assert.deepEqual(editsOf(advise(verdict, ["idle"], { idle })), []);
    }),
    runs(15),
  );
  assertEnough(lowered > 5, `only ${lowered} trees had an idle budget`);
});

Deno.test("an error that a later suggestion fixes is not said to have no fix", async () => {
  const verdict = judge(await loadFrom({ dir: "fixtures/company", base: false }));
  const start = new DryRun(verdict);
  const node = verdict.ledger.tree.namespaces.get("analytics-prod");
  const forced = start.with([{ node, field: "budget", key: "requests.cpu", value: 42_000n }]);
  assert.ok(forced.errors.some(({ namespace }) => namespace === "data-notebooks"));
  const { suggestions, result } = advise(forced.diagnosed().whole, ["fit"]);
  assert.deepEqual([suggestions.map(({ edits }) => edits.length), result.errors], [[2], []]);
});
