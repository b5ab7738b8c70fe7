/** Changes that come within this of each other are worked off together. */
const GATHER_MS = 10;

/** Runs a task soon after it is asked for, and rests as long as the task took, so that watches keep flowing. */
export class Pacer implements Disposable {
  #timer: ReturnType<typeof setTimeout> | undefined;
  #dueAt = Infinity;
  #restUntil = 0;
  #stopped = false;

  constructor(private readonly task: () => void) {}

  /** Only the earliest request is kept: the task asks again for whatever it still needs. */
  request(delay = 0): void {
    const now = performance.now();
    const dueAt = Math.max(now + Math.max(delay, GATHER_MS), this.#restUntil);
    if (dueAt >= this.#dueAt || this.#stopped) return;
    clearTimeout(this.#timer);
    this.#dueAt = dueAt;
    this.#timer = setTimeout(() => this.#run(), dueAt - now);
  }

  [Symbol.dispose](): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #run(): void {
    const started = performance.now();
    this.#dueAt = Infinity;
    this.task();
    this.#restUntil = 2 * performance.now() - started;
    if (this.#dueAt >= this.#restUntil) return;
    this.#dueAt = Infinity;
    this.request();
  }
}
