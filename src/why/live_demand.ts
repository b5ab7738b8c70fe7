/** Treats a running controller as its own manifest, so that the arithmetic of `allot fit` applies to it. */
import { type Demand, demandOf } from "../fit/demand.ts";
import { type Judgement, judgeNamespace } from "../fit/judge_namespace.ts";
import type { InputManifest } from "../fit/manifest.ts";
import type { QuotaLimit } from "../fit/rules.ts";
import type { KubeObject } from "../kube/objects.ts";
import { JOBS, REPLICA_SETS, STATEFUL_SETS } from "../kube/resources.ts";
import { type ResourceAmounts, sumOf } from "../model/charge.ts";
import { Place } from "../model/place.ts";
import { objectId } from "../model/workload.ts";
import { controllerOf } from "../usage/workloads/controllers.ts";
import type { AdmissionError } from "./admission_error.ts";
import type { Blocker } from "./problem.ts";
import type { NamespaceView } from "./namespace_view.ts";
import type { Symptom } from "./symptoms.ts";

/** `added` is charged to each pod beyond what is known of it. */
export function liveDemand(workload: KubeObject, view: NamespaceView, added?: ResourceAmounts): Demand {
  const id = objectId({ kind: workload.kind!, name: workload.metadata.name });
  const own = view.running.workloads.get(id);
  const injected = added ? sumOf(own?.injected ?? new Map(), added) : own?.injected;
  return demandOf({ object: workload, place: Place.inFile(id) } as InputManifest, {
    limitRanges: view.observed.limitRanges,
    classes: view.classes,
    running: { ...view.running, workloads: new Map(own && [[id, { ...own, injected }]]) },
    nodes: undefined,
    autoscalers: new Map(),
  });
}

/** The demand of the workload whose `maker` lacks pods. */
export function waitingDemand({ maker, missing = 0 }: Symptom, view: NamespaceView, added?: ResourceAmounts): Demand {
  const demand = liveDemand(view.workloadOf(maker!), view, added).withTemplate!(controllerOf(maker!)!.template);
  // Near its end, a Job wants fewer pods than its parallelism.
  return maker!.kind === JOBS.kind ? { ...demand, replicas: view.podsOf(maker!).length + missing } : demand;
}

/**
 * What the refused pod asked for beyond its template, as when a webhook adds a sidecar. A template that can be edited
 * may have changed since the refusal, so then the difference says nothing.
 */
export function addedAtAdmission(
  symptom: Symptom,
  error: AdmissionError | undefined,
  view: NamespaceView,
): ResourceAmounts {
  const isFixed = [REPLICA_SETS.kind, JOBS.kind].includes(symptom.maker?.kind ?? "");
  if (error?.type !== "exceeded" || !isFixed) return new Map();
  const { amounts } = waitingDemand(symptom, view).pod[0]!;
  const differences = [...error.requested].map(([key, asked]) => [key, asked - (amounts.get(key) ?? 0n)] as const);
  return new Map(differences.filter(([, amount]) => amount > 0n));
}

/** Everything else in the namespace counts with what it uses now. */
export function judgeAlone(demand: Demand, limits: readonly QuotaLimit[]): Judgement {
  return judgeNamespace([demand], limits).judgements[0]!;
}

/** The limits that have no room for one more pod, with the claims that it needs. */
export function blockersOf({ needs }: Judgement): Blocker[] {
  const { kind, pod, besidePods, held } = needs.demand;
  const count = held.pods.reduce((sum, batch) => sum + batch.count, 0);
  const claims = kind === STATEFUL_SETS.kind ? besidePods(count + 1) : held.besidePods;
  const before = needs.amountsOf(held.besidePods);
  const after = needs.amountsOf([{ count: 1, charges: pod }, ...claims]);
  return needs.limits.flatMap((limit, i) => blockerOf(limit, limit.bounds[0], after[i]! - before[i]!) ?? []);
}

export function blockerOf(limit: QuotaLimit, bound: Blocker["bound"], requested: bigint): Blocker | undefined {
  return requested > 0n && (limit.used ?? 0n) + requested > bound.amount ? { limit, bound, requested } : undefined;
}
