/** How much a test tries. For a property test, ALLOT_FUZZ_RUNS sets the number of seeds, and ALLOT_FUZZ_SEED the first. */
import assert from "node:assert/strict";

/** Set by `deno task test:unit`. `deno task test` and CI run everything in full. */
export const IS_QUICK = Deno.env.has("ALLOT_QUICK");

const FIRST_SEED = 20261225;

/** A test that needs seconds because its input has to pass one of allot's limits. A quick run leaves it out. */
export function testAtScale(name: string, fn: () => unknown): void {
  Deno.test({ name, ignore: IS_QUICK, fn });
}

/** Asserts that the seeds have reached enough of some case. The few of a quick run need not. */
export function assertEnough(isEnough: boolean, message: string): void {
  assert.ok(isEnough || IS_QUICK, message);
}

/** `quick` is the number for a quick run. */
export function runCount(count: number, quick: number = Math.ceil(count / 8)): number {
  return Number(Deno.env.get("ALLOT_FUZZ_RUNS") ?? (IS_QUICK ? quick : count));
}

/** The parameters for fast-check. */
export function runs(count: number, quick?: number) {
  return { seed: Number(Deno.env.get("ALLOT_FUZZ_SEED") ?? FIRST_SEED), numRuns: runCount(count, quick) };
}

export function seeds(count: number, quick?: number): number[] {
  const { seed, numRuns } = runs(count, quick);
  return Array.from({ length: numRuns }, (_, i) => seed + i);
}
