import { isGitUrl } from "../input/files/location.ts";
import type { WorkspaceOptions } from "../input/open_workspace.ts";
import type { LoadOptions } from "../load.ts";

/** The flags that give `allot edit` the inputs of this run. Undefined if its declarations are not the files on disk. */
export function editFlagsFor(dir: string, flags: LoadOptions & WorkspaceOptions): string[] | undefined {
  const { ref, root, base, snapshot, snapshotBranch, now } = flags;
  if (ref !== undefined || isGitUrl(dir)) return undefined;
  const flag = (name: string, value: string | false | undefined): string[] =>
    value === undefined ? [] : value === false ? [`--no-${name}`] : [`--${name}`, value];
  // Standard input and a shell's <(...) cannot be read a second time.
  const snapshots = [snapshot].flat().filter((file) => !/^(-$|\/dev\/|\/proc\/)/.test(String(file)));
  return [
    ...flag("dir", dir === "." ? undefined : dir),
    ...flag("root", root),
    ...flag("base", base),
    ...snapshots.flatMap((file) => flag("snapshot", file)),
    ...flag("snapshot-branch", snapshotBranch),
    ...flag("now", now === undefined ? undefined : new Date(now).toISOString().replace("T00:00:00.000Z", "")),
  ];
}
