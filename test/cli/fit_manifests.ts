/** Manifests and snapshots for the tests of `allot fit`. */
import { stringify } from "yaml";

export function deployment(name: string, replicas: number, requests: object, spec: object = {}, limits?: object) {
  const pod = { containers: [{ name: "app", image: "app", resources: { requests, limits } }] };
  const template = { metadata: { labels: { app: name } }, spec: pod };
  const own = { replicas, selector: { matchLabels: { app: name } }, template, ...spec };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name }, spec: own };
}

/** It needs no room beyond its replicas. */
export const RECREATE = { strategy: { type: "Recreate" } };

export function quota(namespace: string, name: string, hard: Record<string, string>, used: object = {}) {
  const zero = Object.fromEntries(Object.keys(hard).map((key) => [key, "0"]));
  const status = { hard, used: { ...zero, ...used } };
  return { apiVersion: "v1", kind: "ResourceQuota", metadata: { name, namespace }, spec: { hard }, status };
}

export function stream(...objects: object[]): string {
  return objects.map((each) => stringify(each, { aliasDuplicateObjects: false })).join("---\n");
}
