/** Gives each demand of one namespace its verdict. It is pure. */
import { max, min, remainder } from "../model/limit.ts";
import type { Refusal } from "../usage/charges/bounds.ts";
import type { Demand } from "./demand.ts";
import { type Amounts, Needs, type Shortfall } from "./needs.ts";
import type { QuotaLimit } from "./rules.ts";

export type WorkloadVerdict = "refused" | "stuck" | "capped" | "slow" | "fits";

export interface Judgement {
  readonly needs: Needs;
  readonly verdict: WorkloadVerdict;
  /** What each limit leaves for this demand, including what it holds now. */
  readonly room: Amounts;
  /** If there are any, they are the reason for `refused`. */
  readonly refusals: readonly Refusal[];
  /** Otherwise these are the reason for the verdict. */
  readonly shortfalls: readonly Shortfall[];
  /** It is `stuck` or `slow` in the rollout that these manifests start, and not only in a later one. */
  readonly isFirstRollout?: boolean;
}

export interface ResourceFigures {
  readonly limit: QuotaLimit;
  readonly others: bigint;
  readonly steady: bigint;
  readonly peak: bigint;
}

export interface NamespaceJudgement {
  readonly resources: readonly ResourceFigures[];
  readonly judgements: readonly Judgement[];
}

export function isFailing({ verdict }: Pick<Judgement, "verdict">): boolean {
  return verdict === "refused" || verdict === "stuck";
}

/** The part of each limit that every demand has taken so far. */
class Occupancy {
  readonly #taken = new Map<Needs, Amounts>();

  constructor(private free: Amounts) {}

  take(needs: Needs, amounts: Amounts): void {
    this.free = this.roomFor(needs).map((room, i) => room - amounts[i]!);
    this.#taken.set(needs, amounts);
  }

  roomFor(needs: Needs): Amounts {
    const taken = this.#taken.get(needs);
    return taken === undefined ? this.free : this.free.map((free, i) => free + taken[i]!);
  }
}

/** `amounts` stands in for the limits' own amounts, to try others. */
export function judgeNamespace(
  demands: readonly Demand[],
  limits: readonly QuotaLimit[],
  amounts: Amounts = limits.map(({ bounds: [{ amount }] }) => amount),
): NamespaceJudgement {
  const all = demands.map((demand) => new Needs(demand, limits));
  const sum = (lists: readonly Amounts[]): Amounts =>
    limits.map((_, i) => lists.reduce((total, list) => total + list[i]!, 0n));
  const [held, steady, peak] = (["held", "steady", "peak"] as const).map((figure) =>
    sum(all.map((each) => each[figure]))
  );
  const others = limits.map(({ used = 0n }, i) => remainder(used, held![i]!));
  const occupancy = new Occupancy(amounts.map((amount, i) => amount - others[i]!));
  const refused = admit(all, occupancy);
  const stuck = replaceOldPods(all.filter((each) => !refused.has(each)), occupancy);
  return {
    resources: limits.map((limit, i) => ({ limit, others: others[i]!, steady: steady![i]!, peak: peak![i]! })),
    judgements: all.map((each) => refused.get(each) ?? stuck.get(each) ?? onceRunning(each, occupancy.roomFor(each))),
  };
}

/**
 * What runs keeps its room. The rest is admitted in the order of the manifests, as kubectl sends them. A demand that is
 * refused still takes the room for as many of its pods as fit.
 */
function admit(all: readonly Needs[], occupancy: Occupancy): Map<Needs, Judgement> {
  for (const each of all) occupancy.take(each, each.steady.map((amount, i) => min(amount, each.held[i]!)));
  const refused = new Map<Needs, Judgement>();
  for (const needs of all) {
    const room = occupancy.roomFor(needs);
    const [refusals, shortfalls] = [needs.refusals, needs.shortToRun(room)];
    if (refusals.length + shortfalls.length === 0) {
      occupancy.take(needs, needs.steady);
      continue;
    }
    refused.set(needs, { needs, verdict: "refused", room, refusals, shortfalls });
    const replicas = refusals.length > 0 ? 0 : needs.mostReplicas(room, needs.demand.replicas);
    const exists = needs.demand.pod.length > 0 && needs.shortToRun(room, replicas).length === 0;
    occupancy.take(needs, exists ? needs.at(replicas).map((amount, i) => max(amount, needs.held[i]!)) : needs.held);
  }
  return refused;
}

/**
 * Old pods that are larger than the new ones keep their room until their rollout has finished, and one rollout may
 * have to wait for another. Returns those that wait for ever.
 */
function replaceOldPods(admitted: readonly Needs[], occupancy: Occupancy): Map<Needs, Judgement> {
  const waiting = new Map(admitted.flatMap((needs) => needs.oldPods ? [[needs, needs.oldPods] as const] : []));
  for (const [needs, old] of waiting) {
    const { replicas, besidePods } = needs.demand;
    const before = needs.amountsOf([{ ...old, count: Math.min(old.count, replicas) }, ...besidePods(replicas)]);
    occupancy.take(needs, needs.steady.map((amount, i) => max(amount, before[i]!)));
  }
  for (let before = Infinity; waiting.size < before;) {
    before = waiting.size;
    for (const [needs, old] of waiting) {
      if (needs.shortToRoll(occupancy.roomFor(needs), old).length > 0) continue;
      occupancy.take(needs, needs.steady);
      waiting.delete(needs);
    }
  }
  return new Map([...waiting].map(([needs, old]) => {
    const room = occupancy.roomFor(needs);
    const shortfalls = needs.shortToRoll(room, old);
    return [needs, { needs, verdict: "stuck", room, refusals: [], shortfalls, isFirstRollout: true }];
  }));
}

/** Each workload is judged with the others at their replicas, because a surge gives its room back. */
function onceRunning(needs: Needs, room: Amounts): Judgement {
  const [{ autoscaler }, old] = [needs.demand, needs.oldPods];
  const outcomes: [WorkloadVerdict, Shortfall[], boolean?][] = [
    ["stuck", needs.shortToRoll(room)],
    ["capped", autoscaler ? needs.shortToRun(room, autoscaler.maxReplicas) : []],
    ["slow", needs.shortToSurge(room)],
    ["slow", old ? needs.shortToSurge(room, old) : [], true],
  ];
  const [verdict, shortfalls, isFirstRollout] = outcomes.find(([, each]) => each.length > 0) ?? ["fits", []];
  return { needs, verdict, room, refusals: [], shortfalls, isFirstRollout };
}
