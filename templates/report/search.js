import { lineageOf } from "./estate.js";
import { addressOf, viewAt } from "./address.js";
import { $, element, labelOf } from "./elements.js";

const MOST_MATCHES = 12;
let found = [];
let chosen = 0;

/** Names that start with the text come first, the shortest of them on top. */
function search(text) {
  const wanted = text.trim().toLowerCase();
  const { nodes } = viewAt(location.hash).cluster;
  const rank = ({ name }) => (name.startsWith(wanted) ? 0 : 100) + name.length;
  const all = wanted === ""
    ? []
    : nodes.filter((node) => [labelOf(node), ...node.owners ?? []].some((word) => word.toLowerCase().includes(wanted)));
  found = all.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_MATCHES);
  const options = found.map((node, i) => {
    const within = lineageOf(node).slice(1, -1).map(({ name }) => name).join(" › ");
    // On click the field would have lost its focus, and the list with it.
    const onmousedown = (event) => (event.preventDefault(), openMatch(node));
    return element(
      "li",
      { id: `match-${i}`, role: "option", onmousedown },
      labelOf(node),
      element("span", { class: "quiet" }, within),
    );
  });
  const rest = all.length === 0
    ? "Nothing matches"
    : all.length > found.length && `and ${all.length - found.length} more`;
  if (rest) options.push(element("li", { role: "option", "aria-disabled": "true", class: "quiet" }, rest));
  $("matches").replaceChildren(...options);
  $("matches").hidden = wanted === "";
  $("search").setAttribute("aria-expanded", wanted !== "");
  choose(0);
}

function choose(index) {
  chosen = (index + found.length) % found.length;
  found.forEach((_, i) => $(`match-${i}`).setAttribute("aria-selected", i === chosen));
  $("search").setAttribute("aria-activedescendant", found.length === 0 ? "" : `match-${chosen}`);
}

function openMatch(node) {
  $("search").value = "";
  $("name").focus();
  location.hash = addressOf(node, viewAt(location.hash).key);
}

$("search").oninput = $("search").onfocus = () => search($("search").value);
$("search").onblur = () => search("");
$("search").onkeydown = (event) => {
  if (event.key === "Enter" && found.length > 0) openMatch(found[chosen]);
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
};
