/** Short ways to write the objects of a namespace. */
import { API_VERSION } from "../../src/model/kinds.ts";

export function tenant(name, spec) {
  return { apiVersion: API_VERSION, kind: "Tenant", metadata: { name }, spec };
}

export function quota(name, hard) {
  return { apiVersion: "v1", kind: "ResourceQuota", metadata: { name }, spec: { hard } };
}

export function limitRange(name, ...limits) {
  return { apiVersion: "v1", kind: "LimitRange", metadata: { name }, spec: { limits } };
}

export function claimTemplate(storage) {
  return { metadata: { name: "data" }, spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage } } } };
}

/** Its one container is named `main`. `more` adds to the workload's spec and to the pod's. */
export function workload(kind, name, replicas, resources, more = {}) {
  const labels = { app: name };
  const restartPolicy = kind.endsWith("Job") ? "Never" : "Always";
  const pod = { restartPolicy, containers: [{ name: "main", image: "none", resources }], ...more.pod };
  const template = { metadata: { labels }, spec: pod };
  const [apiVersion, spec] = {
    Job: ["batch/v1", { parallelism: replicas, template }],
    CronJob: ["batch/v1", { schedule: "* * * * *", jobTemplate: { spec: { template } } }],
    ReplicationController: ["v1", { replicas, template }],
    DaemonSet: ["apps/v1", { selector: { matchLabels: labels }, template }],
  }[kind] ?? ["apps/v1", { replicas, selector: { matchLabels: labels }, template }];
  return { apiVersion, kind, metadata: { name }, spec: { ...spec, ...more.spec } };
}
