/** The first step of a run: all of its I/O. `judge` and `render` follow, and read nothing. */
import { Failure } from "./failure.ts";
import { clusterInputs, clusterNames, clusterRevisions, formerClusterOf } from "./gate/fleet/cluster_inputs.ts";
import { loadFleetUsage } from "./input/fleet_snapshots.ts";
import { didYouMean } from "./model/spelling.ts";
import { listOf } from "./text/wording.ts";
import { openWorkspace, type WorkspaceOptions } from "./input/open_workspace.ts";
import type { Inputs, Review } from "./gate/inputs.ts";
import { joinPath } from "./input/files/store.ts";
import { unchangedBetween } from "./input/git/base.ts";
import type { Repository } from "./input/repository.ts";
import { loadRevisions, notesOnMove, type Revisions } from "./input/revisions.ts";
import { loadUsage } from "./input/snapshots.ts";
import type { UsageLookup } from "./input/trusted_copy.ts";
import type { History } from "./model/history.ts";
import type { Workspace } from "./input/workspace.ts";
import { type ExistingOutput, readOutput } from "./output/existing_output.ts";
import { readRemovedClusters } from "./output/fleet_output.ts";

export interface LoadOptions {
  /** Snapshot files, with `-` for standard input. false means none. By default, those that allot.yaml names. */
  readonly snapshot?: readonly string[] | false;
  /** A branch of origin that `allot snapshot --branch` writes. If it has DIR's snapshot, that replaces `snapshot`. */
  readonly snapshotBranch?: string;
  /** Files of `allot history`, or folders of snapshots. false means none. By default, those that allot.yaml names. */
  readonly history?: readonly string[] | false;
  /** A Git ref. false means none. By default, the one that allot.yaml names. */
  readonly base?: string | false;
  /** Narrows a fleet to this cluster. */
  readonly cluster?: string;
  /** Milliseconds since the epoch. By default, the present. */
  readonly now?: number;
  /** Approvals and the verdicts of outside Checks. Only `check` sets this. */
  readonly review?: Review;
  /** The change is already merged. Only `publish` sets this. */
  readonly isMerged?: boolean;
}

/**
 * Reads the declarations, their base, usage and the clock, for a fleet or for one cluster. Throws a Failure if
 * one cannot be read.
 */
export async function loadAll(workspace: Workspace, options: LoadOptions = {}): Promise<Inputs> {
  const { review, isMerged = false, now = Date.now(), cluster } = options;
  const revisions = withComparableBase(await loadRevisions(workspace, { ref: options.base, merge: !isMerged }));
  const shared = { ...revisions, notes: notesOnMove(revisions), now, review, isMerged };
  const { clusters } = revisions.head.settings;
  if (cluster !== undefined) requireCluster(revisions.head, cluster);
  // For a merged change, the base is merely the commit that was published last. Its copy of the snapshot is older than
  // the head's and no more trustworthy, so the head's copy is used.
  const trusted = isMerged ? { ...revisions, base: undefined } : revisions;
  const histories = await historiesOf({ ...trusted, workspace, notes: shared.notes }, { ...options, now });
  if (clusters === undefined) {
    const { usage, notes } = await loadUsage(workspace, trusted, options.snapshot, options.snapshotBranch);
    const outputs = review && await loadOutputs(revisions);
    return { ...shared, usage, history: histories?.get(""), notes: [...shared.notes, ...notes], ...outputs };
  }
  const { usage, findings, notes } = await loadFleetUsage(workspace, trusted, options);
  const read = await Promise.all([...clusters.keys()].map(async (name) => {
    const outputs = review && (cluster ?? name) === name && await loadOutputs(clusterRevisions(revisions, name));
    return [name, { usage: usage.get(name), history: histories?.get(name), ...outputs }] as const;
  }));
  const leftovers = review && cluster === undefined
    ? { head: await leftoversOf(revisions.head), base: await leftoversOf(revisions.base?.repository) }
    : undefined;
  const fleet = { clusters: new Map(read), only: cluster, leftovers };
  return { ...shared, conflicts: [...shared.conflicts, ...findings], notes: [...shared.notes, ...notes], fleet };
}

