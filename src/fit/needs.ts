/** The arithmetic of one demand. Every list of amounts has one entry for each limit of the namespace, in their order. */
import { CRON_JOBS } from "../kube/resources.ts";
import { type Batch, isInScope, totalOf } from "../model/charge.ts";
import { isCpuOrMemory } from "../model/key.ts";
import { max } from "../model/limit.ts";
import {
  needsToFinish,
  needsToSurge,
  type OldPods,
  paceOf,
  type Rollout,
  type Room,
  stayingOf,
} from "../model/rollout.ts";
import type { Refusal } from "../usage/charges/bounds.ts";
import { listOf } from "../text/wording.ts";
import type { Demand } from "./demand.ts";
import type { QuotaLimit } from "./rules.ts";

export type ByLimit = readonly bigint[];

/** A limit that has less room for a demand than it needs. */
export interface ShortLimit {
  readonly limit: QuotaLimit;
  readonly needed: bigint;
  /** What the limit leaves for the demand, including what it holds now. Negative if others exceed the limit. */
  readonly room: bigint;
}

export class Needs {
  readonly steady: ByLimit;
  readonly held: ByLimit;
  /** The running pods that a rollout must replace with pods of another charge. */
  readonly oldPods: OldPods | undefined;

  constructor(readonly demand: Demand, readonly limits: readonly QuotaLimit[]) {
    this.steady = this.at(demand.replicas);
    this.held = this.amountsOf([...demand.held.pods, ...demand.held.besidePods]);
    this.oldPods = this.#oldPods();
  }

  amountsOf(batches: readonly Batch[]): ByLimit {
    return this.limits.map((limit) => totalOf(batches, limit));
  }

  /** The charge with this many replicas. */
  at(replicas: number): ByLimit {
    return this.amountsOf([{ count: replicas, charges: this.demand.pod }, ...this.demand.besidePods(replicas)]);
  }

  /** The charge with the autoscaler at its maximum, during a rollout at full surge. */
  get peak(): ByLimit {
    const { kind, strategy, autoscaler, pod, besidePods } = this.demand;
    const replicas = autoscaler?.maxReplicas ?? this.demand.replicas;
    const surge = strategy === undefined ? 0 : paceOf({ kind, strategy, replicas }).surge;
    return this.amountsOf([{ count: replicas + surge, charges: pod }, ...besidePods(replicas)]);
  }

  #oldPods(): OldPods | undefined {
    const { strategy, pod, held: { pods, isBarred } } = this.demand;
    const fresh = this.amountsOf([{ count: 1, charges: pod }]);
    const old = pods.find(({ charges }) =>
      this.amountsOf([{ count: 1, charges }]).some((each, i) => each !== fresh[i])
    );
    return strategy && old && { count: this.#heldPods, charges: old.charges, isBarred };
  }

