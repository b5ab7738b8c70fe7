import assert from "node:assert/strict";
import { markdownReport } from "../../src/reports/markdown.ts";
import { planText } from "../../src/reports/text.ts";
import { tenants } from "../support/folder.ts";
import { only } from "../support/gate.ts";
import { runFleet, THREE } from "./support.ts";

const GRANT = { add: { pods: 20 }, until: "2027-02-01" };
const SPECS = {
  org: { owners: ["@org"], clusters: ["prod"], budget: { pods: 1000 } },
  unit: { owners: ["@unit"], parent: "org", budget: { pods: 500 } },
  pay: { owners: ["@pay"], parent: "unit", fleet: { budget: { pods: 90 }, failover: true }, namespaces: ["pay"] },
  // Its namespace wants so little that a higher fleet budget changes no cluster.
  web: {
    owners: ["@web"],
    parent: "unit",
    clusters: ["eu-1"],
    fleet: { budget: { pods: 40 }, grants: [GRANT] },
    namespaces: [{ name: "web", ceiling: { pods: 5 } }],
  },
};
const BASE = { "allot.yaml": { clusters: THREE }, ...tenants(SPECS) };
const edit = (name, fields) => tenants({ [name]: { ...SPECS[name], ...fields } });
const clusters = (fields) => ({ "allot.yaml": { clusters: { ...THREE, ...fields } } });

/** Each has the change, an owner whose word is not enough, the nearest whose word is, and the class. */
const CHANGES = {
  "a higher fleet budget": [
    edit("pay", { fleet: { budget: { pods: 99 }, failover: true } }),
    "@pay",
    "@unit",
    "increase",
  ],
  "a higher fleet budget that no cluster wants yet": [
    edit("web", { fleet: { budget: { pods: 41 }, grants: [GRANT] } }),
    "@web",
    "@unit",
    "increase",
  ],
  "a fleet grant that becomes budget": [edit("web", { fleet: { budget: { pods: 60 } } }), "@web", "@unit", "increase"],
  "a fleet grant that lasts longer": [
    edit("web", { fleet: { budget: { pods: 40 }, grants: [{ ...GRANT, until: "2028-01-01" }] } }),
    "@web",
    "@unit",
    "increase",
  ],
  "a fleet budget that gives way to the same budget in the one cluster": [
    edit("web", { fleet: undefined, budget: { pods: 5 } }),
    "@web",
    "@unit",
    "increase",
  ],
  "no more failover": [edit("pay", { fleet: { budget: { pods: 90 } } }), "@pay", "@unit", "structure"],
  "a pin that takes more of one cluster": [
    edit("pay", { overrides: [{ clusters: ["us-1"], budget: { pods: 80 } }] }),
    "@pay",
    "@unit",
    "increase",
  ],
  "wider clusters": [edit("web", { clusters: ["prod"] }), "@web", "@unit", "structure"],
  "a root in one more cluster": [edit("org", { clusters: undefined }), "@unit", "@org", "structure"],
  "another weight": [clusters({ "eu-1": { groups: ["prod"], weight: 3 } }), "@unit", "@org", "structure"],
  "another group": [clusters({ dev: { groups: ["prod"] } }), "@unit", "@org", "structure"],
  "a new cluster": [clusters({ "ap-1": { groups: ["prod"] } }), "@unit", "@org", "structure"],
  "a removed cluster": [clusters({ "us-1": undefined }), "@unit", "@org", "structure"],
  "a lower fleet budget": [
    edit("web", { fleet: { budget: { pods: 30 }, grants: [GRANT] } }),
    "@pay",
    "@web",
    "decrease",
  ],
};

for (const [name, [files, tooLow, enough, changeClass]] of Object.entries(CHANGES)) {
  Deno.test(`in a fleet, ${name} needs ${enough}`, async () => {
    const refused = await runFleet(files, { base: BASE, author: tooLow, by: [tooLow] });
    assert.deepEqual([...new Set(refused.errors.map(({ code }) => code))], ["needs-approval"]);
    const approved = await runFleet(files, { base: BASE, author: tooLow, by: [enough] });
    assert.deepEqual([approved.errors, approved.change], [[], changeClass]);
    assert.notEqual(approved.changes.length + approved.edits.length, 0);
  });
}

Deno.test("one raise of a fleet budget asks for one approval, which has every cluster's reasons", async () => {
  const waivers = [{ code: "below-usage", reason: "planned" }];
  const files = edit("pay", { fleet: { budget: { pods: 120 }, failover: true }, waivers });
  const { errors, approvals } = await runFleet(files, { base: BASE });
  assert.deepEqual([errors.length, approvals.length], [1, 1]);
  only(errors, { code: "needs-approval", tenant: "pay", clusters: undefined, message: /from 90 to 120/ });
  const reasons = approvals[0].reasons.join("\n");
  for (const reason of [/from 60 to 80 in eu-1$/m, /from 30 to 40 in us-1$/m, /waives below-usage/]) {
    assert.match(reasons, reason);
  }
});

