import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import { pause } from "../kube/backoff.ts";
import type { Client } from "../kube/client.ts";
import { hasStatus } from "../kube/errors.ts";
import type { KubeObject } from "../kube/objects.ts";
import { COORDINATION_LEASES, pathOf } from "../kube/resources.ts";
import { reasonOf } from "../failure.ts";
import { LOCK_NAME } from "./install/defaults.ts";

interface LockSpec {
  readonly holderIdentity?: string;
  readonly leaseDurationSeconds?: number;
  readonly acquireTime?: string;
  readonly renewTime?: string;
  readonly leaseTransitions?: number;
}

/**
 * The coordination.k8s.io Lease object that the leader holds. It is called a lock here, because "lease" means a quota
 * in a Leased pool.
 */
export type Lock = KubeObject<LockSpec>;

/** One uninterrupted period of leadership. */
export interface Term {
  /** Unique among all terms of all processes. */
  readonly id: string;
  readonly signal: AbortSignal;
  /** Reads the lock from the API server, and rejects unless this process is still the leader. */
  confirm(): Promise<void>;
}

interface ElectionOptions {
  readonly namespace: string;
  readonly identity: string;
  readonly seconds: number;
}

/**
 * Leader election. A lock expires when this process has seen it unchanged for its duration, so the replicas' clocks
 * need not agree.
 */
export class LeaderElector {
  readonly #path: string;
  readonly #periodMs: number;
  #seen: { readonly version: string | undefined; readonly at: number } | undefined;
  #term: { readonly end: AbortController; readonly timer: ReturnType<typeof setTimeout> } | undefined;

  constructor(
    private readonly client: Client,
    private readonly options: ElectionOptions,
    private readonly log: Logger,
    private readonly lead: (term: Term) => void,
  ) {
    this.#path = pathOf(COORDINATION_LEASES, { namespace: options.namespace, name: LOCK_NAME });
    this.#periodMs = options.seconds * 1000 / 7;
  }

  /**
   * Competes for leadership until the signal is aborted. Then releases the lock, so that a standby need not wait for it
   * to expire.
   */
  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.#acquireOrRenew(signal).catch((error) => {
        if (signal.aborted || hasStatus(error, 409)) return;
        this.log.warn({ error: reasonOf(error) }, "cannot acquire or renew the leader election lock");
      });
      await pause(this.#periodMs, signal);
    }
    this.#stopLeading("stopping");
    await this.#release().catch((error) =>
      this.log.warn({ error: reasonOf(error) }, "cannot release the leader election lock")
    );
  }

  async #acquireOrRenew(signal: AbortSignal): Promise<void> {
    const started = performance.now();
    const lock = await this.#read(signal);
    const { identity, namespace, seconds } = this.options;
    const mine = lock?.spec?.holderIdentity === identity;
    if (!mine) this.#stopLeading("another replica holds the lock");
    if (!mine && lock !== undefined && !this.#hasExpired(lock)) return;
    // The API server requires microsecond precision.
    const now = new Date().toISOString().replace("Z", "000Z");
    const taken = {
      holderIdentity: identity,
      acquireTime: now,
      leaseTransitions: (lock?.spec?.leaseTransitions ?? -1) + 1,
    };
    const spec = { ...(mine ? lock.spec : taken), leaseDurationSeconds: seconds, renewTime: now };
    const call = { body: { metadata: lock?.metadata ?? { name: LOCK_NAME }, spec }, ...this.#requestLimits(signal) };
    if (lock === undefined) await this.client.send("POST", pathOf(COORDINATION_LEASES, { namespace }), call);
    else await this.client.send("PUT", this.#path, call);
    this.#holdUntil(started + seconds * 1000 * 2 / 3);
  }

  #hasExpired({ metadata, spec }: Lock): boolean {
    if (this.#seen?.version !== metadata.resourceVersion) {
      if (this.#seen === undefined) this.log.info({ leader: spec?.holderIdentity }, "standing by");
      this.#seen = { version: metadata.resourceVersion, at: performance.now() };
    }
    return !spec?.holderIdentity || performance.now() - this.#seen!.at > (spec.leaseDurationSeconds ?? 0) * 1000;
  }

  /**
   * Starts or extends the term. The deadline comes well before the lock expires, so a leader that cannot renew stops
   * before a standby starts.
   */
  #holdUntil(deadline: number): void {
    const begins = this.#term === undefined;
    const end = this.#term?.end ?? new AbortController();
    // A slow renewal can end after the deadline. A negative delay would put a warning that is not JSON in the log.
    const delay = Math.max(0, deadline - performance.now());
    clearTimeout(this.#term?.timer);
    this.#term = {
      end,
      timer: setTimeout(() => this.#stopLeading("the lock could not be renewed"), delay),
    };
    if (!begins) return;
    this.log.info({ identity: this.options.identity }, "leading");
    const confirm = async (): Promise<void> => {
      if ((await this.#read(end.signal))?.spec?.holderIdentity !== this.options.identity) {
        this.#stopLeading("another replica holds the lock");
      }
      end.signal.throwIfAborted();
    };
    this.lead({ id: randomUUID(), signal: end.signal, confirm });
  }

  #stopLeading(reason: string): void {
    if (this.#term === undefined) return;
    this.log.info({ reason }, "no longer leading");
    clearTimeout(this.#term.timer);
    this.#term.end.abort();
    this.#term = undefined;
  }

  async #release(): Promise<void> {
    const signal = AbortSignal.timeout(2000);
    const lock = await this.#read(signal);
    if (lock?.spec?.holderIdentity !== this.options.identity) return;
    await this.client.send("PUT", this.#path, {
      body: { ...lock, spec: { ...lock.spec, holderIdentity: "" } },
      signal,
    });
  }

  #read(signal: AbortSignal): Promise<Lock | undefined> {
    return this.client.send<Lock>("GET", this.#path, this.#requestLimits(signal))
      .catch((error) => hasStatus(error, 404) ? undefined : Promise.reject(error));
  }

  #requestLimits(signal: AbortSignal): { signal: AbortSignal; timeoutMs: number } {
    return { signal, timeoutMs: Math.round(this.#periodMs * 2.5) };
  }
}
