import { data, isFleet, lineageOf, subtreeOf } from "./estate.js";
import { addressOf, viewAt } from "./address.js";
import { rememberScroll, restorePlace } from "./place.js";
import { $, countOf, element, labelOf, linkTo } from "./elements.js";
import { drawVerdict, drawWarnings } from "./findings.js";
import { drawCost } from "./cost.js";
import { drawFullest, drawUnused } from "./glance.js";
import { drawUsage } from "./usage.js";
import { drawPicture } from "./picture.js";
import { drawChanges, drawEdits } from "./plan.js";
import { drawMembers, drawResources } from "./tables.js";
import { drawClusters, drawFleetBudgets } from "./fleet.js";
import { drawDrift } from "./drift.js";
import "./search.js";

const SECTIONS = [
  ...[drawFullest, drawUnused, drawCost, drawClusters, drawUsage, drawPicture, drawEdits, drawChanges],
  ...[drawWarnings, drawMembers, drawFleetBudgets, drawResources, drawDrift],
];
let openView;

function drawHeading({ node, cluster, key, missing }) {
  const ancestors = missing ? [] : lineageOf(node).slice(0, -1);
  $("trail").replaceChildren(...ancestors.map((ancestor) => linkTo(ancestor, key)));
  $("trail").hidden = ancestors.length === 0;
  $("name").textContent = missing ? "Not found" : labelOf(node);
  document.title = `${$("name").textContent} · ${isFleet ? `${cluster.name} · ` : ""}allot`;
  const namespaces = node.isTenant && countOf(subtreeOf(node).filter((each) => !each.isTenant).length, "namespace");
  const about = [namespaces, node.sharing, node.owners?.join(", "), node.file ?? node.parent?.file].filter(Boolean);
  $("about").replaceChildren(
    ...missing ? [`${missing} `, linkTo(node, key, `Open ${labelOf(node)}`)] : [about.join(" · ")],
  );
  $("resource").replaceChildren(...cluster.resources.map((each) => element("option", {}, each.key)));
  $("resource").parentNode.hidden = cluster.resources.length === 0 || missing !== undefined;
  $("resource").value = key;
  $("cluster").value = cluster.name;
}

function drawPage() {
  const [previous, held] = [openView, document.activeElement];
  const view = openView = viewAt(location.hash);
  const pictureTop = $("picture").contains(held) ? $("picture").getBoundingClientRect().top : undefined;
  drawVerdict(view);
  drawHeading(view);
  $("view").hidden = view.missing !== undefined;
  if (!view.missing) SECTIONS.forEach((draw) => draw(view));
  if (restorePlace()) return;
  if (previous !== undefined && !held.matches("select")) moveTo(view, previous, pictureTop);
  rememberScroll();
}

/** What had the focus has been replaced. A reader who walks through the picture stays in it. */
function moveTo({ node, key, missing }, previous, pictureTop) {
  if (pictureTop !== undefined && !missing) {
    scrollBy(0, $("picture").getBoundingClientRect().top - pictureTop);
    $("picture").querySelector('[tabindex="0"]').focus();
  } else if (node === previous.node && key !== previous.key && !missing && node.index >= 0) {
    $("usage").scrollIntoView();
    $("usage").querySelector("h3").focus();
  } else {
    scrollTo(0, 0);
    $("name").focus({ preventScroll: true });
  }
}

$("resource").onchange = () => location.hash = addressOf(openView.node, $("resource").value);
$("cluster").append(...data.clusters.map(({ name }) => element("option", {}, name)));
$("cluster").parentNode.hidden = !isFleet;
$("cluster").onchange = () => {
  const { id, key } = openView;
  location.hash = addressOf({ id, cluster: data.clusters[$("cluster").selectedIndex] }, key);
};
$("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey) return;
  const { node, key } = openView;
  if (event.key === "Escape" && node.parent) location.hash = addressOf(node.parent, key);
  if (event.key !== "/") return;
  event.preventDefault();
  $("search").focus();
});
// Unlike hashchange, this fires at once, so nothing of the old view is remembered as the place in the new one.
addEventListener("popstate", drawPage);
drawPage();
