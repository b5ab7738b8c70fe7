/** The rendered objects that a snapshot can show too. */
import type { Ledger } from "../../model/ledger.ts";
import type { Manifests } from "../../output/manifest.ts";
import { parseManifests } from "../../output/parse.ts";
import { limitRangeOf, quotasMaker } from "../../output/templates/context.ts";
import { asMapping, asText, type Mapping } from "../../text/value.ts";

const OBJECT_KINDS = ["Namespace", "LimitRange", "ResourceQuota"] as const;

export type ObjectKind = typeof OBJECT_KINDS[number];

export interface ObjectId {
  readonly kind: ObjectKind;
  /** For a Namespace, its own name. */
  readonly namespace: string;
  readonly name: string;
}

export interface RenderedObject extends ObjectId {
  readonly spec: Mapping;
}

/** What the built-in templates write, taken from the model with no text rendered, in the order of the tree. */
export function* objectsOfModel(ledger: Ledger, createNamespaces: boolean): Generator<RenderedObject> {
  const quotasOf = quotasMaker(ledger);
  for (const node of ledger.tree.namespaces.values()) {
    if (node.selected) continue;
    const namespace = node.name;
    const limitRange = limitRangeOf(node);
    if (createNamespaces) yield { kind: "Namespace", namespace, name: namespace, spec: {} };
    if (limitRange) yield { kind: "LimitRange", namespace, ...limitRange, spec: asMapping(limitRange.spec) };
    for (const { name, spec } of quotasOf(node)) yield { kind: "ResourceQuota", namespace, name, spec };
  }
}

/** Every document of the namespaces' manifests. A repository's templates may write any LimitRange, or none. */
export function documentsOf({ namespaces }: Pick<Manifests, "namespaces">): Mapping[] {
  return namespaces.flatMap(({ text }) => parseManifests(text).map(asMapping));
}

/** Undefined for a document of another kind, and for one whose namespace is left to whoever applies it. */
export function objectOf({ apiVersion, kind, metadata, spec }: Mapping): RenderedObject | undefined {
  const known = OBJECT_KINDS.find((each) => each === kind && apiVersion === "v1");
  const name = asText(asMapping(metadata).name)!;
  const namespace = kind === "Namespace" ? name : asText(asMapping(metadata).namespace);
  return known && namespace ? { kind: known, namespace, name, spec: asMapping(spec) } : undefined;
}

/** As in `ResourceQuota/allot`, which kubectl accepts too. */
export function titleOf({ kind, name }: ObjectId): string {
  return `${kind}/${name}`;
}

/** Whether these are the labels of a rendered object. A repository's template may have kept only one of the two. */
export function isLabelledAsRendered(labels: Mapping): boolean {
  const manager = labels["app.kubernetes.io/managed-by"];
  return manager === undefined ? "allot.dev/tenant" in labels : manager === "allot";
}
