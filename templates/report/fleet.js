// A fleet's clusters side by side, and its fleet budgets.
import { data, isFleet, isWithin, resourceIn, subjectOf, treeOf } from "./estate.js";
import { element, fillSection, gaugeOf, labelOf, linkTo, marksOf, note, paged, tableOf } from "./elements.js";
import { FIGURES, figuresOf, numberText, resourceTitle, textsOf, usedText } from "./figures.js";
import { costOf } from "./cost.js";
import { driftTag } from "./drift.js";

export function drawClusters(view) {
  if (!isFleet) return fillSection("clusters");
  const { node, resource } = view;
  const cards = paged("clusters", element("ul", {}), data.clusters, 8, (cluster) => clusterCard(cluster, view));
  fillSection("clusters", `${labelOf(node)} in each cluster${resource ? `: ${resourceTitle(resource)}` : ""}`, cards);
}

function clusterCard(cluster, view) {
  const { byId, summit } = treeOf(cluster);
  const node = byId.get(view.node.id);
  const figures = figuresOf(node ?? summit, resourceIn(cluster, view.key));
  const texts = textsOf(figures);
  const row = (name, text) => element("div", {}, element("dt", {}, name), element("dd", {}, text));
  const cost = node && costOf(node);
  return element(
    "li",
    { "aria-current": cluster === view.cluster ? "true" : undefined },
    element("h4", { class: "row" }, linkTo(node ?? summit, view.key, cluster.name), node && marksOf(node, figures)),
    node === undefined ? note(`${labelOf(view.node)} is not in this cluster.`) : [
      node.index >= 0 && gaugeOf(figures),
      element(
        "dl",
        {},
        node.index >= 0 && FIGURES.map((name) => row(name, texts[name])),
        cost && row("a month", cost.text),
      ),
    ],
    driftTag(cluster),
  );
}

/** Those of the open tenant and of the tenants beneath it, for the chosen resource. */
export function drawFleetBudgets({ node, cluster, resource, key }) {
  const rows = data.fleetBudgets.filter((row) => row.key === key && isWithin(row, node));
  if (rows.length === 0) return fillSection("fleet");
  const draw = ({ tenant, cluster: name, pinned, budget, used, partial }) => {
    const target = subjectOf({ tenant }, cluster);
    const cells = [name ?? "all", numberText(budget), usedText(used, !partial)];
    if (name !== undefined) return ["", ...cells.with(0, pinned ? `${name} (pinned)` : name)];
    return [target ? linkTo(target, key) : tenant, ...cells.map((text) => element("strong", {}, text))];
  };
  const table = tableOf("fleet", ["Tenant", "Cluster", "Budget", "Used"], rows, draw);
  const pinned = rows.some((row) => row.pinned) && note("Pinned: the tenant has a budget or ceiling of its own there.");
  fillSection("fleet", `Fleet budgets: ${resourceTitle(resource)}`, table, pinned);
}
