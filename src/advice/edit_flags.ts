import { isGitUrl } from "../input/files/location.ts";
import type { WorkspaceOptions } from "../input/open_workspace.ts";
import type { LoadOptions } from "../load.ts";

/** The flags that give `allot edit` the inputs of this run. Undefined if its declarations are not the files on disk. */
export function editFlagsFor(dir: string, flags: LoadOptions & WorkspaceOptions): string[] | undefined {
  const { ref, root, base, snapshot, snapshotBranch, history, now } = flags;
  if (ref !== undefined || isGitUrl(dir)) return undefined;
  const flag = (name: string, value: string | false | undefined): string[] =>
    value === undefined ? [] : value === false ? [`--no-${name}`] : [`--${name}`, value];
  // Standard input and a shell's <(...) cannot be read a second time.
  const files = (name: string, given: LoadOptions["snapshot"]): string[] =>
    [given].flat().filter((file) => !/^(-$|\/dev\/|\/proc\/)/.test(String(file))).flatMap((file) => flag(name, file));
  return [
    ...flag("dir", dir === "." ? undefined : dir),
    ...flag("root", root),
    ...flag("base", base),
    ...files("snapshot", snapshot),
    ...flag("snapshot-branch", snapshotBranch),
    ...files("history", history),
    ...flag("now", now === undefined ? undefined : new Date(now).toISOString().replace("T00:00:00.000Z", "")),
  ];
}
