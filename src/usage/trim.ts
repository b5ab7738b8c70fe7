/** Reduces objects to the fields that allot reads. Fields that change on their own, such as heartbeats, are dropped. */
import { asList, asMapping, defined, type Mapping } from "../text/value.ts";
import { IN_USE_ANNOTATION, lastingTaints } from "./machine.ts";
import { DEFAULT_CLASS_ANNOTATIONS } from "./workloads/classes.ts";
import type { Labels } from "../model/selector.ts";
import type { KubeObject } from "../kube/objects.ts";
import type { Resource } from "../kube/resources.ts";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** Trims an object and sets its apiVersion and kind, which the items of a list lack. */
export function trim({ apiVersion, kind }: Resource, { metadata, ...object }: KubeObject): KubeObject {
  const { name, namespace, labels, deletionTimestamp } = metadata;
  const [spec, status] = [asMapping(object.spec), asMapping(object.status)];
  const annotations = kind === "Namespace" ? withoutLastApplied(metadata.annotations) : undefined;
  return defined({
    apiVersion,
    kind,
    metadata: defined({ name, namespace, labels, annotations, deletionTimestamp }),
    ...(TRIMMERS[kind]?.(spec, status) ?? { spec: object.spec, status: object.status }),
  });
}

const TRIMMERS: Readonly<Record<string, (spec: Mapping, status: Mapping) => Pick<KubeObject, "spec" | "status">>> = {
  Namespace: (_, status) => ({ status: pick(status, "phase") }),
  Node: (spec, status) => ({
    spec: { ...pick(spec, "unschedulable"), ...lastingTaints(spec).length > 0 && { taints: lastingTaints(spec) } },
    status: {
      ...pick(status, "allocatable"),
      conditions: asList(status.conditions).map(asMapping).filter(({ type }) => type === "Ready")
        .map((condition) => pick(condition, "type", "status")),
      nodeInfo: pick(asMapping(status.nodeInfo), "architecture"),
    },
  }),
  // The rest of a Server's spec includes the password of its management controller (BMC).
  Server: (spec, status) => ({ spec: pick(spec, "accepted", "cordoned", "hardware"), status: pick(status, "inUse") }),
};

/** Trims a StorageClass, a PriorityClass or a RuntimeClass to what it adds to pods and claims. */
export function trimClass({ apiVersion, kind }: Resource, object: KubeObject): KubeObject {
  const { name, creationTimestamp, annotations = {} } = object.metadata;
  const marks = pick(annotations, ...DEFAULT_CLASS_ANNOTATIONS) as Labels;
  const metadata = Object.keys(marks).length > 0 ? { name, creationTimestamp, annotations: marks } : { name };
  return { apiVersion, kind, metadata, ...pick({ ...object }, "value", "globalDefault", "overhead") };
}

/** Marks a trimmed Node as in use. */
export function markedInUse(node: KubeObject): KubeObject {
  return { ...node, metadata: { ...node.metadata, annotations: { [IN_USE_ANNOTATION]: "true" } } };
}

/**
 * Returns an object that can still be written back: the API server keeps the managed fields if an update omits them.
 */
export function withoutManagedFields<Item extends KubeObject>(
  { apiVersion, kind }: Resource,
  object: KubeObject,
): Item {
  const { managedFields: _, ...metadata } = object.metadata as KubeObject["metadata"] & { managedFields?: unknown };
  return { ...object, apiVersion, kind, metadata } as Item;
}

export function withoutLastApplied(
  annotations: Readonly<Record<string, string>> = {},
): Record<string, string> | undefined {
  const { [LAST_APPLIED]: _, ...rest } = annotations;
  return Object.keys(rest).length > 0 ? rest : undefined;
}

function pick(mapping: Mapping, ...fields: readonly string[]): Mapping {
  return defined(Object.fromEntries(fields.map((field) => [field, mapping[field]])));
}
