/**
 * How many seeds a property test tries. ALLOT_FUZZ_RUNS sets the number, and ALLOT_FUZZ_SEED the first seed.
 * `deno task test:unit` sets ALLOT_QUICK, which tries only the first few.
 */
const FIRST_SEED = 20261225;

/** `quick` must be enough for the test's own checks that its cases were reached. */
export function runCount(count: number, quick: number = Math.ceil(count / 8)): number {
  return Number(Deno.env.get("ALLOT_FUZZ_RUNS") ?? (Deno.env.has("ALLOT_QUICK") ? quick : count));
}

/** The parameters for fast-check. */
export function runs(count: number, quick?: number) {
  return { seed: Number(Deno.env.get("ALLOT_FUZZ_SEED") ?? FIRST_SEED), numRuns: runCount(count, quick) };
}

export function seeds(count: number, quick?: number): number[] {
  const { seed, numRuns } = runs(count, quick);
  return Array.from({ length: numRuns }, (_, i) => seed + i);
}
