/** The real control plane is the oracle of `allot fit`. ALLOT_FUZZ_RUNS sets how many seeds, ALLOT_FUZZ_SEED the first. */
import assert from "node:assert/strict";
import { CONTROL_PLANE_PROGRAMS } from "../support/control_plane.ts";
import { testWith } from "../support/programs.ts";
import { seeds } from "../support/runs.ts";
import { randomSet } from "./random_workloads/sets.ts";
import { trial } from "./random_workloads/trial.ts";

const SEEDS_AT_ONCE = 50;

const disagrees = ({ disagreements }) => disagreements.length > 0;

/** Default classes hold for a whole cluster, so the odd seeds get one that has them. */
async function trials(sets) {
  const results = [];
  for (const [key, group] of Map.groupBy(sets, ({ seed }, i) => Math.floor(i / SEEDS_AT_ONCE) * 2 + seed % 2)) {
    for (const result of await trial(group, { defaultClasses: key % 2 === 1 })) {
      results.push(result);
      for (const each of result.disagreements) console.log(`ALLOT_FUZZ_SEED=${result.set.seed}: ${each}`);
    }
  }
  return results;
}

testWith(CONTROL_PLANE_PROGRAMS, "allot fit says what a real control plane does with random workloads", async () => {
  const sets = seeds(20).map(randomSet);
  const results = await trials(sets);
  // Kubernetes can overshoot a quota when a recount overtakes an admission. A fault of fit would show again.
  const doubtful = results.filter(disagrees).map(({ set }) => set);
  const failures = (await trials(doubtful)).filter(disagrees);

  const verdicts = results.flatMap(({ verdicts }) => verdicts);
  const counts = ["refused", "stuck", "capped", "slow", "fits"]
    .map((name) => [name, verdicts.filter((each) => each === name).length]);
  console.log({
    sets: results.length,
    manifests: verdicts.length,
    ...Object.fromEntries(counts),
    figures: results.reduce((sum, { figures }) => sum + figures, 0),
    setsWithoutFigures: results.filter(({ figures }) => figures === 0).length,
    setsThatDisagree: doubtful.length,
    setsThatDisagreeAgain: failures.length,
  });
  assert.deepEqual(failures.map(({ set }) => set.seed), []);
  // A single seed is run to look into a disagreement, and cannot show every verdict.
  if (sets.length < 20) return;
  for (const [name, count] of counts) assert.ok(count >= verdicts.length / 40, `${name} is too rare to prove much`);
});
