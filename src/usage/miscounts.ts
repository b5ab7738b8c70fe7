/** Compares the usage that quotas report with what their pods add up to. */
import type { V1ResourceQuotaStatus } from "@kubernetes/client-node";
import type { KubeObject } from "../kube/objects.ts";
import { PODS } from "../kube/resources.ts";
import { canonicalKey, formatAmount, isExtendedResource, whyUnenforced } from "../model/key.ts";
import { asMapping } from "../text/value.ts";
import { amountsOf, type ScopedResource } from "../model/charge.ts";
import { apiResourceFor } from "./charges/quota_evaluators.ts";
import type { UsageCounter } from "./charges/usage_counter.ts";
import { scopeOfSpec } from "./observe.ts";

/** One key of a quota's `status.used` that disagrees with the pods. */
export interface Miscount extends ScopedResource {
  readonly namespace: string;
  readonly quota: string;
  readonly reported: bigint;
  readonly counted: bigint;
}

export function miscountsOf({ metadata, spec, status }: KubeObject, pods: UsageCounter, now: number): Miscount[] {
  const { name: quota, namespace = "" } = metadata;
  const scope = scopeOfSpec(asMapping(spec));
  return [...amountsOf((status as V1ResourceQuotaStatus | undefined)?.used)].flatMap(([name, reported]) => {
    const resource = canonicalKey(name);
    // Kubernetes always reports 0 for a key that it does not enforce.
    if (apiResourceFor(resource) !== PODS.plural || isExtendedResource(name) || whyUnenforced(resource) !== "") {
      return [];
    }
    const counted = pods.sum(namespace, { resource, scope }, now).total;
    return counted === reported ? [] : [{ namespace, quota, resource, scope, reported, counted }];
  });
}

const MAX_SHOWN = 10;

/** One warning for them all, with a line for each of the first few. */
export function describeMiscounts(miscounts: readonly Miscount[]): string {
  const lines = miscounts.slice(0, MAX_SHOWN).map(({ namespace, quota, resource, reported, counted }) =>
    `the quota ${namespace}/${quota} reports ${formatAmount(resource, reported)} ${resource}, ` +
    `but its pods add up to ${formatAmount(resource, counted)}`
  );
  return [
    "status.used disagrees with the pods, so the snapshot takes the larger figure",
    ...lines,
    ...miscounts.length > MAX_SHOWN ? [`and ${miscounts.length - MAX_SHOWN} more`] : [],
    "Kubernetes recounts every five minutes by default; if this persists, check that kube-controller-manager is running",
  ].join("\n  ");
}
