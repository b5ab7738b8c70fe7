import { join } from "node:path";
import { Failure } from "../failure.ts";
import type { Location } from "../input/files/location.ts";
import { gitOf } from "../input/git/at_commit.ts";
import type { Git } from "../input/git/git.ts";
import { Remote } from "../input/git/origin.ts";
import { storedSnapshotPath } from "../input/git/snapshot_branch.ts";
import { identityFor } from "./identity.ts";
import { LOST_RACE, retryLostRaces } from "./races.ts";

/** It marks the one kind of branch that allot may replace. */
const MESSAGE = "Store the latest snapshots\n\nallot snapshot --branch replaces this commit.";

/**
 * Replaces DIR's snapshots in a branch of origin, and keeps all others. The branch is always one commit with no parent,
 * so its history does not grow. `texts` go by the cluster of a fleet, and a snapshot with no text is removed. Returns
 * each file's name as Git writes it, `BRANCH:PATH`.
 */
export async function storeSnapshots(
  location: Location,
  branch: string,
  texts: ReadonlyMap<string | undefined, string | undefined>,
): Promise<string[]> {
  const git = gitOf(location);
  const origin = new Remote(git);
  const blobs = new Map<string, string | undefined>();
  for (const [cluster, input] of texts) {
    blobs.set(
      storedSnapshotPath(location, cluster),
      input && await git.text(["hash-object", "-w", "--stdin"], { input }),
    );
  }
  const env = await identityFor(git);
  return await retryLostRaces(branch, async () => {
    const tip = await origin.fetchBranch(branch);
    // %P lists the parents, so this also refuses a branch to which somebody has added a commit.
    if (tip !== undefined && await git.text(["log", "-1", "--no-show-signature", "--format=%P%B", tip]) !== MESSAGE) {
      throw new Failure(
        `${branch} has commits that allot snapshot did not make: give the snapshots a branch of their own`,
      );
    }
    const tree = await treeWith(git, tip, blobs);
    const commit = await git.text(["commit-tree", "--no-gpg-sign", "-m", MESSAGE, tree], { env });
    const { code, stderr } = await origin.replaceBranch(branch, tip, commit);
    if (code === 0) return [...blobs.keys()].map((path) => `${branch}:${path}`);
    if (LOST_RACE.test(stderr) && !/non-fast-forward/.test(stderr)) return undefined;
    throw new Failure(`cannot push to ${branch}, which must allow force pushes: ${stderr}`);
  });
}

/** The tree of a commit with some files added, replaced or removed. It is built in a temporary index. */
async function treeWith(
  git: Git,
  commit: string | undefined,
  blobs: ReadonlyMap<string, string | undefined>,
): Promise<string> {
  // The mode 0 removes a file. Git ignores the id beside it, but wants one of the right length.
  const anyId = blobs.values().find((blob) => blob !== undefined);
  const input = [...blobs].map(([path, blob]) => `${blob ? "100644" : "0"} ${blob ?? anyId}\t${path}\0`).join("");
  const folder = Deno.makeTempDirSync({ prefix: "allot-" });
  try {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    await git.bytes(["read-tree", commit ?? "--empty"], { env });
    await git.bytes(["update-index", "-z", "--index-info"], { env, input });
    return await git.text(["write-tree"], { env });
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
