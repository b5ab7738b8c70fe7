import assert from "node:assert/strict";
import { parse } from "csv-parse/sync";
import { costCsv } from "../../../src/reports/cost/csv.ts";
import { costJson } from "../../../src/reports/cost/json.ts";
import { statementOf } from "../../../src/reports/cost/statement.ts";
import { fleet } from "../../fleet/advice_support.ts";
import { runFleet, THREE } from "../../fleet/support.ts";
import { document, snapshot, tenants } from "../../support/folder.ts";
import { only } from "../../support/gate.ts";
import { historyOf } from "../../support/history.ts";
import { judgeInMemory } from "../../support/in_memory.ts";

const priced = (monthly, currency = "USD") => ({ "allot.yaml": { prices: { currency, monthly } } });
const team = (budget, more = {}) => tenants({ team: { budget, namespaces: ["shop"], ...more } });

async function costOf(files, scenario = {}, by = "tenant") {
  const json = costJson(statementOf((await judgeInMemory(files, scenario)).verdict, by));
  return { ...json, lines: json.rows.map((row) => Object.values(row).filter(Boolean).join(" ")) };
}

Deno.test("a tenant is charged for its namespaces and for what it has not handed down", async () => {
  const files = {
    ...priced({ cpu: 23, memory: "3.10" }),
    ...tenants({
      org: { budget: { cpu: 20, memory: "4Gi", pods: 9 } },
      pay: { parent: "org", budget: { cpu: 16 }, namespaces: [{ name: "api", budget: { cpu: 6 } }, "web"] },
    }),
  };
  const usage = snapshot({ api: { cpu: 2, memory: "512Mi" }, web: { cpu: 8, memory: 0 } });
  const { lines, total, unpriced } = await costOf(files, { usage });
  assert.deepEqual(lines, ["pay 369.55 231.55 138.00", "org 102.85 0.00 102.85"]);
  assert.deepEqual([total.charged, unpriced], ["472.40", ["pods"]]);
  assert.deepEqual((await costOf(files, { usage }, "namespace")).lines, [
    "web 184.00 184.00 0.00",
    "api 139.55 47.55 92.00",
    "org (reserved) 102.85 0.00 102.85",
    "pay (reserved) 46.00 0.00 46.00",
  ]);
});

Deno.test("what is reserved where usage is unknown is not called idle", async () => {
  const { lines, notes } = await costOf({ ...priced({ cpu: 10 }), ...team({ cpu: 4 }) });
  assert.deepEqual(lines, ["team 40.00 0.00 0.00 40.00"]);
  assert.match(notes.join(), /no snapshot/);
});

Deno.test("a storage class is paid once, at its own price, and a price of 0 says free", async () => {
  const FAST = "fast.storageclass.storage.k8s.io/requests.storage";
  const budget = { "requests.storage": "100Gi", [FAST]: "40Gi", "pods": 5 };
  const usage = snapshot({ shop: { "requests.storage": "30Gi", [FAST]: "10Gi" } });
  const both = await costOf({ ...priced({ "requests.storage": 1, [FAST]: 3, "pods": 0 }), ...team(budget) }, { usage });
  assert.deepEqual([both.lines, both.unpriced], [["team 180.00 50.00 130.00"], []]);
  const wider = await costOf({ ...priced({ "requests.storage": 1 }), ...team(budget) }, { usage });
  assert.deepEqual(wider.notes, [
    `No price, so counted only as part of requests.storage: ${FAST}.`,
    "No price, so not counted: pods.",
  ]);
});

Deno.test("nobody pays for capacity that an overcommitted root does not have", async () => {
  const member = (name) => ({ parent: "org", budget: { cpu: 10 }, namespaces: [name] });
  const files = {
    ...priced({ cpu: 1 }),
    ...tenants({ org: { budget: { cpu: 10 }, overcommit: { cpu: 2 } }, a: member("a"), b: member("b") }),
  };
  const { lines, notes } = await costOf(files, { usage: snapshot({ a: { cpu: 4 }, b: { cpu: 0 } }) });
  assert.deepEqual(lines, ["a 6.25 4.00 2.25", "b 3.75 0.00 3.75", "org 0.00 0.00 0.00"]);
  assert.match(notes.join(), /org overcommits requests.cpu/);
});

