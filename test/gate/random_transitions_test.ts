/** Holds the gate's `unsafe-transition` against a simulated cluster, on seeded random pairs of trees. */
import assert from "node:assert/strict";
import { layOut } from "../../src/output/layout.ts";
import { renderManifests } from "../../src/output/render_manifests.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { runCount } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { Cluster, objectsOf } from "./random_transitions/cluster.ts";
import { EDITS, filesOf, randomEstate } from "./random_transitions/estate.ts";

const RUNS = runCount(400);
const FIRST_SEED = Number(Deno.env.get("ALLOT_FUZZ_SEED") ?? 0);
const ORDERS = 8;

function outputOf({ ledger, inputs: { head } }) {
  return objectsOf(layOut(renderManifests(ledger, head).manifests, head.settings.shards));
}

Deno.test("a change that passes the gate leaves no namespace unlimited, in any order of objects", async () => {
  const seen = { passed: 0, refused: 0, gaps: 0 };
  for (let seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
    const random = new Seeded(seed);
    const estate = randomEstate(random);
    const base = filesOf(estate);
    const { verdict: earlier } = await judgeInMemory(base);
    if (!earlier.ok) continue;
    const before = outputOf(earlier);
    const startingCluster = () => {
      const cluster = new Cluster(before);
      cluster.lag(new Seeded(seed));
      return cluster;
    };
    const edits = random.times(1, 3, () => random.pick(Object.keys(EDITS)));
    for (const name of edits) EDITS[name](random, estate);
    const files = { ...Object.fromEntries(Object.keys(base).map((path) => [path, null])), ...filesOf(estate) };
    const { verdict, errors } = await judgeInMemory(files, { base, usage: startingCluster().snapshot() });
    if (errors.some(({ code }) => code !== "unsafe-transition")) continue;

    const after = outputOf(verdict);
    const wanted = startingCluster().limits().intersection(new Cluster(after).limits());
    let gap;
    for (let order = 0; order < ORDERS && !gap; order++) gap = startingCluster().findGap(random, before, after, wanted);
    if (verdict.ok) assert.equal(gap, undefined, `seed ${seed} passes, and has a gap after: ${edits.join("; ")}`);
    seen[verdict.ok ? "passed" : "refused"]++;
    if (gap) seen.gaps++;
  }
  assert.ok(seen.passed > RUNS / 3 && seen.refused > RUNS / 10, JSON.stringify(seen));
  // The oracle finds a gap in most refused changes. In most of the others, a pool quota happens to cover a rename.
  assert.ok(seen.gaps > seen.refused * 0.6, JSON.stringify(seen));
});
