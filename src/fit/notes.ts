/** What changes no verdict in a namespace, and may still surprise whoever deploys. */
import { max } from "../model/limit.ts";
import { objectId } from "../model/workload.ts";
import { countOf, listOf } from "../text/wording.ts";
import { isFailing, type Judgement, type NamespaceJudgement } from "./judge_namespace.ts";
import { amountText } from "./message.ts";
import { Needs } from "./needs.ts";

export function notesOn(namespace: string, judged: NamespaceJudgement): string[] {
  const stuck = judged.judgements.flatMap((each) => noteOnRolloutAtMaximum(namespace, each) ?? []);
  const finished = judged.judgements.filter(({ needs }) => needs.demand.hasFinished).map(({ needs }) =>
    `In ${namespace}, ${
      objectId(needs.demand)
    } has finished. Applying it unchanged does not run it, so its pods are not counted.`
  );
  return [...finished, ...stuck.length > 0 ? stuck : [noteOnPeak(namespace, judged) ?? []].flat()];
}

/** A verdict tries the rollout at the workload's replicas, but an autoscaler may have filled the room by then. */
function noteOnRolloutAtMaximum(namespace: string, judgement: Judgement): string | undefined {
  const { needs, needs: { demand, limits }, room } = judgement;
  if (demand.autoscaler === undefined || isFailing(judgement)) return undefined;
  const replicas = needs.mostReplicas(room, demand.autoscaler.maxReplicas);
  const [short] = replicas === 0 ? [] : new Needs({ ...demand, replicas }, limits).shortToRoll(room);
  if (short === undefined) return undefined;
  const { limit: { key }, needed } = short;
  return `In ${namespace}, ${objectId(demand)} cannot finish a rollout while its autoscaler keeps it at ${
    countOf(replicas, "pod")
  }: ` +
    `that needs ${amountText(key, needed)} ${key}, and there is room for ${amountText(key, max(short.room, 0n))}.`;
}

/** Says so if the workloads exceed a limit only when they all scale up and roll out at the same time. */
function noteOnPeak(namespace: string, { resources, judgements }: NamespaceJudgement): string | undefined {
  if (judgements.some(isFailing)) return undefined;
  const named = new Set(judgements.flatMap(({ shortfalls }) => shortfalls.map(({ limit }) => limit)));
  const excesses = resources.flatMap(({ limit, others, steady, peak }) => {
    const [{ key }, room] = [limit, max(limit.bounds[0].amount - others, 0n)];
    if (peak <= max(room, steady) || named.has(limit)) return [];
    return `${amountText(key, peak)} ${key} (there is room for ${amountText(key, room)})`;
  });
  if (excesses.length === 0) return undefined;
  return `In ${namespace}, the peak does not fit: it needs ${listOf(excesses)}. ` +
    "Each rollout and each autoscaler has room by itself, but if they all act at once, some pods will wait.";
}