/** Most runs have no history, and do not load the code that reads one. */
async function historiesOf(
  lookup: UsageLookup,
  { history = [], cluster, now }: LoadOptions & { readonly now: number },
): Promise<ReadonlyMap<string, History> | undefined> {
  const isInSettings = [lookup.head, lookup.base?.repository].some((each) => each?.settings.histories.length);
  if (history === false || (history.length === 0 && !isInSettings)) return undefined;
  return await (await import("./input/histories.ts")).loadHistories(lookup, history, cluster, now);
}

/** Like `loadAll`, for a caller that works on one cluster. In a fleet of several, `cluster` must name it. */
export async function load(workspace: Workspace, options: LoadOptions = {}): Promise<Inputs> {
  const inputs = await loadAll(workspace, options);
  return inputs.fleet === undefined ? inputs : clusterInputs(inputs, onlyClusterOf(inputs));
}

/** The one cluster of a fleet that a run is about. Throws a Failure if there are several. */
export function onlyClusterOf(inputs: Inputs): string {
  const names = clusterNames(inputs);
  if (names.length === 1) return names[0]!;
  throw new Failure(`this folder is a fleet: choose a cluster with --cluster, from ${listOf(names, 8, "or")}`);
}

/** With errors in allot.yaml, the cluster may be missing for that reason, and the findings say more. */
export function requireCluster({ settings: { clusters, cluster }, readErrors }: Repository, name: string): void {
  if (clusters?.has(name) ?? (name === cluster || readErrors.length > 0)) return;
  if (clusters === undefined) throw new Failure(`--cluster ${name} is given, but allot.yaml declares no clusters`);
  const hint = didYouMean(name, clusters.keys()) || `: it has ${listOf([...clusters.keys()], 8)}`;
  throw new Failure(`the fleet has no cluster named "${name}"${hint}`);
}

/** A change may turn a fleet back into one cluster. */
function withComparableBase(revisions: Revisions): Revisions {
  const { head, base } = revisions;
  if (head.projection !== undefined || base?.repository?.projection === undefined) return revisions;
  return { ...revisions, base: { ...base, repository: formerClusterOf(base.repository, head) } };
}

/** Opens DIR, loads it and closes it again, for a caller that writes nothing there. */
export async function loadFrom(options: WorkspaceOptions & LoadOptions): Promise<Inputs> {
  using workspace = await openWorkspace(options);
  return await loadAll(workspace, options);
}

async function loadOutputs(revisions: Revisions): Promise<Pick<Inputs, "committedOutput" | "baseCommittedOutput">> {
  const folder = outputFolderOf(revisions.head);
  if (folder === undefined) return {};
  const committedOutput = await readOutput(revisions.head.source.store, folder);
  return { committedOutput, baseCommittedOutput: await loadBaseOutput(revisions, committedOutput) };
}

async function leftoversOf(fleet: Repository | undefined): Promise<string[]> {
  const [folder, clusters] = [fleet && outputFolderOf(fleet), fleet?.settings.clusters];
  return folder === undefined || !clusters
    ? []
    : [...(await readRemovedClusters(fleet!.source.store, folder, clusters)).keys()];
}

/** Only the files that differ from the head's are read from Git. */
async function loadBaseOutput(
  { head, unmerged, base }: Revisions,
  { files }: ExistingOutput,
): Promise<ExistingOutput | undefined> {
  const folder = base?.repository && outputFolderOf(base.repository);
  if (folder === undefined) return undefined;
  const { source } = base!.repository!;
  const isUnchanged = unmerged === undefined ? base!.isUnchanged : unchangedBetween(source.store, head.source.store);
  const known = folder === outputFolderOf(head)
    ? [...files].filter(([path]) => isUnchanged(joinPath(folder, path)))
    : [];
  return await readOutput(source.store, folder, new Map(known));
}

/** A path in the store. Undefined if allot.yaml names no `output`, or a path that has been reported as invalid. */
function outputFolderOf({ source, settings }: Repository): string | undefined {
  const folder = settings.output === undefined ? undefined : source.resolve(settings.output);
  return typeof folder === "object" ? folder.path : undefined;
}
