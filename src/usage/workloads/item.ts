/** The `Workloads` item of a snapshot, which says what runs in one namespace. docs/snapshots.md describes its fields. */
import { Failure } from "../../failure.ts";
import { AUTOSCALERS, nameOf, SERVICES, VOLUME_CLAIMS } from "../../kube/resources.ts";
import type { Charge, ResourceAmounts } from "../../model/charge.ts";
import { formatAmount } from "../../model/key.ts";
import { API_VERSION } from "../../model/kinds.ts";
import { byText } from "../../model/order.ts";
import { parseQuantity } from "../../model/quantity.ts";
import type { PodCount } from "../../model/rollout.ts";
import { objectId, type Running, type RunningWorkload } from "../../model/workload.ts";
import { asList, asMapping, asText, defined, isMapping, type Mapping } from "../../text/value.ts";
import { POD_MAKERS } from "./controllers.ts";

export const WORKLOADS_KIND = "Workloads";

/** An item covers these resources unless it says otherwise, and any other only if it says so. */
export const ALWAYS_LISTED: readonly string[] = [...POD_MAKERS, AUTOSCALERS, VOLUME_CLAIMS, SERVICES].map(nameOf);

export function workloadsItem(namespace: string, { workloads, objects, listed }: Running): object {
  const unlisted = ALWAYS_LISTED.filter((name) => !listed.has(name)).sort(byText);
  const counted = [...listed].filter((name) => !ALWAYS_LISTED.includes(name)).sort(byText);
  return {
    apiVersion: API_VERSION,
    kind: WORKLOADS_KIND,
    metadata: { namespace },
    workloads: [...workloads.values()].map(workloadJson),
    objects: Object.fromEntries([...objects].map(([id, charge]) => [id, chargeJson(charge)])),
    ...counted.length > 0 && { counted },
    ...unlisted.length > 0 && { unlisted },
  };
}

function workloadJson(
  { kind, name, replicas, strategy, autoscaler, pod, barred, finished, injected, pods }: RunningWorkload,
): object {
  const next = chargesJson(pod);
  return defined({
    kind,
    name,
    replicas,
    strategy,
    autoscaler,
    pod: next,
    barred,
    finished,
    injected: injected && amountsJson(injected),
    pods: pods.map(({ count, charges }) => {
      const json = chargesJson(charges);
      return JSON.stringify(json) === JSON.stringify(next) ? { count } : { count, pod: json };
    }),
  });
}

export function chargesJson(charges: readonly Charge[]): object[] {
  return charges.map(chargeJson);
}

/** A scope that has classes is always written, because a quota can ask for the objects that have none. */
function chargeJson({ amounts, scopeValues }: Charge): object {
  const scopes = Object.entries(scopeValues ?? {}).flatMap(([name, values]): [string, unknown][] =>
    name.endsWith("Class") ? [[name, values]] : values.length > 0 ? [[name, true]] : []
  );
  return { ...amountsJson(amounts), ...scopes.length > 0 && { scopes: Object.fromEntries(scopes) } };
}

function amountsJson(amounts: ResourceAmounts): Record<string, string> {
  const sorted = [...amounts].sort(([a], [b]) => byText(a, b));
  return Object.fromEntries(sorted.map(([key, value]) => [key, formatAmount(key, value)]));
}

/** The inverse of `workloadsItem`. Throws a Failure if the item has been damaged. */
export function readWorkloadsItem(namespace: string, item: Mapping): Running {
  const damaged = (): never => {
    throw new Failure(`in the snapshot, the Workloads item of ${namespace} is damaged; take the snapshot again`);
  };
  const count = (value: unknown): number => Number.isInteger(value) && Number(value) >= 0 ? Number(value) : damaged();
  const podCount = (value: unknown): PodCount => /^\d+%$/.test(asText(value) ?? "") ? String(value) : count(value);
  const amounts = (written: Mapping): ResourceAmounts =>
    new Map(
      Object.entries(written).map(([key, text]) => {
        const quantity = parseQuantity(asText(text) ?? "");
        return [key, typeof quantity === "string" ? damaged() : quantity.value];
      }),
    );
  const charge = (written: unknown): Charge => {
    const { scopes, ...rest } = isMapping(written) ? written : damaged();
    const values = Object.entries(asMapping(scopes)).map(([name, each]) => [name, each === true ? [""] : asList(each)]);
    return { amounts: amounts(rest), scopeValues: Object.fromEntries(values) };
  };
  const list = (value: unknown): Mapping[] => Array.isArray(value) ? value.map(asMapping) : damaged();
  const workloads = list(item.workloads).map(({ strategy, autoscaler, injected, ...written }): RunningWorkload => {
    const pod = list(written.pod).map(charge);
    return {
      kind: asText(written.kind) ?? damaged(),
      name: asText(written.name) ?? damaged(),
      replicas: count(written.replicas),
      strategy: isMapping(strategy)
        ? { maxSurge: podCount(strategy.maxSurge), maxUnavailable: podCount(strategy.maxUnavailable) }
        : undefined,
      autoscaler: isMapping(autoscaler)
        ? { minReplicas: count(autoscaler.minReplicas), maxReplicas: count(autoscaler.maxReplicas) }
        : undefined,
      pod,
      ...written.barred === true && { barred: true },
      ...written.finished === true && { finished: true },
      injected: isMapping(injected) ? amounts(injected) : undefined,
      pods: list(written.pods).map((batch) => ({
        count: count(batch.count),
        charges: batch.pod === undefined ? pod : list(batch.pod).map(charge),
      })),
    };
  });
  return {
    workloads: new Map(workloads.map((each) => [objectId(each), each])),
    objects: new Map(Object.entries(asMapping(item.objects)).map(([id, written]) => [id, charge(written)])),
    listed: new Set([...ALWAYS_LISTED, ...asList(item.counted).map(String)]).difference(new Set(asList(item.unlisted))),
  };
}
