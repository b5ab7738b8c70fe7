// What the change does at or beneath the open node.
import { isWithin, treeOf } from "./estate.js";
import { countOf, element, fillSection, linkTo, paged, tableOf } from "./elements.js";
import { numberText, resourceTitle } from "./figures.js";
import { recall, remember } from "./place.js";

/** An edit to the settings, a policy or a template may affect any node, so every node shows it. */
export function drawEdits(view) {
  const { node, cluster } = view;
  const applies = (subject) => subject.tenant === undefined || isWithin(subject, node);
  const leaves = ({ formerParent }) => formerParent !== undefined && isWithin({ tenant: formerParent }, node);
  const edits = cluster.edits.map((edit) => leaves(edit) ? edit : { ...edit, subjects: edit.subjects.filter(applies) })
    .filter(({ subjects }) => subjects.length > 0);
  if (edits.length === 0) return fillSection("edits");
  const draw = (edit) => element("li", {}, editContent(edit, `edit ${edits.indexOf(edit)}`, view));
  fillSection("edits", countOf(edits.length, "edit"), paged("edits", element("ul", {}), edits, 20, draw));
}

/** One subject is named in the sentence. Several are counted, and listed when the reader opens the edit. */
function editContent({ cause, what, subjects }, name, { cluster, key }) {
  const [{ tenant, namespace }] = subjects;
  const titled = (title, ...rest) => [element("strong", {}, title), `: ${what}`, ...rest];
  if (tenant === undefined) return cause ? titled(cause) : what;
  const noun = namespace === undefined ? "tenant" : "namespace";
  const nameOf = (subject) => {
    const text = subject.namespace ?? subject.tenant;
    const target = treeOf(cluster).byId.get(`${noun === "tenant" ? "tenant" : "ns"}/${text}`);
    return target ? linkTo(target, key, text) : element("span", {}, text);
  };
  if (subjects.length === 1) {
    const named = element("span", {}, `${noun} `, nameOf(subjects[0]));
    return !cause || cause === named.textContent ? titled(named) : titled(cause, ", in ", named);
  }
  const count = countOf(subjects.length, noun);
  return element(
    "details",
    {
      open: recall(name) ? "" : undefined,
      ontoggle: ({ target }) => target.isConnected && remember(name, target.open),
    },
    element("summary", {}, cause ? titled(cause, `, in ${count}`) : titled(count)),
    paged(name, element("p", { class: "row" }), subjects, 40, nameOf),
  );
}

export function drawChanges({ node, cluster }) {
  if (!cluster.hasBase) return fillSection("changes");
  const where = cluster.name === undefined ? "" : ` in ${cluster.name}`;
  const changes = cluster.changes.filter((change) => isWithin(change, node));
  if (cluster.changes.length + cluster.edits.length === 0) {
    return fillSection("changes", `Nothing changes${where} against the base`);
  }
  if (changes.length === 0) return fillSection("changes", `The quotas${where} keep their limits`);
  const table = tableOf("changes", ["Namespace", "Resource", "Before", "After"], changes, (change) => {
    const { namespace, resource: key, unit, sides: [before, after] } = change;
    const target = treeOf(cluster).byId.get(`ns/${namespace}`);
    const name = target ? linkTo(target, key, namespace) : namespace;
    // Sides that are too close to tell apart in the unit are quantities, with a suffix of their own.
    const hasUnit = typeof before === "number" || typeof after === "number";
    return [
      name,
      resourceTitle({ key, unit: hasUnit && unit }),
      numberText(before),
      element("strong", {}, numberText(after)),
    ];
  });
  fillSection("changes", countOf(changes.length, "changed limit") + where, table);
}
