/** Compares rendered objects with a snapshot. Both `allot diff` and the gate's warnings are made from this. */
import { matcherOf } from "../../model/membership.ts";
import { POOL_SUFFIX } from "../../model/names.ts";
import { byText } from "../../model/order.ts";
import type { Tree } from "../../model/tree.ts";
import type { ObservedLimitRange, ObservedNamespace, ObservedQuota, Usage } from "../../model/usage.ts";
import type { Coverage, CoverageGap } from "./coverage.ts";
import { isLabelledAsRendered, type ObjectId, type RenderedObject } from "./rendered_objects.ts";
import { type Difference, limitRangeDifferences, quotaDifferences } from "./values.ts";

type LiveObject = ObservedQuota | ObservedLimitRange;

/** An object in which the cluster differs from the render. */
export interface DriftedObject extends ObjectId {
  /** Never empty. Either one about the whole object, or one for each value. */
  readonly differences: readonly Difference[];
  /** Both are present if values differ. */
  readonly rendered?: RenderedObject;
  readonly live?: LiveObject;
}

export interface SkippedObject extends ObjectId {
  readonly gap: CoverageGap;
}

interface Drift {
  readonly drifted: readonly DriftedObject[];
  readonly skipped: readonly SkippedObject[];
}

export function compareObjects(objects: Iterable<RenderedObject>, usage: Usage, coverage: Coverage): Drift {
  const drifted: DriftedObject[] = [];
  const skipped: SkippedObject[] = [];
  const matched = new Set<LiveObject>();
  for (const rendered of objects) {
    const { kind, namespace, name } = rendered;
    const observed = usage.namespaces.get(namespace);
    // Snapshots that were given together may each hold the object.
    const copies = liveObjects(observed, kind).filter((each) => each.name === name);
    for (const each of copies) matched.add(each);
    const live = copies.findLast(({ showsSpec }) => showsSpec);
    if (observed?.terminating) skipped.push({ kind, namespace, name, gap: "terminating" });
    else if (live !== undefined) {
      const differences = "hard" in live
        ? quotaDifferences(rendered.spec, live)
        : limitRangeDifferences(rendered.spec, live);
      if (differences.length > 0) drifted.push({ kind, namespace, name, differences, rendered, live });
    } else if (kind !== "Namespace" || observed === undefined) {
      const gap = copies.length > 0 ? "no-spec" : coverage.gapAt(rendered);
      if (gap === undefined) drifted.push({ kind, namespace, name, differences: [{ kind: "missing" }] });
      else skipped.push({ kind, namespace, name, gap });
    }
  }
  return { drifted: drifted.concat(orphans(usage, matched)), skipped };
}

function liveObjects(observed: ObservedNamespace | undefined, kind: ObjectId["kind"]): readonly LiveObject[] {
  return (kind === "ResourceQuota" ? observed?.quotas : kind === "LimitRange" ? observed?.limitRanges : []) ?? [];
}

/** Kubernetes is about to delete whatever is in a terminating namespace, and the watcher collects its pool quotas. */
function orphans(usage: Usage, matched: ReadonlySet<LiveObject>): DriftedObject[] {
  const found = new Map<string, DriftedObject>();
  for (const observed of usage.namespaces.values()) {
    if (observed.terminating) continue;
    for (const kind of ["LimitRange", "ResourceQuota"] as const) {
      for (const live of liveObjects(observed, kind)) {
        if (matched.has(live) || !isLabelledAsRendered(live.labels)) continue;
        if (kind === "ResourceQuota" && live.name.endsWith(POOL_SUFFIX)) continue;
        const [namespace, name] = [observed.name, live.name];
        found.set(`${namespace} ${kind} ${name}`, { kind, namespace, name, differences: [{ kind: "orphaned" }] });
      }
    }
  }
  return [...found].sort(([a], [b]) => byText(a, b)).map(([, object]) => object);
}

/**
 * The namespaces that none of the trees holds and that are not protected, sorted. One whose Namespace the snapshot
 * lacks is left out, because a selector may match its labels.
 */
export function unmanagedNamespaces(usage: Usage, trees: readonly Tree[], protectedNames: readonly string[]): string[] {
  const isProtected = matcherOf(protectedNames);
  return usage.namespaces.values()
    .filter(({ name, labels, terminating }) =>
      labels !== undefined && !terminating && !trees.some(({ namespaces }) => namespaces.has(name)) &&
      !isProtected(name)
    ).map(({ name }) => name).toArray().sort(byText);
}
