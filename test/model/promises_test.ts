import assert from "node:assert/strict";
import * as fc from "fast-check";
import { judge } from "../../src/gate/judge.ts";
import { MemoryStore } from "../../src/input/files/memory_store.ts";
import { Source } from "../../src/input/files/source.ts";
import { load } from "../../src/load.ts";
import { render } from "../../src/render.ts";
import { asJson, asYaml } from "../../src/output/print.ts";
import { parseQuantity } from "../../src/model/quantity.ts";
import { Account } from "../../src/model/account.ts";
import { split } from "../../src/model/split.ts";
import { document, snapshot, tenants } from "../support/folder.ts";
import { trees, UNITS } from "../support/random_trees.ts";
import { assertEnough, runs } from "../support/runs.ts";

const LENIENT = { severity: { "below-usage": "off", "exceeds-available": "off", "needs-watcher": "off" } };
const valueOf = (text) => parseQuantity(text).value;

/** Judges files that exist only in memory, because these tests run the gate over a thousand times. */
async function judgeFiles(files, { settings = {}, usage, now } = {}) {
  const all = { ...files, "allot.yaml": { ...settings, snapshot: usage && "usage.json" }, "usage.json": usage ?? "" };
  const texts = Object.entries(all).map(([path, value]) => [
    path,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  const source = new Source(new MemoryStore(new Map(texts)), "");
  return judge(await load({ root: "", dir: "", isGit: false, isClone: true, source }, { base: false, now }), "stream");
}

async function manifestsOf(files, options = {}) {
  const { findings, manifests } = render(await judgeFiles(files, { ...options, settings: LENIENT }));
  assert.deepEqual(findings.filter(({ severity }) => severity === "error").map(({ message }) => message), []);
  return manifests;
}

async function hardOf(specs) {
  const { items } = JSON.parse(asJson(await manifestsOf(tenants(specs))));
  return Object.fromEntries(items.map(({ metadata, spec }) => [metadata.namespace, spec.hard]));
}

function namespacesUnder(specs, name) {
  const children = Object.keys(specs).filter((other) => specs[other].parent === name);
  return [...specs[name].namespaces, ...children.flatMap((child) => namespacesUnder(specs, child))];
}

Deno.test("sound: the quotas under a tenant never add up to more than its limit, and every budget is met", async () => {
  let bounded = 0;
  await fc.assert(
    fc.asyncProperty(trees(), async (specs) => {
      const hard = await hardOf(specs);
      for (const [name, { budget, ceiling }] of Object.entries(specs)) {
        for (const [key, cap] of Object.entries({ ...budget, ...ceiling })) {
          const total = namespacesUnder(specs, name).reduce(
            (sum, namespace) => sum + valueOf(hard[namespace.name][key]),
            0n,
          );
          assert.ok(total <= valueOf(cap), `${key} under ${name}`);
          if (total > 0n) bounded++;
        }
      }
      for (const { name, budget, ceiling } of namespacesUnder(specs, "t0")) {
        for (const [key, least] of Object.entries(budget)) assert.ok(valueOf(hard[name][key]) >= valueOf(least));
        for (const [key, most] of Object.entries({ ...budget, ...ceiling })) {
          assert.ok(valueOf(hard[name][key]) <= valueOf(most));
        }
      }
    }),
    runs(300),
  );
  assertEnough(bounded > 300, `only ${bounded} limits had a quota beneath them`);
});

Deno.test("repeatable: the rendered bytes do not depend on usage, the clock, or the order and names of files", async () => {
  let withQuotas = 0;
  const scenarios = fc.tuple(trees(["Split", "Shared", "Leased"]), fc.nat(500), fc.nat());
  await fc.assert(
    fc.asyncProperty(scenarios, async ([specs, used, turn]) => {
      const backwards = (amounts) => Object.fromEntries(Object.entries(amounts).reverse());
      const documents = Object.entries(specs).map(([name, spec]) =>
        document("Tenant", name, { ...spec, budget: backwards(spec.budget), namespaces: spec.namespaces.toReversed() })
      );
      documents.push(...documents.splice(0, turn % documents.length));
      const usage = snapshot(
        Object.fromEntries(namespacesUnder(specs, "t0").map(({ name }) => [name, { pods: String(used) }])),
      );
      const other = await manifestsOf({ "tenants/z/all.json": JSON.stringify(documents) }, { usage, now: turn * 1000 });
      assert.equal(asYaml(other), asYaml(await manifestsOf(tenants(specs))));
      if (asYaml(other).includes("kind: ResourceQuota")) withQuotas++;
    }),
    runs(100),
  );
  assertEnough(withQuotas > 30, `only ${withQuotas} trees rendered a quota`);
});

Deno.test("exact: the quotas that divide a whole budget add up to it, to the last thousandth", async () => {
  const amounts = fc.tuple(
    fc.bigInt(10n ** 6n, 10n ** 20n),
    fc.bigInt(1n, 10n ** 8n),
    fc.array(fc.integer({ min: 1, max: 10 ** 6 }), { minLength: 1, maxLength: 9 }),
  );
  await fc.assert(
    fc.asyncProperty(amounts, async ([bytes, millis, weights]) => {
      const namespaces = weights.map((weight, i) => ({ name: `n${i}`, weight }));
      const hard = Object.values(
        await hardOf({ t: { budget: { storage: String(bytes), cpu: `${millis}m` }, namespaces } }),
      );
      const total = (key) => hard.reduce((sum, limits) => sum + valueOf(limits[key]), 0n);
      assert.deepEqual([total("requests.storage"), total("requests.cpu")], [bytes * 1000n, millis]);
    }),
    runs(150),
  );
});

Deno.test("raising a root's budget never lowers a quota beneath it", async () => {
  let raised = 0;
  await fc.assert(
    fc.asyncProperty(trees(), fc.nat(50), async (specs, more) => {
      const withRoot = (extra) => {
        const budget = Object.fromEntries(
          Object.entries(UNITS).map(([key, [unit]]) => [key, `${1300 + extra}${unit}`]),
        );
        return { ...specs, t0: { ...specs.t0, budget, ceiling: {} } };
      };
      const [before, after] = [await hardOf(withRoot(0)), await hardOf(withRoot(more))];
      for (const [name, limits] of Object.entries(before)) {
        for (const [key, limit] of Object.entries(limits)) {
          assert.ok(valueOf(after[name][key]) >= valueOf(limit));
          if (after[name][key] !== limit) raised++;
        }
      }
    }),
    runs(80),
  );
  assertEnough(raised > 30, `only ${raised} quotas rose`);
});

Deno.test("the bulk split equals handing out unit by unit", async () => {
  const recipient = fc.record({ weight: fc.bigInt(1n, 7n), room: fc.option(fc.bigInt(1n, 200n)) });
  await fc.assert(
    fc.property(
      fc.bigInt(0n, 600n),
      fc.constantFrom(1n, 7n, 10n),
      fc.array(recipient, { maxLength: 6 }),
      (spare, unit, recipients) => {
        const parts = recipients.map(() => 0n);
        for (let left = spare; left > 0n;) {
          const open = [...recipients.keys()].filter((i) =>
            recipients[i].room === null || parts[i] < recipients[i].room
          );
          if (open.length === 0) break;
          const next = open.reduce((a, b) => parts[b] * recipients[a].weight < parts[a] * recipients[b].weight ? b : a);
          const given = [unit, left, (recipients[next].room ?? spare + unit) - parts[next]].reduce((a, b) =>
            a < b ? a : b
          );
          parts[next] += given;
          left -= given;
        }
        assert.deepEqual(split(spare, unit, recipients), parts);
      },
    ),
    runs(3000),
  );
});

Deno.test("the budget that a finding reports as fits passes, and one unit more fails", async () => {
  let advised = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(30), { minLength: 1, maxLength: 3 }),
      fc.nat(20),
      fc.constantFrom("Split", "Shared"),
      async (uses, reserved, sharing) => {
        const usage = snapshot(Object.fromEntries(uses.map((pods, i) => [`n${i}`, { pods }])));
        const org = { budget: { pods: 100 }, sharing, namespaces: uses.map((_, i) => `n${i}`) };
        const ask = (pods) =>
          judgeFiles(
            tenants({
              org,
              fixed: { parent: "org", budget: { pods: reserved } },
              greedy: { parent: "org", budget: { pods } },
            }),
            { usage },
          );
        const fits = (await ask(100)).findings.find(({ code }) => code === "exceeds-available")?.fits;
        if (fits === undefined || !(await ask(0)).ok) return;
        advised++;
        const pods = Number(fits / 1000n);
        assert.deepEqual([(await ask(pods)).ok, (await ask(pods + 1)).ok], [true, false]);
      },
    ),
    runs(100),
  );
  assertEnough(advised > 30, `only ${advised} findings had a budget that fits`);
});

