import assert from "node:assert/strict";
import { roomOf } from "../../src/model/room_to_roll.ts";
import { runFleet } from "../fleet/support.ts";
import { document, tenants } from "../support/folder.ts";
import { matching, only } from "../support/gate.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { running, snapshotOf } from "../support/workloads.ts";

const code = "blocks-rollout";
const WEB = running("web", 3, 1000);
const SHOP = snapshotOf({ shop: [WEB], other: [] });
const team = (budget, more = {}) => tenants({ team: { budget, namespaces: ["shop"], ...more } });
const blocked = async (base, head, usage = SHOP) =>
  matching((await judgeInMemory(head, { base, usage })).findings, { code });

Deno.test("3800m over three pods of one CPU passes rollout-headroom, and cannot roll out", async () => {
  const files = (cpu) => team({ cpu }, { checks: ["rollout-headroom"] });
  const { findings, errors, verdict } = await judgeInMemory(files("3800m"), { base: files(8), usage: SHOP });
  assert.deepEqual(errors, []);
  only(findings, {
    code,
    severity: "warning",
    namespace: "shop",
    resource: "requests.cpu",
    excess: "200m",
    message: "Deployment web in namespace shop can no longer roll out, with a limit of 3800m requests.cpu\n" +
      "Deployment web has 3 pods of 1 and must start a new pod before it stops one: that takes 4\n" +
      "the smallest limit that lets everything roll out is 4",
  });
  const [finding] = verdict.findings.filter((each) => each.code === code);
  assert.deepEqual(finding.remedy(), [{
    kind: "tenant",
    name: "team",
    key: "requests.cpu",
    field: "budget",
    value: 4000n,
  }]);
  assert.deepEqual(await blocked(files(8), files(4)), []);
});

const org = (more, spec = {}) => tenants({ org: { budget: { cpu: 10 }, ...spec }, ...more });
const member = (cpu, namespaces = [], more = {}) => ({ parent: "org", budget: cpu && { cpu }, namespaces, ...more });
const pool = (sharing) => (cpu) => ({
  "allot.yaml": "watcher: true\n",
  ...team({ cpu }, { sharing, namespaces: ["shop", "other"] }),
});
const BUSY = snapshotOf({ shop: [WEB], other: [running("db", 1, 5000, { strategy: undefined })] });
const SCOPED = snapshotOf({
  shop: [running("web", 3, 1000, { scopes: { PriorityClass: ["high"] } }), running("low", 3, 2000)],
});
const high = (cpu) => ({
  ...team({ "requests.cpu@high": cpu }),
  "policies/high.yaml": document("QuotaScope", "high", {
    scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: ["high"] }] },
  }),
});
const beside = (cpu) => org({ rival: member(cpu), team: member(undefined, ["shop"]) });
const movedTo = (cpu) =>
  tenants({
    org: {},
    big: member(9, cpu ? [] : ["shop"]),
    small: member(cpu ?? 1, cpu ? ["shop"] : []),
  });

/** The base, a head that blocks, the nearest head that does not, the message, and the snapshot. */
const CASES = {
  "a first limit": [team({ pods: 9 }), team({ pods: 9, cpu: 3 }), team({ pods: 9, cpu: 4 }), /limit of 3 requests.cpu/],
  "a count of pods": [team({ pods: 9 }), team({ pods: 3 }), team({ pods: 4 }), /has 3 pods and must start/],
  "a sibling's budget": [beside(2), beside("6001m"), beside(6), /limit of 3999m/],
  "a move": [movedTo(), movedTo(3), movedTo(4), /limit of 3 /],
  "a scoped key": [high(8), high("3999m"), high(4), /^Deployment web in[^]*is 4$/, SCOPED],
  "a Shared pool": [...[12, "8500m", 9].map(pool("Shared")), /the 3500m requests.cpu that its pool leaves it/, BUSY],
  "a Leased pool": [...[12, "8500m", 9].map(pool("Leased")), /the 3500m requests.cpu that its pool leaves it/, BUSY],
  "a workload that was stuck before, beside one that was not": [
    ...["10500m", "9500m", 10].map((cpu) => team({ cpu })),
    /^Deployment web in[^]*rest of the namespace uses 6\n.* is 11; 10 is enough for all that can roll out today$/,
    SCOPED,
  ],
};

