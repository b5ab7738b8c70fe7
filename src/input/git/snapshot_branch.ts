/** A snapshot branch holds the latest snapshot of each cluster, in the folder that has the path of its DIR. */
import { Failure } from "../../failure.ts";
import { formatSize, LIMITS } from "../../limits.ts";
import { decodeText } from "../../text/decode.ts";
import type { SnapshotText } from "../../usage/read_snapshot.ts";
import type { Location } from "../files/location.ts";
import { joinPath } from "../files/store.ts";
import { gitOf } from "./at_commit.ts";
import { GitStore } from "./git_store.ts";
import { Remote } from "./origin.ts";

const FILE = "usage.json";

/**
 * Clusters whose DIRs are links to one folder have a snapshot each, so the path is the one that was written. A fleet has
 * a folder for each `cluster`.
 */
export function storedSnapshotPath({ dir, writtenDir = dir }: Location, cluster?: string): string {
  return pathIn(writtenDir, cluster);
}

function pathIn(dir: string, cluster: string | undefined): string {
  return joinPath(dir, cluster === undefined ? FILE : `${cluster}/${FILE}`);
}

/**
 * Fetches the snapshots that exist of DIR, or of those `clusters` of its fleet. If a change moves DIR, they are still at
 * `dirInBase`.
 */
export async function readStoredSnapshots(
  location: Location,
  branch: string,
  dirInBase: string | undefined,
  clusters: readonly (string | undefined)[] = [undefined],
): Promise<(SnapshotText & { readonly cluster?: string })[]> {
  const git = gitOf(location);
  const store = await GitStore.of(git, await new Remote(git).fetchBranch(branch));
  const stored = clusters.flatMap((cluster) => {
    const path = [storedSnapshotPath(location, cluster), ...dirInBase === undefined ? [] : [pathIn(dirInBase, cluster)]]
      .find((each) => store.kindOf(each) === "file");
    return path === undefined ? [] : [{ cluster, path }];
  });
  if (stored.length === 0) return [];
  const read = await store.open(stored.map(({ path }) => path), LIMITS.snapshotBytes);
  return stored.map(({ cluster, path }) => {
    const [name, bytes] = [`${branch}:${path}`, read(path)];
    if (bytes !== undefined) return { name, text: decodeText(bytes), cluster };
    throw new Failure(`the snapshot ${name} is larger than ${formatSize(LIMITS.snapshotBytes)}`);
  });
}
