import { amountAsWritten } from "../advice/edit.ts";
import { JOBS } from "../kube/resources.ts";
import { measureOf } from "../model/key.ts";
import { MEBI } from "../model/quantity.ts";
import { paceOf } from "../model/rollout.ts";
import { countOf, listOf } from "../text/wording.ts";
import type { Judgement, WorkloadVerdict } from "./judge_namespace.ts";
import type { ShortLimit } from "./needs.ts";
import type { Bound } from "./rules.ts";

const PURPOSES: Partial<Record<WorkloadVerdict, string>> = {
  stuck: "to roll out ",
  capped: "at its maximum ",
  slow: "at full surge ",
};

/** The first line says what happens. Further lines give the arithmetic, one for each limit that is in the way. */
export function messageOf(judgement: Judgement): string {
  return messageLines(judgement).join("\n");
}

/** The first holds none of the users' text. `rollout` is what to call the rollout, if the caller knows which it is. */
export function messageLines(judgement: Judgement, rollout?: string): string[] {
  const { verdict, refusals, shortfalls, needs: { demand } } = judgement;
  if (refusals.length === 0) {
    return [
      headlineOf(judgement, rollout),
      ...shortfalls.map((each) => arithmeticOf(verdict, each)),
    ];
  }
  const headline = demand.pod.length > 0 ? "Kubernetes refuses each new pod" : "Kubernetes refuses it";
  return [headline, ...new Set(refusals.map(({ reason }) => reason))];
}

function headlineOf({ verdict, needs, room, isFirstRollout }: Judgement, known?: string): string {
  const { kind, replicas, strategy, autoscaler, pod } = needs.demand;
  const rollout = known ?? (isFirstRollout ? "the rollout to these manifests" : "its next rollout");
  const pace = strategy && paceOf({ kind, strategy, replicas });
  switch (verdict) {
    case "refused": {
      if (pod.length === 0 || needs.shortToRun(room, 0).length > 0) return "there is no room for it";
      const most = needs.mostReplicas(room, replicas);
      if (most === 0) return `there is no room for ${replicas === 1 ? "its pod" : `any of its ${replicas} pods`}`;
      const outcome = kind === JOBS.kind ? ", so it can finish only more slowly" : "";
      return `there is room for ${most} of its ${countOf(replicas, "pod")}${outcome}`;
    }
    case "stuck":
      return pace!.unavailable === 0
        ? `${rollout} cannot finish: there is no room for a new pod, and no old pod may stop first`
        : `${rollout} cannot finish: an old pod that stops does not leave enough room for a new one`;
    case "capped":
      return `its autoscaler stops at ${needs.mostReplicas(room, autoscaler!.maxReplicas)} of ` +
        countOf(autoscaler!.maxReplicas, "pod");
    case "slow":
      return `${rollout} is slower than its strategy asks: there is no room for ${countOf(pace!.surge, "extra pod")}`;
    case "fits":
      return pod.length === 0 ? "there is room for it" : `there is room for ${usesOf(needs.demand)}`;
  }
}

function usesOf({ replicas, strategy, autoscaler }: Judgement["needs"]["demand"]): string {
  const scaling = autoscaler ? [`scaling to ${autoscaler.maxReplicas}`] : [];
  return listOf([countOf(replicas, "pod"), ...strategy ? ["a rollout"] : [], ...scaling]);
}

function arithmeticOf(verdict: WorkloadVerdict, { limit: { key, bounds }, needed, room }: ShortLimit): string {
  const [{ quota, pool, amount }] = bounds;
  const shown = (value: bigint): string => amountText(key, value);
  const source = pool === undefined ? `the quota ${quota} allows` : `the pool of ${pool} leaves the namespace`;
  const taken = amount === room ? "" : `, and the rest of the namespace takes ${shown(amount - room)}`;
  const left = amount === room ? "" : `${room > 0n ? `only ${shown(room)}` : "nothing"} is left for it: `;
  return `${PURPOSES[verdict] ?? ""}it needs ${shown(needed)} ${key}, but ${left}${source} ${shown(amount)}${taken}`;
}

export function notAppliedText(key: string, declared: bigint, { quota, amount }: Bound): string {
  const [live, written] = [amount, declared].map((each) => amountText(key, each));
  return `the declarations give ${written} ${key}, but the quota ${quota} has ${live}: they have not been applied`;
}

/** An amount for people: 1000 pods rather than 1k, and ~1978Mi rather than 2073741824. */
export function amountText(key: string, value: bigint): string {
  const exact = amountAsWritten(key, value);
  const isLong = measureOf(key) === "bytes" && /^\d{7,}(Ki|k)?$/.test(exact);
  return isLong ? `~${(value + MEBI / 2n) / MEBI}Mi` : exact;
}
