/** Finds the forge and the pull request, from the command's flags and the CI system's variables. */
import { Failure } from "../failure.ts";
import { type CiJob, type Environment, readCiJob } from "./ci_systems.ts";

export const FORGES = ["github", "gitlab", "gitea"] as const;

export interface JobFlags {
  readonly forge?: typeof FORGES[number];
  readonly url?: string;
  readonly repository?: string;
  readonly pull?: number;
}

export interface Job extends CiJob {
  /** Reads the members of teams. */
  readonly teamsToken?: string;
}

export interface PullJob extends Job {
  readonly number: number;
}

export function findPullJob(flags: JobFlags, variables: Environment): PullJob {
  const job = findJob(flags, variables);
  if (job.number !== undefined) return { ...job, number: job.number };
  throw new Failure("cannot tell the pull request: run allot ci in the job of a pull request, or pass --pull");
}

export function findJob(flags: JobFlags, variables: Environment): Job {
  const found = readCiJob(variables, flags.forge);
  // The CI system's token belongs to its own server, and its event to its own pull request.
  const ci = found && serverOf(flags.url ?? found.server) === serverOf(found.server) ? found : undefined;
  const forge = flags.forge ?? ci?.forge ?? missing("the forge", "--forge");
  const server = serverOf(flags.url ?? ci?.server ?? missing("the forge's server", "--url"));
  const repository = flags.repository ?? ci?.repository ?? missing("the repository", "--repository");
  const isOwnRepository = repository.toLowerCase() === ci?.repository.toLowerCase();
  const number = flags.pull ?? (isOwnRepository ? ci.number : undefined);
  if (!isPath(repository) || (forge !== "gitlab" && repository.split("/").length > 2)) {
    throw new Failure(`${JSON.stringify(repository)} is not a repository: write it like OWNER/NAME`);
  }
  const token = tokenOf(variables.ALLOT_TOKEN, "ALLOT_TOKEN") ?? tokenOf(ci?.token, "the CI system's token");
  return {
    ...ci,
    event: isOwnRepository && number === ci.number ? ci.event : undefined,
    forge,
    server,
    api: ci?.api,
    repository,
    number,
    token,
    teamsToken: tokenOf(variables.ALLOT_TEAMS_TOKEN, "ALLOT_TEAMS_TOKEN") ?? token,
  };
}

/** Whether a name such as OWNER/NAME can be put into a URL as it is. */
export function isPath(name: string): boolean {
  return name.includes("/") && name.split("/").every((step) => /^(?!\.+$)[\w.-]+$/.test(step));
}

function missing(what: string, flag: string): never {
  throw new Failure(`cannot tell ${what}: run allot in a CI job, or pass ${flag}`);
}

function serverOf(text: string): string {
  const url = URL.parse(text);
  if (url === null || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    throw new Failure("write the server's URL like https://git.example.com, and put the token in ALLOT_TOKEN");
  }
  return url.href.replace(/\/+$/, "");
}

/** A token that was pasted or read from a file often ends in a newline. */
function tokenOf(value: string | undefined, name: string): string | undefined {
  const token = value?.trim() || undefined;
  if (token === undefined || /^[!-~]+$/.test(token)) return token;
  throw new Failure(`${name} holds a space, a line break or another character that no token has`);
}
