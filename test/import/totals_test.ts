/** Rancher Projects and Capsule ResourcePools, which hand out quotas from a total. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { runCount } from "../support/runs.ts";
import { assertLines, imported, namespace, object, quota } from "./objects.ts";

const CAPSULE = "capsule.clastix.io/v1beta2";

function project(limit: object, each: object, more: object = {}) {
  return object("management.cattle.io/v3", "Project", "c-1/p-1", {
    displayName: "Docks",
    resourceQuota: { limit },
    namespaceDefaultResourceQuota: { limit: each },
    ...more,
  });
}

function inProject(name: string, annotations: object = {}) {
  return namespace(name, {}, { "field.cattle.io/projectId": "c-1:p-1", ...annotations });
}

const BY_RANCHER = { labels: { "resourcequota.management.cattle.io/default-resource-quota": "true" } };

Deno.test("Rancher: a namespace has the project's defaults or its own values, and the project's limit is a budget", async () => {
  const { tenants, quotas, limitRanges, lost, written } = await imported([
    project(
      { requestsCpu: "9000m", servicesNodePorts: "9", extended: { "count/jobs.batch": "9" } },
      { requestsCpu: "2000m", servicesNodePorts: "1", configMaps: "", extended: { "count/jobs.batch": "3" } },
      { containerDefaultResourceLimit: { requestsCpu: "50m", limitsMemory: "64Mi" } },
    ),
    inProject("a"),
    inProject("b", {
      "field.cattle.io/resourceQuota": '{"limit":{"requestsCpu":"5","pods":"1"}}',
      "field.cattle.io/containerDefaultResourceLimit": '{"requestsCpu":"70m"}',
    }),
  ], { budgets: 20_000n });
  assert.deepEqual(lost, []);
  assert.deepEqual(tenants.docks.budget, { "requests.cpu": 9, "services.nodeports": 9, "count/jobs.batch": 9 });
  assert.deepEqual(quotas["a/allot"].hard, { "requests.cpu": "2", "services.nodeports": "1", "count/jobs.batch": "3" });
  assert.deepEqual(quotas["b/allot"].hard, { ...quotas["a/allot"].hard, "requests.cpu": "5" });
  assert.deepEqual(limitRanges["b/allot"].limits, [
    { type: "Container", default: { memory: "64Mi" }, defaultRequest: { cpu: "70m" } },
  ]);
  assert.doesNotMatch(written["allot.yaml"], /watcher: true/);
});

Deno.test("Rancher: a generated quota wins, and what cannot be known or kept is lost", async () => {
  const objects = [project({ pods: "10" }, { pods: "8" }), inProject("a"), inProject("b")];
  const over = await imported(objects);
  assert.deepEqual([over.tenants.docks.budget, over.quotas["b/allot"].hard], [undefined, { pods: "8" }]);
  assertLines(over.lost, /total of pods in Project p-1 .* add up to more than 10/);

  const live = quota("b/default-x7k2p", { pods: "0" }, {}, BY_RANCHER);
  const dumped = await imported([...objects, live]);
  assert.deepEqual(dumped.quotas, { "a/allot": { hard: { pods: "8" } }, "b/allot": { hard: { pods: "0" } } });
  assert.deepEqual([dumped.tenants.docks.budget, dumped.lost], [{ pods: 10 }, []]);

  const alone = await imported([inProject("a"), inProject("b"), live, {
    ...inProject("c"),
    status: { phase: "Active" },
  }]);
  assert.deepEqual(Object.keys(alone.quotas), ["b/default-x7k2p"]);
  assertLines(
    alone.lost,
    /may give namespace a limits .* Project c-1:p-1/,
    /without the management.cattle.io\/Project/,
  );

  assertLines((await imported([objects[0], namespace("a")])).lost, /the input has none of them/);
  const garbled = await imported([objects[0], inProject("a", { "field.cattle.io/resourceQuota": "{" })]);
  assertLines(garbled.lost, /is not JSON/);
});

const DOCKS = { "capsule.clastix.io/tenant": "docks" };
const MEMBERS = [namespace("a", DOCKS), namespace("b", DOCKS)];

function pool(hard: object, more: object = {}) {
  return object(CAPSULE, "ResourcePool", "cranes", { selectors: [{ matchLabels: DOCKS }], quota: { hard }, ...more });
}

function claim(id: string, pods: number, poolName = "cranes") {
  return object(CAPSULE, "ResourcePoolClaim", id, { pool: poolName, claim: { pods } });
}

Deno.test("Capsule: a pool's namespace has the defaults plus its claims, and the defaults are on top of the pool", async () => {
  const { tenants, quotas, lost } = await imported([
    object(CAPSULE, "Tenant", "docks", {}),
    pool({ pods: 50, secrets: 9 }, { defaults: { pods: 3 }, config: { defaultsZero: true } }),
    ...MEMBERS,
    claim("b/one", 20),
    claim("b/two", 5, ""),
  ]);
  assert.deepEqual([quotas["a/allot"].hard, quotas["b/allot"].hard], [
    { pods: "3", secrets: "0" },
    { pods: "28", secrets: "0" },
  ]);
  assert.deepEqual([tenants.docks.budget, tenants.docks.sharing, lost], [{ pods: 56, secrets: 9 }, undefined, []]);
});

Deno.test("Capsule: a claim that does not fit adds nothing, and holds up later ones in an ordered queue", async () => {
  const claims = [claim("a/first", 6), claim("a/second", 6), claim("a/third", 2), claim("a/stray", 1, "other")];
  for (const [orderedQueue, pods, waiting] of [[false, "8", []], [true, "6", [/a\/third .* waits/]]]) {
    const { quotas, lost } = await imported([pool({ pods: 10 }, { config: { orderedQueue } }), ...MEMBERS, ...claims]);
    assert.deepEqual(quotas, { "a/allot": { hard: { pods } } });
    assertLines(lost, /a\/second .* waits/, /a\/stray .* add its ResourcePool/, /a new limit on b/, ...waiting);
  }
});

Deno.test("Capsule: a pool's generated quota stands in for its claims, and a pool under a shared quota keeps no total", async () => {
  const dumped = { ...pool({ pods: 10 }, { defaults: { pods: 1 } }), status: { claimCount: 1 } };
  assertLines((await imported([dumped, ...MEMBERS])).lost, /has claims that are not in the input/);

  const live = quota("a/capsule-pool-cranes", { pods: 7 }, {}, { labels: { "projectcapsule.dev/pool": "cranes" } });
  const { quotas, lost } = await imported([dumped, ...MEMBERS, live]);
  assert.deepEqual([quotas["a/allot"].hard, quotas["b/allot"].hard, lost], [{ pods: "7" }, { pods: "1" }, []]);

  const tenant = object(CAPSULE, "Tenant", "docks", { resourceQuotas: { items: [{ hard: { pods: 20 } }] } });
  const both = await imported([dumped, ...MEMBERS, live, tenant]);
  assert.deepEqual(both.quotas["a/allot"].hard, { pods: "7" });
  assertLines(both.lost, /total of pods in ResourcePool cranes .* under another quota too/);
});

Deno.test("however totals and shared quotas overlap, the result renders, and each namespace keeps its limit", async () => {
  const pods = fc.integer({ min: 0, max: 12 });
  const selector = fc.constantFrom({}, { x: "1" }, { y: "1" }, { x: "1", y: "1" }).map((matchLabels) => ({
    matchLabels,
  }));
  const estate = fc.record({
    members: fc.array(fc.record({ x: fc.nat(1), y: fc.nat(1), isRanched: fc.boolean() }), {
      minLength: 1,
      maxLength: 4,
    }),
    pools: fc.array(fc.record({ selector, total: pods, each: pods }), { maxLength: 3 }),
    shared: fc.array(fc.record({ selector, total: pods }), { maxLength: 1 }),
    ranch: fc.record({ total: pods, each: pods }),
  });
  await fc.assert(
    fc.asyncProperty(estate, async ({ members, pools, shared, ranch }) => {
      const { quotas } = await imported([
        ...members.map(({ x, y, isRanched }, i) =>
          namespace(`n${i}`, { x, y }, isRanched ? { "field.cattle.io/projectId": "c-1:p-1" } : {})
        ),
        project({ pods: ranch.total }, { pods: ranch.each }),
        ...pools.map(({ selector, total, each }, i) =>
          object(CAPSULE, "ResourcePool", `p${i}`, {
            selectors: [selector],
            quota: { hard: { pods: total } },
            defaults: { pods: each },
          })
        ),
        ...shared.map(({ selector, total }) =>
          object(CAPSULE, "GlobalResourceQuota", "g", {
            namespaceSelectors: [selector],
            quota: { hard: { pods: total } },
          })
        ),
      ]);
      for (const [i, member] of members.entries()) {
        const selects = ({ selector }) => Object.keys(selector.matchLabels).every((key) => member[key] === 1);
        const own = Math.min(
          ...pools.filter(selects).map(({ each }) => each),
          member.isRanched ? ranch.each : Infinity,
        );
        const rendered = Number(quotas[`n${i}/allot`]?.hard.pods ?? Infinity);
        assert.ok(shared.some(selects) ? rendered <= own : rendered === own, `n${i}: ${rendered}, was ${own}`);
      }
    }),
    { numRuns: runCount(6_000, 1_000) / 200, seed: 1 },
  );
});
