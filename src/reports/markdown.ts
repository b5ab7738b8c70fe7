import type { Approval } from "../gate/change/approvals.ts";
import { withTriedRemedies } from "../advice/fleet_remedies.ts";
import { countOf, headlineOf, listOf } from "../text/wording.ts";
import { eachCluster } from "../gate/fleet/each_cluster.ts";
import { type AnyVerdict, isFleetVerdict } from "../gate/fleet/judge_fleet.ts";
import type { InClusters } from "../gate/fleet/merge.ts";
import { type Finding, isError } from "../model/finding.ts";
import { costLines } from "./cost/plan.ts";
import { editCommand, flagsInClone } from "./edit_command.ts";
import { comparedClusters, fleetEdits } from "./fleet_plan.ts";
import { limitTables } from "./markdown_limits.ts";
import { collapse, findingCounts, type FindingGroup, inClusters, relatedLines } from "./groups.ts";
import { code, fenced, joinWithin, section } from "./markdown_text.ts";
import { collapseEdits, type EditGroup, editSentence, groupEdits } from "./plan.ts";
import { statusOf, statusText } from "./status.ts";

/** GitHub refuses a longer comment. */
const MAX_LENGTH = 65_536;
/**
 * The most characters for each section, so that no section crowds out another. With the tables of limits, they add up
 * to less than `MAX_LENGTH`.
 */
const SECTION_LENGTHS = {
  errors: 18_000,
  cost: 1_500,
  edits: 8_500,
  warnings: 5_000,
  waived: 2_000,
  approvals: 4_000,
  optionalApprovals: 1_500,
};
const EDITS_SHOWN_PER_KIND = 20;
const PAYERS_SHOWN = 5;
const RELATED_SHOWN = 5;

/**
 * A pull request comment with everything that a reviewer needs. A CI job finds it again by its first line, to update
 * it.
 */
export function markdownReport(verdict: AnyVerdict, dir: string): string {
  const { findings, waived, notes, approvals } = verdict;
  const edits = groupEdits(isFleetVerdict(verdict) ? fleetEdits(verdict) : verdict.edits);
  const errors = withTriedRemedies(verdict, findings.filter(isError));
  const warnings = findings.filter((finding) => !isError(finding));
  const waivers = waived.map(({ finding, waiver }) => `- ${code(headlineOf(finding))}: ${code(waiver.reason)}`);
  const parts = [
    commentMarker(dir),
    `## ${headingOf(verdict)}${dir === "" ? "" : ` in ${code(dir)}`}`,
    summaryOf(verdict, edits),
    ...notes.slice(0, 6).map((note) => `> ${code(note)}`),
    findingsPart(errors, SECTION_LENGTHS.errors, flagsInClone(verdict, dir)),
    requiredApprovalsPart(approvals),
    costPart(verdict, edits),
    editsPart(edits),
    ...limitTables(verdict),
    section(countOf(warnings.length, "warning"), findingsPart(warnings, SECTION_LENGTHS.warnings)),
    section(`${waived.length} waived`, joinWithin(waivers, SECTION_LENGTHS.waived, "\n")),
    optionalApprovalsPart(approvals),
  ];
  return `${parts.filter(Boolean).join("\n\n").slice(0, MAX_LENGTH - 1)}\n`;
}

/** The first line of every comment about a DIR. */
export function commentMarker(dir: string): string {
  return `<!-- allot ${encodeURIComponent(dir).replaceAll("-", "%2D").slice(0, 500) || "."} -->`;
}

function headingOf(verdict: AnyVerdict): string {
  const waiting = `⏳ allot is ${statusText(verdict)}`;
  return { passed: "✅ allot passed", waiting, failed: "❌ allot refuses this change" }[statusOf(verdict)];
}

