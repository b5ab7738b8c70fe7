import { setTimeout as sleep } from "node:timers/promises";

/** Repeats an assertion until it holds. The limit is generous: it ends a broken test, and says nothing of speed. */
export async function eventually<Result>(attempt: () => Result | Promise<Result>, seconds = 60): Promise<Result> {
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
