/** Small Kubernetes objects in the namespace shop, and `allot fit` on them with no disk. */
import { judgeFit } from "../../src/fit/fit.ts";
import { parseManifests } from "../../src/fit/manifest.ts";
import { fitJson } from "../../src/reports/fit/json.ts";
import { readSnapshots } from "../../src/usage/read_snapshot.ts";

export function object(apiVersion: string, kind: string, name: string, spec?: object, rest: object = {}) {
  return { apiVersion, kind, metadata: { name, namespace: "shop" }, spec, ...rest };
}

export function podSpec(cpu: string | number, rest: object = {}) {
  return { containers: [{ name: "app", resources: { requests: { cpu } } }], ...rest };
}

export function workload(kind: string, name: string, replicas: number | undefined, pod: object, rest: object = {}) {
  return object(kind === "Job" ? "batch/v1" : "apps/v1", kind, name, { replicas, template: { spec: pod }, ...rest });
}

export function deployment(name: string, replicas: number | undefined, cpu: string | number, rest: object = {}) {
  return workload("Deployment", name, replicas, podSpec(cpu), rest);
}

/** The workload as kubectl prints it once all its pods run. */
export function running(manifest) {
  return { ...manifest, status: { replicas: manifest.spec.replicas } };
}

export function quota(hard: object, used: object = {}, spec: object = {}, name = "quota") {
  const unused = Object.fromEntries(Object.keys(hard).map((key) => [key, 0]));
  return object("v1", "ResourceQuota", name, { hard, ...spec }, { status: { hard, used: { ...unused, ...used } } });
}

export function limitRange(...limits: object[]) {
  return object("v1", "LimitRange", "bounds", { limits });
}

/** The result for the namespace shop, with `verdicts` by the names of its workloads. */
export function fitIn(cluster: readonly object[], manifests: readonly object[], ledger?) {
  const usage = readSnapshots([{ name: "usage.json", text: JSON.stringify(cluster) }]);
  const parsed = parseManifests([{ name: "app.json", text: JSON.stringify(manifests) }]);
  const { namespaces: [shop], ...rest } = fitJson(judgeFit({ manifests: parsed, usage, ledger }));
  const verdicts = Object.fromEntries(shop.workloads.map(({ name, verdict }) => [name, verdict]));
  return { ...rest, ...shop, verdicts, first: shop.workloads[0] };
}
