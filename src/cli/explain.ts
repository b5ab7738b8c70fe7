import { eachCluster } from "../gate/fleet/each_cluster.ts";
import { editFlagsFor } from "../advice/edit_flags.ts";
import { judgeAll } from "../gate/fleet/judge_fleet.ts";
import { loadFrom } from "../load.ts";
import { explain } from "../advice/explain.ts";
import { nodesNamed } from "../advice/node_names.ts";
import { explainText } from "../reports/explain_text.ts";
import { jsonText } from "../reports/json.ts";
import { reportErrors, requireKey } from "./tree_commands.ts";
import { existsSync } from "node:fs";
import type { Command } from "commander";
import { Failure } from "../failure.ts";
import { isGitUrl } from "../input/files/location.ts";
import { examples, formatOption, type ReadFlags, withDeclarationOptions } from "./options.ts";
import { stdout } from "./terminal.ts";

interface ExplainFlags extends ReadFlags {
  readonly format: "text" | "json";
}

export function addExplain(program: Command): void {
  const command = program.command("explain").description("show where a limit comes from, and how far it could rise")
    .argument("<NAME>", "a tenant or a namespace; write tenant/NAME or ns/NAME if both have that name")
    .argument("[KEY]", "one resource; by default, every resource that has a limit there");
  withDeclarationOptions(command)
    .addOption(formatOption("text", "json"))
    .addHelpText("after", examples("allot explain payments-prod cpu", "allot explain payments clusters/prod"))
    .action(async (name: string, key: string | undefined, dir: string, flags: ExplainFlags) => {
      // KEY may be left out, or follow DIR.
      const isDirSecond = key !== undefined && isDeclarations(key);
      Deno.exitCode = await (isDirSecond ? run(name, command.args[2], key, flags) : run(name, key, dir, flags));
    });
}

function isDeclarations(text: string): boolean {
  try {
    return isGitUrl(text) || existsSync(`${text}/allot.yaml`) || existsSync(`${text}/tenants`);
  } catch {
    // A path that Deno has no permission to read cannot be DIR.
    return false;
  }
}

async function run(name: string, written: string | undefined, dir: string, flags: ExplainFlags): Promise<number> {
  if (/[./]/.test(name) && isDeclarations(name)) {
    throw new Failure(`NAME comes first: allot explain NAME [KEY] ${name}`);
  }
  const verdict = judgeAll(await loadFrom({ ...flags, dir }));
  const editFlags = editFlagsFor(dir, flags);
  if (verdict.isComplete) {
    const key = written === undefined ? undefined : requireKey(verdict, written);
    const verdicts = eachCluster(verdict).map(([, each]) => each);
    const explanations = nodesNamed(verdicts.map(({ ledger }) => ledger.tree), name)
      .flatMap((nodes, i) => nodes.map((node) => explain(verdicts[i]!, node, key)));
    stdout.write(
      flags.format === "json"
        ? jsonText({ explanations })
        : explanations.map((each) => explainText(each, stdout.style, editFlags)).join("\n"),
    );
  }
  return reportErrors(verdict, flags.all, editFlags);
}
