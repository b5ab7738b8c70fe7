/** The arithmetic of one demand. Every list of amounts has one entry for each limit of the namespace, in their order. */
import { type Batch, isInScope, totalOf } from "../model/charge.ts";
import { isCpuOrMemory } from "../model/key.ts";
import { max } from "../model/limit.ts";
import { needsToFinish, needsToSurge, paceOf, type Rollout, type Room } from "../model/rollout.ts";
import type { Refusal } from "../usage/charges/bounds.ts";
import { listOf } from "../text/wording.ts";
import type { Demand } from "./demand.ts";
import type { QuotaLimit } from "./rules.ts";

export type Amounts = readonly bigint[];

/** A limit that has less room for a demand than it needs. */
export interface Shortfall {
  readonly limit: QuotaLimit;
  readonly needed: bigint;
  /** What the limit leaves for the demand, including what it holds now. Negative if others exceed the limit. */
  readonly room: bigint;
}

export class Needs {
  readonly steady: Amounts;
  readonly held: Amounts;

  constructor(readonly demand: Demand, readonly limits: readonly QuotaLimit[]) {
    this.steady = this.at(demand.replicas);
    this.held = this.amountsOf([...demand.held.pods, ...demand.held.besidePods]);
  }

  amountsOf(batches: readonly Batch[]): Amounts {
    return this.limits.map((limit) => totalOf(batches, limit));
  }

  /** The charge with this many replicas. */
  at(replicas: number): Amounts {
    return this.amountsOf([{ count: replicas, charges: this.demand.pod }, ...this.demand.besidePods(replicas)]);
  }

  /** The charge with the autoscaler at its maximum, during a rollout at full surge. */
  get peak(): Amounts {
    const { kind, strategy, autoscaler, pod, besidePods } = this.demand;
    const replicas = autoscaler?.maxReplicas ?? this.demand.replicas;
    const surge = strategy === undefined ? 0 : paceOf({ kind, strategy, replicas }).surge;
    return this.amountsOf([{ count: replicas + surge, charges: pod }, ...besidePods(replicas)]);
  }

  /** The running pods that a rollout must replace with pods of another charge. */
  get oldPods(): Batch | undefined {
    const { strategy, pod, held: { pods } } = this.demand;
    const fresh = this.amountsOf([{ count: 1, charges: pod }]);
    const old = pods.find(({ charges }) =>
      this.amountsOf([{ count: 1, charges }]).some((each, i) => each !== fresh[i])
    );
    return strategy && old && { count: pods.reduce((sum, { count }) => sum + count, 0), charges: old.charges };
  }

  /** Why its pods or claims are refused however much room there is. */
  get refusals(): Refusal[] {
    const { pod: [pod], lacking, refusals } = this.demand;
    const unset = this.limits.flatMap(({ key, resource, scope, bounds: [{ quota }] }) => {
      const containers = isCpuOrMemory(resource) && pod && isInScope(pod, scope) ? lacking(resource) : [];
      if (containers.length === 0) return [];
      const subject = `container${containers.length > 1 ? "s" : ""} ${listOf(containers)}`;
      const reason = `the quota ${quota} requires every container to set ${resource}, and it is missing in ${subject}`;
      return { key, reason, remedy: `set ${resource} of ${subject}` };
    });
    return [...refusals, ...unset];
  }

  /** The limits that keep it from having this many replicas. What it holds already needs no admission. */
  shortToRun(room: Amounts, replicas: number = this.demand.replicas): Shortfall[] {
    const needed = replicas === this.demand.replicas ? this.steady : this.at(replicas);
    return this.#short(needed.map((amount, i) => amount > this.held[i]! ? amount : 0n), room);
  }

  /** The limits that keep a rollout from finishing. Without `from`, it replaces pods that are like the new ones. */
  shortToRoll(room: Amounts, from?: Batch): Shortfall[] {
    return this.#shortFor(needsToFinish, room, from);
  }

  shortToSurge(room: Amounts, from?: Batch): Shortfall[] {
    return this.#shortFor(needsToSurge, room, from);
  }

  /** The limits for which it would be refused or stuck. */
  shortToPass(room: Amounts): Shortfall[] {
    const old = this.oldPods;
    return [...this.shortToRun(room), ...this.shortToRoll(room), ...old ? this.shortToRoll(room, old) : []];
  }

  /** The most replicas, up to `most`, that are admitted. */
  mostReplicas(room: Amounts, most: number): number {
    return Number(largest(BigInt(most), (count) => this.shortToRun(room, Number(count)).length === 0) ?? 0n);
  }

  #shortFor(needsOf: typeof needsToFinish, room: Amounts, from: Batch | undefined): Shortfall[] {
    const { kind, strategy, replicas, pod, besidePods } = this.demand;
    if (strategy === undefined || replicas === 0) return [];
    const beside = this.amountsOf(besidePods(replicas));
    const rooms = this.limits.map(({ resource, scope }, i): Room => ({
      resource,
      scope,
      amount: room[i]! - beside[i]!,
    }));
    const rollout: Rollout = { kind, strategy, replicas, pod, from };
    return this.#short(needsOf(rollout, rooms).map((amount, i) => amount === 0n ? 0n : amount + beside[i]!), room);
  }

  #short(needed: Amounts, room: Amounts): Shortfall[] {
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
