/**
 * Finds the cause of a symptom. The cluster's last word may be minutes old, so the present quotas and LimitRanges are
 * asked first. That word counts where the template does not explain it, unless it can be shown to be out of date.
 */
import type { Judgement } from "../fit/judge_namespace.ts";
import { amountText, messageLines } from "../fit/message.ts";
import { waysOutOf } from "../fit/ways_out.ts";
import { REPLICA_SETS } from "../kube/resources.ts";
import { asMapping } from "../text/value.ts";
import { listOf } from "../text/wording.ts";
import { parseAdmissionError } from "./admission_error.ts";
import { addedAtAdmission, blockersOf, judgeAlone, waitingDemand } from "./live_demand.ts";
import type { RootCause } from "./problem.ts";
import { type NamespaceView, ownerOf } from "./namespace_view.ts";
import { diagnoseCurrentError, limitRangeWith, tooLittleRoom } from "./current_error.ts";
import type { Symptom } from "./symptoms.ts";

/** Returns undefined if nothing is in the way, as for a controller that is about to create its pods. */
export function diagnose(symptom: Symptom, view: NamespaceView): RootCause | undefined {
  const { said, maker, isUnconfirmed } = symptom;
  const error = said === undefined ? undefined : parseAdmissionError(said);
  const predicted = maker && fromTemplate(symptom, view);
  if (said === undefined) return predicted;
  if (error === undefined) {
    const next = predicted ? ["once that is fixed, there is another obstacle:", ...predicted.lines] : [];
    return { cause: "not-quota", lines: ["no quota or LimitRange is the cause", ...next] };
  }
  const standing = diagnoseCurrentError(error, view, maker && waitingDemand(symptom, view));
  // Without a count, or without a quota at all, there is no room to compute.
  if (error.type === "uncounted" || error.type === "uncovered") return standing ?? predicted ?? AWAITING_RETRY;
  return predicted ?? standing ?? (isUnconfirmed ? undefined : AWAITING_RETRY);
}

const AWAITING_RETRY: RootCause = {
  cause: "awaiting-retry",
  lines: ["it was refused, but that reason no longer holds"],
  waysOut: ["wait for its controller, which retries within 17 minutes, and at once when the workload's spec changes"],
};

function fromTemplate(symptom: Symptom, view: NamespaceView): RootCause | undefined {
  const error = parseAdmissionError(symptom.said ?? "");
  const added = addedAtAdmission(symptom, error, view);
  const demand = waitingDemand(symptom, view, added);
  // A pool is to blame only if the namespace's own quotas would admit the pod.
  const own = judgeAlone(demand, view.ownLimits);
  const judgement = own.refusals.length + blockersOf(own).length > 0 ? own : judgeAlone(demand, view.limits);
  const waysOut = waysOutOf(judgement).map(({ message }) => message);
  const [refusal] = judgement.refusals;
  if (refusal !== undefined) {
    const common = { lines: messageLines(judgement), waysOut, key: refusal.key };
    const isOfRange = demand.refusals.length > 0;
    const quota = judgement.needs.limits.find(({ key }) => key === refusal.key)?.bounds[0].quota;
    if (!isOfRange) return { ...common, cause: "missing-requests", quota };
    const brokenBound = error?.type === "bound" ? error : undefined;
    const limitRange = refusal.limitRange ?? (brokenBound && limitRangeWith(brokenBound, view));
    return { ...common, cause: "limit-range", limitRange, brokenBound };
  }
  const blockers = blockersOf(judgement);
  if (blockers.length === 0) return undefined;
  const isRolling = isRollingOut(symptom, view);
  const generic = tooLittleRoom(blockers, "its next pod");
  const extras = [...added].map(([key, amount]) => `${amountText(key, amount)} ${key}`);
  const note = extras.length === 0 ? [] : [`the refused pod asked for ${listOf(extras)} more than its template does`];
  if (!explains(judgement, isRolling)) return { ...generic, lines: [...generic.lines, ...note] };
  const isSurge = isRolling && judgement.verdict !== "refused" && generic.cause === "quota-full";
  const lines = [...messageLines(judgement, "its rollout"), ...note];
  return { ...generic, cause: isSurge ? "no-room-to-surge" : generic.cause, lines, waysOut, judgement };
}

/** A verdict about a later rollout, or about the autoscaler, is not the reason why a pod is missing now. */
function explains({ verdict }: Judgement, isRolling: boolean): boolean {
  return verdict === "refused" || (isRolling && (verdict === "stuck" || verdict === "slow"));
}

/** Whether the workload has pods of an earlier template. */
function isRollingOut({ maker }: Symptom, view: NamespaceView): boolean {
  if (maker!.kind !== REPLICA_SETS.kind) {
    const status = asMapping(maker!.status);
    return status.currentRevision !== status.updateRevision ||
      Number(status.updatedNumberScheduled ?? 0) < Number(status.currentNumberScheduled ?? 0);
  }
  return view.childrenOf(ownerOf(maker!)?.uid).some((each) => each !== maker && view.podsOf(each).length > 0);
}
