import { CheckStates } from "./check_states.ts";
import { checkJobs } from "./checks.ts";
import { ClassKeeper } from "./classes.ts";
import type { Context } from "./context.ts";
import { EstateReader } from "./estate.ts";
import { JobQueue } from "./job_queue.ts";
import type { Metrics } from "./metrics.ts";
import { Pacer } from "./pacer.ts";
import { PoolKeeper } from "./pools/pool_keeper.ts";
import { TenantStatuses } from "./tenant_status.ts";
import { TenantKeeper } from "./tenants.ts";

/** Some changes come with no event: a stuck pod's charge ends, a refusal grows old. */
const RESYNC_MS = 10_000;
/** How often leases are looked at while a namespace settles. */
const SETTLING_MS = 50;
/** A root changes with every pod in the cluster, and each write is a revision in etcd. */
const STATUS_SPACING_MS = 200;

/**
 * One term's work. Each pass works everything out from the caches and queues a write for whatever differs, so there is
 * no state that a missed event could spoil.
 */
export class Reconciler implements Disposable {
  readonly #pacer = new Pacer(() => this.#pass());
  readonly #reader: EstateReader;
  readonly #pools: PoolKeeper;
  readonly #checkStates: CheckStates;
  readonly #tenants: TenantKeeper;
  readonly #classes: ClassKeeper;
  /** Apart, so that a burst of one kind does not hold up the other. */
  readonly #quotaJobs: JobQueue;
  readonly #statusJobs: JobQueue;

  constructor(
    private readonly context: Context,
    private readonly metrics: Metrics,
    private readonly isSynced: () => boolean,
  ) {
    const { caches, protectedNamespaces, log, term } = context;
    const again = (delay: number): void => this.#pacer.request(delay);
    this.#reader = new EstateReader(caches, protectedNamespaces, log);
    this.#pools = new PoolKeeper(context);
    this.#checkStates = new CheckStates(caches);
    this.#tenants = new TenantKeeper(context);
    this.#classes = new ClassKeeper(context, this.#reader);
    this.#quotaJobs = new JobQueue({ log, signal: term.signal, again, spacingMs: 0 });
    this.#statusJobs = new JobQueue({ log, signal: term.signal, again, spacingMs: STATUS_SPACING_MS });
    this.wake();
  }

  wake(): void {
    this.#pacer.request();
  }

  [Symbol.dispose](): void {
    this.#pacer[Symbol.dispose]();
  }

  #pass(): void {
    this.#pacer.request(RESYNC_MS);
    if (!this.isSynced()) return;
    const stop = this.metrics.reconcileSeconds.startTimer();
    try {
      this.#reconcile();
    } catch (error) {
      this.metrics.reconcileErrors.inc();
      this.context.log.error({ err: error }, "a pass failed");
    }
    stop();
  }

  #reconcile(): void {
    const { context } = this;
    const estate = this.#reader.read();
    const pools = this.#pools.plan(estate);
    this.#quotaJobs.submit(pools.jobs);
    if (pools.waiting) this.#pacer.request(SETTLING_MS);

    const statuses = new TenantStatuses(estate, pools);
    const tenants = [...context.caches.tenants.items.values()].filter(({ metadata }) => !metadata.deletionTimestamp);
    this.#statusJobs.submit([
      ...checkJobs(context, estate.structure),
      ...this.#classes.jobs(estate),
      ...tenants.flatMap((object) =>
        this.#tenants.jobs(object, statuses.of(object, this.#checkStates.of(estate, object)))
      ),
    ]);
    this.metrics.latest = { estate, pools, caches: context.caches };
  }
}
