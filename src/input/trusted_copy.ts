/**
 * Chooses which copy of a snapshot or a history is read. If the base has one, it is the base's, so that a change cannot
 * pass by editing the usage that it is judged against.
 */
import { resolve } from "node:path";
import { pathWithin, realPath } from "./files/location.ts";
import type { Source } from "./files/source.ts";
import type { Revisions } from "./revisions.ts";
import type { Workspace } from "./workspace.ts";

export interface UsageLookup extends Revisions {
  readonly workspace: Workspace;
  readonly notes: string[];
}

/** The paths in the base's store that a path given on the command line may stand for, with the likeliest first. */
export function basePathsOfFlag(name: string, kind: "file" | "folder", { workspace, base }: UsageLookup): string[] {
  const source = base?.repository?.source;
  if (source === undefined) return [];
  // The change may have replaced the file, or a folder above it, with a link. So look in the base for the path as it is
  // written, as well as for the path that it resolves to.
  return [resolve(realPath("."), name), realPath(resolve(name))].flatMap((path) => {
    const within = pathWithin(workspace.root, path);
    if (within === undefined) return [];
    // What is inside DIR moves with it.
    const inDir = pathWithin(`/${workspace.source.dir}`, `/${within}`);
    return pathIn(source, kind, within, "") ?? (inDir === undefined ? undefined : pathIn(source, kind, inDir)) ?? [];
  });
}

/** Undefined if the source has nothing of that kind there. `name` is relative to `from`, which is DIR by default. */
export function pathIn(
  source: Source | undefined,
  kind: "file" | "folder",
  name: string,
  from?: string,
): string | undefined {
  const resolved = source?.resolve(name, from ?? source.dir);
  return typeof resolved === "object" && resolved.kind === kind ? resolved.path : undefined;
}
