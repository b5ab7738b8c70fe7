/** What `allot ci` and `allot expire` need from GitHub, GitLab and Gitea. A client translates, and decides nothing. */
import { Failure } from "../failure.ts";

/** One repository on a forge. */
export interface Forge {
  pull(number: number): Promise<PullRequest>;
  /** The commit that the pull request's target branch is at now. */
  tipOfTarget(pull: PullRequest): Promise<string>;
  /** Oldest first. */
  history(pull: PullRequest): Promise<ReviewEvent[]>;
  /** The open pull requests that would show a status set for this one. It may be among them. */
  pullsSharingStatus(pull: PullRequest): Promise<PullRequest[]>;
  /** Those of the people who belong to a team. Nobody belongs to a name that is not a team's. */
  membersAmong(team: string, people: readonly Person[]): Promise<Person[]>;
  /** The comments that the token's own user wrote, oldest first. */
  ownComments(pull: PullRequest): Promise<Comment[]>;
  /** Writes a new comment, or replaces the text of the one with this id. */
  writeComment(pull: PullRequest, body: string, id?: number): Promise<Comment>;
  deleteComment(pull: PullRequest, id: number): Promise<void>;
  setStatus(commit: string, status: CommitStatus): Promise<void>;
  /** The pull requests, open or closed, from a branch of this repository. Those from forks are left out. */
  pullsFrom(branch: string): Promise<PullRequest[]>;
  /** Opens a pull request, or replaces the description of the one with this number. Returns its number. */
  writePull(pull: NewPull, number?: number): Promise<number>;
}

export interface NewPull {
  readonly branch: string;
  readonly target: string;
  readonly title: string;
  readonly body: string;
}

export interface Person {
  readonly id: number;
  readonly login: string;
}

export interface PullRequest {
  readonly number: number;
  readonly isOpen: boolean;
  /** Absent if the account was deleted. */
  readonly author?: Person;
  /** The id of its newest commit. */
  readonly head: string;
  /** The name of the branch that it would be merged into. */
  readonly target: string;
}

/** Something that gives or ends an approval. */
export type ReviewEvent =
  /** `commit` is absent if the forge cannot show which commit was approved. */
  | { readonly kind: "approved"; readonly by: Person; readonly commit?: string }
  /** The review was dismissed, or asks for changes. */
  | { readonly kind: "withdrawn"; readonly by: Person }
  | { readonly kind: "retargeted" };

export interface Comment {
  readonly id: number;
  readonly body: string;
  readonly url?: string;
}

export interface CommitStatus {
  readonly name: string;
  readonly state: "success" | "pending" | "failure";
  readonly description: string;
  readonly url?: string;
}

/** The forge understood a request and turned it down. A rate limit never has the status 403 here. */
export class ForgeRefusal extends Failure {
  constructor(readonly status: number, message: string) {
    super(message);
  }
}

/** Resolves to undefined if the forge refuses with one of these HTTP statuses. */
export async function unlessRefused<Result>(
  statuses: readonly number[],
  request: Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof ForgeRefusal && statuses.includes(error.status)) return undefined;
    throw error;
  }
}
