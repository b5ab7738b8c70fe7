import type { LabelRequirement } from "../../model/selector.ts";
import type { Drafts } from "../draft.ts";
import type { Estate } from "../estate.ts";
import { nameIn } from "../item.ts";
import { tighten } from "../totals.ts";
import { plantForest } from "./forest.ts";

/** HNC labels a namespace with its distance from each ancestor, and from itself. */
const DEPTH = ".tree.hnc.x-k8s.io/depth";

/** A namespace with children or with a HierarchicalResourceQuota becomes a tenant that holds it and its leaves. */
export function addHnc(estate: Estate, drafts: Drafts): void {
  const parents = parentsIn(estate);
  const quotas = Map.groupBy(estate.all("hnc.x-k8s.io/HierarchicalResourceQuota"), ({ namespace }) => namespace);
  const options = { drafts, remarks: estate.remarks, wishesFor: (name: string): string[] => [name] };
  const planted = plantForest([...parents.values(), ...quotas.keys()], parents, options);
  for (const [name, draft] of planted) {
    for (const quota of quotas.get(name) ?? []) {
      estate.namespace(name, quota);
      draft.comments.push(`From HNC's ${quota.title}.`);
      tighten(draft.ceiling, estate.reader.read(quota.spec, quota).totals);
    }
    if (!estate.namespaces.has(name)) continue;
    const inner = [...planted].filter(([, other]) => other.parent === draft);
    const matchExpressions: LabelRequirement[] = [
      { key: name + DEPTH, operator: "Exists" },
      ...inner.map(([child]) => ({ key: child + DEPTH, operator: "DoesNotExist" as const })),
    ];
    draft.selectors = [{ matchExpressions }];
  }
  for (const namespace of estate.namespaces.values()) {
    const holder = planted.get(namespace.name) ?? planted.get(parents.get(namespace.name) ?? "");
    if (holder !== undefined) drafts.claim(holder, namespace);
  }
}

/** By namespace. What HNC is told outranks what it has written on the namespaces. */
function parentsIn(estate: Estate): Map<string, string> {
  const parents = new Map<string, string>();
  for (const { name, labels, annotations } of estate.namespaces.values()) {
    const label = Object.keys(labels).find((key) => key.endsWith(DEPTH) && labels[key] === "1");
    const parent = annotations["hnc.x-k8s.io/subnamespace-of"] ?? label?.slice(0, -DEPTH.length);
    if (parent) parents.set(name, parent);
  }
  const links = [
    ...estate.all("hnc.x-k8s.io/SubnamespaceAnchor").map((item) => ({
      item,
      child: item.name,
      parent: item.namespace,
    })),
    ...estate.all("hnc.x-k8s.io/HierarchyConfiguration")
      .map((item) => ({ item, child: item.namespace, parent: nameIn(item.spec.parent) })),
  ];
  for (const { item, child, parent } of links) {
    if (estate.namespace(child, item) && parent !== "" && estate.namespace(parent, item)) parents.set(child, parent);
  }
  return parents;
}
