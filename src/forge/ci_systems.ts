/** What GitHub Actions, Gitea Actions and GitLab CI tell a job. */
import { Failure, reasonOf } from "../failure.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface CiJob {
  readonly forge: "github" | "gitlab" | "gitea";
  /** The forge's address for people and for Git. */
  readonly server: string;
  /** GitHub's API, which may be on a host of its own. */
  readonly api?: string;
  readonly repository: string;
  /** Absent in a job that is not for a pull request. */
  readonly number?: number;
  readonly token?: string;
  /** GitLab's token for the job itself. It can fetch, and cannot read approvals. */
  readonly jobToken?: string;
  /** The page with the job's log. */
  readonly logUrl?: string;
  readonly event?: JobEvent;
}

/** The pull request as it was when the job was started. The forge may know better by now. */
export interface JobEvent {
  readonly head?: string;
  readonly target?: string;
  /** The one commit that this job answers for. If absent, it answers for whatever is the head when it runs. */
  readonly commit?: string;
  /** In a merge queue, the commit ahead of `commit`. */
  readonly queuedAfter?: string;
  /** The GitLab pipeline that the status joins. */
  readonly pipeline?: number;
}

interface ActionsPayload {
  readonly pull_request?: { readonly number: number; readonly head?: { readonly sha: string } };
  readonly merge_group?: { readonly head_sha: string; readonly head_ref: string; readonly base_sha: string };
}

/** Undefined outside a CI system of that forge. */
export function readCiJob(variables: Environment, forge?: CiJob["forge"]): CiJob | undefined {
  if (variables.GITLAB_CI && (forge ?? "gitlab") === "gitlab") return gitlabJob(variables);
  if (!(variables.GITHUB_ACTIONS || variables.GITEA_ACTIONS) || forge === "gitlab") return undefined;
  return actionsJob(variables, forge ?? (variables.GITEA_ACTIONS ? "gitea" : "github"));
}

/** Gitea Actions sets GitHub's variables. */
function actionsJob(variables: Environment, forge: CiJob["forge"]): CiJob | undefined {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: run } = variables;
  if (!server || !repository) return undefined;
  const { pull_request: pull, merge_group: group } = readPayload(variables.GITHUB_EVENT_PATH);
  const isGithub = forge === "github";
  return {
    forge,
    server,
    api: variables.GITHUB_API_URL || undefined,
    repository,
    // Only the name of the queue's branch says which pull request a merge group adds.
    number: group ? numberOf(/\/pr-(\d+)-[0-9a-f]+$/.exec(group.head_ref)?.[1]) : pull?.number,
    token: isGithub ? variables.GITHUB_TOKEN : variables.GITEA_TOKEN || variables.GITHUB_TOKEN,
    logUrl: isGithub && run ? `${server}/${repository}/actions/runs/${run}` : undefined,
    event: group ? { commit: group.head_sha, queuedAfter: group.base_sha } : { head: pull?.head?.sha },
  };
}

function readPayload(path: string | undefined): ActionsPayload {
  try {
    return path ? JSON.parse(Deno.readTextFileSync(path)) : {};
  } catch (error) {
    throw new Failure(`cannot read the event in GITHUB_EVENT_PATH: ${reasonOf(error)}`);
  }
}

function gitlabJob(variables: Environment): CiJob | undefined {
  const { CI_SERVER_URL: server, CI_PROJECT_PATH: project, CI_COMMIT_SHA: commit } = variables;
  // The pipeline of a fork's merge request may run in the fork.
  const repository = variables.CI_MERGE_REQUEST_PROJECT_PATH || project;
  if (!server || !repository) return undefined;
  const isInTrain = variables.CI_MERGE_REQUEST_EVENT_TYPE === "merge_train";
  return {
    forge: "gitlab",
    server,
    repository,
    number: numberOf(variables.CI_MERGE_REQUEST_IID),
    token: variables.ALLOT_API_TOKEN,
    jobToken: variables.CI_JOB_TOKEN || undefined,
    logUrl: variables.CI_JOB_URL || undefined,
    event: {
      // The source's commit is set only where the pipeline's commit is a merge of it.
      head: variables.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || commit,
      target: variables.CI_MERGE_REQUEST_TARGET_BRANCH_NAME,
      commit,
      queuedAfter: isInTrain ? variables.CI_MERGE_REQUEST_TARGET_BRANCH_SHA : undefined,
      pipeline: repository === project ? numberOf(variables.CI_PIPELINE_ID) : undefined,
    },
  };
}

function numberOf(text: string | undefined): number | undefined {
  return Number(text) || undefined;
}