Deno.test("a history is claimed hour by hour, and a gap is not zero", async () => {
  const files = { ...priced({ cpu: 1 }), ...team({ cpu: 10 }) };
  const { lines, notes } = await costOf(files, { history: historyOf({ shop: { "requests.cpu": [0, null, 20] } }) });
  assert.deepEqual(lines, ["team 15.00 10.00 5.00"]);
  assert.match(notes.join(), /known hours only: requests.cpu in shop/);
});

Deno.test("a label that no tenant has, and a repository without prices, are refused", async () => {
  const files = { "tenants/a.yaml": document("Tenant", "a", {}, { labels: { "cost-center": "7" } }) };
  await assert.rejects(costOf({ ...files, ...priced({ cpu: 1 }) }, {}, "cost-centre"), /cost-center/);
  await assert.rejects(costOf(files), /allot.yaml has no prices/);
});

const BAD_PRICES = {
  "a decimal comma": ['{ currency: EUR, monthly: { cpu: "3,10" } }', /without commas/],
  "a decimal comma that YAML takes for the end of the entry": ["{ currency: EUR, monthly: { cpu: 3,10 } }", /10/],
  "a sign of the currency": ["{ currency: USD, monthly: { cpu: $23 } }", /the number alone/],
  "a negative price": ["{ currency: USD, monthly: { cpu: -1 } }", /0 or more/],
  "a quantity": ["{ currency: USD, monthly: { cpu: 500m } }", /is not a price/],
  "no currency": ["{ monthly: { cpu: 1 } }", /need a currency/],
  "a currency in words": ["{ currency: euros, monthly: { cpu: 1 } }", /three capitals/],
  "one key twice": ["{ currency: USD, monthly: { cpu: 1, requests.cpu: 2 } }", /two spellings/],
  "requests and limits": ["{ currency: USD, monthly: { cpu: 1, limits.cpu: 2 } }", /paid for twice/],
  "a misspelled key": ["{ currency: USD, monthly: { request.cpu: 1 } }", /requests\.cpu/],
  "an unknown scope": ["{ currency: USD, monthly: { cpu@spot: 1 } }", /no QuotaScope is named "spot"/],
};

for (const [name, [prices, message]] of Object.entries(BAD_PRICES)) {
  Deno.test(`prices with ${name} are refused where they stand`, async () => {
    const { errors } = await judgeInMemory({ "allot.yaml": `\nprices: ${prices}\n`, ...team({ cpu: 1 }) });
    only(errors, { file: "allot.yaml", line: 2, message });
  });
}

Deno.test("a cluster's prices replace the common ones, in one currency", async () => {
  const withUs = (prices) =>
    fleet({}, {
      clusters: { ...THREE, "us-1": { groups: ["prod"], prices } },
      ...priced({ cpu: 2, pods: 1 })["allot.yaml"],
    });
  const { rows } = costJson(statementOf((await runFleet(withUs({ monthly: { cpu: 5 } }))).verdict, "tenant"));
  assert.deepEqual(
    rows.filter(({ name }) => name === "payments").map(({ cluster, charged }) => `${cluster} ${charged}`),
    ["us-1 360.00", "eu-1 328.00", "dev 28.00"],
  );
  const totals = costJson(statementOf((await runFleet(withUs({ monthly: { cpu: 5 } }))).verdict, "cluster")).rows;
  assert.deepEqual(totals.map(({ name, charged }) => `${name} ${charged}`), [
    "us-1 1500.00",
    "dev 1200.00",
    "eu-1 1200.00",
  ]);
  only((await runFleet(withUs({ currency: "EUR", monthly: { cpu: 5 } }))).errors, { message: /convert these prices/ });
});

Deno.test("a name stays text in a spreadsheet", () => {
  const risky = ["=1+1", "+1", "-1", "@x", "007", "1e5", "3-4", "dec-1", "Mai 2027", "true", " =1", "\t=1"];
  const plain = ["payments", "market-1", "(no team)", 'a,"b"', "a;=1", "Zürich"];
  const amounts = { charged: 123456n, used: 5n, idle: 123451n, unknown: 0n };
  const rows = [...risky, ...plain].map((name) => ({ name, ...amounts }));
  const csv = costCsv({ currency: "USD", by: "team", rows, total: amounts, unpriced: [], notes: [] });
  assert.deepEqual(parse(csv), [
    ["name", "charged", "used", "idle"],
    ...[...risky.map((name) => `'${name}`), ...plain].map((name) => [name, "1234.56", "0.05", "1234.51"]),
  ]);
  assert.match(csv, /^"a;=1",/m);
});
