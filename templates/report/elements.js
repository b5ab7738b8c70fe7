import { addressOf } from "./address.js";
import { numberText, textsOf } from "./figures.js";
import { recall, remember } from "./place.js";

export const $ = (id) => document.getElementById(id);

/** Children that are text become text nodes, so nothing in the data is ever read as markup. */
export function element(tag, attributes, ...children) {
  const made = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(made.style, value);
    else if (name.startsWith("on")) made[name] = value;
    else if (value !== undefined) made.setAttribute(name, value);
  }
  made.append(...children.flat(2).filter(Boolean));
  return made;
}

export function countOf(count, noun) {
  return `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function labelOf(node) {
  return node.isTenant ? node.name : `ns/${node.name}`;
}

export function linkTo(node, key, text = labelOf(node)) {
  return element("a", { href: addressOf(node, key) }, text);
}

export function tag(text, kind = "") {
  return element("span", { class: `tag ${kind}` }, text);
}

export function note(...content) {
  return element("p", { class: "note" }, content);
}

/** Without a heading, the section is hidden. */
export function fillSection(id, heading, ...content) {
  $(id).hidden = heading === undefined;
  $(id).replaceChildren(element("h3", { tabindex: -1 }, heading), ...content.flat().filter(Boolean));
}

/** Leads to another section. A link could not, because the address says which node is open. */
export function jumpTo(id, text) {
  const onclick = () => ($(id).scrollIntoView(), $(id).querySelector("h3").focus());
  return element("button", { type: "button", class: "jump", onclick }, text);
}

/** Used, reserved and available, as parts of the limit. What is left of it, neighbours in a pool have taken. */
export function barOf({ limit, used, reserved, available, isKnown, isOver }) {
  const whole = Math.max(limit ?? 0, used + reserved);
  const parts = Object.entries(isKnown ? { used, reserved, available } : { used }).filter(([, size]) => size > 0)
    .map(([name, size]) => element("span", { class: name, style: { width: `${100 * size / whole}%` } }));
  const state = `${limit === null ? "unlimited" : isOver ? "over" : ""} ${isKnown ? "" : "unknown"}`;
  return element("span", { class: `bar ${state}`, "aria-hidden": "true" }, parts);
}

/** `size` is in percent. */
export function meterOf(size, kind) {
  const fill = element("span", { class: kind, style: { width: `${Math.min(100, size)}%` } });
  return element("span", { class: "meter", "aria-hidden": "true" }, fill);
}

export function toneOf({ isOver, isNearlyFull }) {
  return isOver ? "error" : isNearlyFull ? "warning" : "";
}

/** How full a limit is. */
export function gaugeOf(figures) {
  const { percent } = textsOf(figures);
  return percent && element(
    "span",
    { class: `gauge ${toneOf(figures)}` },
    meterOf(figures.percent ?? 100, toneOf(figures)),
    element("span", {}, percent, figures.real && " of real"),
  );
}

export function marksOf({ errors }, { before, isNearlyFull, isOver, real }) {
  return [
    real && tag(`${numberText(real.amount)} real × ${real.factor}`),
    real && isNearlyFull && !isOver && tag("nearly full", "warning"),
    errors && tag(countOf(errors, "error"), "error"),
    before !== undefined && tag(before === "new" ? "new" : `was ${numberText(before)}`, "changed"),
  ];
}

/**
 * Fills a container a page at a time, so that thousands of rows cost nothing until they are asked for. Returns the
 * container and its button. `name` is unique in the view.
 */
export function paged(name, container, items, pageSize, draw) {
  let shown = 0;
  const showUpTo = (count) => {
    const page = items.slice(shown, count).map(draw);
    container.append(...page);
    shown += page.length;
    more.textContent = `Show more (${numberText(items.length - shown)} left)`;
    more.hidden = shown === items.length;
    return page;
  };
  const onclick = () => {
    const [first] = showUpTo(shown + 10 * pageSize);
    remember(`shown ${name}`, shown);
    first.tabIndex = first.matches("a") ? 0 : -1;
    first.focus();
  };
  const more = element("button", { type: "button", class: "more", onclick });
  showUpTo(recall(`shown ${name}`) ?? pageSize);
  return [container, more];
}

/** `draw` returns the cells of a row. On a narrow screen, a row's first cell has a line of its own. */
export function tableOf(name, headings, items, draw) {
  const rowOf = (item) => element("tr", {}, draw(item).map((cell) => element("td", {}, cell)));
  const [body, more] = paged(name, element("tbody", {}), items, 40, rowOf);
  const titles = headings.map((each) => each instanceof Node ? each : element("th", { scope: "col" }, each));
  return [element("table", {}, element("thead", {}, element("tr", {}, titles)), body), more];
}
