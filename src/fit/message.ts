import { formatAmount } from "../model/key.ts";
import { max } from "../model/limit.ts";
import { paceOf } from "../model/rollout.ts";
import { countOf } from "../text/wording.ts";
import type { Judgement } from "./judge_namespace.ts";
import type { Shortfall } from "./needs.ts";

/** The first line says what happens. Further lines give the arithmetic, one for each limit that is in the way. */
export function messageOf(judgement: Judgement): string {
  const { refusals, shortfalls, needs: { demand } } = judgement;
  if (refusals.length === 0) return [headlineOf(judgement), ...shortfalls.map(arithmeticOf)].join("\n");
  const headline = demand.pod.length > 0 ? "no new pod is admitted" : "it is not admitted";
  return [headline, ...new Set(refusals.map(({ reason }) => reason))].join("\n");
}

function headlineOf({ verdict, needs, room, isFirstRollout }: Judgement): string {
  const { kind, replicas, strategy, autoscaler, pod } = needs.demand;
  const rollout = isFirstRollout ? "the rollout to these manifests" : "its next rollout";
  const pace = strategy && paceOf({ kind, strategy, replicas });
  switch (verdict) {
    case "refused":
      if (pod.length === 0 || needs.shortToRun(room, 0).length > 0) return "it is not admitted";
      return `there is room for ${needs.mostReplicas(room, replicas)} of its ${countOf(replicas, "pod")}`;
    case "stuck":
      return pace!.unavailable === 0
        ? `${rollout} cannot finish: there is no room for one more pod, and no pod may stop first`
        : `${rollout} cannot finish: a pod that stops does not leave enough room for the next`;
    case "capped":
      return `its autoscaler stops at ${needs.mostReplicas(room, autoscaler!.maxReplicas)} of ` +
        countOf(autoscaler!.maxReplicas, "pod");
    case "slow":
      return `${rollout} is slower than it could be: there is no room for a surge of ${countOf(pace!.surge, "pod")}`;
    case "fits":
      return pod.length === 0
        ? "it is admitted"
        : `there is room for ${countOf(replicas, "pod")}${reserveOf(needs.demand)}`;
  }
}

function reserveOf({ strategy, autoscaler }: Judgement["needs"]["demand"]): string {
  const scaling = autoscaler && `to scale to ${autoscaler.maxReplicas}`;
  return [strategy && "to roll out", scaling].filter(Boolean).map((words) => `, and ${words}`).join("");
}

function arithmeticOf({ limit: { key, bounds: [{ quota, pool, amount }] }, needed, room }: Shortfall): string {
  const shown = (value: bigint): string => formatAmount(key, value);
  const source = pool === undefined ? `the quota ${quota} allows` : `the pool of ${pool} leaves the namespace`;
  const taken = amount === room ? "" : `, and everything else takes ${shown(amount - room)}`;
  return `it needs ${shown(needed)} ${key} and has ${shown(max(room, 0n))}: ${source} ${shown(amount)}${taken}`;
}
