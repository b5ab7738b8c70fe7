/** What a change costs: in the plan, and as Checks see it. */
import assert from "node:assert/strict";
import { costLines } from "../../../src/reports/cost/plan.ts";
import { checkJson } from "../../../src/reports/json.ts";
import { markdownReport } from "../../../src/reports/markdown.ts";
import { fleet, PAYMENTS } from "../../fleet/advice_support.ts";
import { runFleet } from "../../fleet/support.ts";
import { document, snapshot, tenants } from "../../support/folder.ts";
import { only } from "../../support/gate.ts";
import { judgeInMemory } from "../../support/in_memory.ts";

const settings = (cpu) => ({ prices: { currency: "USD", monthly: { cpu } } });
const payments = (cpu, more = {}) => ({ parent: "org", budget: { cpu }, namespaces: ["api"], ...more });
const BASE = { "allot.yaml": settings(23), ...tenants({ org: { ceiling: { cpu: 500 } }, payments: payments(10) }) };
const linesOf = (verdict) => costLines(verdict, String, 5);

const PLANS = {
  "a larger budget": [tenants({ payments: payments(26) }), [
    "+$368 a month, charged to payments",
    "the total goes from $230 to $598 a month (+$368)",
  ]],
  "a budget that falls under the usage": [tenants({ payments: payments("500m") }), [
    "-$138 a month, no longer charged to payments",
    "the total goes from $230 to $92 a month (-$138)",
  ]],
  "a ceiling": [tenants({ org: { ceiling: { cpu: 900 } } }), ["the total stays at $230 a month"]],
  "a renamed tenant": [tenants({ payments: null, billing: payments(10) }), ["the total stays at $230 a month"]],
  "a key without a price": [tenants({ payments: payments(10, { budget: { cpu: 10, memory: "1Gi" } }) }), [
    "the total stays at $230 a month",
    "no price for requests.memory, which this change also affects",
  ]],
  "new prices": [{ "allot.yaml": settings(1), ...tenants({ payments: payments("10500m") }) }, [
    "+$0.50 a month, charged to payments",
    "the total goes from $10 to $10.50 a month (+$0.50)",
    "both sides are counted at the same prices, so the edit of the prices is not in these figures",
  ]],
};

for (const [name, [files, lines]] of Object.entries(PLANS)) {
  Deno.test(`the plan gives the cost of ${name}`, async () => {
    const { verdict } = await judgeInMemory(files, { base: BASE, usage: snapshot({ api: { cpu: 4 } }) });
    assert.deepEqual(linesOf(verdict), lines);
  });
}

Deno.test("the cost of a budget that moves is in the JSON and the comment", async () => {
  const base = { ...BASE, ...tenants({ org: { budget: { cpu: 40 } } }) };
  const { verdict } = await judgeInMemory(tenants({ payments: payments(26) }), { base });
  assert.deepEqual(JSON.parse(JSON.stringify(checkJson(verdict).cost)), {
    currency: "USD",
    before: "920.00",
    after: "920.00",
    change: "0.00",
    tenants: [{ tenant: "payments", change: "368.00" }, { tenant: "org", change: "-368.00" }],
    unpriced: [],
  });
  assert.match(markdownReport(verdict, ""), /368 a month, charged to `payments`/);
});

Deno.test("without prices, or without a base, the plan has no cost", async () => {
  const free = await judgeInMemory(tenants({ payments: payments(26) }), { base: { ...BASE, "allot.yaml": {} } });
  for (const { verdict } of [free, await judgeInMemory(BASE)]) {
    assert.deepEqual([linesOf(verdict), checkJson(verdict).cost], [[], undefined]);
  }
});

Deno.test("in a fleet, the plan names the clusters that pay", async () => {
  const change = tenants({ payments: { ...PAYMENTS, fleet: { budget: { cpu: 106 } } } });
  const { verdict } = await runFleet(change, { base: fleet({}, settings(10)) });
  assert.equal(linesOf(verdict)[0], "+$60 a month, charged to payments in eu-1 and us-1");
});

const GUARDED = { ...BASE, ...tenants({ org: { ceiling: { cpu: 500 }, checks: ["max-cost-increase"] } }) };
const refusals = async (files, base = GUARDED) =>
  (await judgeInMemory(files, { base })).errors.filter(({ code }) => code.startsWith("check-"));

Deno.test("max-cost-increase refuses a change that adds over 1,000 a month", async () => {
  assert.deepEqual(await refusals(tenants({ payments: payments(53) })), []);
  only(await refusals(tenants({ payments: payments(54) })), {
    code: "check-failed",
    tenant: "payments",
    message: /at most 1000 USD a month, and this one adds 1012.00/,
  });
});

Deno.test("a change cannot get past a Check on cost by editing prices, or by dividing its increase", async () => {
  for (const prices of [settings(0), {}]) {
    only(await refusals({ "allot.yaml": prices, ...tenants({ payments: payments(54) }) }), {
      code: "check-failed",
      tenant: "payments",
      message: /the base's prices still apply/,
    });
  }
  const divided = tenants({ payments: payments(40), search: { parent: "org", budget: { cpu: 30 } } });
  only(await refusals(divided), { code: "check-failed", tenant: "org" });
});

Deno.test("a Check reads the cost before and after, and does not find everything free without prices", async () => {
  const rule = { expression: "false", messageExpression: "old.cost.charged + ' to ' + cost.charged" };
  const base = {
    ...BASE,
    "policies/bill.yaml": document("Check", "bill", { rules: [rule] }),
    ...tenants({ payments: payments(10, { checks: ["bill"] }) }),
  };
  const change = tenants({ payments: payments(11, { checks: ["bill"] }) });
  only(await refusals(change, base), { message: /230.00 to 253.00/ });
  const { findings } = await judgeInMemory({ ...GUARDED, "allot.yaml": {} });
  only(findings, { code: "check-inactive", tenant: "org", message: /allot.yaml has no prices/ });
});
