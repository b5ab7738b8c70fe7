// The hierarchy as columns: each block lies beside its parent, and its height follows its limit.
import { addressOf } from "./address.js";
import { figuresOf, resourceTitle, textsOf } from "./figures.js";
import { $, barOf, countOf, element, labelOf, marksOf } from "./elements.js";

const HEIGHT = 460;
const ROW = 26;
/** The picture grows until this many of the first column's members have a row. The table has them all. */
const MOST_ROWS = 30;

/** By node: its limit, or where it has none, what lies beneath it. */
function sizesFor(nodes, resource) {
  const sizes = nodes.map(() => 0);
  for (const node of nodes.toReversed()) {
    const { limit, used } = figuresOf(node, resource);
    sizes[node.index] = limit ?? Math.max(used, sizes[node.index]);
    if (node.parent?.index >= 0) sizes[node.parent.index] += sizes[node.index];
  }
  return sizes;
}

export function drawPicture({ node: focus, cluster, resource }) {
  $("hierarchy").querySelector("h3").textContent = `The hierarchy${resource ? `: ${resourceTitle(resource)}` : ""}`;
  const sizes = sizesFor(cluster.nodes, resource);
  const sizeOf = (node) => sizes[node.index] ?? 0;
  const depthOf = (node, most) =>
    most === 1 ? 1 : 1 + node.members.reduce((deepest, member) => Math.max(deepest, depthOf(member, most - 1)), 0);
  const columns = depthOf(focus, 3);
  const blocks = [];

  /** Members, the largest first, with their heights. Those that would get less than a row are folded into one block. */
  const rowsOf = (node, height, mayGrow) => {
    const members = node.members.toSorted((a, b) => (b.errors ?? 0) - (a.errors ?? 0) || sizeOf(b) - sizeOf(a));
    const room = mayGrow ? MOST_ROWS : Math.max(1, Math.floor(height / ROW));
    const groups = members.slice(0, members.length > room ? room - 1 : room).map((member) => [member]);
    if (members.length > room) groups.push(members.slice(room - 1));
    const weights = groups.map((group) => group.reduce((sum, member) => sum + sizeOf(member), 0));
    return heightsFor(weights, Math.max(height, groups.length * ROW), sizeOf(node)).map((each, i) => [groups[i], each]);
  };
  const place = (group, column, top, height, parent) => {
    const block = { group, column, top, height, parent };
    blocks.push(block);
    if (group.length > 1 || column + 1 === columns) return;
    for (const [inner, each] of rowsOf(group[0], height, column === 0)) {
      place(inner, column + 1, top, each, block);
      top += each;
    }
    block.height = Math.max(height, top - block.top);
  };
  place([focus], 0, 0, Math.min(HEIGHT, 2 * ROW * (1 + countBeneath(focus))), undefined);

  for (const block of blocks) block.link = blockLink(block, columns, focus, resource);
  for (const block of blocks) block.link.onkeydown = (event) => moveFrom(block, blocks, event);
  (blocks[1] ?? blocks[0]).link.tabIndex = 0;
  $("picture").style.height = `${blocks[0].height}px`;
  $("picture").replaceChildren(...blocks.map(({ link }) => link));
}

function countBeneath(node) {
  return node.members.reduce((sum, member) => sum + 1 + member.members.length, 0);
}

/** In proportion, but at least a row each. What `whole` has beyond the weights stays empty: nobody has it. */
function heightsFor(weights, height, whole) {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (total === 0) return weights.map(() => height / weights.length);
  const at = (scale) => weights.map((weight) => Math.max(ROW, weight * scale));
  let [fits, fails] = [0, height / Math.max(total, whole)];
  for (let step = 0; step < 30; step++) {
    const scale = (fits + fails) / 2;
    if (at(scale).reduce((sum, each) => sum + each, 0) <= height + 0.01) fits = scale;
    else fails = scale;
  }
  return at(fits);
}

function blockLink({ group, column, top, height, parent }, columns, focus, resource) {
  const [node] = group;
  const style = {
    left: `${100 * column / columns}%`,
    width: `${100 / columns}%`,
    top: `${top}px`,
    height: `${height}px`,
  };
  if (group.length > 1) {
    const holder = parent.group[0];
    const noun = group.every(({ isTenant }) => !isTenant)
      ? "namespace"
      : group.every(({ isTenant }) => isTenant)
      ? "tenant"
      : "member";
    const text = countOf(group.length, group.length === holder.members.length ? noun : `more ${noun}`);
    const onclick = holder === focus
      ? (event) => (event.preventDefault(), $("members").querySelector("h3").focus())
      : null;
    const attributes = { class: "block folded", href: addressOf(holder, resource?.key), tabindex: -1, style, onclick };
    return element(
      "a",
      attributes,
      element("span", { class: "face" }, barOf(together(group, resource)), element("span", { class: "label" }, text)),
    );
  }
  const figures = figuresOf(node, resource);
  const { limit, used, reserved, available } = textsOf(figures);
  const title = `${labelOf(node)}: limit ${limit}, used ${used}, reserved ${reserved}, available ${available}`;
  const amount = figures.isKnown && figures.limit !== null ? `${used} / ${limit}` : limit;
  const href = addressOf(node === focus ? node.parent ?? node : node, resource?.key);
  return element(
    "a",
    { class: `block ${node.isTenant ? "tenant" : ""}`, href, title, tabindex: -1, style },
    element(
      "span",
      { class: "face" },
      barOf(figures),
      element(
        "span",
        { class: figures.real === undefined ? "label" : "label wraps" },
        element("span", { class: "name" }, labelOf(node)),
        marksOf(node, figures),
        element("span", { class: "amount" }, node.index >= 0 && amount),
      ),
    ),
  );
}

/** Only for drawing: a folded block shows no figure. */
function together(group, resource) {
  const all = group.map((node) => figuresOf(node, resource));
  const sum = (of) => all.reduce((total, figures) => total + (of(figures) ?? figures.used + figures.reserved), 0);
  const limit = all.some(({ limit }) => limit !== null) ? sum(({ limit }) => limit) : null;
  return {
    limit,
    used: sum(({ used }) => used),
    reserved: sum(({ reserved }) => reserved),
    available: sum(({ available }) => available ?? 0),
    isKnown: all.every(({ isKnown }) => isKnown),
  };
}

/** The picture is one stop for Tab, and the arrows move within it. */
function moveFrom(block, blocks, event) {
  const column = blocks.filter((other) => other.column === block.column);
  const targets = {
    ArrowUp: column[column.indexOf(block) - 1],
    ArrowDown: column[column.indexOf(block) + 1],
    ArrowLeft: block.parent,
    ArrowRight: blocks.find((other) => other.parent === block),
    Home: column[0],
    End: column.at(-1),
  };
  if (!(event.key in targets) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const { link } = targets[event.key] ?? block;
  block.link.tabIndex = -1;
  link.tabIndex = 0;
  link.focus();
}
