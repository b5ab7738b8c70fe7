/** The promise that a change fails for what it introduces or makes worse, and for nothing else. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CODES, isUnwaivable } from "../../src/model/finding.ts";
import { snapshot, tenants } from "../support/folder.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { trees } from "../support/random_trees.ts";
import { assertEnough, runs } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { review, rule } from "./checks_fixtures.ts";

const WAIVABLE = Object.keys(CODES).filter((code) => !isUnwaivable(code));
const POLICIES = { ...rule("never", "false"), ...rule("broken", "1 +"), ...rule("idle", "resources.pods.used == '0'") };
const day = (random) => `2027-01-${random.int(10, 28)}`;

/** Each adds something to a tenant's spec that may raise a finding. */
const FAULTS = [
  (random) => ({ waivers: random.times(1, 2, () => ({ code: "zero-share", until: day(random), reason: "why" })) }),
  (random, { budget }) => budget.pods ? { grants: [{ add: { pods: 0 }, until: day(random), reason: "why" }] } : {},
  (random) => ({ checks: [random.pick(["never", "broken", "idle", "absent", "rollout-headroom", "max-step"])] }),
  (random, { ceiling }) => ({ ceiling: { ...ceiling, [random.pick(["memory", "limits.example.com/gpu"])]: 512 } }),
  (_, { ceiling }) => ({ ceiling: { ...ceiling, "limits.cpu": "1m" } }),
  (random) => ({ defaults: { requests: { cpu: `${random.int(1, 50)}m` } } }),
  () => ({ capacity: [{ class: "any" }] }),
];
/** Only the base has this one. In a change it could move a namespace, which would take its excess with it. */
const selector = () => ({ sharing: "Shared", namespaceSelectors: [{ matchLabels: { team: "any" } }] });

function randomSnapshot(random, specs) {
  const names = Object.values(specs).flatMap(({ namespaces }) => namespaces.map(({ name }) => name));
  const present = [...names.filter(() => random.chance(0.8)), "selected"];
  const used = () => random.chance(0.2) ? {} : { pods: random.int(0, 60), cpu: `${random.int(0, 60)}m` };
  const objectsIn = (namespace) => [
    { kind: "Namespace", metadata: { name: namespace, labels: namespace === "selected" ? { team: "any" } : {} } },
    {
      kind: random.pick(["LimitRange", "ResourceQuota"]),
      metadata: { name: "theirs", namespace },
      spec: { hard: { pods: 3 } },
    },
  ];
  const status = { allocatable: { cpu: "20m" }, conditions: [{ type: "Ready", status: "True" }] };
  return snapshot(
    Object.fromEntries(present.map((name) => [name, used()])),
    ...present.flatMap(objectsIn),
    { apiVersion: "v1", kind: "Node", metadata: { name: "node" }, status },
    { apiVersion: "allot.dev/v1alpha1", kind: "Snapshot", time: `${day(random)}T00:00:00Z` },
  );
}

/** A tree with faults of many kinds and no fixed error, and the usage, clock and severities that it is judged with. */
const estates = fc.tuple(trees(["Split", "Shared", "Leased"]), fc.noBias(fc.nat())).map(([specs, seed]) => {
  const random = new Seeded(seed);
  const withFaults = (spec) =>
    [...FAULTS, selector].reduce((sum, fault) => random.chance(0.2) ? { ...sum, ...fault(random, sum) } : sum, spec);
  const severity = Object.fromEntries(
    WAIVABLE.map((code) => [code, random.pick(["error", "error", "warning", "off"])]),
  );
  const settings = { severity, watcher: random.chance(0.3), ...(random.chance(0.5) && { output: "out" }) };
  return {
    specs: Object.fromEntries(Object.entries(specs).map(([name, spec]) => [name, withFaults(spec)])),
    others: { ...POLICIES, "allot.yaml": settings },
    scenario: {
      usage: random.chance(0.9) ? randomSnapshot(random, specs) : undefined,
      now: Date.parse(day(random)),
      review,
    },
    seed,
  };
});

Deno.test("a head that equals its base passes, whatever the usage, clock and severities", async () => {
  const excused = new Set();
  await fc.assert(
    fc.asyncProperty(estates, async ({ specs, others, scenario }) => {
      const base = { ...tenants(specs), ...others };
      assert.deepEqual((await judgeInMemory({}, { ...scenario, base })).errors, []);
      for (const { code } of (await judgeInMemory(base, scenario)).errors) excused.add(code);
    }),
    runs(40),
  );
  const expected = "below-usage exceeds-available exceeds-capacity check-failed check-inactive stale-output " +
    "suspicious-quantity usage-unknown needs-watcher unenforced-key zero-share unusable-budget needs-defaults " +
    "competing-defaults shadowed-quota namespace-missing selector-overlap stale-snapshot expired";
  const missed = expected.split(" ").filter((code) => !excused.has(code));
  assertEnough(missed.length === 0, `no estate fails with ${missed.join(", ")}`);
});

Deno.test("an error that the base does not have, or has with a smaller excess, still fails", async () => {
  const idOf = ({ code, tenant, namespace, resource }) => [code, namespace ?? tenant, resource].join();
  const counts = { new: 0, larger: 0 };
  await fc.assert(
    fc.asyncProperty(estates, async ({ specs, others, scenario, seed }) => {
      const random = new Seeded(seed + 1);
      const name = random.pick(Object.keys(specs));
      const spec = { ...specs[name], namespaces: [...specs[name].namespaces, { name: "added", weight: 4 }] };
      const change = tenants({ [name]: { ...spec, ...random.pick(FAULTS)(random, spec) } });
      const base = { ...tenants(specs), ...others };
      // The oracle is two runs without a base, in which nothing is inherited.
      const before = (await judgeInMemory(base, scenario)).verdict;
      const after = (await judgeInMemory({ ...base, ...change }, scenario)).verdict;
      const excesses = new Map(
        [...before.findings, ...before.waived.map(({ finding }) => finding)].map((
          each,
        ) => [idOf(each), each.excess ?? 0n]),
      );
      const failing = new Set((await judgeInMemory(change, { ...scenario, base })).errors.map(idOf));
      // These two may be about another tenant, or stand in for a finding with another code, when the base has them.
      const errors = after.findings.filter(({ code, severity }) =>
        severity === "error" && !["exceeds-capacity", "exceeds-available"].includes(code)
      );
      for (const error of errors.filter((each) => (each.excess ?? 0n) > (excesses.get(idOf(each)) ?? -1n))) {
        assert.ok(failing.has(idOf(error)), error.message);
        counts[excesses.has(idOf(error)) ? "larger" : "new"]++;
      }
    }),
    runs(25),
  );
  assertEnough(counts.new > 10 && counts.larger > 0, `too few errors to prove anything: ${JSON.stringify(counts)}`);
});
