/** What refuses nothing that can be seen now, but may be what somebody has come to ask about. */
import { messageLines } from "../fit/message.ts";
import { amountsOf } from "../model/charge.ts";
import type { Quota } from "../kube/objects.ts";
import { QUOTAS } from "../kube/resources.ts";
import { STORAGE_CLASS } from "../model/key.ts";
import { objectId } from "../model/workload.ts";
import { listOf } from "../text/wording.ts";
import { sameAmounts } from "../model/leases/borrower.ts";
import { isPoolQuota } from "../watcher/pools/marks.ts";
import { judgeAlone, liveDemand } from "./live_demand.ts";
import type { Unseen } from "./read_namespace.ts";
import type { Problem } from "./problem.ts";
import type { NamespaceView } from "./namespace_view.ts";

export function notesOn(view: NamespaceView, problems: readonly Problem[]): string[] {
  const { name, terminating } = view.observed;
  const named = new Set(problems.flatMap(({ blockers = [] }) => blockers.map(({ limit }) => limit.key)));
  const full = view.ownLimits.filter(({ key, used, bounds }) =>
    used !== undefined && used >= bounds[0].amount && !named.has(key)
  );
  return [
    ...terminating ? [`${name} is being deleted, and admits nothing new`] : [],
    ...view.observed.quotas.length === 0 ? [`${name} has no quota`] : [],
    ...view.all<Quota>(QUOTAS).filter((quota) =>
      !problems.some(({ cause, quota: named }) => cause === "quota-uncounted" && named === quota.metadata.name)
    )
      .flatMap((quota) => noteOnStatus(quota) ?? []),
    ...full.length === 0 ? [] : [
      `nothing is left of ${listOf(full.map(({ key }) => key), 8)}: an object that needs more is refused, ` +
      "and if you create it directly, only you see the error",
    ],
    ...stuckLater(view, new Set(problems.map(objectId))),
  ];
}

/** A default class matters only where a quota goes by class. */
export function unseenClasses({ classes, limits }: NamespaceView): Unseen[] {
  const byStorage = !classes?.listsStorageClasses && limits.some(({ resource }) => resource.includes(STORAGE_CLASS));
  const byPriority = !classes?.listsPriorityClasses &&
    limits.some(({ scope }) => scope.signature.includes("PriorityClass"));
  return [
    ...byStorage ? [{ right: "list storageclasses", wouldAdd: "the class of a claim that names none" }] : [],
    ...byPriority ? [{ right: "list priorityclasses", wouldAdd: "the priority of a pod that names none" }] : [],
  ];
}

/** Admission reads a quota's status, which kube-controller-manager writes. */
function noteOnStatus(quota: Quota): string | undefined {
  const { metadata: { name }, spec, status: { hard = {}, used = {} } = {} } = quota;
  const [wanted, enforced] = [amountsOf(spec?.hard), amountsOf(hard)];
  const advice = "if this lasts, have kube-controller-manager checked";
  if (wanted.size > 0 && enforced.size === 0) {
    return `the quota ${name} has no status yet, so it limits nothing; ${advice}`;
  }
  const uncounted = Object.keys(hard).filter((key) => used[key] === undefined);
  if (uncounted.length > 0) {
    return `the quota ${name} has not counted ${
      listOf(uncounted)
    } yet, and refuses all of that until it has; ${advice}`;
  }
  if (isPoolQuota(quota) || sameAmounts(wanted, enforced)) return undefined;
  return `the quota ${name} has been edited, but its earlier limits are still enforced; ${advice}`;
}

/** Pool quotas are left out, because the watcher may raise them when the rollout comes. */
function stuckLater(view: NamespaceView, troubled: ReadonlySet<string>): string[] {
  return view.live.objects.flatMap((object) => {
    const id = objectId({ kind: object.kind!, name: object.metadata.name });
    const running = view.running.workloads.get(id);
    if (running?.strategy === undefined || troubled.has(id)) return [];
    const judgement = judgeAlone(liveDemand(object, view), view.ownLimits);
    if (judgement.verdict !== "stuck" && judgement.refusals.length === 0) return [];
    const [headline, reason] = messageLines(judgement, "its next rollout");
    return `${id} is not being refused now, but ${headline} (${reason})`;
  });
}
