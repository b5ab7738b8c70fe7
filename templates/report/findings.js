// The verdict with its reasons at the top of the page, and the warnings further down.
import { data, holdsIn, isError, isWithin, subjectOf, treeOf } from "./estate.js";
import { $, countOf, element, fillSection, jumpTo, labelOf, linkTo, note, paged, tag } from "./elements.js";
import { driftTag } from "./drift.js";
import { termsIn } from "./terms.js";

/** A tenant has the findings about its subtree, and those that its subtree's declarations cause elsewhere. */
function groupsAt({ node, cluster }, isWanted) {
  const concerns = (subject) =>
    holdsIn(subject, cluster) && (isWithin(subject, node) || isWithin({ tenant: subject.declaredBy }, node));
  return data.findings.filter((group) =>
    isWanted(group) && (node.parent === undefined || group.subjects.some(concerns))
  );
}

function sizeOfGroups(groups) {
  return groups.reduce((sum, { subjects }) => sum + subjects.length, 0);
}

/** The link leads to a cluster in which the finding holds. */
function subjectLink(subject, { cluster, key }, text) {
  const where = holdsIn(subject, cluster) ? cluster : data.clusters.find((each) => holdsIn(subject, each));
  const node = where && subjectOf(subject, where);
  return node ? linkTo(node, subject.resource ?? key, text) : text;
}

function groupItem(group, view) {
  const { code, severity, inherited, waived, message, place, command, inClusters, subjects, related } = group;
  const [headline, ...details] = message.split("\n");
  const relatedItem = (line, i) => element("li", {}, subjectLink(subjects[i + 1], view, line));
  const lines = related.map((line, i) => [line, i]);
  return element(
    "li",
    { class: "finding" },
    element("p", { class: "headline" }, headline),
    element(
      "p",
      { class: "row" },
      waived === undefined ? tag(inherited ? `${severity}, inherited` : severity, severity) : tag("waived"),
      element("span", {}, code + inClusters),
      subjectLink(subjects[0], view),
      place && element("code", { class: "quiet" }, place),
    ),
    waived === undefined ? details.map((line) => element("p", {}, line)) : element("p", {}, `waived: ${waived}`),
    command && element("p", {}, "to set that: ", element("code", { class: "command" }, command)),
    related.length > 0 && paged(
      `related ${data.findings.indexOf(group)}`,
      element("ul", { class: "related" }),
      lines,
      3,
      (each) => relatedItem(...each),
    ),
    waived === undefined && termsIn(message),
  );
}

function groupList(name, groups, pageSize, view) {
  return paged(name, element("ul", {}), groups, pageSize, (group) => groupItem(group, view));
}

export function drawVerdict(view) {
  const { node, cluster, key, missing } = view;
  const groups = missing ? [] : groupsAt(view, isError);
  const [here, all] = [sizeOfGroups(groups), sizeOfGroups(data.findings.filter(isError))];
  const hasWarnings = !missing && groupsAt(view, (group) => !isError(group)).length > 0;
  const elsewhere = here === 0 && !missing ? `No error is about ${labelOf(node)}. ` : "";
  $("verdict").className = `card ${data.status}`;
  $("verdict").replaceChildren(
    ...[
      element(
        "div",
        { class: "row" },
        element("p", { id: "status" }, data.statusText),
        element("p", {}, data.counts),
        !missing &&
          element(
            "p",
            { class: "row jumps" },
            hasWarnings && jumpTo("warnings", "See the warnings"),
            jumpTo("drift", driftTag(cluster)),
          ),
      ),
      groups.length > 0 && groupList("errors", groups, 2, view),
      here < all &&
      element("p", {}, elsewhere, linkTo(treeOf(cluster).summit, key, `See ${countOf(all - here, "error")} elsewhere`)),
      element(
        "div",
        { id: "facts" },
        data.costLines.length > 0 &&
          element("ul", { "aria-label": "Cost" }, data.costLines.map((line) => element("li", {}, line))),
        data.unasked && element("p", {}, data.unasked),
        note(cluster.facts.join(" ")),
      ),
    ].flat().filter(Boolean),
  );
}

export function drawWarnings(view) {
  const groups = groupsAt(view, (group) => !isError(group));
  if (groups.length === 0) return fillSection("warnings");
  const waived = groups.filter(({ waived }) => waived !== undefined).length;
  const warnings = sizeOfGroups(groups) - waived;
  const counts = [warnings && countOf(warnings, "warning"), waived && countOf(waived, "waived finding")];
  fillSection("warnings", counts.filter(Boolean).join(", "), groupList("warnings", groups, 4, view));
}
