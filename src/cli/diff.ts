import type { Command } from "commander";
import { diffAll, hasDrift } from "../gate/drift/diff_fleet.ts";
import { openWorkspace } from "../input/open_workspace.ts";
import { loadAll } from "../load.ts";
import { diffJson } from "../reports/drift/json.ts";
import { diffText } from "../reports/drift/text.ts";
import { jsonText } from "../reports/json.ts";
import { examples, formatOption, type ReadFlags, withUsageOptions } from "./options.ts";
import { EXIT, stdout } from "./terminal.ts";

interface DiffFlags extends Omit<ReadFlags, "base"> {
  readonly format: "text" | "json";
}

export function addDiff(program: Command): void {
  withUsageOptions(
    program.command("diff").description("compare what the declarations render with what the cluster has")
      .argument("[DIR]", "the cluster's folder, or a Git URL with an optional //folder", "."),
  )
    .option("--ref <REF>", "read this commit instead of the files on disk")
    .option("--root <FOLDER>", "the top of the repository, if it has no .git")
    .optionsGroup("Options:")
    .addOption(formatOption("text", "json"))
    .option("--all", "in text, list every object that differs, instead of ten of each kind")
    .addHelpText(
      "after",
      `${examples("allot snapshot --quiet | allot diff --snapshot -")}\n\n` +
        "Exit codes: 0 nothing that was compared differs, 1 something differs, 2 allot could not run.",
    )
    .action(async (dir: string, flags: DiffFlags) => {
      using workspace = await openWorkspace({ ...flags, dir });
      const result = diffAll(await loadAll(workspace, { ...flags, base: false, history: false }));
      const view = {
        style: stdout.style,
        all: flags.all === true,
        dir: dir === "." || workspace.isClone ? undefined : dir,
      };
      stdout.write(flags.format === "json" ? jsonText(diffJson(result)) : diffText(result, view));
      Deno.exitCode = hasDrift(result) ? EXIT.refused : EXIT.passed;
    });
}
