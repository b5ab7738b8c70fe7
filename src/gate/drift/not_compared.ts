/** Names what a diff could not compare, so that it is never taken to be the same. */
import type { Settings } from "../../input/settings.ts";
import { asMapping, type Mapping } from "../../text/value.ts";
import { countOf, listOf } from "../../text/wording.ts";
import type { SkippedObject } from "./compare.ts";
import type { Coverage, CoverageGap } from "./coverage.ts";
import { isLabelledAsRendered, objectOf } from "./rendered_objects.ts";

export interface NotCompared {
  readonly reason: CoverageGap | "kind-unsupported" | "unlabelled" | "no-snapshot";
  /** The kind of object. */
  readonly kind: string;
  /** Where rendered objects were passed over. Absent if it concerns the whole cluster. */
  readonly namespaces?: readonly string[];
  readonly message: string;
}

const REASONS: Readonly<Record<CoverageGap, string>> = {
  "kind-unlisted": "the snapshot lists no object of this kind",
  "namespace-unlisted": "the snapshot does not list every namespace",
  "one-namespace": "the snapshot has objects of one namespace only, as if kubectl ran without -A",
  "no-spec": "the snapshot has the name but not the spec",
  "terminating": "the namespace is being deleted",
};

export function withReasons(skipped: readonly SkippedObject[]): NotCompared[] {
  return [...Map.groupBy(skipped, ({ kind, gap }) => `${kind} ${gap}`).values()].map((objects) => {
    const { kind, gap } = objects[0]!;
    const namespaces = [...new Set(objects.map(({ namespace }) => namespace))];
    const message = `${countOf(objects.length, kind)} (${listOf(namespaces)}): ${REASONS[gap]}`;
    return { reason: gap, kind, namespaces, message };
  });
}

/** A cluster of a fleet. */
export function withoutSnapshot(cluster: string): NotCompared {
  return { reason: "no-snapshot", kind: "Cluster", message: `the cluster ${cluster}: it has no snapshot` };
}

/** What is rendered, and of a kind that no snapshot holds. `documents` are those of the repository's own templates. */
export function* outsideSnapshots(documents: readonly Mapping[], { watcher }: Settings): Generator<NotCompared> {
  const others = documents.filter((each) => objectOf(each) === undefined);
  for (const [kind, { length }] of Map.groupBy(others, ({ kind }) => String(kind))) {
    const why = kind === "LimitRange" ? "it is not a v1 object with a namespace" : "snapshots do not hold this kind";
    yield { reason: "kind-unsupported", kind, message: `${countOf(length, `${kind} object`)} from templates: ${why}` };
  }
  if (!watcher) return;
  const message = "the watcher's Tenants and policies: snapshots do not hold them";
  yield { reason: "kind-unsupported", kind: "Tenant", message };
}

/** What the cluster may have beyond the render, without the snapshot revealing it. */
export function* unseenExtras(coverage: Coverage, documents: readonly Mapping[]): Generator<NotCompared> {
  for (const kind of ["LimitRange", "ResourceQuota"] as const) {
    const lacksLabels = (each: Mapping): boolean =>
      each.kind === kind && !isLabelledAsRendered(asMapping(asMapping(each.metadata).labels));
    if (!coverage.lists(kind)) {
      yield { reason: "kind-unlisted", kind, message: `orphaned ${kind}s: ${REASONS["kind-unlisted"]}` };
    } else if (documents.some(lacksLabels)) {
      yield { reason: "unlabelled", kind, message: `orphaned ${kind}s: a template writes them without allot's labels` };
    }
  }
  if (coverage.hasAllNamespaces) return;
  const message = `unmanaged namespaces: ${REASONS["namespace-unlisted"]}`;
  yield { reason: "namespace-unlisted", kind: "Namespace", message };
}
