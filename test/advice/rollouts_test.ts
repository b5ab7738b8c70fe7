import assert from "node:assert/strict";
import { suggest } from "../../src/advice/suggest.ts";
import { eachCluster } from "../../src/gate/fleet/each_cluster.ts";
import { runFleet } from "../fleet/support.ts";
import { tenants } from "../support/folder.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { assertEnough, seeds } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { running, snapshotOf } from "../support/workloads.ts";
import { randomScenario } from "./random_scenario.ts";

const advise = (verdict, ...kinds) => suggest(verdict, { kinds, applied: kinds, idle: 50, full: 90 });
const editsOf = ({ suggestions }) =>
  suggestions.flatMap(({ edits }) => edits).map(({ tenant, namespace, after }) => `${namespace ?? tenant} ${after}`);
/** One pod of 4 CPUs takes 8 to roll out. */
const SHOP = snapshotOf({ shop: [running("web", 1, 4000)], other: [] });
const member = (cpu, namespaces = [], more = {}) => ({ parent: "org", budget: { cpu }, namespaces, ...more });
const org = (members, cpu = 100) => tenants({ org: { budget: { cpu } }, ...members });
const edits = async (kind, files, base = undefined) =>
  editsOf(advise((await judgeInMemory(files, { base, usage: SHOP })).verdict, kind));

Deno.test("an idle budget is lowered as far as lets its workloads roll out", async () => {
  const { verdict } = await judgeInMemory(org({ team: member(40, ["shop"]) }), { usage: SHOP });
  const advice = advise(verdict, "idle");
  assert.deepEqual(editsOf(advice), ["team 8"]);
  assert.match(advice.suggestions[0].message, /leaves room for Deployment web in namespace shop to roll out$/);
  assert.deepEqual(await edits("idle", org({ team: member(40, ["shop", "other"]) })), ["team 16"]);
  assert.deepEqual(await edits("idle", org({ team: member(40, ["shop", "other"], { sharing: "Shared" }) })), [
    "team 8",
  ]);
});

Deno.test("a donor keeps the room to roll out", async () => {
  const files = (cpu) => org({ donor: member(15, ["shop"]), team: member(cpu) }, 20);
  assert.deepEqual(await edits("fit", files(12), files(5)), ["donor 8"]);
  assert.deepEqual(await edits("fit", files(13), files(5)), ["team 5"]);
});

Deno.test("a limit under the usage is raised until it rolls out", async () => {
  const files = (cpu) => org({ team: member(cpu, ["shop"]) });
  assert.deepEqual(await edits("fit", files(2), files(20)), ["team 8"]);
  assert.deepEqual(await edits("fit", files(2)), ["team 8"]);
  assert.deepEqual(await edits("fit", files(2), files(5)), ["team 4"], "it could not roll out in the base either");
});

Deno.test("a fleet budget is lowered as far as lets every cluster roll out", async () => {
  const files = {
    "allot.yaml": { clusters: { eu: {}, us: {} } },
    ...org({ team: { parent: "org", namespaces: ["shop"], fleet: { budget: { cpu: 80 } } } }),
  };
  const { verdict } = await runFleet(files, { usage: { eu: SHOP, us: snapshotOf({ shop: [] }) } });
  assert.deepEqual(editsOf(advise(verdict, "idle")), ["team 16"]);
});

Deno.test("an expired grant that a rollout needs is left to a person, unless the warning is waived", async () => {
  const grants = [{ add: { cpu: 5 }, until: "2026-01-01" }];
  const { verdict } = await judgeInMemory(org({ team: member(5, ["shop"], { grants }) }), { usage: SHOP });
  const [{ message, edits: none }] = advise(verdict, "expired").suggestions;
  assert.deepEqual(none, []);
  assert.match(
    message,
    /not edited: the edit would cause the warning blocks-rollout: Deployment web in namespace shop/,
  );
  const waivers = [{ code: "blocks-rollout", reason: "frozen" }];
  assert.equal((await edits("expired", org({ team: member(5, ["shop"], { grants, waivers }) }))).length, 1);
});

