import { Failure } from "../../failure.ts";
import type { Git, GitResult } from "./git.ts";

export const REMOTE = "origin";

/** The remote `origin`. Nothing here touches the work tree, the index or a local branch. */
export class Remote {
  constructor(private readonly git: Git) {}

  /** Throws a Failure unless origin exists and could have a branch of this name. */
  async requireBranchName(name: string): Promise<void> {
    if (!(await this.git.text(["remote"])).split("\n").includes(REMOTE)) {
      throw new Failure(`there is no remote named ${REMOTE} to hold the branch ${name}: add one with git remote add`);
    }
    if (name.startsWith("-") || (await this.git.attempt(["check-ref-format", `refs/heads/${name}`])).code !== 0) {
      throw new Failure(`${JSON.stringify(name)} cannot be the name of a branch`);
    }
  }

  /** What each ref points to now, if it exists. This fetches no commits. */
  async idsOf(refs: readonly string[]): Promise<(string | undefined)[]> {
    const lines = (await this.git.text(["ls-remote", REMOTE, ...refs])).split("\n");
    return refs.map((ref) => lines.find((line) => line.endsWith(`\t${ref}`))?.split("\t")[0]);
  }

  /** Fetches the tip of a branch that may be replaced at any moment. Undefined if there is no such branch. */
  async fetchBranch(name: string): Promise<string | undefined> {
    await this.requireBranchName(name);
    const ref = `refs/heads/${name}`;
    let failed: string | undefined;
    while (true) {
      const [tip] = await this.idsOf([ref]);
      if (tip === undefined) return undefined;
      const { stderr } = await this.fetch([ref]);
      if (await this.git.commitOf(tip) !== undefined) return tip;
      // Otherwise the branch was replaced between the two requests.
      if (tip === failed) throw new Failure(`cannot fetch ${name}: ${stderr}`);
      failed = tip;
    }
  }

  fetch(refs: readonly string[]): Promise<GitResult> {
    const flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules"];
    return this.git.attempt(["fetch", ...flags, "--refmap=", REMOTE, ...refs]);
  }

  push(refspecs: readonly string[], flags: readonly string[] = []): Promise<GitResult> {
    return this.git.attempt(["push", "--quiet", "--no-follow-tags", ...flags, REMOTE, ...refspecs]);
  }

  /** Replaces a branch, provided that it is still at `expected`. Undefined stands for no branch. */
  replaceBranch(name: string, expected: string | undefined, commit: string | undefined): Promise<GitResult> {
    const ref = `refs/heads/${name}`;
    return this.push([`${commit ?? ""}:${ref}`], [`--force-with-lease=${ref}:${expected ?? ""}`]);
  }
}
