/** Property tests of fleets. ALLOT_FUZZ_RUNS sets how many seeds each tries, and ALLOT_FUZZ_SEED the first. */
import assert from "node:assert/strict";
import { isError, isUnwaivable } from "../../src/model/finding.ts";
import { readSnapshots } from "../../src/usage/read_snapshot.ts";
import { snapshot } from "../support/folder.ts";
import { runs } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { byHand, fleetBudgetOf, heldBy } from "./random_fleets/by_hand.ts";
import { EDITS } from "./random_fleets/edits.ts";
import { isBeneath, judged, KEYS, outputOf, placementOf, randomFleet } from "./random_fleets/fleet.ts";

/** Runs `property` on one fleet for each seed. Unless `mayFail`, the fleet passes the gate. */
async function forFleets(count, property, { mayFail = false } = {}) {
  const { seed: first, numRuns } = runs(count);
  for (let seed = first; seed < first + numRuns; seed++) {
    const random = new Seeded(seed);
    let fleet, verdict;
    for (let attempt = 0; !verdict || !(verdict.ok || mayFail); attempt++) {
      assert.ok(attempt < 200, `seed ${seed} gave no fleet that passes`);
      verdict = await judged(fleet = randomFleet(random));
    }
    await Promise.try(property, fleet, verdict, random).catch((cause) => {
      throw new Error(`ALLOT_FUZZ_SEED=${seed}: ${JSON.stringify(fleet)}`, { cause });
    });
  }
}

/** Every namespace of the fleet uses this many of each key. */
function usageOf({ tenants }, amount) {
  const names = Object.values(tenants).flatMap(({ namespaces }) => namespaces.map(({ name }) => name));
  const used = names.map((name) => [name, Object.fromEntries(KEYS.map((key) => [key, amount()]))]);
  return readSnapshots([{ name: "usage.json", text: snapshot({ other: {}, ...Object.fromEntries(used) }) }]);
}

Deno.test("a tenant's quotas over all clusters never add up to more than its fleet budget", async () => {
  let spent = 0;
  await forFleets(40, (fleet, verdict) => {
    const [output, trees] = [Object.entries(outputOf(verdict)), byHand(fleet)];
    for (const [name, spec] of Object.entries(fleet.tenants)) {
      for (const key of KEYS.filter((key) => fleetBudgetOf(spec, key) !== undefined)) {
        const total = output.reduce((sum, [cluster, objects]) => sum + heldBy(trees[cluster], name, objects, key), 0);
        assert.ok(total <= fleetBudgetOf(spec, key), `${name} holds ${total} ${key}`);
        if (total === fleetBudgetOf(spec, key)) spent++;
      }
    }
  });
  assert.ok(spent >= runs(40).numRuns / 8, `only ${spent} budgets were handed out whole`);
});

Deno.test("a cluster's output is that of its repository written out by hand", async () => {
  const kinds = new Set();
  await forFleets(30, async (fleet, verdict) => {
    const output = outputOf(verdict);
    for (const [cluster, repository] of Object.entries(byHand(fleet))) {
      assert.deepEqual(output[cluster], outputOf(await judged(repository)), cluster);
      for (const { kind } of output[cluster]) kinds.add(kind);
    }
  });
  assert.ok(["ResourceQuota", "LimitRange", "Tenant"].every((kind) => kinds.has(kind)), [...kinds].join());
});

Deno.test("the order of files, clusters and groups changes nothing", () =>
  forFleets(20, async (fleet, verdict, random) => {
    const shuffle = (list) => list.map((item) => [random.next(), item]).sort(([a], [b]) => a - b).map(([, x]) => x);
    const shuffled = JSON.parse(JSON.stringify(fleet), (key, value) => {
      if (!["tenants", "clusters", "groups"].includes(key)) return value;
      return Array.isArray(value) ? shuffle(value) : Object.fromEntries(shuffle(Object.entries(value)));
    });
    const change = await judged(shuffled, { base: fleet, by: "@nobody" });
    assert.deepEqual([change.ok, change.changeClass], [true, "none"]);
    assert.equal(JSON.stringify(outputOf(change)), JSON.stringify(outputOf(verdict)));
  }));