function randomEstate(random) {
  const specs = { org: { budget: { cpu: random.int(60, 160) } } };
  const workloads = () =>
    random.times(0, 2, (i) => running(`w${i}`, random.pick([1, 1, 2, 3, 4]), random.pick([250, 1000, 2500])));
  const names = [];
  for (const name of random.times(2, 5, (i) => `t${i}`)) {
    const parent = random.pick(Object.keys(specs));
    const most = specs[parent].budget?.cpu ?? 40;
    const namespaces = random.times(1, 3, (i) => ({
      name: `${name}-${i}`,
      ...random.chance(0.25) && { budget: { cpu: random.int(1, 12) } },
      ...random.chance(0.15) && { ceiling: { cpu: random.int(12, 20) } },
      ...random.chance(0.2) && { weight: 3 },
    }));
    names.push(...namespaces.map(({ name }) => name));
    specs[name] = {
      parent,
      namespaces,
      ...random.chance(0.8) && { budget: { cpu: random.int(Math.ceil(most / 6), Math.ceil(most / 2)) } },
      ...random.chance(0.2) && { sharing: "Shared" },
    };
  }
  const clusters = random.times(2, 2, () => Object.fromEntries(names.map((name) => [name, workloads()])));
  return { specs, clusters };
}

/** Worked out here for the default strategy, which takes one pod more unless a quarter of the pods is a whole one. */
function stuckIn({ ledger: { accounts, tree } }, namespaces): string[] {
  const account = accounts.get("requests.cpu");
  return Object.entries(namespaces).flatMap(([name, workloads]) => {
    const node = tree.namespaces.get(name);
    let isPooled = false;
    for (let at = node.parent; at; at = at.parent) isPooled ||= at.sharing !== "Split";
    const room = Number(isPooled ? account.live(node) : account.limit(node));
    const cpuOf = ({ pod }) => parseInt(pod[0]["requests.cpu"]);
    const used = workloads.reduce((sum, each) => sum + each.replicas * cpuOf(each), 0);
    return workloads.filter((each) => used + (each.replicas < 4 ? cpuOf(each) : 0) > room)
      .map((each) => `${name}/${each.name}`);
  });
}

Deno.test("no suggestion leaves a workload stuck that could roll out, on random estates and fleets", async () => {
  const seen = { edited: 0, wouldBlock: 0, raised: 0, refused: 0 };
  for (const seed of seeds(100, 8)) {
    const random = new Seeded(seed);
    const { specs, clusters } = randomEstate(random);
    const { isFleet, base, files } = randomScenario(random, specs, 70);
    const outcomeWith = async (snapshotFor) => {
      const { verdict } = isFleet
        ? await runFleet(files, { usage: { 0: snapshotFor(clusters[0]), 1: snapshotFor(clusters[1]) } })
        : await judgeInMemory(files, { base, usage: snapshotFor(clusters[0]) });
      assert.ok(verdict.isComplete, `seed ${seed}: ${verdict.findings[0]?.message}`);
      const advice = advise(verdict, "fit", "idle", "full");
      const stuck = (whole) =>
        new Set(eachCluster(whole).flatMap(([, each], i) => stuckIn(each, clusters[i]).map((id) => `${i} ${id}`)));
      return { advice, blocked: [...stuck(advice.result.whole).difference(stuck(verdict))] };
    };
    const { advice, blocked } = await outcomeWith(snapshotOf);
    assert.deepEqual(blocked, [], `seed ${seed}`);
    const blind = await outcomeWith((each) => snapshotOf(each).replaceAll('"Workloads"', '"Other"'));
    const says = (text) => advice.suggestions.some(({ message }) => message.includes(text));
    seen.edited += Number(editsOf(advice).length > 0);
    seen.wouldBlock += Number(blind.blocked.length > 0);
    seen.raised += Number(says("this figure leaves room for"));
    seen.refused += Number(says("blocks-rollout"));
  }
  assertEnough(seen.wouldBlock >= 20 && seen.raised >= 15, JSON.stringify(seen));
  // The searches should find a figure that rolls out, and not leave it to the last check to drop their edits.
  assertEnough(seen.refused * 10 <= seen.wouldBlock, JSON.stringify(seen));
});
