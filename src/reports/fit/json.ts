import type { Fit, NamespaceFit } from "../../fit/fit.ts";
import type { Judgement, WorkloadVerdict } from "../../fit/judge_namespace.ts";
import { messageOf } from "../../fit/message.ts";
import { type WayOut, waysOutOf } from "../../fit/ways_out.ts";
import { formatAmount } from "../../model/key.ts";
import { isListed } from "./outline.ts";
import { type RaiseJson, raiseJson } from "./raise.ts";

export interface WorkloadJson {
  readonly kind: string;
  readonly name: string;
  readonly verdict: WorkloadVerdict;
  /** The first key that is in the way. null if it fits. */
  readonly resource: string | null;
  readonly message: string;
  /** Changes to the workload's own manifest. Any one of them is enough. */
  readonly waysOut: readonly WayOut[];
}

export interface NamespaceFitJson {
  readonly name: string;
  readonly resources: Readonly<Record<string, Readonly<Record<"limit" | "others" | "steady" | "peak", string>>>>;
  readonly workloads: readonly WorkloadJson[];
  /** The limits with which the manifests pass as they are, by key. */
  readonly needs: Readonly<Record<string, string>>;
}

export interface FitJson {
  readonly ok: boolean;
  readonly namespaces: readonly NamespaceFitJson[];
  /** What the verdict could not take into account. */
  readonly notCounted: readonly { namespace?: string; kind?: string; name?: string; message: string }[];
  readonly notes: readonly string[];
  /** How to get the limits in `needs`. Absent if no limit must rise. */
  readonly raise?: RaiseJson;
}

export function fitJson({ ok, namespaces, gaps, notes, raise }: Fit): FitJson {
  const notCounted = gaps.map(({ namespace, kind, name, message }) => ({ namespace, kind, name, message }));
  return { ok, namespaces: namespaces.map(namespaceJson), notCounted, notes, raise: raise && raiseJson(raise) };
}

function namespaceJson(namespace: NamespaceFit): NamespaceFitJson {
  const resources = namespace.resources.map(({ limit: { key, bounds: [{ amount: limit }] }, ...figures }) => {
    const amounts = Object.entries({ limit, ...figures }).map(([name, value]) => [name, formatAmount(key, value)]);
    return [key, Object.fromEntries(amounts)];
  });
  return {
    name: namespace.name,
    resources: Object.fromEntries(resources),
    workloads: namespace.judgements.filter(isListed).map(workloadJson),
    needs: Object.fromEntries(namespace.raises.map(({ limit: { key }, to }) => [key, formatAmount(key, to)])),
  };
}

function workloadJson(judgement: Judgement): WorkloadJson {
  const { verdict, refusals: [refusal], shortfalls: [shortfall], needs: { demand: { kind, name } } } = judgement;
  const resource = refusal?.key ?? shortfall?.limit.key ?? null;
  return { kind, name, verdict, resource, message: messageOf(judgement), waysOut: waysOutOf(judgement) };
}
