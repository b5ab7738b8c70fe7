// The open node's figures for the chosen resource.
import { barOf, element, fillSection, labelOf } from "./elements.js";
import { FIGURES, figuresOf, resourceTitle, textsOf } from "./figures.js";
import { chartOf } from "./chart.js";
import { TERMS } from "./terms.js";

export function drawUsage(view) {
  const { node, resource } = view;
  if (resource === undefined || node.index < 0) return fillSection("usage");
  const figures = figuresOf(node, resource);
  const texts = textsOf(figures);
  const terms = (figures.real ? FIGURES.toSpliced(1, 0, "real") : FIGURES).map((name) =>
    element(
      "div",
      {},
      element("dt", {}, name !== "limit" && name !== "real" && element("span", { class: `swatch ${name}` }), name),
      element("dd", { class: "figure" }, texts[name]),
      element("dd", { class: "note" }, TERMS[name]),
    )
  );
  const now = element("div", {}, barOf(figures), element("dl", { id: "figures" }, terms));
  fillSection(
    "usage",
    `${labelOf(node)}: ${resourceTitle(resource)}`,
    element("div", { class: "halves" }, now, chartOf(view)),
  );
}
