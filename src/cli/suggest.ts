import { loadAll } from "../load.ts";
import { openWorkspace } from "../input/open_workspace.ts";
import { suggest } from "../advice/suggest.ts";
import { sizingReports } from "../advice/sizing_report.ts";
import { DryRun } from "../advice/dry_run.ts";
import { saveEdits } from "../advice/save.ts";
import { findingJson, jsonText } from "../reports/json.ts";
import { sizingLines, suggestionsText } from "../reports/suggest_text.ts";
import { findingsText } from "../reports/text.ts";
import { type Command, InvalidArgumentError, Option } from "commander";
import { SUGGESTION_KINDS, type SuggestionKind } from "../advice/kinds.ts";
import type { Advice } from "../advice/suggestion.ts";
import { Failure } from "../failure.ts";
import { countOf, listOf } from "../text/wording.ts";
import { withEveryCluster } from "../gate/fleet/each_cluster.ts";
import { judgeAll } from "../gate/fleet/judge_fleet.ts";
import { examples, formatOption, type ReadFlags, repeated, withDeclarationOptions } from "./options.ts";
import { EXIT, stdout } from "./terminal.ts";
import { reportNotes } from "./tree_commands.ts";

/**
 * The other kinds rely on what was observed and edit other teams' files, so they are written only if `--only` names
 * them.
 */
const WRITTEN_BY_DEFAULT: readonly SuggestionKind[] = ["fit", "expired"];

interface SuggestFlags extends ReadFlags {
  readonly format: "text" | "json";
  readonly only?: readonly SuggestionKind[];
  readonly idle: number;
  readonly full: number;
  readonly headroom?: number;
  readonly write?: boolean;
}

export function addSuggest(program: Command): void {
  withDeclarationOptions(
    program.command("suggest").description("find idle, full and expired budgets, and room for a change"),
  )
    .addOption(
      new Option("--only <KIND>", "look only for this kind of suggestion; may repeat").choices(SUGGESTION_KINDS)
        .argParser(parseKind),
    )
    .option("--idle <PERCENT>", "a budget is idle if less than this is used or promised", parsePercent, 50)
    .option("--full <PERCENT>", "a limit is nearly full if at least this much is used", parsePercent, 90)
    .option(
      "--headroom <PERCENT>",
      "add this to the peak when sizing a limit (default: 50, or without a history 25 added to the usage)",
      parseHeadroom,
    )
    .option("--write", "apply the fit and expired suggestions, or those named by --only, if the result passes")
    .addOption(formatOption("text", "json"))
    .addHelpText("after", examples("allot suggest --base origin/main --write", "allot suggest --only idle --idle 25"))
    .action(async (dir: string, flags: SuggestFlags) => {
      Deno.exitCode = await run(dir, flags);
    });
}

async function run(dir: string, flags: SuggestFlags): Promise<number> {
  using workspace = await openWorkspace({ ...flags, dir });
  if (flags.write && workspace.commit !== undefined) {
    throw new Failure("--write edits files on disk, so it cannot be used with --ref or a URL");
  }
  const inputs = await loadAll(workspace, flags);
  const verdict = judgeAll(withEveryCluster(inputs));
  const before = new DryRun(verdict, undefined, inputs.fleet?.only);
  if (flags.write && verdict.inputs.unmerged !== undefined) {
    throw new Failure("the change is behind its base, so its files are not the ones that were judged: rebase it first");
  }
  const options = { ...flags, kinds: flags.only ?? SUGGESTION_KINDS, applied: flags.only ?? WRITTEN_BY_DEFAULT };
  const advice = verdict.isComplete ? suggest(verdict, options) : { suggestions: [], result: before };
  const passes = advice.result.errorsInScope.length === 0;
  const written = flags.write && passes ? await saveEdits(workspace, advice.result) : [];
  report(before, advice, written, flags);
  reportNotes(verdict);
  return (flags.write ? passes : before.errorsInScope.length === 0) ? EXIT.passed : EXIT.refused;
}

function report(before: DryRun, advice: Advice, written: string[], flags: SuggestFlags): void {
  const { suggestions, result: { errorsInScope: errors, files } } = advice;
  const ok = before.errorsInScope.length === 0;
  const isSized = before.whole.isComplete && (flags.only?.some((kind) => kind === "idle" || kind === "full") ?? true);
  const sizing = isSized ? sizingReports(before, flags.headroom) : [];
  if (flags.format === "json") {
    const remaining = errors.map(findingJson);
    return stdout.write(jsonText({ ok, suggestions, remaining, written, ...sizing.length > 0 && { sizing } }));
  }
  const notWritten = flags.only
    ? []
    : SUGGESTION_KINDS.filter((kind) =>
      !WRITTEN_BY_DEFAULT.includes(kind) && suggestions.some((each) => each.kind === kind && each.edits.length > 0)
    );
  const unseen = before.verdicts.filter(({ ledger, history }) => !ledger.usage && !history).map(({ settings }) =>
    settings.cluster!
  );
  const whose = unseen.length === before.verdicts.length ? "" : ` of ${listOf(unseen)}`;
  const lines = [
    unseen.length > 0 && `there is no snapshot${whose}, so nothing is known to be idle or full${whose && " there"}`,
    ...sizing.flatMap(sizingLines),
    suggestions.length + errors.length === 0 && "nothing to suggest",
    errors.length > 0 &&
    `${countOf(errors.length, "error")} would remain${flags.write ? ", so nothing is written" : ""}`,
    ...written.map((path) => `wrote ${path}`),
    !flags.write && errors.length === 0 && files.size > 0 &&
    `--write would edit ${countOf(files.size, "file")}, and the result passes`,
    ...notWritten.map((kind) => `--write --only ${kind} applies the suggestions for ${kind} budgets`),
  ];
  stdout.write(
    suggestionsText(suggestions, stdout.style, flags.all === true) + findingsText(errors, stdout.style, flags.all) +
      lines.filter(Boolean).map((line) => `${line}\n`).join(""),
  );
}

function parseKind(text: string, earlier: readonly string[] | undefined): string[] {
  if (!SUGGESTION_KINDS.includes(text as SuggestionKind)) {
    throw new InvalidArgumentError(`Choose from ${SUGGESTION_KINDS.join(", ")}.`);
  }
  return repeated(text, earlier);
}

function parseHeadroom(text: string): number {
  if (!/^(\d{1,3}|1000)%?$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 0 to 1000.");
  return parseInt(text);
}

function parsePercent(text: string): number {
  if (!/^([1-9]\d?|100)%?$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1 to 100.");
  return parseInt(text);
}