for (const [name, [base, blocks, rolls, message, usage]] of Object.entries(CASES)) {
  Deno.test(`blocks-rollout counts ${name}`, async () => {
    const { findings, verdict } = await judgeInMemory(blocks, { base, usage: usage ?? SHOP });
    only(findings, { code, namespace: "shop", message });
    // The remedy gives just enough. There is none where the tenant above has no room for it.
    const { ledger: { tree, accounts } } = verdict;
    const finding = verdict.findings.find((each) => each.code === code);
    const trials = finding.remedy().map(({ kind, name, field, value }) => ({
      node: tree[`${kind}s`].get(name),
      field,
      value,
    }));
    const [account, shop] = [accounts.get(finding.resource), tree.namespaces.get("shop")];
    assert.equal(
      roomOf(account.with(trials), shop) - roomOf(account, shop),
      /sibling|move/.test(name) ? 0n : finding.excess,
    );
    assert.deepEqual(await blocked(base, rolls, usage), []);
  });
}

Deno.test("a workload that needs no more room, or was stuck already, is not blocked", async () => {
  const lowered = (usage, from = 8) => blocked(team({ cpu: from }), team({ cpu: 4 }), snapshotOf({ shop: usage }));
  assert.deepEqual(await lowered([running("web", 4, 1000)]), [], "one of four pods may be unavailable");
  assert.deepEqual(await lowered([running("web", 2, 2000, { strategy: { maxSurge: 0, maxUnavailable: "100%" } })]), []);
  assert.deepEqual(await lowered([running("web", 2, 2000)], 5), []);
  assert.equal((await lowered([running("web", 2, 2000)], 6)).length, 1);
  const spec = { hard: { cpu: "3" } };
  const theirs = { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "allot", namespace: "shop" }, spec };
  assert.deepEqual(await blocked(tenants({ team: {} }), team({ cpu: 3 }), snapshotOf({ shop: [WEB] }, theirs)), []);
  assert.deepEqual(await blocked(undefined, team({ cpu: 3 })), []);
});

Deno.test("blocks-rollout can be waived, and made an error", async () => {
  const base = team({ cpu: 8 });
  assert.deepEqual(await blocked(base, team({ cpu: 3 }, { waivers: [{ code, reason: "frozen" }] })), []);
  only(await blocked(base, { ...team({ cpu: 3 }), "allot.yaml": { severity: { [code]: "error" } } }), {
    severity: "error",
  });
});

Deno.test("the workloads of a namespace whose limit did not fall are not even read", async () => {
  const files = (shop, other) => org({ a: member(shop, ["shop"]), b: member(other, ["other"]) });
  const usage = snapshotOf({ shop: [WEB], other: [{ ...WEB, pods: "damaged" }] });
  assert.equal((await blocked(files(5, 4), files(3, 6), usage)).length, 1);
  await assert.rejects(blocked(files(5, 5), files(5, 4), usage), /Workloads item of other is damaged/);
});

Deno.test("in a fleet, blocks-rollout names the clusters that it holds in", async () => {
  const files = (cpu) => ({
    "allot.yaml": { clusters: { eu: {}, us: {} } },
    ...team(undefined, { fleet: { budget: { cpu } } }),
  });
  const usage = { eu: SHOP, us: snapshotOf({ shop: [running("web", 2, 1000)] }) };
  const { findings } = await runFleet(files(7), { base: files(16), usage });
  assert.deepEqual(only(findings, { code }).clusters, ["eu"]);
});

Deno.test("the figures that other findings give leave room to roll out", async () => {
  const below = await judgeInMemory(team({ cpu: 2 }), { base: team({ cpu: 8 }), usage: SHOP });
  only(below.errors, {
    code: "below-usage",
    message: /the smallest limit that passes is 3, or 4 with room for rollouts;/,
  });
  for (const each of below.verdict.findings.filter(({ code }) => code === "below-usage")) {
    assert.ok(each.remedy().every(({ value }) => value === 4000n), each.message);
  }
  for (const base of [beside(2), undefined]) {
    only((await judgeInMemory(beside(12), { base, usage: SHOP })).errors, {
      code: "overcommitted",
      fits: "6",
      message: /would leave namespace shop no room to roll out/,
    });
  }
});