Deno.test("an account that is revised with trials equals the account of a tree that declares their values", async () => {
  const figures = ["budget", "cap", "promised", "want", "limit", "bound", "load", "live", "overload"];
  const trial = fc.record({ at: fc.nat(), field: fc.constantFrom("budget", "ceiling"), pods: fc.nat(80) });
  const drawn = [trees(["Split", "Shared"]), fc.array(trial, { minLength: 1, maxLength: 4 }), fc.nat(9)] as const;
  await fc.assert(
    fc.asyncProperty(...drawn, async (specs, trials, used) => {
      const names = namespacesUnder(specs, "t0");
      const usage = snapshot(Object.fromEntries(names.map((name, i) => [name, { pods: used * i }])));
      const { ledger } = await judgeFiles(tenants(specs), { usage });
      const nodes = ledger.tree.nodes;
      let revised = new Account(ledger.tree, "pods", ledger.usage);
      for (const { at, field, pods } of trials) {
        const [node, value, earlier] = [nodes[at % nodes.length], BigInt(pods) * 1000n, revised];
        revised = earlier.with([{ node, field, value }]);
        node[field] = new Map([...node[field], ["pods", { value }]]);
        const whole = new Account({ ...ledger.tree }, "pods", ledger.usage);
        for (const figure of figures) {
          assert.deepEqual(
            nodes.map((each) => revised[figure](each)),
            nodes.map((each) => whole[figure](each)),
            figure,
          );
        }
        for (const each of nodes.filter((each) => !revised.revised.includes(each))) {
          for (const figure of ["bound", "load"]) assert.equal(revised[figure](each), earlier[figure](each), figure);
        }
      }
    }),
    runs(100),
  );
});
