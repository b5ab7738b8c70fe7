/** What publishing one cluster and publishing a fleet have in common. */
import { Failure } from "../failure.ts";
import type { AnyVerdict } from "../gate/fleet/judge_fleet.ts";
import { folderOf, type Store } from "../input/files/store.ts";
import { shortId } from "../input/git/git.ts";
import type { Workspace } from "../input/workspace.ts";
import type { LoadOptions } from "../load.ts";
import type { Finding } from "../model/finding.ts";
import type { FileChanges } from "../output/plan.ts";
import type { Branch } from "./branch.ts";
import { type Exceptions, trailersOf } from "./exceptions.ts";
import { LOST_RACE } from "./races.ts";
import { SourceHistory } from "./source_history.ts";

export interface PublishOptions
  extends Pick<LoadOptions, "snapshot" | "snapshotBranch" | "history" | "base" | "now" | "cluster"> {
  readonly branch: string;
  /** A folder of the branch; "" for its top. */
  readonly path: string;
  readonly allowRemoval?: boolean;
  readonly dryRun?: boolean;
  /** The reason to publish in spite of errors that could be waived. */
  readonly override?: string;
}

interface Accepted {
  readonly verdict: AnyVerdict;
  readonly exceptions: Exceptions;
  readonly plan: FileChanges;
}

export type PublishResult =
  | { readonly status: "superseded"; readonly by: string }
  | { readonly status: "refused"; readonly verdict: AnyVerdict; readonly refusals: readonly Finding[] }
  | Accepted & { readonly status: "unchanged" | "planned" }
  | Accepted & { readonly status: "published"; readonly commit: string };

/** A folder that holds the output of one cluster, with its watermark as it was read. */
interface Watermarked {
  readonly branch: Branch;
  readonly watermark?: string;
}

interface Target {
  readonly tip: string | undefined;
  readonly folders: readonly Watermarked[];
  /** A folder was another DIR's. Only a commit can record that it no longer is. */
  readonly isTakeover?: boolean;
}

/** Commits and pushes an accepted plan. Returns undefined if another publisher pushed first. */
export async function deliver(
  workspace: Workspace,
  branch: Branch,
  { tip, folders, isTakeover }: Target,
  accepted: Accepted,
  options: PublishOptions,
): Promise<PublishResult | undefined> {
  const [{ plan, exceptions }, source, { dir }] = [accepted, workspace.commit!, workspace];
  const isChanged = plan.write.size + plan.remove.length > 0;
  if (options.dryRun) return { status: isChanged ? "planned" : "unchanged", ...accepted };
  const trailers = trailersOf(exceptions, options.override);
  const subject = `Render ${dir === "" ? "" : `${dir} at `}${shortId(source)}`;
  const paths = folders.map(({ branch }) => branch.path);
  // From now on the exceptions are inherited, so they get a commit even if the output is the same.
  const commit = isChanged || trailers.length > 0 || isTakeover
    ? await branch.commit(tip, { ...plan, subject, trailers, source, dir, paths })
    : undefined;
  const history = new SourceHistory(branch);
  const behind = folders.filter(({ watermark }) => watermark !== source);
  const advancing: Watermarked[] = [];
  for (const each of behind.length > 0 && await branch.isOnRemote(source) ? behind : []) {
    if (each.watermark === undefined || await history.isAncestor(each.watermark, source)) advancing.push(each);
  }
  if (!await push(branch, tip, commit, advancing, source)) return undefined;
  return commit === undefined ? { status: "unchanged", ...accepted } : { status: "published", ...accepted, commit };
}

/** Returns false if another publisher pushed first. */
async function push(
  branch: Branch,
  tip: string | undefined,
  commit: string | undefined,
  advancing: readonly Watermarked[],
  source: string,
): Promise<boolean> {
  if (commit === undefined && advancing.length === 0) return true;
  const folders = advancing.map(({ branch }) => branch);
  const { code, stderr } = await branch.push(commit, folders, source);
  if (code === 0 && commit !== undefined) return true;
  // If only watermarks were pushed, the publisher of an older commit may have moved the branch just before.
  const isTipUnmoved = (await branch.readState()).tip === tip;
  if (code === 0) return isTipUnmoved;
  if (!isTipUnmoved || LOST_RACE.test(stderr)) return false;
  if ((await branch.readWatermarks(folders)).some((id, i) => id !== advancing[i]!.watermark)) return false;
  // Some servers accept only branches and tags, so push again without the watermarks.
  if (advancing.length > 0) return await push(branch, tip, commit, [], source);
  throw new Failure(`cannot push to ${branch.name}: ${stderr}`);
}

/** Throws if a file is at `path` or above it. Git would replace that file without a word. */
export function requireFolders(store: Store, branch: Branch, path: string): void {
  for (let folder = path; folder !== ""; folder = folderOf(folder)) {
    if ((store.kindOf(folder) ?? "folder") !== "folder") {
      throw new Failure(`${folder} on ${branch.name} is not a folder`);
    }
  }
}
