/** Gives each demand of one namespace its verdict. It is pure. */
import { remainder } from "../model/limit.ts";
import type { Refusal } from "../usage/charges/bounds.ts";
import type { Demand } from "./demand.ts";
import { type ByLimit, Needs, type ShortLimit } from "./needs.ts";
import type { QuotaLimit } from "./rules.ts";

export type WorkloadVerdict = "refused" | "stuck" | "capped" | "slow" | "fits";

export interface Judgement {
  readonly needs: Needs;
  readonly verdict: WorkloadVerdict;
  /** What each limit leaves for this demand, including what it holds now. */
  readonly room: ByLimit;
  /** If there are any, they are the reason for `refused`. */
  readonly refusals: readonly Refusal[];
  /** Otherwise these are the reason for the verdict. */
  readonly shortfalls: readonly ShortLimit[];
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
  readonly #taken = new Map<Needs, ByLimit>();

  constructor(private free: ByLimit) {}

  take(needs: Needs, amounts: ByLimit): void {
    this.free = this.roomFor(needs).map((room, i) => room - amounts[i]!);
    this.#taken.set(needs, amounts);
  }

  roomFor(needs: Needs): ByLimit {
    const taken = this.#taken.get(needs);
    return taken === undefined ? this.free : this.free.map((free, i) => free + taken[i]!);
  }
}

/** `amounts` stands in for the limits' own amounts, to try others. */
export function judgeNamespace(
  demands: readonly Demand[],
  limits: readonly QuotaLimit[],
  amounts: ByLimit = limits.map(({ bounds: [{ amount }] }) => amount),
): NamespaceJudgement {
  const all = demands.map((demand) => new Needs(demand, limits));
  const sum = (lists: readonly ByLimit[]): ByLimit =>
    limits.map((_, i) => lists.reduce((total, list) => total + list[i]!, 0n));
  const [held, steady, peak] = (["held", "steady", "peak"] as const).map((figure) =>
    sum(all.map((each) => each[figure]))
  );
  const others = limits.map(({ used = 0n }, i) => remainder(used, held![i]!));
  const occupancy = new Occupancy(amounts.map((amount, i) => amount - others[i]!));
  const admitted = admit(all, occupancy);
  return {
    resources: limits.map((limit, i) => ({ limit, others: others[i]!, steady: steady![i]!, peak: peak![i]! })),
    judgements: all.map((each) => {
      const [room, atFirst] = [occupancy.roomFor(each), admitted.get(each)];
      return atFirst === undefined ? halted(each, room) : onceRunning(each, room, atFirst);
    }),
  };
}

/**
 * What runs keeps its room until it is replaced. The demands take their turns in the order of the manifests, as kubectl
 * sends them. One that cannot finish takes the room for as far as it gets, and tries again when another has moved,
 * since that may have given room back. Returns the room in which each of the others finished.
 */
function admit(all: readonly Needs[], occupancy: Occupancy): Map<Needs, ByLimit> {
  for (const each of all) occupancy.take(each, each.held);
  const [admitted, progress] = [new Map<Needs, ByLimit>(), new Map<Needs, number>()];
  for (let hasMoved = true; hasMoved;) {
    hasMoved = false;
    for (const needs of all.filter((each) => !admitted.has(each))) {
      const [room, old] = [occupancy.roomFor(needs), needs.oldPods];
      const obstacles = [...needs.refusals, ...needs.shortToRun(room), ...old ? needs.shortToRoll(room, old) : []];
      if (obstacles.length === 0) {
        admitted.set(needs, room);
        occupancy.take(needs, needs.steady);
      } else {
        const { made, amounts } = needs.haltIn(room);
        if (made <= (progress.get(needs) ?? -1)) continue;
        progress.set(needs, made);
        occupancy.take(needs, amounts);
      }
      hasMoved = true;
    }
  }
  return admitted;
}

/** It is only stuck if its new pods would fit once the old ones were out of the way. */
function halted(needs: Needs, room: ByLimit): Judgement {
  const [refusals, shortfalls] = [needs.refusals, needs.shortToRun(room)];
  if (refusals.length + shortfalls.length > 0) return { needs, verdict: "refused", room, refusals, shortfalls };
  const shortToRoll = needs.shortToRoll(room, needs.oldPods);
  return { needs, verdict: "stuck", room, refusals, shortfalls: shortToRoll, isFirstRollout: true };
}

/** Each workload is judged with the others at their replicas, because a surge gives its room back. */
function onceRunning(needs: Needs, room: ByLimit, atFirst: ByLimit): Judgement {
  const [{ autoscaler }, old] = [needs.demand, needs.oldPods];
  const outcomes: [WorkloadVerdict, ShortLimit[], boolean?][] = [
    ["stuck", needs.shortToRoll(room)],
    ["capped", autoscaler ? needs.shortToRun(room, autoscaler.maxReplicas) : []],
    ["slow", needs.shortToSurge(room)],
    ["slow", old ? needs.shortToSurge(atFirst, old) : [], true],
  ];
  const [verdict, shortfalls, isFirstRollout] = outcomes.find(([, each]) => each.length > 0) ?? ["fits", []];
  return { needs, verdict, room, refusals: [], shortfalls, isFirstRollout };
}
