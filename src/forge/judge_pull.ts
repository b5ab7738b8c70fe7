/** Runs the gate on one pull request, with what the forge says about it. */
import { Failure } from "../failure.ts";
import type { Review } from "../gate/inputs.ts";
import { type AnyVerdict, judgeAll } from "../gate/fleet/judge_fleet.ts";
import type { Location } from "../input/files/location.ts";
import { gitOf, openCommit } from "../input/git/at_commit.ts";
import { loadAll, type LoadOptions } from "../load.ts";
import { fetchChange } from "./clone.ts";
import { type Approvers, approversOf, type GateStatus, outcomeOf } from "./decisions.ts";
import type { Forge, Person, PullRequest } from "./forge.ts";
import type { PullJob } from "./job.ts";
import { readMemberships } from "./teams.ts";

/** What stays the same throughout one run of `allot ci`. */
export interface CiRun {
  readonly job: PullJob;
  readonly forge: Forge;
  readonly location: Location;
  readonly options: Omit<LoadOptions, "base" | "review">;
  readonly verdicts: Review["verdicts"];
}

/** A pull request and its approvals, at one moment. */
export interface ReviewedPull {
  readonly pull: PullRequest;
  readonly approvers: Approvers;
}

export interface PullResult extends GateStatus {
  readonly verdict: AnyVerdict;
}

export async function withApprovers(forge: Forge, pull: PullRequest): Promise<ReviewedPull> {
  return { pull, approvers: approversOf(pull, await forge.history(pull)) };
}

/**
 * A status belongs to a commit, and shows on every pull request that has it as its head. So a commit passes only if it
 * passes against all of their targets. Otherwise a second pull request, into a branch whose owners the author has
 * edited, would turn the first one green.
 */
export async function judgeCommit(run: CiRun, reviewed: ReviewedPull): Promise<PullResult> {
  const { forge, job: { event } } = run;
  const verdict = await judgePull(run, reviewed);
  const own = { verdict, ...outcomeOf(verdict, event?.queuedAfter !== undefined) };
  if (!verdict.ok || event?.commit !== undefined) return own;
  for (const other of await forge.pullsSharingStatus(reviewed.pull)) {
    if (other.target === reviewed.pull.target) continue;
    const { state } = outcomeOf(await judgePull(run, await withApprovers(forge, other)), false);
    if (state === "success") continue;
    const description = `the same commit does not pass in #${other.number}`;
    const note = `The status is ${state}, because ${description}, which targets ${other.target}. ` +
      "Close that pull request, or get it to pass.";
    return { verdict: { ...verdict, notes: [note, ...verdict.notes] }, state, description };
  }
  return own;
}

/** Only commits are read, so what the job has checked out or edited plays no part. */
async function judgePull(run: CiRun, { pull, approvers }: ReviewedPull): Promise<AnyVerdict> {
  const { job, forge, location, options, verdicts } = run;
  const { commit: queued, queuedAfter } = job.event ?? {};
  // GitLab's merged result may be a merge with an earlier target, which can hide the change. The head is merged afresh.
  const [commit, base] = queuedAfter === undefined
    ? [pull.head, await forge.tipOfTarget(pull)]
    : [queued!, queuedAfter];
  await fetchChange(gitOf(location), job, commit, base);
  const authors = pull.author ? [pull.author] : [];
  const reviewBy = (namesOf: (people: readonly Person[]) => string[]): Review => ({
    approvedBy: namesOf(approvers.counted),
    authors: namesOf(authors),
    verdicts,
  });
  using workspace = await openCommit(location, commit).catch((error) => {
    // A branch from before the cluster was added lacks its folder.
    throw error instanceof Failure ? new Failure(`${error.message}\nif ${pull.target} has it, merge that in`) : error;
  });
  const loaded = await loadAll(workspace, { ...options, base, review: reviewBy(loginsOf) });
  const baseName = queuedAfter === undefined ? pull.target : `the merge queue of ${pull.target}`;
  const inputs = { ...loaded, base: loaded.base && { ...loaded.base, ref: baseName } };

  // The first verdict shows which teams matter.
  const first = judgeAll(inputs);
  const { teamsOf, notes } = await readMemberships(forge, first.approvals, [...authors, ...approvers.counted]);
  const verdict = teamsOf([...authors, ...approvers.counted]).length === 0
    ? first
    : judgeAll({ ...inputs, review: reviewBy((people) => [...loginsOf(people), ...teamsOf(people)]) });
  return verdict.ok ? verdict : { ...verdict, notes: [...approvers.notes, ...notes, ...verdict.notes] };
}

function loginsOf(people: readonly Person[]): string[] {
  return people.map(({ login }) => login);
}
