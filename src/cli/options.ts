import { type Command, InvalidArgumentError, Option } from "commander";
import type { Review } from "../gate/inputs.ts";
import type { LoadOptions } from "../load.ts";
import { parseTime } from "../model/time.ts";
import type { WorkspaceOptions } from "../input/open_workspace.ts";

/** The flags of every command that reads declarations. */
export interface ReadFlags
  extends
    Pick<LoadOptions, "snapshot" | "snapshotBranch" | "history" | "base" | "now" | "cluster">,
    Omit<WorkspaceOptions, "dir"> {
  readonly all?: boolean;
}

/** Adds DIR and `ReadFlags` to a command. */
export function withDeclarationOptions(command: Command): Command {
  command.argument("[DIR]", "the cluster's folder, or a Git URL with an optional //folder", ".");
  return withBaseOptions(withHistoryOptions(withUsageOptions(command)))
    .option("--ref <REF>", "read this commit instead of the files on disk")
    .option("--root <FOLDER>", "the top of the repository, if it has no .git")
    .optionsGroup("Options:")
    .option("--all", "list every finding and change, instead of collapsing repeated ones");
}

export function withBaseOptions(command: Command): Command {
  return command
    .option("--base <REF>", "fail only for what is new or worse since this commit")
    .option("--no-base", "ignore the base in allot.yaml");
}

/** Adds the flags that give the usage and the time. */
export function withUsageOptions(command: Command): Command {
  const branch = new Option("--snapshot-branch <BRANCH>", "usage, from the branch that allot snapshot --branch writes");
  return command
    .optionsGroup("Input:")
    .option("--cluster <NAME>", "in a fleet, only this cluster")
    .option("--snapshot <FILE>", "usage, from allot snapshot or kubectl; may repeat; - is standard input", repeated)
    .option("--no-snapshot", "ignore the snapshot in allot.yaml")
    .addOption(branch.conflicts("snapshot"))
    .option("--now <DATE>", "use this as the current time for grants, waivers and the age of snapshots", parseNow);
}

export function withHistoryOptions(command: Command): Command {
  return command
    .option("--history <FILE>", "past usage, from allot history or a folder of snapshots; may repeat", repeated)
    .option("--no-history", "ignore the history in allot.yaml");
}

export function repeated(value: string, earlier: readonly string[] | boolean | undefined): string[] {
  return [...Array.isArray(earlier) ? earlier : [], value];
}

/** The first format is the default. */
export function formatOption(...formats: string[]): Option {
  return new Option("--format <FORMAT>", "how to print the result").choices(formats).default(formats[0]);
}

/** The end of a command's help. */
export function examples(...lines: string[]): string {
  return `\nExample${lines.length > 1 ? "s" : ""}:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

export interface ReviewFlags {
  readonly approvedBy?: readonly string[];
  readonly author?: readonly string[];
  readonly verdict?: Review["verdicts"];
}

/** Adds `ReviewFlags` to a command. */
export function withReviewOptions(command: Command): Command {
  return command
    .option("--approved-by <OWNER>", "an owner who has approved the change; may repeat", repeated)
    .option("--author <OWNER>", "who wrote the change, or a team of theirs; may repeat", repeated)
    .addOption(verdictOption());
}

export function reviewOf({ approvedBy = [], author, verdict = new Map() }: ReviewFlags): Review {
  return { approvedBy, authors: author, verdicts: verdict };
}

export function verdictOption(): Option {
  return new Option("--verdict <CHECK=STATE>", "an outside Check's verdict, Ready or Rejected; may repeat").argParser(
    parseVerdict,
  );
}

function parseVerdict(text: string, earlier: Review["verdicts"] | undefined): Review["verdicts"] {
  const [, check, state] = /^([^=]+)=(Ready|Rejected)$/.exec(text) ?? [];
  if (check === undefined) throw new InvalidArgumentError("Write it like finance=Ready or finance=Rejected.");
  // If a Check is given two verdicts, Rejected wins.
  return new Map(earlier).set(check, state === "Ready" ? earlier?.get(check) ?? state : "Rejected");
}

export function parseNow(text: string): number {
  const time = parseTime(text, "start");
  if (time === undefined) throw new InvalidArgumentError("Write it like 2027-01-31 or 2027-01-31T18:00:00Z.");
  return time;
}
