import assert from "node:assert/strict";
import { dailyPeaksOf } from "../../src/model/timeline.ts";
import { tenants } from "../support/folder.ts";
import { matching, only } from "../support/gate.ts";
import { historyOf } from "../support/history.ts";
import { judgeInMemory } from "../support/in_memory.ts";

const code = "runs-out";
const cpuBy = (amountOn: (day: number) => number) => ({
  "requests.cpu": Array.from({ length: 14 * 24 }, (_, hour) => amountOn(Math.floor(hour / 24))),
});
/** shop ends at 23 and gains 1 a day, so in 30 days it is at 53. */
const PAST = historyOf({ shop: cpuBy((day) => 10 + day), other: cpuBy(() => 20) });
const warned = async (files, more = {}) =>
  matching((await judgeInMemory(files, { history: PAST, ...more })).findings, { code });
const subjects = (findings) => findings.map(({ tenant, namespace }) => namespace ?? tenant);
const team = (cpu, more = {}) => tenants({ team: { budget: { cpu }, namespaces: ["shop"], ...more } });
const STRICT = { "allot.yaml": { severity: { [code]: "error" } } };

Deno.test("runs-out says when, at what pace, and which limit would last", async () => {
  only(await warned(team(33)), {
    severity: "warning",
    namespace: "shop",
    resource: "requests.cpu",
    excess: "20",
    message: "at its trend, namespace shop runs out of requests.cpu in about 10 days, around 2027-01-20\n" +
      "over the 14 days to 2027-01-09 its daily peak grew by about 7 a week, to about 23, against its limit of 33\n" +
      "a limit of 53 would last 30 days",
  });
  assert.deepEqual(await warned(team(53)), []);
  assert.deepEqual(await warned(team(33), { history: undefined }), []);
});

Deno.test("the 30 days are counted from the run's clock", async () => {
  only(await warned(team(53), { now: Date.UTC(2027, 0, 15) }), { message: /in about 25 days, around 2027-02-09/ });
  only(await warned(team(25), { now: Date.UTC(2027, 0, 15) }), { message: /has run out of requests.cpu by now/ });
});

Deno.test("a namespace that sits at its limit is not running out", async () => {
  assert.deepEqual(await warned(team(20, { namespaces: ["other"] })), []);
});

Deno.test("one limit gives one warning, about whoever reaches it first", async () => {
  const chain = (spec) =>
    tenants({ org: { budget: { cpu: 50 }, ...spec }, team: { parent: "org", namespaces: ["shop"] } });
  assert.deepEqual(subjects(await warned(chain({}))), ["shop"]);
  assert.deepEqual(subjects(await warned(chain({ sharing: "Shared", namespaces: ["other"] }))), ["org"]);
  const nested = tenants({
    org: { budget: { cpu: 50 } },
    team: { parent: "org", budget: { cpu: 40 }, namespaces: ["shop"] },
  });
  assert.deepEqual(subjects(await warned(nested)), ["org", "shop"]);
});

Deno.test("an overcommitted root runs out at what it really has", async () => {
  only(await warned(team(33, { overcommit: { cpu: 3 } })), { tenant: "team", message: /the 33 that it really has/ });
});

Deno.test("runs-out is inherited unless the change makes it worse, also through a move or a rename", async () => {
  const severities = async (base, head) =>
    (await warned({ ...STRICT, ...head }, { base: { ...STRICT, ...base } })).map(({ severity }) => severity);
  assert.deepEqual(await severities(team(33), team(33, { owners: ["@a"] })), ["warning"]);
  assert.deepEqual(await severities(team(33), team(40)), ["warning"]);
  assert.deepEqual(await severities(team(33), team("32999m")), ["error"]);
  assert.deepEqual(await severities(team(53), team("52999m")), ["error"]);
  const under = (name) =>
    tenants(
      Object.fromEntries(
        ["a", "b"].map((each) => [each, { budget: { cpu: 33 }, namespaces: each === name ? ["shop"] : [] }]),
      ),
    );
  assert.deepEqual(await severities(under("a"), under("b")), ["warning"]);
  const named = (name) => ({
    "tenants/pool.yaml":
      Object.values(tenants({ [name]: { budget: { cpu: 60 }, sharing: "Shared", namespaces: ["shop", "other"] } }))[0],
  });
  assert.deepEqual(await severities(named("a"), named("b")), ["warning"]);
});

Deno.test("runs-out can be waived", async () => {
  assert.deepEqual(await warned(team(33, { waivers: [{ code, reason: "it moves out in a week" }] })), []);
});

Deno.test("trees that differ only in amounts share their sums, and trees with other members do not", async () => {
  const peaksIn = async (files) => {
    const { accounts, tree } = (await judgeInMemory(files, { history: PAST })).verdict.ledger;
    return dailyPeaksOf(accounts.get("requests.cpu"), PAST, tree.tenants.get("team"));
  };
  assert.equal(await peaksIn(team(33)), await peaksIn(team(90)));
  assert.equal((await peaksIn(team(33))).peaks.at(-1), 23_000);
  assert.equal((await peaksIn(team(33, { namespaces: ["other"] }))).peaks.at(-1), 20_000);
});
