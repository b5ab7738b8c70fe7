import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const LOOK_MS = 50;
const SLACK_BYTES = 24 * 2 ** 20;

/**
 * Collects garbage once the heap has grown by half. Left alone on a machine with much memory, V8 lets it grow fourfold,
 * and the flags that say otherwise cannot be set once the process runs.
 */
export function boundHeap(): Disposable {
  setFlagsFromString("--expose-gc");
  const collect: unknown = runInNewContext("globalThis.gc");
  let live = Deno.memoryUsage().heapUsed;
  const timer = setInterval(() => {
    if (typeof collect !== "function" || Deno.memoryUsage().heapUsed < live * 1.5 + SLACK_BYTES) return;
    collect();
    live = Deno.memoryUsage().heapUsed;
  }, LOOK_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
