import assert from "node:assert/strict";
import { document, tenants } from "../support/folder.ts";
import { matching, only, runGate } from "../support/gate.ts";
import { testAtScale } from "../support/runs.ts";
import { devices, filesOf, numbered } from "./limits_fixtures.ts";

testAtScale("after 20,000 errors, the remaining files are not read", async () => {
  const { errors } = await runGate(filesOf(3, `[${"1,".repeat(15_000)}]`));
  assert.match(errors[0].message, /exceed the limit of 20000 errors/);
  assert.deepEqual([errors[0].file, errors.length], ["tenants/1.yaml", 30_001]);
});

testAtScale("more than a million findings are replaced by one error, even if their code is turned off", async () => {
  const checks = Array.from({ length: 2000 }, (_, i) => `c${i}`);
  const teams = Object.fromEntries(checks.map((name) => [name, { parent: "org" }]));
  const files = { ...tenants({ org: { checks }, ...teams }), "allot.yaml": { severity: { "check-inactive": "off" } } };
  only((await runGate(files)).errors, {
    code: "invalid",
    message: /more than 1000000 findings, such as check-inactive/,
  });
});

testAtScale("the tree stops growing once its keys times its nodes exceed the limit", async () => {
  const profile = JSON.stringify(document("Profile", "p", { budget: devices(1000) }));
  const files = tenants({ x: { namespaceProfile: "p", namespaces: numbered(50_000, (i) => `n${i}`) } });
  const { errors } = await runGate({ ...files, "policies/p.yaml": profile });
  only(errors, { code: "invalid", message: /1,000 keys and at least 5,001 nodes/ });
});

Deno.test("only the first hundred unknown names get a suggestion", async () => {
  const namespaces = numbered(101, (i) => ({ name: `n${i}`, profile: `ours${i.toString(36)}` }));
  const profile = JSON.stringify(document("Profile", "ours", {}));
  const { errors } = await runGate({ ...tenants({ x: { namespaces } }), "policies/p.yaml": profile });
  assert.deepEqual([errors.length, matching(errors, { message: /did you mean "ours"/ }).length], [101, 100]);
});

testAtScale("a chain of 20,000 tenants is judged correctly", async () => {
  const chain = Array.from(
    { length: 20_000 },
    (_, i) => document("Tenant", `t${i}`, i === 0 ? { budget: { pods: 5 } } : { parent: `t${i - 1}` }),
  );
  chain.push(document("Tenant", "leaf", { parent: "t19999", budget: { pods: 6 } }));
  only(
    (await runGate({ "tenants/chain.yaml": chain.map((each) => `--- ${JSON.stringify(each)}\n`).join("") })).errors,
    {
      code: "overcommitted",
      fits: "5",
    },
  );
});

const HUGE_SNAPSHOTS = {
  "of too many documents": [() => "---\n".repeat(600_000), /at most 500000 documents/],
  "of too many entries": [() => `[${"{},".repeat(10_000_001)}{}]`, /more than 20000000 lines and entries/],
  "wrong in a later one of many outputs": [
    () => `${"apiVersion: v1\nkind: List\nitems: []\n".repeat(50_000)}\titems: []\n`,
    /:150001:1: .*tab/,
  ],
};
for (const [name, [textOf, message]] of Object.entries(HUGE_SNAPSHOTS)) {
  testAtScale(
    `a snapshot that is ${name} is refused`,
    () => assert.rejects(runGate(tenants({ team: {} }), { usage: textOf() }), { name: "Failure", message }),
  );
}

Deno.test("__proto__ and constructor are treated as ordinary names", async () => {
  const head = "apiVersion: allot.dev/v1alpha1\nkind: Tenant\nmetadata: {name: constructor, labels: {__proto__: x}}\n";
  assert.ok((await runGate({ "tenants/a.yaml": `${head}spec: {budget: {pods: 1}, namespaces: [constructor]}` })).ok);
  for (
    const spec of [
      "{__proto__: {parent: x}}",
      "{budget: {__proto__: 1}}",
      "{<<: {__proto__: {parent: x}}}",
      "{constructor: 1}",
      "{defaults: {toString: {}}}",
    ]
  ) {
    only((await runGate({ "tenants/a.yaml": `${head}spec: ${spec}` })).errors, {
      code: "invalid",
      message: /__proto__|constructor|toString/,
    });
  }
  assert.equal({}.parent, undefined);
});
