import { setTimeout as sleep } from "node:timers/promises";

/** In seconds. Lower it to see failures sooner. */
const PATIENCE = Number(Deno.env.get("ALLOT_TEST_PATIENCE") ?? 60);

/** Repeats an assertion until it holds. The limit is generous: it ends a broken test, and says nothing of speed. */
export async function eventually<Result>(attempt: () => Result | Promise<Result>, seconds = PATIENCE): Promise<Result> {
  const deadline = Date.now() + seconds * 1000;
  for (let pause = 20;; pause = Math.min(pause * 1.5, 250)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(pause);
  }
}
