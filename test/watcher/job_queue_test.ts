import assert from "node:assert/strict";
import { setImmediate as turn } from "node:timers/promises";
import { JobQueue } from "../../src/watcher/job_queue.ts";

function queueWith(spacingMs) {
  const [ran, delays] = [[], []];
  const log = { debug() {}, warn() {} };
  const queue = new JobQueue({
    log,
    signal: new AbortController().signal,
    spacingMs,
    again: (delay) => delays.push(delay),
  });
  const job = (id, version, outcome) => ({ id, run: () => (ran.push(`${id}${version}`), Promise.resolve(outcome)) });
  return { queue, job, ran, delays };
}

Deno.test("a burst of changes to one object makes one more write, of the latest state", async () => {
  const { queue, job, ran } = queueWith(0);
  const slow = Promise.withResolvers();
  for (const version of [1, 2, 3]) queue.submit([job("a", version, slow.promise)]);
  slow.resolve();
  await turn();
  queue.submit([job("a", 4)]);
  assert.deepEqual(ran, ["a1", "a4"]);
});

Deno.test("an object that was just written, or that fails, waits and holds up no other", async () => {
  const { queue, job, ran, delays } = queueWith(60_000);
  queue.submit([job("a", 1), job("b", 1, Promise.reject(new Error("refused")))]);
  await turn();
  queue.submit([job("a", 2), job("c", 2)]);
  assert.deepEqual(ran, ["a1", "b1", "c2"]);
  assert.ok(delays.some((delay) => delay > 1000), "nothing would bring the write that was put off");
});
