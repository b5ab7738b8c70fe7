import type { Command } from "commander";
import { runFit, type RunOptions } from "../fit/run.ts";
import { fitJson } from "../reports/fit/json.ts";
import { fitMarkdown } from "../reports/fit/markdown.ts";
import { fitText } from "../reports/fit/text.ts";
import { jsonText } from "../reports/json.ts";
import { examples, formatOption, withUsageOptions } from "./options.ts";
import { EXIT, stdout } from "./terminal.ts";

interface FitFlags extends RunOptions {
  readonly format: "text" | "json" | "markdown";
  readonly all?: boolean;
}

const HELP = examples(
  "allot snapshot -n shop --quiet | allot fit app.yaml -n shop --snapshot -",
  "helm template shop ./chart -n shop | allot fit - -n shop --dir ../quotas --snapshot usage.json",
) + "\n\nExit codes: 0 everything runs and rolls out, 1 a workload is refused or stuck, 2 allot could not run.";

export function addFit(program: Command): void {
  withUsageOptions(
    program.command("fit").description("say whether an application's manifests will run and roll out")
      .argument("<FILE...>", "manifests: a file, a folder, or - for standard input"),
  )
    .option("--dir <DIR>", "the declarations: the cluster's folder, or a Git URL with an optional //folder")
    .option("--ref <REF>", "read the declarations of this commit")
    .option("--root <FOLDER>", "the top of the declarations' repository, if it has no .git")
    .optionsGroup("Options:")
    .option("-n, --namespace <NS>", "the namespace of the manifests that name none")
    .addOption(formatOption("text", "json", "markdown"))
    .option("--strict", "also exit with 1 if anything could not be counted")
    .option("--all", "list every workload, instead of ten of each verdict")
    .addHelpText("after", HELP)
    .action(async (files: string[], flags: FitFlags) => {
      const [fit, all] = [await runFit(files, flags), flags.all === true];
      const reports = {
        text: () => fitText(fit, stdout.style, all),
        json: () => jsonText(fitJson(fit)),
        markdown: () => fitMarkdown(fit, all),
      };
      stdout.write(reports[flags.format]());
      Deno.exitCode = fit.ok ? EXIT.passed : EXIT.refused;
    });
}
