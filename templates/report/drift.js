// How the cluster differs from what is rendered, from src/reports/html/drift.ts.
import { isWithin, subjectOf } from "./estate.js";
import { element, fillSection, labelOf, linkTo, note, tableOf, tag } from "./elements.js";

const DRIFT_TAGS = {
  "differs": ["the cluster has drifted", "warning"],
  "same": ["no drift", "passed"],
  "partly compared": ["drift partly compared"],
  "not compared": ["drift not compared"],
};

export function driftTag({ drift }) {
  return tag(...DRIFT_TAGS[drift.state]);
}

export function drawDrift({ node, cluster, key }) {
  const { summary, basis, differences, notCompared } = cluster.drift;
  const rows = differences.filter((each) => isWithin(each, node));
  const rowOf = ({ namespace, object, kind, what }) => {
    const target = subjectOf({ namespace }, cluster);
    return [target ? linkTo(target, key, namespace) : namespace, object, kind, what];
  };
  fillSection(
    "drift",
    `Drift in ${cluster.name ?? "the cluster"}`,
    element("p", { class: "row" }, driftTag(cluster), element("span", {}, summary)),
    rows.length < differences.length && element("p", {}, `In ${labelOf(node)}: ${rows.length || "none"} of these.`),
    rows.length > 0 && tableOf("drift", ["Namespace", "Object", "Kind", "Difference"], rows, rowOf),
    notCompared.length > 0 && [
      element("h4", {}, "Not compared"),
      element("ul", { class: "bullets" }, notCompared.map((message) => element("li", {}, message))),
    ],
    basis && note(basis, rows.length > 0 && [" ", element("code", {}, "allot diff"), " prints the repair for each."]),
  );
}
