// Who is nearly full, and who holds unused capacity, at or beneath the open node.
import { contains, data, subtreeOf } from "./estate.js";
import { countOf, element, fillSection, linkTo, meterOf, note, paged, toneOf } from "./elements.js";
import { amountText, figuresOf, fullnessOf, textsOf } from "./figures.js";
import { moneyText } from "./cost.js";

const RANKED = 5;

function rankedItem(link, value, meter, detail) {
  return element("li", {}, link, element("strong", {}, value), element("span", { class: "note" }, detail), meter);
}

function rankingOf(name, items, draw) {
  return paged(name, element("ol", { class: "ranking" }), items, RANKED, draw);
}

/** Of every resource, because a team is stopped by whichever runs out first. */
export function drawFullest({ node: top, cluster }) {
  const all = [];
  for (const resource of cluster.resources) {
    for (const node of subtreeOf(top)) {
      const figures = figuresOf(node, resource);
      if (figures.used > 0 && fullnessOf(figures) >= 0) {
        all.push({ node, resource, figures, fullness: fullnessOf(figures) });
      }
    }
  }
  all.sort((a, b) => b.fullness - a.fullness);
  const full = all.filter(({ figures }) => figures.isNearlyFull).length;
  const mark = `${data.nearlyFullPercent}% full`;
  const hasUnknown = cluster.resources.some((each) =>
    subtreeOf(top).some((node) =>
      each.cells[node.index] && figuresOf(node, each).limit > 0 && !figuresOf(node, each).isKnown
    )
  );
  const summary = full > 0
    ? `${countOf(full, "limit")} ${full === 1 ? "is" : "are"} at least ${mark}.`
    : all.length === 0 && hasUnknown
    ? "Usage is unknown."
    : `No limit is ${hasUnknown ? "known to be " : ""}${mark}.`;
  const draw = ({ node, resource, figures }) => {
    const { used, percent } = textsOf(figures);
    const whole = `${amountText(figures.real?.amount ?? figures.limit, resource)}${figures.real ? " real" : ""}`;
    const meter = meterOf(figures.percent ?? 100, toneOf(figures));
    return rankedItem(linkTo(node, resource.key), percent, meter, `${resource.key}: ${used} of ${whole}`);
  };
  fillSection("fullest", "Closest to the limit", note(summary, all.length > 0 && " This goes by the snapshot."), rankingOf("fullest", all, draw));
}

/** In money where there are prices, and otherwise for the chosen resource. */
export function drawUnused({ node: top, cluster, resource, key }) {
  const { cost, nodes } = cluster;
  const ranking = cost?.unused ?? resource?.unused;
  if (ranking === undefined || !top.isTenant) return fillSection("unused");
  const rows = ranking.ranked.filter(([index]) => contains(top, nodes[index]));
  const unknown = ranking.unknown.filter((index) => contains(top, nodes[index])).length;
  const text = (amount) => cost ? moneyText(amount, cost) : amountText(amount, resource);
  const draw = ([index, unused, held]) =>
    rankedItem(
      linkTo(nodes[index], key),
      text(unused),
      meterOf(100 * unused / rows[0][1], "idle"),
      `of ${text(held)} that it holds`,
    );
  fillSection(
    "unused",
    "Most unused capacity",
    note(cost ? "A month, for all resources that have a price." : `Of ${key}, by the snapshot.`),
    rows.length > 0 ? rankingOf("unused", rows, draw) : unknown === 0 && element("p", {}, "No budget is unused."),
    unknown > 0 && note(`Usage is unknown in ${countOf(unknown, "tenant")}, and what is unknown is not ranked.`),
  );
}
