import assert from "node:assert/strict";
import { document, snapshot, tenants } from "../support/folder.ts";
import { matching, only } from "../support/gate.ts";
import { historyOf } from "../support/history.ts";
import { judgeInMemory } from "../support/in_memory.ts";

const code = "below-peak";
/** The two never peak in the same hour: together they use at most 7. */
const PAST = historyOf({ shop: { "requests.cpu": [1, 6, 1, 1] }, other: { "requests.cpu": [3, 1, null, 3] } });
const below = async (base, head, more = {}) =>
  matching((await judgeInMemory(head, { base, history: PAST, ...more })).findings, { code });
const subjects = (findings) =>
  findings.map(({ tenant, namespace, excess, inherited }) =>
    `${namespace ?? tenant} ${excess}${inherited ? " old" : ""}`
  );
const team = (budget, more = {}) => tenants({ team: { budget, namespaces: ["shop"], ...more } });
const org = (more, spec = {}) => tenants({ org: { budget: { cpu: 20 }, ...spec }, ...more });
const member = (cpu, namespaces = [], more = {}) => ({ parent: "org", budget: cpu && { cpu }, namespaces, ...more });
const WATCHED = { "allot.yaml": "watcher: true\n" };

Deno.test("below-peak gives the peak, its hour, and the limit that covers it", async () => {
  const { findings, verdict } = await judgeInMemory(team({ cpu: 4 }), { base: team({ cpu: 8 }), history: PAST });
  only(findings, {
    code,
    severity: "warning",
    namespace: "shop",
    resource: "requests.cpu",
    excess: "2",
    message: "namespace shop used 6 requests.cpu at its peak, 2 more than its limit of 4\n" +
      "the peak was in the hour from 2027-01-09 21:00 UTC\n" +
      "the smallest limit that covers the peak is 6\n" +
      "its limit is a share of the 4 that team has",
  });
  for (const each of verdict.findings.filter((each) => each.code === code)) {
    assert.deepEqual(each.remedy(), [{
      kind: "tenant",
      name: "team",
      key: "requests.cpu",
      field: "budget",
      value: 6000n,
    }]);
  }
});

const beside = (cpu) => org({ rival: member(cpu), team: member(undefined, ["shop"]) });
const movedTo = (cpu) => org({ big: member(9, cpu ? [] : ["shop"]), small: member(cpu ?? 1, cpu ? ["shop"] : []) });
const pool = (sharing) => (cpu) => ({ ...WATCHED, ...team({ cpu }, { sharing, namespaces: ["shop", "other"] }) });
const joined = (cpu, isJoined) => ({
  ...WATCHED,
  ...org({
    pool: member(cpu, isJoined ? ["shop", "other"] : ["shop"], { sharing: "Shared" }),
    apart: member(5, isJoined ? [] : ["other"]),
  }),
});

/** The base, a head under the peak, the nearest head that is not, and who is reported. */
const CASES = {
  "a first limit": [team({ pods: 9 }), team({ pods: 9, cpu: 5 }), team({ pods: 9, cpu: 6 }), ["team 1", "shop 1"]],
  "a sibling's budget": [beside(2), beside("14001m"), beside(14), ["team 1m", "shop 1m"]],
  "a move": [movedTo(), movedTo(5), movedTo(6), ["small 1", "shop 1"]],
  "a Shared pool": [...[12, 6, 7].map(pool("Shared")), ["team 1"]],
  "a Leased pool": [...[12, 6, 7].map(pool("Leased")), ["team 1"]],
  "a move into a pool whose limit stays": [joined(6, false), joined(6, true), joined(7, true), ["pool 1"]],
};

for (const [name, [base, under, covers, expected]] of Object.entries(CASES)) {
  Deno.test(`below-peak counts ${name}`, async () => {
    assert.deepEqual(subjects(await below(base, under)), expected);
    assert.deepEqual(await below(base, covers), []);
  });
}

Deno.test("the remedy for a share raises the lowered budget until the share covers the peak", async () => {
  const files = (cpu) => team({ cpu }, { namespaces: ["shop", "other"] });
  const { verdict } = await judgeInMemory(files(8), { base: files(20), history: PAST });
  const [{ value }] = verdict.findings.find((each) => each.code === code).remedy();
  assert.deepEqual(await below(files(20), files(`${value}m`)), []);
  assert.equal((await below(files(20), files(`${value - 1n}m`))).length, 1);
});

Deno.test("a scoped key is held against its own quota's peak", async () => {
  const files = (cpu) => ({
    ...team({ "cpu": 10, "requests.cpu@high": cpu }),
    "policies/high.yaml": document("QuotaScope", "high", {
      scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: ["high"] }] },
    }),
  });
  const history = historyOf({ shop: { "requests.cpu": [9, 9], "requests.cpu in allot-high": [3, 1] } });
  only(await below(files(8), files(2), { history }), { namespace: "shop", resource: "requests.cpu@high", excess: "1" });
  assert.deepEqual(await below(files(8), files(3), { history }), []);
});

Deno.test("a limit that was under the peak is reported only if the change lowers it further", async () => {
  assert.deepEqual(await below(team({ cpu: 4 }), team({ cpu: 4, pods: 9 })), []);
  assert.deepEqual(await below(team({ cpu: 4 }), team({ cpu: 5 })), []);
  assert.deepEqual(await below(undefined, team({ cpu: 4 })), []);
  assert.deepEqual(subjects(await below(team({ cpu: 4 }), team({ cpu: 3 }))), ["team 3", "shop 3"]);
});

Deno.test("a namespace that moves takes its excess with it, and one that is taken over keeps its quota's", async () => {
  const under = (name) => org({ [name]: member(4, ["shop"]), [name === "a" ? "b" : "a"]: member(4) });
  assert.deepEqual(await below(under("a"), under("b")), []);
  const theirs = {
    apiVersion: "v1",
    kind: "ResourceQuota",
    metadata: { name: "allot", namespace: "shop" },
    spec: { hard: { "requests.cpu": "4" } },
  };
  const own = (cpu) => tenants({ team: { namespaces: [{ name: "shop", budget: { cpu } }] } });
  const usage = snapshot({}, theirs);
  assert.deepEqual(await below(tenants({ team: {} }), own(4), { usage }), []);
  assert.deepEqual(subjects(await below(tenants({ team: {} }), own(3), { usage })), ["shop 3"]);
});

Deno.test("a tenant that gives up a namespace and less than its peak inherits the finding", async () => {
  const files = (cpu, namespaces) => ({ ...WATCHED, ...team({ cpu }, { sharing: "Shared", namespaces }) });
  const found = await below(files(5, ["shop", "other"]), files("4500m", ["shop"]));
  assert.deepEqual(subjects(found), ["team 1500m old", "shop 1500m"]);
});

Deno.test("below-peak can be waived, and made an error", async () => {
  const base = team({ cpu: 8 });
  assert.deepEqual(await below(base, team({ cpu: 3 }, { waivers: [{ code, reason: "the sale is over" }] })), []);
  const strict = { ...team({ cpu: 3 }), "allot.yaml": { severity: { [code]: "error" } } };
  only(await below(base, strict), { namespace: "shop", severity: "error" });
});
