/** Removes expired grants and waivers in a commit, without touching the work tree or the index. */
import { join } from "node:path";
import { saveEdits } from "../advice/save.ts";
import { suggest } from "../advice/suggest.ts";
import type { Advice, Suggestion } from "../advice/suggestion.ts";
import { Failure } from "../failure.ts";
import { withEveryCluster } from "../gate/fleet/each_cluster.ts";
import { judgeAll } from "../gate/fleet/judge_fleet.ts";
import type { Location } from "../input/files/location.ts";
import { gitOf, openCommit } from "../input/git/at_commit.ts";
import { type Git, shortId } from "../input/git/git.ts";
import type { Workspace } from "../input/workspace.ts";
import { loadAll, type LoadOptions } from "../load.ts";
import { identityFor } from "./identity.ts";

/** It tells allot's commits from those that people add to its branch. */
const TRAILER = "Allot-Change: expired";

export type ExpiryOptions = Pick<LoadOptions, "snapshot" | "snapshotBranch" | "now" | "cluster">;

export interface Expiry {
  /** Everything that has expired. What has no edits stays, and its message says why. */
  readonly expired: readonly Suggestion[];
  readonly title: string;
  /** Absent if nothing can be removed. No ref points to it. */
  readonly commit?: string;
}

export async function removeExpired(location: Location, parent: string, options: ExpiryOptions): Promise<Expiry> {
  using workspace = await openCommit(location, parent);
  // Against itself the commit inherits every finding, so one team's usage does not keep another's grant alive.
  const verdict = judgeAll(withEveryCluster(await loadAll(workspace, { ...options, base: parent, history: false })));
  if (!verdict.ok) throw new Failure(`the declarations have errors at ${shortId(parent)}; allot check shows them`);
  const advice = suggest(verdict, {
    kinds: ["expired"],
    applied: ["expired"],
    idle: 0,
    full: 100,
    cluster: options.cluster,
  });
  const title = `Remove expired grants and waivers${location.dir === "" ? "" : ` in ${location.dir}`}`;
  const commit = advice.result.files.size === 0 ? undefined : await commitEdits(workspace, advice, title);
  return { expired: advice.suggestions, title, commit };
}

/** Whether merging `tip` into the parent of `commit` gives the same files as `commit` has. */
export async function hasSameEffect(git: Git, tip: string, commit: string): Promise<boolean> {
  const { code, stdout } = await git.attempt(["merge-tree", "--write-tree", `${commit}^`, tip]);
  return code === 0 && stdout.toString().trim() === await git.text(["rev-parse", `${commit}^{tree}`]);
}

/** Whether a branch has work of somebody else's. A merge, as a forge makes to update a branch, is not such work. */
export async function hasForeignCommits(git: Git, tip: string, target: string): Promise<boolean> {
  const filter = ["--no-merges", "--invert-grep", `--grep=^${TRAILER}$`];
  return await git.text(["rev-list", "-1", ...filter, `${target}..${tip}`]) !== "";
}

/** The edits are saved in a temporary checkout, as `suggest --write` saves them, so a committed output follows too. */
async function commitEdits(workspace: Workspace, { result }: Advice, title: string): Promise<string> {
  const git = gitOf(workspace);
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "allot-" }));
  try {
    const root = join(folder, "files");
    Deno.mkdirSync(root);
    const env = { ...await identityFor(git), GIT_INDEX_FILE: join(folder, "index"), GIT_WORK_TREE: root };
    await git.bytes(["read-tree", "--reset", "-u", workspace.commit!], { env });
    const written = await saveEdits({ ...workspace, root }, result);
    await git.bytes(["add", "--all", "--force", "--", ...written.map((path) => `:(top,literal)${path}`)], { env });
    const tree = await git.text(["write-tree"], { env });
    const input = `${title}\n\n${TRAILER}\n`;
    return await git.text(["commit-tree", "--no-gpg-sign", "-p", workspace.commit!, tree], { env, input });
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
