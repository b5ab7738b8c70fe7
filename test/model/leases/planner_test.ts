import assert from "node:assert/strict";
import { LeasePlanner } from "../../../src/model/leases/planner.ts";
import { PoolAccount } from "../../../src/model/leases/pool_account.ts";
import { openLedger } from "../../../src/model/ledger.ts";
import { max } from "../../../src/model/limit.ts";
import { poolsOf } from "../../../src/model/pools.ts";
import { Seeded } from "../../support/seeded.ts";
import { accountsWith, randomPool, tenant, treeOf } from "./trees.ts";

const holdings = (amounts) => new Map(Object.entries(amounts).map(([key, amount]) => [key, BigInt(amount * 1000)]));
const pool = (budget, namespaces) => [tenant("pool", { sharing: "Leased", budget, namespaces })];
const pods = (count) => ({ pods: count });
const wanting = (count, unit = pods(1)) => [{ unit: holdings(unit), count: BigInt(count) }];

/** Plans at each of `times`, by default far enough apart for usage to settle, and returns the last plan. */
function planFor(documents, states, times = [0, 60_000], planner = new LeasePlanner("now", 400)) {
  const ledger = openLedger(treeOf(documents), undefined);
  const [{ root, members }] = poolsOf(ledger);
  const borrowers = members.map((member) => {
    const none = Object.fromEntries(member.keys.map((key) => [key, 0]));
    const { hard, enforced = hard, used = none, real = used, term = "now", refusedDemand = [], moving } =
      states[member.node.name];
    const quota = hard &&
      { spec: holdings(hard), enforced: holdings(enforced), charged: holdings(used), term, sealed: false };
    // With no largest object, no namespace counts as full.
    const counted = new Map([...holdings(real)].map(([key, total]) => [key, { total, largest: 0n }]));
    return {
      ...member,
      active: true,
      quotas: new Map(quota ? [["allot.pool", quota]] : []),
      counted,
      refusedDemand,
      moving,
    };
  });
  const former = (states.former ?? []).map(({ hard, term = "now", placed = false }) => ({
    namespace: "gone",
    quota: "allot.pool",
    state: { spec: holdings(hard), enforced: holdings(hard), charged: holdings(pods(0)), term, sealed: false },
    lenders: [root],
    active: true,
    counted: new Map(),
    placed,
  }));
  return times.map((now) => planner.plan(ledger, root, borrowers, former, now)).at(-1);
}

/** Returns the plan's steps as "action hard", by namespace. */
function stepsFor(...args) {
  const { steps } = planFor(...args);
  const text = ({ action, hard }) => [action, ...[...hard.values()].map((amount) => Number(amount) / 1000)].join(" ");
  return Object.fromEntries(steps.map((step) => [step.borrower.node.name, text(step)]));
}

const TWO = pool(pods(20), ["a", "b"]);
const ASKS = { hard: pods(10), used: pods(10), refusedDemand: wanting(6) };