Deno.test("a fleet that equals its base passes, unless it has an error that cannot be waived", async () => {
  let excused = 0;
  await forFleets(40, async (fleet, _, random) => {
    const top = fleet.tenants.t0;
    top.fleet = { ...top.fleet, failover: random.chance(0.5) };
    const { findings } = await judged(fleet, {
      base: fleet,
      by: "@nobody",
      usage: usageOf(fleet, () => random.int(0, 20)),
    });
    assert.deepEqual(
      findings.filter((each) => isError(each) && !isUnwaivable(each.code)).map(({ message }) => message),
      [],
    );
    if (findings.some(({ inherited, code }) => inherited && /below-usage|no-failover-room/.test(code))) excused++;
  }, { mayFail: true });
  assert.ok(excused >= runs(40).numRuns / 8, `only ${excused} had an error to inherit`);
});

/** The fleet after a team gives itself a namespace with no limit, which takes whatever the team may have. */
function withGreedy(fleet, team) {
  const greedy = structuredClone(fleet);
  greedy.tenants[team].namespaces.push({ name: "greedy" });
  return greedy;
}

/** What a team holds in each cluster and in all. Undefined if some cluster does not render. */
async function holdingsOf(fleet, team, { countsCaps = false } = {}) {
  const held = {};
  for (const [cluster, repository] of Object.entries(byHand(fleet))) {
    const verdict = await judged(repository);
    if (!verdict.ok) return undefined;
    const objects = outputOf(verdict);
    for (const key of KEYS) {
      held[`${key} in ${cluster}`] = heldBy(repository, team, objects, key, countsCaps);
      held[`${key} in all`] = (held[`${key} in all`] ?? 0) + held[`${key} in ${cluster}`];
    }
  }
  return held;
}

Deno.test("no change that passes on a team's own word raises what it could hold, in a cluster or in all", async () => {
  const counts = { passed: 0, refused: 0 };
  await forFleets(25, async (base, _, random) => {
    const team = random.pick(Object.keys(base.tenants).slice(1));
    const held = await holdingsOf(base, team);
    const before = await holdingsOf(withGreedy(base, team), team, { countsCaps: true });
    const passes = async (head, base) =>
      (await judged(head, { base, by: `@${team}`, usage: usageOf(base, () => 0) })).ok;
    let fleet = base;
    for (let step = 0; before && step < 6; step++) {
      const head = structuredClone(fleet);
      const own = Object.keys(head.tenants).filter((name) => isBeneath(head, name, team));
      const name = random.pick(random.chance(0.85) ? own : Object.keys(head.tenants));
      const edit = random.pick(Object.keys(EDITS));
      EDITS[edit](random, head.tenants[name], head, placementOf(head, name));
      const ok = await passes(head, fleet);
      counts[ok ? "passed" : "refused"]++;
      if (!ok) continue;
      fleet = head;
      for (const key of KEYS) {
        const [was, is] = [base, head].map(({ tenants }) => fleetBudgetOf(tenants[team], key) ?? Infinity);
        assert.ok(is <= was, `"${edit}" raised the fleet budget of ${team} from ${was} to ${is} ${key}`);
      }
      const greedy = withGreedy(head, team);
      const most = await holdingsOf(await passes(greedy, head) ? greedy : head, team);
      // Each result is compared with the first base, so that two steps cannot give what one is refused.
      for (const [what, is] of Object.entries(most ?? {})) {
        const message = `${team} got ${is} ${what}, had ${held[what]} and could have ${
          before[what]
        }, by "${edit}" on ${name}`;
        assert.ok(is <= Math.max(held[what], before[what]), `${message}:\n${JSON.stringify(head)}`);
      }
    }
  });
  assert.ok(Math.min(counts.passed, counts.refused) >= runs(25).numRuns, JSON.stringify(counts));
});
