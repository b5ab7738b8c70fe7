import assert from "node:assert/strict";
import { max } from "../../../src/model/limit.ts";
import { assertEnough, runCount } from "../../support/runs.ts";
import { Seeded } from "../../support/seeded.ts";
import { CHANGES, randomChange } from "./changes.ts";
import { HANDOVER_MS, Simulation, TICK_MS } from "./simulation.ts";
import { accountsWith, randomPoolDocuments } from "./trees.ts";

const RUNS = runCount(40, 3);

function worstCaseOf(world, name, key) {
  const { spec, enforced, charged } = world.quotas.get(name) ?? {};
  const real = world.usage(name, key);
  return max(real, max(spec?.get(key) ?? 0n, enforced?.get(key) ?? 0n) + max(0n, real - (charged?.get(key) ?? real)));
}

/** Stricter than the documented guarantee: it also counts uncharged usage and the budgets of tenants. */
function assertInvariant(world, seed) {
  for (const [key, account] of accountsWith(world.ledger.tree, (name, key) => worstCaseOf(world, name, key))) {
    for (const node of account.tree.nodes) {
      if (account.load(node) <= account.limit(node)) continue;
      assert.fail(
        `seed ${seed}, ${world.now} ms: ${node.name} reaches ${account.load(node)} of ${account.limit(node)} ${key}`,
      );
    }
  }
}

function run(world, seed, milliseconds, each = () => {}, check = assertInvariant) {
  for (let elapsed = 0; elapsed < milliseconds; elapsed += TICK_MS) {
    const { version } = world;
    each();
    world.tick();
    if (world.version !== version) check(world, seed);
  }
}

function disturb(world, random) {
  const name = random.pick([...world.pods.keys()]);
  if (random.chance(0.03)) {
    const unit = new Map([["pods", 1000n], ["requests.cpu", BigInt(random.pick([50, 200, 300, 900, 4000]))]]);
    world.demand.set(name, { unit, count: BigInt(random.int(1, 25)), reports: random.chance(0.6) });
  } else if (random.chance(0.04)) world.demand.delete(name);
  else if (random.chance(0.1)) world.endPods(name, random.int(1, 30));
  if (random.chance(0.006)) world.elect(random.chance(0.5));
}

Deno.test("leases never exceed a limit, serve all demand that fits, and stop changing in an idle pool", () => {
  let [admitted, waiting] = [0, 0];
  for (let seed = 0; seed < RUNS; seed++) {
    const random = new Seeded(seed);
    const world = new Simulation(randomPoolDocuments(random), random);
    run(world, seed, 25_000, () => disturb(world, random));
    world.faulty = false;
    run(world, seed, 20_000);

    const accounts = accountsWith(world.ledger.tree, (name, key) => world.usage(name, key));
    for (const [name, { unit, count, reports }] of world.demand) {
      const node = world.ledger.tree.namespaces.get(name);
      const fits = [...unit].every(([key, size]) => accounts.get(key).live(node) - world.usage(name, key) >= size);
      if (!reports || count === 0n) continue;
      waiting++;
      assert.ok(!fits, `seed ${seed}: ${name} waits for a pod that fits`);
    }
    assert.equal(world.quotas.size, world.pods.size, `seed ${seed}: a namespace has no pool quota`);
    for (const [name, { spec, enforced }] of world.quotas) {
      assert.deepEqual(enforced, spec, `seed ${seed}: ${name} is left sealed`);
      const node = world.ledger.tree.namespaces.get(name);
      for (const [key, hard] of spec) {
        assert.ok(hard >= accounts.get(key).budget(node), `seed ${seed}: ${name} lent its budget`);
      }
    }
    const { writes, plans } = world;
    run(world, seed, 4000);
    assert.ok(world.plans > plans, `seed ${seed}: no leader planned during the quiet period`);
    assert.equal(world.writes, writes, `seed ${seed}: a quiet pool is still written to`);
    admitted += [...world.pods.values()].flat().length;
  }
  assert.ok(admitted > RUNS * 10, "the pools were hardly used");
  assertEnough(waiting > 0, "no demand was left waiting, so none was checked");
});

/** The namespaces that have not left for good can together reach no more than the pools had before the change. */
function assertTotal(world, totals, title) {
  const names = [...world.pods.keys()].filter((name) => !world.pruned.has(name));
  for (const name of names) assert.ok(!world.quotas.get(name)?.deleted, `${title}: ${name} lost its pool quota`);
  for (const [key, total] of totals) {
    const sum = names.reduce((sum, name) => sum + worstCaseOf(world, name, key), 0n);
    assert.ok(sum <= total, `${title}, ${world.now} ms: the namespaces can reach ${sum} of ${total} ${key}`);
  }
}

Deno.test("pools hold their total while Tenants change in any order, and then hand every lease over", () => {
  const kinds = Object.keys(CHANGES);
  for (let seed = 0; seed < Math.max(RUNS, kinds.length); seed++) {
    const [random, kind] = [new Seeded(seed), kinds[seed % kinds.length]];
    const title = `seed ${seed}, ${kind}`;
    const { before, states } = randomChange(random, kind);
    const world = new Simulation(before, random);
    const { tree, accounts } = world.ledger;
    const totals = [...accounts].map((
      [key, each],
    ) => [key, tree.roots.reduce((sum, root) => sum + each.limit(root), 0n)]);
    const holds = () => assertTotal(world, totals, title);
    const busy = (milliseconds) => run(world, seed, milliseconds, () => disturb(world, random), holds);
    busy(3000);
    for (const documents of states) {
      world.declare(documents);
      busy(random.int(0, HANDOVER_MS - 1000));
    }
    // A namespace that joins another pool brings its pods along. After the handover that pool may be overfull.
    if (tree.roots.length === 1) busy(HANDOVER_MS + 2000);
    const { placements } = world.declared;
    for (const name of world.pods.keys()) if (!placements.has(name)) world.pruned.add(name);
    world.faulty = false;
    run(world, seed, HANDOVER_MS + 8000, undefined, tree.roots.length === 1 ? holds : () => {});

    for (const [name, { loan, deleted = false }] of world.quotas) {
      assert.equal(deleted, !placements.has(name), `${title}: the pool quota of ${name}`);
      if (!deleted) assert.equal(loan.tenant, placements.get(name).member.node.parent.name, title);
    }
    const used = accountsWith(world.ledger.tree, (name, key) => world.usage(name, key));
    for (const [key, lent] of accountsWith(world.ledger.tree, (name, key) => worstCaseOf(world, name, key))) {
      for (const node of lent.tree.nodes) {
        const most = max(lent.limit(node), used.get(key).load(node));
        assert.ok(lent.load(node) <= most, `${title}: ${node.name} stays overlent in ${key}`);
      }
    }
  }
});
