import assert from "node:assert/strict";
import { eachCluster } from "../../src/gate/fleet/each_cluster.ts";
import { labelOf } from "../../src/model/tree.ts";
import { snapshot } from "../support/folder.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { assertEnough, seeds } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { advise, cpuHistory, editsOf, judgeFleet } from "./peaks_support.ts";
import { randomScenario } from "./random_scenario.ts";

const HOURS = 8 * 24;

function randomSpecs(random) {
  const specs = { org: { budget: { cpu: random.int(80, 200) } } };
  for (const name of random.times(2, 5, (i) => `t${i}`)) {
    const parent = random.pick(Object.keys(specs));
    const most = specs[parent].budget?.cpu ?? 40;
    specs[name] = {
      parent,
      namespaces: random.times(1, 3, (i) => ({
        name: `${name}-${i}`,
        ...random.chance(0.3) && { budget: { cpu: random.int(1, 12) } },
        ...random.chance(0.15) && { ceiling: { cpu: random.int(12, 20) } },
        ...random.chance(0.2) && { weight: 3 },
      })),
      ...random.chance(0.8) && { budget: { cpu: random.int(Math.ceil(most / 6), Math.ceil(most / 2)) } },
      ...random.chance(0.2) && { sharing: "Shared" },
    };
  }
  return specs;
}

/** The hourly CPU of each namespace. A few began only three days ago. */
function randomDemand(random, specs) {
  return Object.fromEntries(
    Object.values(specs).flatMap(({ namespaces = [] }) => namespaces).map(({ name }) => {
      const [peak, when, first] = [
        random.pick([1, 2, 3, 5, 9]),
        random.int(0, HOURS - 1),
        random.chance(0.06) ? 120 : 0,
      ];
      return [name, Array.from({ length: HOURS }, (_, hour) => hour < first ? null : hour === when ? peak : 0.5)];
    }),
  );
}

const namespacesOf = (node) => node.kind === "namespace" ? [node.name] : node.members.flatMap(namespacesOf);

/** For each node of each cluster: its limit, and its peak as worked out here. */
function figuresOf(whole, demands) {
  return eachCluster(whole).flatMap(([, { ledger }], i) =>
    ledger.tree.nodes.map((node) => {
      const series = namespacesOf(node).map((name) => demands[i][name]);
      const sums = Array.from({ length: HOURS }, (_, hour) => series.reduce((sum, each) => sum + each[hour], 0));
      return {
        label: labelOf(node),
        limit: Number(ledger.accounts.get("requests.cpu").bound(node) ?? Infinity) / 1000,
        budget: ledger.accounts.get("requests.cpu").budget(node),
        peak: Math.max(...sums),
        isShort: series.some((each) => each.includes(null)),
      };
    })
  );
}

Deno.test("on random estates and fleets, suggestions keep the floor, and a second run adds nothing", async () => {
  const seen = { fit: 0, idle: 0, full: 0, said: 0 };
  for (const seed of seeds(120, 8)) {
    const random = new Seeded(seed);
    const specs = randomSpecs(random);
    const demands = [randomDemand(random, specs), randomDemand(random, specs)];
    const usage = random.chance(0.6)
      ? snapshot(Object.fromEntries(Object.keys(demands[0]).map((name) => [name, { "requests.cpu": "500m" }])))
      : undefined;
    const { isFleet, base, files } = randomScenario(random, specs, 90);
    const verdict = isFleet
      ? await judgeFleet(files, demands.map(cpuHistory), usage && { 0: usage, 1: usage })
      : (await judgeInMemory(files, { base, usage, history: cpuHistory(demands[0]) })).verdict;
    assert.ok(verdict.isComplete, `seed ${seed}`);
    const kinds = random.pick([["fit"], ["idle"], ["full"], ["idle", "full"], ["fit", "idle", "full"]]);
    const headroom = random.pick([0, 20, 50, 50, 150]);
    const advice = advise(verdict, kinds, { headroom });
    const text = advice.suggestions.map(({ message }) => message).join("\n");
    const before = figuresOf(verdict, demands);
    for (const [i, { label, limit, budget, peak, isShort }] of figuresOf(advice.result.whole, demands).entries()) {
      const where = `seed ${seed}: ${label} goes from ${before[i].limit} to ${limit}, with a peak of ${peak}\n${text}`;
      if (isShort && !isFleet && !kinds.includes("fit")) assert.equal(budget, before[i].budget, where);
      if (limit === before[i].limit || limit * 100 >= peak * (100 + headroom) - 1e-6) continue;
      assert.ok(text.includes(`the edit leaves ${label} a limit of`), where);
      if (limit < before[i].limit) assert.ok(limit >= peak && kinds.includes("fit"), where);
      seen.said++;
    }
    assert.deepEqual(editsOf(advise(advice.result.whole, kinds, { headroom })), [], `seed ${seed}`);
    for (const { kind, edits } of advice.suggestions) seen[kind] += Number(edits.length > 0);
  }
  assertEnough(Object.values(seen).every((count) => count >= 10), JSON.stringify(seen));
});
