/** Says what is being refused in a live namespace, and why. It is pure. */
import { notAppliedText } from "../fit/message.ts";
import type { ClusterFacts } from "../fit/load.ts";
import { planRaise, type RaisePlan } from "../fit/raise_edit.ts";
import type { Bound } from "../fit/rules.ts";
import type { Quota } from "../kube/objects.ts";
import { QUOTAS } from "../kube/resources.ts";
import { byText } from "../model/order.ts";
import { objectId } from "../model/workload.ts";
import { declarationOf, placeOfProblem, withLiveUsage } from "./declared.ts";
import { diagnose } from "./diagnose.ts";
import { notesOn, unseenClasses } from "./notes.ts";
import { type Occupancy, occupancyOf } from "./occupants.ts";
import { withPoolCause } from "./pool_cause.ts";
import { isRefusal, type Problem } from "./problem.ts";
import { type LiveRaise, liveRaisesFor } from "./raises.ts";
import type { Unseen } from "./read_namespace.ts";
import type { LivePool } from "./read_pool.ts";
import type { NamespaceView } from "./namespace_view.ts";
import { stalledPodsIn } from "./stalled_pods.ts";
import { symptomsIn } from "./symptoms.ts";

export interface Why {
  /** True if no quota, pool or LimitRange is refusing anything. */
  readonly ok: boolean;
  readonly namespace: string;
  readonly now: number;
  /** Refusals come first. */
  readonly problems: readonly Problem[];
  readonly occupancy: readonly Occupancy[];
  readonly raises: readonly LiveRaise[];
  /** The tenant in each quota's labels. A quota that allot did not write has none. */
  readonly tenants: ReadonlyMap<string, string | undefined>;
  /** Present if there are declarations, and something must rise. */
  readonly plan?: RaisePlan;
  readonly notes: readonly string[];
  readonly unseen: readonly Unseen[];
}

/** What the namespace alone shows. */
export function problemsIn(view: NamespaceView): Problem[] {
  const diagnosed = symptomsIn(view).flatMap((symptom): Problem[] => {
    const diagnosis = diagnose(symptom, view);
    if (diagnosis === undefined) return [];
    const tenant = view.tenantOf(diagnosis.quota) ?? view.tenantOf(diagnosis.limitRange, "limitRanges");
    return [{ ...symptom, ...diagnosis, tenant }];
  });
  return [...diagnosed, ...stalledPodsIn(view, diagnosed)]
    .sort((a, b) => Number(isRefusal(b)) - Number(isRefusal(a)) || byText(objectId(a), objectId(b)));
}

/** `pool` must be given if a problem has the cause `pool`. */
export function judgeWhy(
  view: NamespaceView,
  found: readonly Problem[],
  pool?: LivePool,
  facts: ClusterFacts = {},
): Why {
  const { ledger, editable } = facts;
  const { name, now } = view.live;
  const problems = found.map((each) => each.cause === "pool" ? withPoolCause(each, pool!, view) : each)
    .map((each) => ({ ...each, declaredAt: ledger && placeOfProblem(each, ledger, view)?.toString() }));
  const raises = liveRaisesFor(problems, view).map(({ limit, ...raise }) => {
    const bounds = limit.bounds.map((each) => ({
      ...each,
      declared: ledger && declarationOf(limit, each.quota, ledger, view),
    }));
    return { ...raise, limit: { ...limit, bounds: bounds as [Bound, ...Bound[]] } };
  });
  const quotas = [...view.all<Quota>(QUOTAS), ...pool?.quotas ?? []];
  const isDeclared = ledger?.tree.namespaces.has(name) ?? true;
  return {
    ok: !problems.some(isRefusal),
    namespace: name,
    now,
    problems,
    occupancy: occupancyOf(view),
    raises,
    tenants: new Map(view.observed.quotas.map((each) => [each.name, view.tenantOf(each.name)])),
    plan: editable && planRaise([[name, raises]], withLiveUsage(editable, quotas)),
    notes: [
      ...isDeclared ? [] : [`the declarations do not have the namespace ${name}`],
      ...raises.flatMap(notApplied),
      ...notesOn(view, problems),
    ],
    unseen: [...view.live.unseen, ...unseenClasses(view), ...pool?.unseen ?? []],
  };
}

function notApplied({ limit: { key, bounds } }: LiveRaise): string[] {
  return bounds.flatMap(({ quota, amount, pool, declared }) => {
    const limit = pool === undefined && declared ? declared.account.limit(declared.node)! : amount;
    return limit === amount ? [] : notAppliedText(key, limit, { quota, amount });
  });
}
