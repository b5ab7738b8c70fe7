import { loadAll } from "../load.ts";
import { editFlagsFor } from "../advice/edit_flags.ts";
import { openWorkspace } from "../input/open_workspace.ts";
import { checkText } from "../reports/text.ts";
import { checkJson, jsonText } from "../reports/json.ts";
import { markdownReport } from "../reports/markdown.ts";
import { codeQuality, githubAnnotations, sarif } from "../reports/annotations.ts";
import type { Command } from "commander";
import { type AnyVerdict, judgeAll } from "../gate/fleet/judge_fleet.ts";
import {
  examples,
  formatOption,
  type ReadFlags,
  type ReviewFlags,
  reviewOf,
  withDeclarationOptions,
  withReviewOptions,
} from "./options.ts";
import { EXIT, stdout } from "./terminal.ts";

interface CheckFlags extends ReadFlags, ReviewFlags {
  readonly format: "text" | "json" | "markdown" | "github" | "gitlab" | "sarif";
}

export function addCheck(program: Command): void {
  const command = withDeclarationOptions(
    program.command("check").description("check the declarations, or a change to them, and report every finding"),
  )
    .addOption(formatOption("text", "json", "markdown", "github", "gitlab", "sarif"));
  withReviewOptions(command)
    .addHelpText(
      "after",
      examples("allot check clusters/prod --base origin/main --snapshot usage.json --format markdown"),
    )
    .action(async (dir: string, flags: CheckFlags) => {
      using workspace = await openWorkspace({ ...flags, dir });
      const verdict = judgeAll(await loadAll(workspace, { ...flags, review: reviewOf(flags) }));
      stdout.write(report(verdict, flags, workspace.dir, editFlagsFor(dir, flags)));
      Deno.exitCode = verdict.ok ? EXIT.passed : EXIT.refused;
    });
}

/** `dir` is DIR relative to the top of the repository, because CI systems expect paths relative to that. */
function report(verdict: AnyVerdict, { format, all = false }: CheckFlags, dir: string, editFlags?: string[]): string {
  switch (format) {
    case "text":
      return checkText(verdict, stdout.style, all, editFlags);
    case "json":
      return jsonText(checkJson(verdict));
    case "markdown":
      return markdownReport(verdict, dir);
    case "sarif":
      return jsonText(sarif(verdict, dir));
    case "gitlab":
      return jsonText(codeQuality(verdict, dir));
    case "github": {
      const summary = Deno.env.get("GITHUB_STEP_SUMMARY");
      if (summary) Deno.writeTextFileSync(summary, markdownReport(verdict, dir), { append: true });
      return githubAnnotations(verdict, dir);
    }
  }
}
