import { judgeAll } from "../gate/fleet/judge_fleet.ts";
import { openWorkspace } from "../input/open_workspace.ts";
import { loadAll } from "../load.ts";
import { reportPage } from "../reports/html/page.ts";
import { verdictText } from "../reports/text.ts";
import { dirname } from "node:path";
import type { Command } from "commander";
import { Failure, reasonOf } from "../failure.ts";
import {
  examples,
  type ReadFlags,
  type ReviewFlags,
  reviewOf,
  withDeclarationOptions,
  withReviewOptions,
} from "./options.ts";
import { EXIT, stderr, stdout } from "./terminal.ts";

interface ReportFlags extends ReadFlags, ReviewFlags {
  readonly out: string;
}

export function addReport(program: Command): void {
  const command = withDeclarationOptions(
    program.command("report").description("write the hierarchy, findings and changes as one HTML page"),
  )
    .requiredOption("--out <FILE>", "the page to write, even if there are errors; - prints it");
  withReviewOptions(command)
    .addHelpText("after", examples("allot report clusters/prod --base origin/main --out report.html"))
    .action(async (dir: string, flags: ReportFlags) => {
      using workspace = await openWorkspace({ ...flags, dir });
      // Like the other previews, a report waits for nobody unless it is told about the review.
      const review = flags.approvedBy || flags.author || flags.verdict ? reviewOf(flags) : undefined;
      const verdict = judgeAll(await loadAll(workspace, { ...flags, review }));
      const page = reportPage(verdict, workspace.dir);
      if (flags.out === "-") stdout.write(page);
      else save(flags.out, page);
      stderr.write(verdictText(verdict, stderr.style));
      Deno.exitCode = verdict.ok ? EXIT.passed : EXIT.refused;
    });
}

function save(file: string, page: string): void {
  try {
    try {
      Deno.writeTextFileSync(file, page);
    } catch (error) {
      // Create the folder only if it is missing, so that --allow-write usually needs to name only the file.
      if (!(error instanceof Deno.errors.NotFound)) throw error;
      Deno.mkdirSync(dirname(file), { recursive: true });
      Deno.writeTextFileSync(file, page);
    }
  } catch (error) {
    throw new Failure(`cannot write ${file}: ${reasonOf(error)}`);
  }
  stderr.write(`wrote ${file}\n`);
}
