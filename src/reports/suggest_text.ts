import { SUGGESTION_KINDS, type SuggestionKind } from "../advice/kinds.ts";
import type { BackTestJson, SizingReport } from "../advice/sizing_report.ts";
import type { EditJson, Suggestion } from "../advice/suggestion.ts";
import { MIN_DAYS } from "../model/sizing.ts";
import { countOf, listOf, printable } from "../text/wording.ts";
import { inClusters } from "./groups.ts";
import type { Style } from "./style.ts";

const HEADINGS: Readonly<Record<SuggestionKind, string>> = {
  fit: "Refused",
  expired: "Expired",
  full: "Nearly full",
  idle: "Idle",
};
const SHOWN = 10;

/** A section for each kind, the most pressing first, each followed by an empty line. */
export function suggestionsText(suggestions: readonly Suggestion[], { colours }: Style, all: boolean): string {
  return SUGGESTION_KINDS.flatMap((kind) => {
    const own = suggestions.filter((each) => each.kind === kind);
    const shown = all || kind === "fit" || kind === "expired" ? own : own.slice(0, SHOWN);
    const lines = shown.flatMap(({ message, edits, clusters }) => [
      ...`${clusters ? `${inClusters({ clusters }).trim()}, ` : ""}${message}`.split("\n").map((line, i) =>
        `${i === 0 ? "  " : "    "}${printable(line)}`
      ),
      ...edits.map((edit) => `    ${editText(edit)}  ${colours.cyan(printable(`${edit.file}:${edit.line}`))}`),
    ]);
    if (own.length > shown.length) lines.push(colours.dim(`  and ${own.length - shown.length} more; --all lists them`));
    return own.length === 0 ? [] : `${colours.bold(`${HEADINGS[kind]}:`)}\n${lines.join("\n")}\n\n`;
  }).join("");
}

/** How the rule would have done on one history, and what that history is too short for. */
export function sizingLines({ cluster, headroom, leftOut, backTest }: SizingReport): string[] {
  const rule = `the peak plus ${headroom}%`;
  const names = leftOut.map(({ tenant, namespace, resource }) =>
    `${namespace ? `ns/${namespace}` : tenant} ${resource}`
  );
  return [
    ...backTest === null
      ? [`the history is too short to tell how ${rule} would have done`]
      : backTestLines(rule, backTest),
    ...names.length === 0
      ? []
      : [`left out ${countOf(names.length, "limit")} with under ${MIN_DAYS} days of history: ${listOf(names, 2)}`],
  ].map((line) => printable(cluster === undefined ? line : `in ${cluster}, ${line}`));
}

/** The resources with the most limits are named first. */
function backTestLines(
  rule: string,
  { sizedOnDays, triedOnDays, breached, limits, resources }: BackTestJson,
): string[] {
  const idle = resources.toSorted((a, b) => b.limits - a.limits).map((each) =>
    `${each.idlePercent}% of ${each.resource}`
  );
  return [
    `back-test of ${rule}, sized on the first ${sizedOnDays} days and tried on the last ${triedOnDays}: ` +
    `${breached} of ${countOf(limits, "limit")} would have been breached`,
    `it would have left idle ${listOf(idle)}`,
  ];
}

function editText(edit: EditJson): string {
  const { action, tenant, namespace, field, resource, before = "none", after, written, cluster } = edit;
  if (action === "remove") return "remove it";
  const how = written === undefined ? "" : ` with grants or overcommit (write ${written})`;
  const where = cluster === undefined ? "" : `, in ${cluster} alone`;
  return `${
    namespace === undefined ? tenant : `ns/${namespace}`
  }: ${field} of ${resource} ${before} → ${after}${how}${where}`;
}