const CASES = {
  "the lease of a namespace that has left is not lent again": [
    TWO,
    { a: ASKS, b: { hard: pods(0) }, former: [{ hard: pods(5) }] },
    { a: "set 15" },
  ],
  "nothing is raised until a former lease is claimed": [
    TWO,
    { a: ASKS, b: { hard: pods(0) }, former: [{ hard: pods(5), term: "earlier" }] },
    {},
  ],
  "a lease that has moved to another pool cuts no lease in this one": [
    TWO,
    { a: { hard: pods(10) }, b: { hard: pods(10) }, former: [{ hard: pods(5), placed: true }] },
    {},
  ],
  "a moving lease is not even raised to its new budget": [
    pool(pods(20), [{ name: "a", budget: pods(10) }, "b"]),
    { a: { hard: pods(4), moving: true }, b: { hard: pods(10) } },
    {},
  ],
  "a moving lease is not raised, and keeps the keys of its former pool": [
    TWO,
    { a: { ...ASKS, moving: true }, b: { hard: { "pods": 2, "requests.cpu": 1 }, moving: true } },
    {},
  ],
  "an idle pool is not edited, even if its leases are uneven": [
    TWO,
    { a: { hard: pods(13), used: pods(2) }, b: { hard: pods(7) } },
    {},
  ],
  "a new quota starts at the greater of usage and budget": [
    pool(pods(20), ["a", { name: "b", budget: pods(4) }]),
    { a: { real: pods(3) }, b: {} },
    { a: "create 3", b: "create 4" },
  ],
  "the donor is lowered before the receiver is raised": [TWO, { a: ASKS, b: { hard: pods(10) } }, { b: "set 2" }],
  "a raise waits until the lowering is enforced": [TWO, { a: ASKS, b: { hard: pods(4), enforced: pods(10) } }, {}],
  "the receiver is raised once the lowering is enforced": [TWO, {
    a: { ...ASKS, refusedDemand: wanting(8) },
    b: { hard: pods(1) },
  }, { a: "set 19" }],
  "nothing is raised until every quota is claimed": [TWO, { a: ASKS, b: { hard: pods(2), term: "earlier" } }, {
    b: "claim 2",
  }],
  "capacity that uncharged objects use is not lent": [
    TWO,
    { a: { ...ASKS, refusedDemand: wanting(9) }, b: { hard: pods(0), used: pods(0), real: pods(4) } },
    { a: "set 16" },
  ],
  "a budget is never lent": [
    pool(pods(20), ["a", { name: "b", budget: pods(7) }]),
    { a: ASKS, b: { hard: pods(7) } },
    { a: "set 13" },
  ],
  "a ceiling is never exceeded": [
    pool(pods(20), [{ name: "a", ceiling: pods(12) }, "b"]),
    { a: ASKS, b: { hard: pods(8) } },
    { a: "set 12" },
  ],
  "competing namespaces are served by weight": [
    pool(pods(100), [{ name: "a", weight: 3 }, "b"]),
    { a: { hard: pods(0), refusedDemand: wanting(500) }, b: { hard: pods(0), refusedDemand: wanting(500) } },
    { a: "set 75", b: "set 25" },
  ],
  "competing tenants are served by weight": [
    [...pool(pods(90), ["a"]), tenant("team", { parent: "pool", weight: 2, namespaces: ["b", "c"] })],
    Object.fromEntries(["a", "b", "c"].map((name) => [name, { hard: pods(0), refusedDemand: wanting(500) }])),
    { a: "set 30", b: "set 30", c: "set 30" },
  ],
  "nothing is transferred for a pod that fits in only one of its keys": [
    pool({ pods: 20, cpu: 4 }, ["a", "b"]),
    {
      a: { hard: { "pods": 10, "requests.cpu": 0.5 }, refusedDemand: wanting(15, { "pods": 1, "requests.cpu": 2 }) },
      b: { hard: { "pods": 10, "requests.cpu": 3.5 }, used: { "pods": 1, "requests.cpu": 3 } },
    },
    {},
  ],
  "nothing is raised while usage exceeds the limit": [
    pool(pods(20), ["a", { name: "b", budget: pods(5) }]),
    { a: { hard: pods(30), used: pods(22) }, b: { hard: pods(1), refusedDemand: wanting(2) } },
    { a: "set 22" },
  ],
};

for (const [name, [documents, states, expected]] of Object.entries(CASES)) {
  Deno.test(`leases: ${name}`, () => assert.deepEqual(stepsFor(documents, states), expected));
}

Deno.test("leases: a quota is edited once its usage has settled, and later if the objects do not explain that usage", () => {
  const at = (now, b) => stepsFor(TWO, { a: ASKS, b: { hard: pods(10), ...b } }, [0, now]).b;
  assert.deepEqual([at(399), at(400)], [undefined, "set 2"]);
  const inFlight = { used: pods(1), real: pods(0) };
  assert.deepEqual([at(1999, inFlight), at(2000, inFlight)], [undefined, "set 2"]);
});