Deno.test("an approval that only clusters need is not lost beside the fleet's", async () => {
  const files = { ...CHANGES["a higher fleet budget"][0], ...edit("unit", { budget: { pods: 600 } }) };
  const { errors } = await runFleet(files, { base: BASE });
  assert.deepEqual(errors.map(({ tenant, clusters }) => [tenant, clusters]), [
    ["pay", undefined],
    ["unit", ["eu-1", "us-1"]],
  ]);
});

Deno.test("renaming every cluster does not lose the owners", async () => {
  const files = { "allot.yaml": { clusters: { "eu-2": { groups: ["prod", "eu-1"] } } } };
  only((await runFleet(files, { base: BASE, by: ["@unit"] })).errors, { tenant: undefined, message: /@org/ });
});

Deno.test("an override that changes nothing is no change", async () => {
  const files = edit("unit", { overrides: [{ clusters: ["us-1"], budget: { pods: 500 } }] });
  const result = await runFleet(files, { base: BASE, author: "@nobody" });
  assert.deepEqual([result.ok, result.change, planText(result.verdict, false)], [true, "none", "Nothing changes.\n\n"]);
});

Deno.test("the plan has the fleet's total and a row for each cluster that changes", async () => {
  const files = edit("pay", { fleet: { budget: { pods: 120 }, failover: true } });
  const { verdict, changes, edits } = await runFleet(files, { base: BASE });
  assert.deepEqual(changes.map(({ cluster, before, after }) => [cluster, before, after]), [
    ["eu-1", "60", "80"],
    ["us-1", "30", "40"],
  ]);
  only(edits, { field: "fleet.budget.pods", before: "90", after: "120", cluster: undefined });
  assert.match(
    planText(verdict, false),
    /all clusters +pods +95 +→ +125\n +eu-1 +pods +65 +→ +85\n +us-1 +pods +30 +→ +40\n/,
  );
  assert.match(markdownReport(verdict, ""), /\| \*\*All clusters\*\* \| `pods` \| 95 \| \*\*125\*\* \|\n\| `eu-1` /);
});

Deno.test("the plan lists the limits that go with a removed cluster", async () => {
  const { verdict, changes } = await runFleet(clusters({ "us-1": undefined }), { base: BASE });
  only(changes, { cluster: "us-1", namespace: "pay", before: "30", after: undefined });
  assert.match(planText(verdict, false), /removes the cluster us-1/);
});

Deno.test("a lack of room to fail over is inherited unless the change makes it worse", async () => {
  const usage = { "eu-1": { pay: { pods: 40 } }, "us-1": { pay: { pods: 0 } } };
  const same = await runFleet({}, { base: BASE, usage });
  only(same.findings, {
    code: "no-failover-room",
    cluster: "eu-1",
    excess: "10",
    inherited: true,
    severity: "warning",
  });
  const lower = await runFleet(edit("pay", { fleet: { budget: { pods: 87 }, failover: true } }), { base: BASE, usage });
  only(lower.errors, { code: "no-failover-room", excess: "11" });
  const waivers = [{ code: "no-failover-room", reason: "planned" }];
  assert.deepEqual((await runFleet({ ...BASE, ...edit("pay", { waivers }) }, { usage })).errors, []);
});

Deno.test("going from a folder for each cluster to a fleet with the same output has no effect", async () => {
  const org = { owners: ["@org"], budget: { pods: 100 } };
  const team = (pods) => ({ owners: ["@t"], parent: "org", budget: { pods }, namespaces: ["api"] });
  const base = {
    ...tenants({ org, t: team(10) }, "clusters/a/tenants"),
    ...tenants({ org, t: team(20) }, "clusters/second/tenants"),
    "clusters/second/allot.yaml": { cluster: "b", shards: 2 },
  };
  const joined = (pods) => ({
    "clusters": null,
    "fleet/allot.yaml": { clusters: { a: {}, b: { shards: 2 } } },
    ...tenants({ org, t: { ...team(10), overrides: [{ clusters: ["b"], budget: { pods } }] } }, "fleet/tenants"),
  });
  const same = await runFleet(joined(20), { base, dir: "fleet", author: "@nobody" });
  assert.deepEqual([same.errors, same.change, same.changes, same.edits], [[], "none", [], []]);
  const raised = await runFleet(joined(21), { base, dir: "fleet", by: ["@t"] });
  only(raised.errors, { code: "needs-approval", cluster: "b", message: /from 20 to 21/ });
});