  /** Whether these manifests are known to make all its pods again: in another size, or for a CronJob's next run. */
  get #isRenewed(): boolean {
    return this.oldPods !== undefined || this.demand.kind === CRON_JOBS.kind;
  }

  get #heldPods(): number {
    return this.demand.held.pods.reduce((sum, { count }) => sum + count, 0);
  }

  /** Why its pods or claims are refused however much room there is. */
  get refusals(): Refusal[] {
    const { pod: [pod], lacking, refusals, replicas, strategy } = this.demand;
    const makesPods = strategy !== undefined || this.#isRenewed || replicas > this.#heldPods;
    if (pod !== undefined && !makesPods) return [];
    const unset = this.limits.flatMap(({ key, resource, scope, bounds: [{ quota }] }) => {
      const containers = isCpuOrMemory(resource) && pod && isInScope(pod, scope) ? lacking(resource) : [];
      if (containers.length === 0) return [];
      const subject = `container${containers.length > 1 ? "s" : ""} ${listOf(containers)}`;
      const reason = `the quota ${quota} requires every container to set ${resource}, and it is missing in ${subject}`;
      return { key, reason, remedy: `set ${resource} of ${subject}` };
    });
    return [...refusals, ...unset];
  }

  /** The limits that keep it from having this many replicas. Only what it holds and keeps needs no admission. */
  shortToRun(room: ByLimit, replicas: number = this.demand.replicas): ShortLimit[] {
    const needed = replicas === this.demand.replicas ? this.steady : this.at(replicas);
    const fresh = this.amountsOf([{ count: this.#isRenewed ? replicas : 0, charges: this.demand.pod }]);
    return this.#short(needed.map((amount, i) => amount > this.held[i]! || fresh[i] ? amount : 0n), room);
  }

  /** The limits that keep a rollout from finishing. Without `from`, it replaces pods that are like the new ones. */
  shortToRoll(room: ByLimit, from?: OldPods): ShortLimit[] {
    return this.#shortFor(needsToFinish, room, from);
  }

  shortToSurge(room: ByLimit, from?: OldPods): ShortLimit[] {
    return this.#shortFor(needsToSurge, room, from);
  }

  /** The limits for which it would be refused or stuck. */
  shortToPass(room: ByLimit): ShortLimit[] {
    const old = this.oldPods;
    return [...this.shortToRun(room), ...this.shortToRoll(room), ...old ? this.shortToRoll(room, old) : []];
  }

  /** The most replicas, up to `most`, that are admitted. */
  mostReplicas(room: ByLimit, most: number): number {
    return Number(largest(BigInt(most), (count) => this.shortToRun(room, Number(count)).length === 0) ?? 0n);
  }

  /** Where it comes to a halt if it is refused or stuck: how many new pods it has then, and what it is charged. */
  haltIn(room: ByLimit): { readonly made: number; readonly amounts: ByLimit } {
    const { kind, strategy, replicas, pod, besidePods } = this.demand;
    const [from, isBarred] = [this.oldPods, this.refusals.length > 0];
    if (pod.length === 0 || this.shortToRun(room, 0).length > 0) return { made: 0, amounts: this.held };
    if (from === undefined) {
      const kept = Math.min(replicas, this.#heldPods);
      const made = Math.max(kept, isBarred ? 0 : this.mostReplicas(room, replicas));
      return { made, amounts: this.at(made) };
    }
    const rollout: Rollout = { kind, strategy: strategy!, replicas, pod, from };
    const haltAt = (made: number): ByLimit => {
      const staying = stayingOf(rollout, this.#roomsOfPods(room, 0), made);
      return this.amountsOf([{ count: made, charges: pod }, staying, ...besidePods(made + staying.count)]);
    };
    const reaches = (made: number): boolean => {
      const rooms = this.#roomsOfPods(room, Math.min(replicas, from.count + made));
      return this.#short(needsToFinish(rollout, rooms, made), rooms.map(({ amount }) => amount)).length === 0;
    };
    const made = isBarred ? 0 : Number(largest(BigInt(replicas), (count) => reaches(Number(count))) ?? 0n);
    return { made, amounts: haltAt(made) };
  }

  #shortFor(needsOf: typeof needsToSurge, room: ByLimit, from: OldPods | undefined): ShortLimit[] {
    const { kind, strategy, replicas, pod } = this.demand;
    if (strategy === undefined) return [];
    const rooms = this.#roomsOfPods(room, replicas);
    const needed = needsOf({ kind, strategy, replicas, pod, from }, rooms);
    return this.#short(needed.map((amount, i) => amount === 0n ? 0n : amount + room[i]! - rooms[i]!.amount), room);
  }

  /** What is left for the pods, after all that is charged beside this many. */
  #roomsOfPods(room: ByLimit, replicas: number): Room[] {
    const beside = this.amountsOf(this.demand.besidePods(replicas));
    return this.limits.map(({ resource, scope }, i) => ({ resource, scope, amount: room[i]! - beside[i]! }));
  }

  #short(needed: ByLimit, room: ByLimit): ShortLimit[] {
    return this.limits.flatMap((limit, i) =>
      needed[i]! > max(room[i]!, 0n) ? { limit, needed: needed[i]!, room: room[i]! } : []
    );
  }
}

/** The largest number from 0 to `most` that passes, given that all smaller ones pass too. */
export function largest(most: bigint, passes: (value: bigint) => boolean): bigint | undefined {
  let [low, high] = [-1n, most];
  while (low < high) {
    const middle = (low + high + 1n) >> 1n;
    if (passes(middle)) low = middle;
    else high = middle - 1n;
  }
  return low < 0n ? undefined : low;
}
