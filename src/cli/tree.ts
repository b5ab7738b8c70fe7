import { judgeAll } from "../gate/fleet/judge_fleet.ts";
import { editFlagsFor } from "../advice/edit_flags.ts";
import { loadFrom } from "../load.ts";
import { reportErrors, requireKey } from "./tree_commands.ts";
import { jsonText, treeJson } from "../reports/json.ts";
import { treeText } from "../reports/tree_text.ts";
import type { Command } from "commander";
import { examples, formatOption, type ReadFlags, repeated, withDeclarationOptions } from "./options.ts";
import { stdout } from "./terminal.ts";

interface TreeFlags extends ReadFlags {
  readonly format: "text" | "json";
  readonly resource?: readonly string[];
  readonly namespaces: boolean;
}

export function addTree(program: Command): void {
  withDeclarationOptions(
    program.command("tree").description("show the hierarchy with limit, use and available capacity"),
  )
    .addOption(formatOption("text", "json"))
    .option("--resource <KEY>", "in text, show only this key; may repeat", repeated)
    .option("--no-namespaces", "in text, show only tenants")
    .addHelpText("after", examples("allot tree clusters/prod --snapshot usage.json --resource cpu"))
    .action(async (dir: string, flags: TreeFlags) => {
      Deno.exitCode = await tree(dir, flags);
    });
}

async function tree(dir: string, flags: TreeFlags): Promise<number> {
  const verdict = judgeAll(await loadFrom({ ...flags, dir }));
  if (verdict.isComplete) {
    const keys = flags.resource?.map((key) => requireKey(verdict, key));
    const view = { keys, showsNamespaces: flags.namespaces };
    stdout.write(flags.format === "json" ? jsonText(treeJson(verdict)) : treeText(verdict, view, stdout.style));
  }
  return reportErrors(verdict, flags.all, editFlagsFor(dir, flags));
}
