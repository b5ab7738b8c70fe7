import type { Logger } from "pino";
import { backoff } from "../cluster/backoff.ts";
import { reasonOf } from "../failure.ts";
import { isRace } from "./writer.ts";

/** What should be written to one object, or to one pool. */
export interface Job {
  readonly id: string;
  run(): Promise<unknown>;
}

const LONGEST_BACKOFF_MS = 10_000;

/** Runs a few jobs at a time, never two with one id. A job that fails is put off, and holds up no other. */
export class JobQueue {
  #waiting: Job[] = [];
  readonly #running = new Set<string>();
  #failures = new Map<string, { readonly count: number; readonly retryAt: number }>();

  constructor(
    private readonly width: number,
    private readonly log: Logger,
    private readonly signal: AbortSignal,
    /** Asks for the jobs to be worked out again, after so many milliseconds. */
    private readonly again: (delay: number) => void,
  ) {}

  /** Replaces all that has not started: only the latest state of each object is worth writing. */
  submit(jobs: readonly Job[]): void {
    const now = performance.now();
    const wanted = new Set(jobs.map(({ id }) => id));
    this.#failures = new Map([...this.#failures].filter(([id]) => wanted.has(id)));
    for (const { retryAt } of this.#failures.values()) if (retryAt > now) this.again(retryAt - now);
    const isDue = (id: string): boolean => !this.#running.has(id) && (this.#failures.get(id)?.retryAt ?? 0) <= now;
    // Those that were waiting keep their turn, or a few busy objects could starve the rest.
    const turns = new Map(this.#waiting.map(({ id }, turn) => [id, turn]));
    const turnOf = ({ id }: Job): number => turns.get(id) ?? turns.size;
    this.#waiting = jobs.filter(({ id }) => isDue(id)).sort((a, b) => turnOf(a) - turnOf(b));
    this.#pump();
  }

  #pump(): void {
    while (this.#running.size < this.width && this.#waiting.length > 0 && !this.signal.aborted) {
      void this.#run(this.#waiting.shift()!);
    }
  }

  async #run({ id, run }: Job): Promise<void> {
    this.#running.add(id);
    try {
      await run();
      this.#failures.delete(id);
    } catch (error) {
      const count = this.#failures.get(id)?.count ?? 0;
      this.#failures.set(id, { count: count + 1, retryAt: performance.now() + backoff(count, LONGEST_BACKOFF_MS) });
      const level = this.signal.aborted || (isRace(error) && count < 5) ? "debug" : "warn";
      this.log[level]({ object: id, error: reasonOf(error) }, "a write failed; trying again");
    }
    this.#running.delete(id);
    this.again(0);
    this.#pump();
  }
}
