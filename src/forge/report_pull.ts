/** The course of `allot ci`: read the pull request, judge it, report, and make sure that it has not changed meanwhile. */
import { isDeepStrictEqual } from "node:util";
import { statusNameOf } from "../delivery/cluster_names.ts";
import { Failure, reasonOf } from "../failure.ts";
import { shortId } from "../input/git/git.ts";
import { redact } from "../text/redact.ts";
import { failureComment, keepComment, verdictComment } from "./comment.ts";
import type { GateStatus } from "./decisions.ts";
import { ForgeRefusal, type PullRequest } from "./forge.ts";
import { type CiRun, judgeCommit, type PullResult, type ReviewedPull, withApprovers } from "./judge_pull.ts";
import { withoutTokens } from "./secrets.ts";

const MAX_ROUNDS = 3;

export interface Report extends PullResult {
  readonly commit: string;
  readonly statusName: string;
  /** Why the status was not set. Absent if it was. */
  readonly statusRefusal?: string;
  readonly commentRefusal?: string;
}

/** Returns undefined for a pull request that is closed. If it throws, it has tried to set the status to failure. */
export async function reportPull(run: CiRun): Promise<Report | undefined> {
  const { forge, job: { number, event } } = run;
  let pull: PullRequest | undefined;
  let last: { readonly reviewed: ReviewedPull; readonly report: Report } | undefined;
  try {
    // Each report is followed by another look. Of two jobs that race, the one that writes last thus writes the truth.
    for (let round = 0;; round++) {
      pull = await forge.pull(number);
      if (!pull.isOpen) return last?.report;
      if (isSuperseded(run, pull)) {
        if (last !== undefined) return last.report;
        throw new Failure(
          `the head is now ${shortId(pull.head)}, and its own pipeline judges it; this one is outdated`,
        );
      }
      const reviewed = await withApprovers(forge, pull);
      if (isDeepStrictEqual(reviewed, last?.reviewed)) return last!.report;
      if (round === MAX_ROUNDS) throw new Failure("the pull request keeps changing; run the job again");
      last = { reviewed, report: await judgeAndReport(run, reviewed, event?.commit ?? pull.head) };
      if (last.report.statusRefusal !== undefined) return last.report;
    }
  } catch (error) {
    await reportFailure(run, pull, error);
    throw error;
  }
}

/** A job that is bound to one commit says nothing about a newer head, whose approvals are not those of its commit. */
function isSuperseded({ job: { event } }: CiRun, pull: PullRequest): boolean {
  return event?.commit !== undefined && event.head !== undefined && event.head !== pull.head;
}

async function judgeAndReport(run: CiRun, reviewed: ReviewedPull, commit: string): Promise<Report> {
  const judgement = await judgeCommit(run, reviewed);
  // The comment speaks of the pull request itself, unless the merge queue throws it out.
  const isQuiet = run.job.event?.queuedAfter !== undefined && judgement.state === "success";
  const body = verdictComment(judgement.verdict, dirOf(run), subjectOf(run), commit);
  const comment = isQuiet ? {} : await attempt(run, () => writeComment(run, reviewed.pull, body));
  const status = await attempt(run, () => setStatus(run, commit, judgement, comment.result));
  const statusName = statusNameOf(subjectOf(run));
  return { ...judgement, commit, statusName, statusRefusal: status.refusal, commentRefusal: comment.refusal };
}

/** An earlier green status must not outlive, say, a dismissed approval just because this run broke. */
async function reportFailure(run: CiRun, pull: PullRequest | undefined, error: unknown): Promise<void> {
  const { event, token } = run.job;
  const commit = event?.commit ?? pull?.head ?? event?.head;
  if (commit === undefined || token === undefined) return;
  const body = failureComment(redact(withoutTokens(reasonOf(error), run.job)), subjectOf(run), commit);
  // The error that ended the run is the one to show, so these may fail quietly.
  await Promise.allSettled([
    setStatus(run, commit, { state: "failure", description: "allot could not judge this commit" }),
    pull && !isSuperseded(run, pull) && writeComment(run, pull, body),
  ]);
}

async function writeComment(run: CiRun, pull: PullRequest, body: string): Promise<string | undefined> {
  return (await keepComment(run.forge, pull, subjectOf(run), body)).url;
}

function setStatus(run: CiRun, commit: string, { state, description }: GateStatus, url?: string): Promise<void> {
  return run.forge.setStatus(commit, {
    name: statusNameOf(subjectOf(run)),
    state,
    description,
    url: url ?? run.job.logUrl,
  });
}

/** Makes a write that the token may not be allowed. GitHub answers 404 where others answer 403. */
async function attempt<Result>(
  { job }: CiRun,
  write: () => Promise<Result>,
): Promise<{ readonly result?: Result; readonly refusal?: string }> {
  if (job.token === undefined) return { refusal: "ALLOT_TOKEN is not set" };
  try {
    return { result: await write() };
  } catch (error) {
    if (error instanceof ForgeRefusal && [403, 404].includes(error.status)) return { refusal: error.message };
    throw error;
  }
}

/** DIR as the job wrote it. A change that turns it into a link must not rename the status. */
function dirOf({ location }: CiRun): string {
  return location.writtenDir ?? location.dir;
}

/** What the status and the comment are about. A verdict on one cluster must not stand for its whole fleet. */
function subjectOf(run: CiRun): string {
  const { cluster } = run.options;
  return cluster === undefined ? dirOf(run) : `${dirOf(run)}@${cluster}`;
}