Deno.test("leases: a write with an unknown result is fenced by a new claim before anything is raised", () => {
  const planner = new LeasePlanner("now", 400);
  const steps = () => stepsFor(TWO, { a: ASKS, b: { hard: pods(2) } }, undefined, planner);
  const about = { namespace: "b", quota: "allot.pool" };
  planner.report({ ...about, action: "set" }, "unknown");
  assert.deepEqual(steps(), { b: "claim 2" });
  planner.report({ ...about, action: "claim" }, "done");
  assert.deepEqual(steps(), { a: "set 18" });
});

Deno.test("leases: a pool is overlent until the lower lease is enforced", () => {
  const isOverlent = (b) => planFor(TWO, { a: { hard: pods(15) }, b }).overlent;
  assert.equal(isOverlent({ hard: pods(5), enforced: pods(10) }), true);
  assert.equal(isOverlent({ hard: pods(5) }), false);
});

Deno.test("leases: a former lease makes its pool overlent, unless another pool answers for it", () => {
  const isOverlent = (placed) =>
    planFor(TWO, { a: { hard: pods(15) }, b: { hard: pods(5) }, former: [{ hard: pods(1), placed }] }).overlent;
  assert.deepEqual([isOverlent(false), isOverlent(true)], [true, false]);
});

Deno.test("a PoolAccount gives the same answers as an Account, also after it has grown", () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = new Seeded(seed);
    const tree = randomPool(random);
    const held = new Map([...tree.namespaces.keys()].map((name) => [name, BigInt(random.int(0, 6) * 1000)]));
    const pooled = new PoolAccount(
      openLedger(tree, undefined).accounts.get("pods"),
      tree.roots[0],
      ({ name }) => held.get(name),
    );
    for (const node of random.times(0, 5, () => random.pick([...tree.namespaces.values()]))) {
      pooled.growTo(node, BigInt(random.int(0, 30) * 1000));
      held.set(node.name, pooled.load(node));
    }
    const account = accountsWith(tree, (name) => max(held.get(name), pooled.base.budget(tree.namespaces.get(name))))
      .get("pods");
    for (const node of tree.nodes) {
      assert.equal(pooled.free(node), account.available(node), `seed ${seed}, ${node.name}`);
    }
  }
});

Deno.test("a namespace is in a pool beneath a limited Shared or Leased tenant, and Leased is inherited", () => {
  const tree = treeOf([
    tenant("open", { sharing: "Shared", namespaces: ["unlimited"] }),
    tenant("split", { parent: "open", sharing: "Split", budget: pods(9), namespaces: ["fixed"] }),
    tenant("shared", { parent: "open", budget: pods(9), namespaces: ["loose"] }),
    tenant("leased", { parent: "shared", sharing: "Leased", ceiling: { cpu: 1 }, namespaces: ["strict"] }),
    tenant("under", { parent: "leased", sharing: "Split", ceiling: { memory: "1Gi" }, namespaces: ["deep"] }),
  ]);
  const pools = poolsOf(openLedger(tree, undefined))
    .map((
      { root, leased, members },
    ) => [root.name, leased, ...members.map(({ node, keys }) => `${node.name}: ${keys}`)]);
  assert.deepEqual(pools, [["shared", false, "loose: pods"], [
    "leased",
    true,
    "strict: pods,requests.cpu",
    "deep: pods,requests.cpu",
  ]]);
});

Deno.test("what a replaced quota had is not lent until the objects that it admitted can be seen", () => {
  const planner = new LeasePlanner("now", 400);
  const stepsAt = (now, b) => stepsFor(TWO, { a: ASKS, b }, [now], planner);
  stepsAt(0, { hard: pods(10), used: pods(4) });
  // b's quota is renamed. The old one admits up to 10 pods until the new one is enforced.
  assert.deepEqual(stepsAt(1000, { real: pods(4) }), { b: "create 4" });
  assert.equal(stepsAt(1050, { hard: pods(4), used: pods(4) }).a, undefined);
  stepsAt(1200, { hard: pods(4), used: pods(6) });
  assert.equal(stepsAt(4000, { hard: pods(4), used: pods(6) }).a, "set 14");
});
