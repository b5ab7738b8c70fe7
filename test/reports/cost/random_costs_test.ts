/** Prices random trees with arithmetic of its own, and holds every row of `allot cost` against it. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { costJson } from "../../../src/reports/cost/json.ts";
import { statementOf } from "../../../src/reports/cost/statement.ts";
import { document, snapshot } from "../../support/folder.ts";
import { historyOf } from "../../support/history.ts";
import { judgeInMemory } from "../../support/in_memory.ts";
import { trees, UNITS } from "../../support/random_trees.ts";
import { runs } from "../../support/runs.ts";
import { Seeded } from "../../support/seeded.ts";

const KEYS = Object.keys(UNITS);
const HOURS = 4;
/** Amounts are multiplied by this, so that an average of averages of up to four hours is still whole. */
const SCALE = 12n ** 10n;
/** How many thousandths of a core, a pod or a GiB one of the tree's units is. */
const SIZES = { "requests.cpu": 1n, "pods": 1000n, "requests.storage": 1000n << 20n };
/** Prices have four decimals. */
const CENT = 100n * 1000n * SCALE;

const sum = (all) => all.reduce((a, b) => a + b, 0n);
const larger = (a, b) => a > b ? a : b;
const mean = (hours) => {
  const known = hours.filter((each) => each !== null);
  return sum(known) / BigInt(known.length);
};

/** By node, the money that it holds and has not handed down, and the money that it uses. */
function exactCosts(specs, usage, prices) {
  const costs = new Map();
  const add = (id, charged, used) => {
    const earlier = costs.get(id) ?? { charged: 0n, used: 0n };
    costs.set(id, { charged: earlier.charged + charged, used: earlier.used + used });
  };
  for (const [key, price] of Object.entries(prices)) {
    const money = (amount) => BigInt(amount) * SIZES[key] * SCALE * price;
    const budgetOf = ({ budget }) => money(parseInt(budget[key] ?? "0"));
    const ofNamespace = (namespace) => {
      const used = usage[namespace.name][key].map((amount) => amount === null ? null : money(amount));
      const hours = used.map((each) => each === null ? null : larger(each, budgetOf(namespace)));
      add(namespace.name, mean(hours), mean(used));
      return { hours, average: mean(hours) };
    };
    const ofTenant = (name) => {
      const children = Object.keys(specs).filter((each) => specs[each].parent === name);
      const members = [...children.map(ofTenant), ...specs[name].namespaces.map(ofNamespace)];
      const hours = Array.from(
        { length: HOURS },
        (_, hour) =>
          members.some(({ hours }) => hours[hour] != null)
            ? larger(budgetOf(specs[name]), sum(members.map(({ hours, average }) => hours[hour] ?? average)))
            : null,
      );
      const handedDown = sum(members.map(({ average }) => average));
      const average = hours.some((each) => each !== null) ? mean(hours) : larger(budgetOf(specs[name]), handedDown);
      add(name, average - handedDown, 0n);
      return { hours, average };
    };
    ofTenant("t0");
  }
  return costs;
}

function rowOf(id, by, specs, labels) {
  const holder = specs[id] ? id : Object.keys(specs).find((name) => specs[name].namespaces.some((n) => n.name === id));
  if (by === "namespace") return specs[id] ? `${id} (reserved)` : id;
  if (by === "tenant") return holder;
  let name = holder;
  while (name !== undefined && !labels[name]) name = specs[name].parent;
  return labels[name] ?? "(no team)";
}

async function compare(specs, seed, hasHistory) {
  const random = new Seeded(seed);
  const prices = Object.fromEntries(
    KEYS.filter(() => random.chance(0.8)).map((key) => [key, BigInt(random.int(0, 4e5))]),
  );
  const labels = Object.fromEntries(Object.keys(specs).map((name) => [name, random.pick(["a", "b", undefined])]));
  labels[random.pick(Object.keys(specs))] = "c";
  const hourly = () => {
    const known = random.int(0, HOURS - 1);
    return random.times(HOURS, HOURS, (hour) => hour === known || random.chance(0.8) ? random.int(0, 60) : null);
  };
  const names = Object.values(specs).flatMap(({ namespaces }) => namespaces.map(({ name }) => name));
  const byKey = (make) => Object.fromEntries(KEYS.map((key) => [key, make(key)]));
  const byName = (make) => Object.fromEntries(names.map((name) => [name, byKey((key) => make(name, key))]));
  const usage = byName(() => hasHistory ? hourly() : [random.int(0, 60)]);
  const written = (name, key) => usage[name][key].map((each) => each === null ? null : `${each}${UNITS[key][0]}`);
  const monthly = Object.fromEntries(Object.entries(prices).map(([key, price]) => [key, Number(price) / 1e4]));
  const files = Object.fromEntries(
    Object.entries(specs).map(([name, spec]) => [
      `tenants/${name}.yaml`,
      document("Tenant", name, spec, labels[name] && { labels: { team: labels[name] } }),
    ]),
  );
  const { verdict } = await judgeInMemory(
    { ...files, "allot.yaml": { prices: { currency: "USD", monthly } } },
    hasHistory && names.length > 0
      ? { history: historyOf(byName(written)) }
      : { usage: snapshot(byName((name, key) => written(name, key)[0])) },
  );
  const exact = [...exactCosts(specs, usage, prices)];
  const cents = (text) => BigInt(text.replace(".", ""));
  const assertNear = (text, money, most, what) => {
    const distance = cents(text) * CENT - money;
    assert.ok(larger(distance, -distance) <= most, `${what}: ${text}, against ${money / CENT} cents`);
  };
  for (const by of ["tenant", "namespace", "team"]) {
    const { rows, total } = costJson(statementOf(verdict, by));
    for (const field of ["charged", "used"]) {
      const moneyIn = (row) =>
        sum(exact.filter(([id]) => rowOf(id, by, specs, labels) === row).map(([, c]) => c[field]));
      for (const row of rows) assertNear(row[field], moneyIn(row.name), CENT, `${field} of ${row.name}`);
      assertNear(total[field], sum(exact.map(([, each]) => each[field])), CENT / 2n + CENT / 10n ** 6n, field);
    }
    for (const field of ["charged", "used", "idle"]) {
      assert.equal(sum(rows.map((row) => cents(row[field]))), cents(total[field]), field);
    }
    for (const row of [...rows, total]) {
      assert.ok(cents(row.idle) >= 0n && cents(row.used) + cents(row.idle) === cents(row.charged), JSON.stringify(row));
    }
  }
}

for (const [source, hasHistory] of [["a snapshot", false], ["a history with gaps", true]]) {
  Deno.test(`the rows for ${source} are within a cent of the exact cost, and add up to the total`, async () => {
    const property = fc.asyncProperty(
      trees(["Split", "Shared"]),
      fc.nat(),
      (specs, seed) => compare(specs, seed, hasHistory),
    );
    await fc.assert(property, runs(150, 10));
  });
}
