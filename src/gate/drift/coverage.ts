/** What it means that a snapshot lacks an object: either the cluster lacks it too, or nobody asked for it. */
import type { ObservedNamespace, Stamp, Usage } from "../../model/usage.ts";
import type { ObjectId } from "./rendered_objects.ts";

/** Why a rendered object could not be compared. */
export type CoverageGap = "kind-unlisted" | "namespace-unlisted" | "one-namespace" | "no-spec" | "terminating";

/**
 * `allot snapshot` records what it listed in full. kubectl's output does not, so that has to be judged from what it
 * holds.
 */
export class Coverage {
  /** Whether a namespace that the snapshot lacks is known not to exist. */
  readonly hasAllNamespaces: boolean;
  readonly #stamped: ReadonlySet<string>;
  /** The stamps of `allot snapshot --namespace`. */
  readonly #partial: readonly Stamp[];
  /** The resources of which the snapshot holds an object. */
  readonly #seen = new Set<string>();
  /** The only namespace whose objects were listed, if it seems that kubectl ran without `-A`. */
  readonly #onlyNamespace: string | undefined;

  /** `declared` is the number of namespaces that the declarations hold. */
  constructor(private readonly usage: Usage, declared: number) {
    this.#stamped = new Set(usage.stamps.flatMap(({ listed }) => listed));
    this.#partial = usage.stamps.filter(({ namespaces }) => namespaces !== undefined);
    // Every cluster has kube-system, so a list without it is a selection.
    this.hasAllNamespaces = this.#stamped.has("namespaces") ||
      usage.listsNamespaces && usage.namespaces.get("kube-system")?.labels !== undefined;
    const occupied: ObservedNamespace[] = [];
    for (const each of usage.namespaces.values()) {
      if (each.quotas.length > 0) this.#seen.add("resourcequotas");
      if (each.limitRanges.length > 0) this.#seen.add("limitranges");
      if (each.quotas.length + each.limitRanges.length > 0) occupied.push(each);
    }
    // Of two namespaces, it takes just one deleted quota to leave objects in only one.
    this.#onlyNamespace = occupied.length === 1 && declared > 2 ? occupied[0]!.name : undefined;
  }

  /** For an object that the snapshot lacks, why it may exist all the same. Undefined if it is missing. */
  gapAt({ kind, namespace }: ObjectId): CoverageGap | undefined {
    const isSeen = this.usage.namespaces.has(namespace);
    if (!isSeen && this.hasAllNamespaces) return undefined;
    if (kind === "Namespace") return "namespace-unlisted";
    if (this.#stamped.has(pluralOf(kind))) return undefined;
    const partial = this.#partial.filter(({ namespaces }) => namespaces!.includes(namespace));
    if (partial.length > 0) return partial.some((each) => listsIn(each, kind)) ? undefined : "kind-unlisted";
    if (!isSeen && this.#partial.length > 0) return "namespace-unlisted";
    if (!this.lists(kind)) return "kind-unlisted";
    if (!isSeen) return "namespace-unlisted";
    return (this.#onlyNamespace ?? namespace) === namespace ? undefined : "one-namespace";
  }

  /** Whether objects of this kind were asked for at all. */
  lists(kind: "ResourceQuota" | "LimitRange"): boolean {
    return this.#stamped.has(pluralOf(kind)) || this.#seen.has(pluralOf(kind)) ||
      this.#partial.some((each) => listsIn(each, kind));
  }
}

function listsIn({ unlisted }: Stamp, kind: string): boolean {
  return !unlisted?.includes(pluralOf(kind));
}

function pluralOf(kind: string): string {
  return `${kind.toLowerCase()}s`;
}
