import { type Command, InvalidArgumentError } from "commander";
import { Failure } from "../failure.ts";
import { connect } from "../forge/connect.ts";
import { findPullJob, type JobFlags, type PullJob } from "../forge/job.ts";
import { type Report, reportPull } from "../forge/report_pull.ts";
import { errorWithoutTokens, withoutTokens } from "../forge/secrets.ts";
import type { Review } from "../gate/inputs.ts";
import { locate } from "../input/files/location.ts";
import { gitOf } from "../input/git/at_commit.ts";
import { shortId } from "../input/git/git.ts";
import { codeQuality, githubAnnotations } from "../reports/annotations.ts";
import { jsonText } from "../reports/json.ts";
import { flagsInClone } from "../reports/edit_command.ts";
import { markdownReport } from "../reports/markdown.ts";
import { checkText, planText } from "../reports/text.ts";
import { withForgeOptions } from "./forge_options.ts";
import { examples, type ReadFlags, verdictOption, withHistoryOptions, withUsageOptions } from "./options.ts";
import { EXIT, stderr, stdout } from "./terminal.ts";

interface CiFlags extends JobFlags, Omit<ReadFlags, "base" | "ref" | "root"> {
  readonly verdict?: Review["verdicts"];
  readonly codeQuality?: string;
}

export function addCi(program: Command): void {
  const command = program.command("ci")
    .description("judge a pull request, and report to its forge with one comment and one commit status")
    .argument("[DIR]", "the cluster's folder, in a clone of the repository", ".");
  withHistoryOptions(withUsageOptions(command)).addOption(verdictOption());
  withForgeOptions(command)
    .option("--pull <N>", "the number of the pull request", parsePull)
    .optionsGroup("Options:")
    .option("--code-quality <FILE>", "also write the findings here, as GitLab's code quality report")
    .option("--all", "print every finding and change, instead of collapsing repeated ones")
    .addHelpText(
      "after",
      examples(
        "allot ci clusters/prod --snapshot-branch snapshots",
        "allot ci --forge gitea --url https://git.example.com --repository acme/quotas --pull 7",
      ),
    )
    .action(async (dir: string, flags: CiFlags) => {
      const job = findPullJob(flags, Deno.env.toObject());
      try {
        Deno.exitCode = await run(job, dir, flags);
      } catch (error) {
        throw errorWithoutTokens(error, job);
      }
    });
}

function parsePull(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Write it like 7.");
}

async function run(job: PullJob, dir: string, flags: CiFlags): Promise<number> {
  const location = locate(dir, undefined);
  if (!location.isGit) {
    throw new Failure(`${dir} is not in a Git repository: run allot ci in a clone of ${job.repository}`);
  }
  const forge = await connect(job, gitOf(location));
  const report = await reportPull({ job, forge, location, options: flags, verdicts: flags.verdict ?? new Map() });
  if (report === undefined) {
    stdout.write(`#${job.number} is closed; nothing to do\n`);
    return EXIT.passed;
  }
  const { verdict, state, statusRefusal } = report;
  const all = flags.all ?? false;
  // GitHub prints each annotation in the log as well.
  const text = job.forge === "github" && Deno.env.get("GITHUB_ACTIONS")
    ? planText(verdict, all) + githubAnnotations(verdict, location.dir)
    : checkText(verdict, stdout.style, all, flagsInClone(verdict, location.dir));
  stdout.write(text);
  stderr.write(withoutTokens(deliveryText(report), job));
  const summary = Deno.env.get("GITHUB_STEP_SUMMARY");
  if (summary) Deno.writeTextFileSync(summary, markdownReport(verdict, location.dir), { append: true });
  if (flags.codeQuality) Deno.writeTextFileSync(flags.codeQuality, jsonText(codeQuality(verdict, location.dir)));
  return statusRefusal === undefined || state === "success" ? EXIT.passed : EXIT.refused;
}

function deliveryText({ statusName, state, commit, statusRefusal, commentRefusal }: Report): string {
  if (statusRefusal !== undefined) {
    return `the status ${statusName} was not set, so the exit code gives the verdict: ${statusRefusal}\n`;
  }
  const warning = commentRefusal === undefined ? "" : `the comment was not written: ${commentRefusal}\n`;
  return `${warning}set the status ${statusName} of ${shortId(commit)} to ${state}\n`;
}
