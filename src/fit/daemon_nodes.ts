import type { V1NodeSelectorRequirement, V1PodSpec, V1Toleration } from "@kubernetes/client-node";
import { type LabelRequirement, type Labels, matches } from "../model/selector.ts";
import type { Machine, Taint } from "../model/usage.ts";

/** How many pods a DaemonSet makes: one on each Node that it selects and tolerates, even a cordoned one. */
export function countDaemonNodes(pod: V1PodSpec, nodes: readonly Machine[]): number {
  const terms = pod.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const isSelected = ({ name, labels }: Machine): boolean =>
    (pod.nodeName || name) === name && matches({ matchLabels: pod.nodeSelector }, labels) &&
    (terms?.some(({ matchExpressions = [], matchFields = [] }) =>
      matchExpressions.length + matchFields.length > 0 && matchExpressions.every((each) => meets(each, labels)) &&
      matchFields.every((each) => meets(each, { "metadata.name": name }))
    ) ?? true);
  const isTolerated = (taint: Taint): boolean =>
    taint.effect === "PreferNoSchedule" || (pod.tolerations ?? []).some((each) => tolerates(each, taint));
  return nodes.filter((node) => isSelected(node) && (node.taints ?? []).every(isTolerated)).length;
}

/** A node selector has two operators more than a label selector. */
function meets(requirement: V1NodeSelectorRequirement, labels: Labels): boolean {
  const { key, operator, values } = requirement;
  if (operator === "Gt") return Number(labels[key]) > Number(values?.[0]);
  if (operator === "Lt") return Number(labels[key]) < Number(values?.[0]);
  return matches({ matchExpressions: [requirement as LabelRequirement] }, labels);
}

function tolerates({ key, operator, value = "", effect }: V1Toleration, taint: Taint): boolean {
  return (effect || taint.effect) === taint.effect && (key || taint.key) === taint.key &&
    (operator === "Exists" || value === taint.value);
}
