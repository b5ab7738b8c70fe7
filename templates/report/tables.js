// The open node's members for one resource, and all of its own resources.
import { $, countOf, element, fillSection, gaugeOf, labelOf, linkTo, marksOf, tableOf } from "./elements.js";
import { FIGURES, figuresOf, fullnessOf, resourceTitle, textsOf } from "./figures.js";
import { recall, remember } from "./place.js";

function figureCells(title, figures) {
  const texts = textsOf(figures);
  return [title, ...FIGURES.map((name) => texts[name]), gaugeOf(figures)];
}

export function drawMembers(view) {
  const { node, resource, key } = view;
  if (node.members.length === 0) return fillSection("members");
  const order = recall("order") ?? { by: "limit", sign: -1 };
  const valueOf = (figures) => order.by === "full" ? fullnessOf(figures) : figures[order.by] ?? -1;
  const rows = node.members.map((member) => [member, figuresOf(member, resource)]);
  if (order.by !== "name") rows.sort(([, a], [, b]) => order.sign * (valueOf(a) - valueOf(b)));
  else if (order.sign < 0) rows.reverse();
  const headings = ["name", ...FIGURES, "full"].map((by, i) => {
    const onclick = () => {
      remember("order", { by, sign: order.by === by ? -order.sign : by === "name" ? 1 : -1 });
      drawMembers(view);
      $("members").querySelectorAll("th button")[i].focus();
    };
    const sort = order.by !== by ? undefined : order.sign > 0 ? "ascending" : "descending";
    return element("th", { scope: "col", "aria-sort": sort }, element("button", { type: "button", onclick }, by));
  });
  const draw = ([member, figures]) => figureCells([linkTo(member, key), marksOf(member, figures)], figures);
  const heading = countOf(rows.length, "member") + (resource ? `: ${resourceTitle(resource)}` : "");
  fillSection("members", heading, tableOf("members", headings, rows, draw));
}

export function drawResources({ node, cluster }) {
  const rows = cluster.resources.map((resource) => [resource, figuresOf(node, resource)])
    .filter(([, { limit, used, reserved }]) => limit !== null || used + reserved > 0);
  if (rows.length === 0) return fillSection("resources");
  const draw = ([resource, figures]) =>
    figureCells([linkTo(node, resource.key, resourceTitle(resource)), marksOf({}, figures)], figures);
  const table = tableOf("resources", ["Resource", ...FIGURES, "Full"], rows, draw);
  fillSection("resources", `Every resource of ${labelOf(node)}`, table);
}
