import { withTriedRemedies } from "../advice/fleet_remedies.ts";
import type { Change } from "../gate/change/changes.ts";
import type { Edit } from "../gate/change/edits.ts";
import { countOf, printable } from "../text/wording.ts";
import { type AnyVerdict, type FleetVerdict, isFleetVerdict } from "../gate/fleet/judge_fleet.ts";
import type { InClusters } from "../gate/fleet/merge.ts";
import { type Finding, isError } from "../model/finding.ts";
import { costLines } from "./cost/plan.ts";
import { editCommand } from "./edit_command.ts";
import { fleetChanges, fleetEdits, fleetTotals } from "./fleet_plan.ts";
import { collapse, findingCounts, type FindingGroup, inClusters, relatedLines } from "./groups.ts";
import { collapseEdits, editSentence, groupEdits, isEmptyPlan, withBothSides } from "./plan.ts";
import { statusOf, statusText } from "./status.ts";
import { columns, type Style } from "./style.ts";

const GROUPS_SHOWN = { error: 50, warning: 5 };
const RELATED_SHOWN = 3;
const CHANGES_SHOWN = 40;
const PAYERS_SHOWN = 10;
const EDITS_SHOWN_PER_KIND = 10;

/**
 * Findings as text, with an empty line after each group. Repeated findings are collapsed unless `all` is set. With
 * `editFlags`, an error that names a figure that passes also gets the `allot edit` command for it.
 */
export function findingsText(
  findings: readonly Finding[],
  style: Style,
  all: boolean = false,
  editFlags?: readonly string[],
): string {
  const { shown, more } = collapse(findings, all ? { error: Infinity, warning: Infinity } : GROUPS_SHOWN);
  const blocks = shown.map((group) => groupText(group, style, all ? Infinity : RELATED_SHOWN, editFlags));
  if (more.length > 0) blocks.push(style.colours.dim(`and ${more.join(", ")}; --all lists them`));
  return blocks.map((block) => `${block}\n\n`).join("");
}

function groupText(group: FindingGroup, { colours }: Style, most: number, editFlags?: readonly string[]): string {
  const [first] = group;
  const paint = isError(first) ? colours.red : colours.yellow;
  const label = colours.bold(paint(`${first.severity} ${first.code}${first.inherited ? " (inherited)" : ""}`)) +
    inClusters(first);
  const lines = [first.place ? `${label}: ${colours.cyan(printable(String(first.place)))}` : `${label}:`];
  for (const line of first.message.split("\n")) lines.push(`  ${printable(line)}`);
  const command = editFlags && editCommand(first, editFlags);
  if (command !== undefined) lines.push(`  to set that: ${command}`);
  const related = relatedLines(group, most, true);
  if (group.length > 1 + most) related.push(`${related.pop()}; --all lists them`);
  for (const line of related) lines.push(colours.dim(`  ${printable(line)}`));
  return lines.join("\n");
}

/** The report of `allot check`. */
export function checkText(verdict: AnyVerdict, style: Style, all: boolean, editFlags?: readonly string[]): string {
  return planText(verdict, all) + findingsText(withTriedRemedies(verdict), style, all, editFlags) +
    verdictText(verdict, style);
}

/** The notes, and one line with the verdict. */
export function verdictText(verdict: AnyVerdict, { colours }: Style): string {
  const { ok, findings, waived, notes } = verdict;
  const paint = { passed: colours.green, waiting: colours.yellow, failed: colours.red }[statusOf(verdict)];
  const status = paint(colours.bold(statusText(verdict))) + (ok ? `: ${sizeOf(verdict)}` : "");
  const counts = findingCounts(findings, waived.length);
  return [...notes.map(printable), counts === "" ? status : `${status}${ok ? ";" : ":"} ${counts}`, ""].join("\n");
}

/** In a fleet, a tenant or a namespace counts once, however many clusters have it. */
function sizeOf(verdict: AnyVerdict): string {
  const trees = (isFleetVerdict(verdict) ? [...verdict.clusters.values()] : [verdict]).map(({ ledger }) => ledger.tree);
  const [tenants, namespaces] = (["tenants", "namespaces"] as const).map((kind) =>
    trees.length === 1 ? trees[0]![kind].size : new Set(trees.values().flatMap((tree) => tree[kind].keys())).size
  );
  const clusters = isFleetVerdict(verdict) ? `${countOf(trees.length, "cluster")}, ` : "";
  return `${clusters}${countOf(tenants!, "tenant")}, ${countOf(namespaces!, "namespace")}`;
}

/** What differs from the base, with an empty line after each list. Returns "" if nothing was compared. */
export function planText(verdict: AnyVerdict, all: boolean): string {
  if (isFleetVerdict(verdict)) return fleetPlanText(verdict, all);
  const { comparison, changes, edits } = verdict;
  if (comparison === undefined) return "";
  if (isEmptyPlan(verdict)) return "Nothing changes.\n\n";
  return changesText(changes.map((change) => withBothSides(change, comparison)), all) + editsText(edits, all) +
    costPlanText(verdict, all);
}

function fleetPlanText(verdict: FleetVerdict, all: boolean): string {
  if (!verdict.clusters.values().every(({ comparison }) => comparison)) return "";
  const totals = fleetTotals(verdict).map((
    { cluster = "all clusters", resource, before, after },
  ) => [cluster, resource, before, "→", after]);
  const shown = all ? totals : totals.slice(0, CHANGES_SHOWN);
  const plan = listText("The quotas in total", columns(shown, [2]), totals.length - shown.length) +
    changesText(fleetChanges(verdict), all) + editsText(fleetEdits(verdict), all);
  return plan === "" ? "Nothing changes.\n\n" : plan + costPlanText(verdict, all);
}

function costPlanText(verdict: AnyVerdict, all: boolean): string {
  return listText("Cost", costLines(verdict, printable, all ? Infinity : PAYERS_SHOWN), 0);
}

function changesText(changes: readonly InClusters<Required<Change>>[], all: boolean): string {
  const shown = all ? changes : changes.slice(0, CHANGES_SHOWN);
  const rows = shown.map((
    { namespace, resource, before, after, clusters },
  ) => [namespace, resource, before, "→", after, ...clusters ? [inClusters({ clusters }).trim()] : []]);
  const title = `${countOf(changes.length, "limit")} ${changes.length === 1 ? "changes" : "change"}`;
  return listText(title, columns(rows, [2]), changes.length - shown.length);
}

function editsText(edits: readonly Edit[], all: boolean): string {
  const groups = groupEdits(edits);
  const { shown, hidden } = collapseEdits(groups, all ? Infinity : EDITS_SHOWN_PER_KIND);
  const lines = shown.map((group) => editSentence(group, printable, all ? Infinity : undefined));
  return listText(countOf(groups.length, "edit"), lines, hidden);
}

function listText(title: string, lines: readonly string[], hidden: number): string {
  if (lines.length === 0) return "";
  const more = hidden > 0 ? [`and ${hidden} more; --all lists them`] : [];
  return `${title}:\n${[...lines, ...more].map((line) => `  ${line}\n`).join("")}\n`;
}