function summaryOf(verdict: AnyVerdict, edits: readonly EditGroup[]): string {
  const { findings, waived, base } = verdict;
  const clusters = isFleetVerdict(verdict) ? comparedClusters(verdict).map(([, each]) => each) : [verdict];
  const changes = clusters.flatMap((each) => each.changes);
  const counts = findingCounts(findings, waived.length) || "No findings";
  if (base === undefined || clusters[0]?.comparison === undefined || !verdict.isComplete) return `${counts}.`;
  const namespaces = new Set(changes.map(({ namespace }) => namespace)).size;
  const changed = clusters.filter((each) => each.changes.length > 0).length;
  const where = `${countOf(namespaces, "namespace")}${
    isFleetVerdict(verdict) ? ` of ${countOf(changed, "cluster")}` : ""
  }`;
  const effects = [
    changes.length > 0 && `changes ${countOf(changes.length, "limit")} in ${where}`,
    edits.length > 0 && `makes ${countOf(edits.length, "edit")}`,
  ];
  const plan = changes.length + edits.length === 0 ? "nothing changes" : `it ${effects.filter(Boolean).join(" and ")}`;
  return `${counts}. Against ${code(base.ref)}, ${plan}.`;
}

function requiredApprovalsPart(approvals: readonly Approval[]): string {
  const lines = approvals.filter(({ required }) => required).map((approval) => {
    const { owners, approvedBy } = approval;
    return approvedBy === undefined
      ? `- ⏳ ${approvalText(approval, `needs ${listOf(owners.map(code), 8, "or")}`)}`
      : `- ✔ ${approvalText(approval, `agreed by ${code(approvedBy)}`)}`;
  });
  return lines.length === 0 ? "" : `### Approvals\n\n${joinWithin(lines, SECTION_LENGTHS.approvals, "\n")}`;
}

/** These block nothing, so they are collapsed and ask for nothing. */
function optionalApprovalsPart(approvals: readonly Approval[]): string {
  const lines = approvals.filter(({ required }) => !required).map((approval) =>
    `- ${approvalText(approval, `owned by ${listOf(approval.owners.map(code), 8)}`)}`
  );
  return section(
    "Teams' own business, which needs no approval",
    joinWithin(lines, SECTION_LENGTHS.optionalApprovals, "\n"),
  );
}

function approvalText({ tenant, reasons, clusters }: InClusters<Approval>, who: string): string {
  const why = code(listOf(reasons.map(({ what }) => what)));
  return `${tenant === undefined ? "All tenants" : code(tenant)}${
    inClusters({ clusters }, code)
  }: ${who}; the change ${why}`;
}

function costPart(verdict: AnyVerdict, edits: readonly EditGroup[]): string {
  if (edits.length === 0 && eachCluster(verdict).every(([, { changes }]) => changes.length === 0)) return "";
  // Forges read the text between two dollar signs as a formula.
  const escaped = (line: string): string => /\$.*\$/.test(line) ? line.replaceAll("$", "\\$") : line;
  const lines = costLines(verdict, code, PAYERS_SHOWN).map((line) => `- ${escaped(line)}`);
  return lines.length === 0 ? "" : `### Cost\n\n${joinWithin(lines, SECTION_LENGTHS.cost, "\n")}`;
}

function editsPart(groups: readonly EditGroup[]): string {
  if (groups.length === 0) return "";
  const { shown, hidden } = collapseEdits(groups, EDITS_SHOWN_PER_KIND);
  const lines = shown.map((group) => `- ${editSentence(group, code)}`);
  return `### Edits\n\n${joinWithin(lines, SECTION_LENGTHS.edits, "\n", hidden)}`;
}

function findingsPart(findings: readonly Finding[], maxLength: number, editFlags: readonly string[] = []): string {
  const { shown, more } = collapse(findings, { error: 20, warning: 5 });
  const groups = shown.map((group) => groupText(group) + commandText(group, editFlags));
  return joinWithin([...groups, ...more.map((text) => `And ${text}.`)], maxLength, "\n\n");
}

function groupText(group: FindingGroup): string {
  const [first] = group;
  const related = relatedLines(group, RELATED_SHOWN, true);
  const place = first.place === undefined ? "" : ` at ${code(String(first.place))}`;
  return `**${first.code}**${first.inherited ? " (inherited)" : ""}${inClusters(first, code)}${place}\n\n${
    fenced([first.message, ...related].join("\n"))
  }`;
}

function commandText([first]: FindingGroup, editFlags: readonly string[]): string {
  const command = editCommand(first, editFlags);
  return command === undefined
    ? ""
    : `\n\nTo set that, run this at the top of the repository:\n\n${fenced(command, "sh")}`;
}
