// What the open node costs, from src/reports/html/cost.ts.
import { element, fillSection, labelOf, note } from "./elements.js";

export function moneyText(amount, cost) {
  cost.format ??= new Intl.NumberFormat("en-US", {
    style: "currency",
    currency: cost.currency,
    minimumFractionDigits: 2,
  });
  return cost.format.format(amount);
}

/** Undefined if the node's cluster has no prices. */
export function costOf({ cluster: { cost }, index }) {
  if (cost === undefined) return undefined;
  const [charged, used, idle, unknown] = cost.nodes[index] ?? cost.total;
  const isLeast = index < 0 ? cost.inDoubt.length > 0 : cost.inDoubt.includes(index);
  return { charged, used, idle, unknown, text: `${isLeast ? "≥ " : ""}${moneyText(charged, cost)}` };
}

export function drawCost({ node, cluster }) {
  const { cost } = cluster;
  if (cost === undefined) return fillSection("cost");
  const { charged, used, idle, unknown, text } = costOf(node);
  const parts = [["Used", "used", used], ["Unused", "reserved", idle], ["Usage unknown", "unknown", unknown]]
    .filter(([, , amount]) => amount > 0);
  const segment = ([, kind, amount]) => element("span", { class: kind, style: { flexGrow: amount / charged } });
  const row = ([name, kind, amount]) =>
    element(
      "div",
      {},
      element("dt", {}, element("span", { class: `swatch ${kind}` }), name),
      element("dd", {}, moneyText(amount, cost)),
    );
  fillSection(
    "cost",
    `Cost of ${labelOf(node)}${cluster.name ? ` in ${cluster.name}` : ""}`,
    element("p", { class: "figure" }, text, element("span", { class: "note" }, " a month")),
    parts.length > 0 &&
      [element("span", { class: "bar", "aria-hidden": "true" }, parts.map(segment)), element("dl", {}, parts.map(row))],
    node.parent && cost.notes.length > 0 && note(element("strong", {}, "In the whole cluster:")),
    cost.notes.map((each) => note(each)),
  );
}
