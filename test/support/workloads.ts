/** Snapshots of namespaces whose Deployments are known, in the form that `allot snapshot` writes. */
import { snapshot } from "./folder.ts";

const API_VERSION = "allot.dev/v1alpha1";

/** `cpu` is what each pod requests, in thousandths. */
export function running(name: string, replicas: number, cpu: number, more = {}) {
  const { scopes, ...rest } = more;
  const pod = [{ "count/pods": "1", "pods": "1", "requests.cpu": `${cpu}m`, scopes }];
  const strategy = { maxSurge: "25%", maxUnavailable: "25%" };
  return { kind: "Deployment", name, replicas, strategy, pod, pods: [{ count: replicas }], ...rest };
}

/** Takes the workloads of each namespace, and gives it the usage that they add up to. */
export function snapshotOf(namespaces: Record<string, object[]>, ...others: object[]): string {
  const sum = (workloads, key) => workloads.reduce((all, each) => all + each.replicas * parseInt(each.pod[0][key]), 0);
  const items = Object.entries(namespaces).flatMap(([namespace, workloads]) => {
    const used = { "requests.cpu": `${sum(workloads, "requests.cpu")}m`, "pods": `${sum(workloads, "pods")}` };
    return [
      { apiVersion: API_VERSION, kind: "Usage", metadata: { namespace }, status: { used } },
      { apiVersion: API_VERSION, kind: "Workloads", metadata: { namespace }, workloads, objects: {} },
    ];
  });
  return snapshot({}, ...items, ...others);
}
