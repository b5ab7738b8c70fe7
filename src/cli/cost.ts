import type { Command } from "commander";
import { editFlagsFor } from "../advice/edit_flags.ts";
import { judgeAll } from "../gate/fleet/judge_fleet.ts";
import { loadFrom } from "../load.ts";
import { costCsv } from "../reports/cost/csv.ts";
import { costJson } from "../reports/cost/json.ts";
import { statementOf } from "../reports/cost/statement.ts";
import { costText } from "../reports/cost/text.ts";
import { jsonText } from "../reports/json.ts";
import { examples, formatOption, type ReadFlags, withDeclarationOptions } from "./options.ts";
import { stdout } from "./terminal.ts";
import { reportErrors, reportNotes } from "./tree_commands.ts";

interface CostFlags extends ReadFlags {
  readonly by: string;
  readonly format: "text" | "csv" | "json";
}

export function addCost(program: Command): void {
  withDeclarationOptions(
    program.command("cost").description("show what each team is charged a month, and how much of that is idle"),
  )
    .option(
      "--by <GROUP>",
      "a row for each tenant, each namespace, each cluster of a fleet, or each value of this tenant label",
      "tenant",
    )
    .addOption(formatOption("text", "csv", "json"))
    .addHelpText("after", examples("allot cost clusters/prod --by cost-center --format csv > costs.csv"))
    .action(async (dir: string, flags: CostFlags) => {
      Deno.exitCode = await cost(dir, flags);
    });
}

async function cost(dir: string, flags: CostFlags): Promise<number> {
  const verdict = judgeAll(await loadFrom({ ...flags, dir }));
  if (verdict.isComplete) {
    const statement = statementOf(verdict, flags.by);
    if (flags.format === "csv") {
      stdout.write(costCsv(statement));
      reportNotes(statement);
    } else stdout.write(flags.format === "json" ? jsonText(costJson(statement)) : costText(statement, stdout.style));
  }
  return reportErrors(verdict, flags.all, editFlagsFor(dir, flags));
}
