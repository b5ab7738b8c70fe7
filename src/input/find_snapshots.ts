/** Finds and reads the snapshots of a fleet: in a branch, where the flags say, or where allot.yaml says. */
import { statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { Failure } from "../failure.ts";
import { byText } from "../model/order.ts";
import type { SnapshotText } from "../usage/read_snapshot.ts";
import { realPath } from "./files/location.ts";
import { readStoredSnapshots } from "./git/snapshot_branch.ts";
import type { Repository } from "./repository.ts";
import type { Settings } from "./settings.ts";
import { fromFlag, fromSettings } from "./snapshots.ts";
import type { UsageLookup } from "./trusted_copy.ts";
import { pathOnDisk } from "./workspace.ts";

export interface FleetSnapshotOptions {
  /** Each is FILE, FOLDER or CLUSTER=FILE. */
  readonly snapshot?: readonly string[] | false;
  readonly snapshotBranch?: string;
  /** The cluster that a snapshot with no stamp belongs to. */
  readonly cluster?: string;
}

export interface Found extends SnapshotText {
  /** Set where the user has said whose snapshot it is. */
  readonly cluster?: string;
  /** What the change does to it, if it is a file of the repository. A deleted file counts as edited. */
  readonly inChange?: "kept" | "edited" | "added";
}

const SNAPSHOT_FILE = /^[^.].*\.(json|ya?ml)$/i;

export async function findSnapshots(
  lookup: UsageLookup,
  { snapshot = [], snapshotBranch }: FleetSnapshotOptions,
): Promise<Found[]> {
  if (snapshot === false) return [];
  const { workspace, head, base, notes } = lookup;
  if (snapshotBranch !== undefined) {
    const clusters = [...head.settings.clusters!.keys()];
    const stored = await readStoredSnapshots(workspace, snapshotBranch, base?.repository?.source.dir, clusters);
    if (stored.length > 0) return stored;
    notes.push(`The branch ${snapshotBranch} has no snapshot of this fleet yet.`);
  }
  const found: Found[] = [];
  const fromDir = (path: string): string => relative(join(workspace.root, workspace.dir), resolve(realPath("."), path));
  for (const entry of new Set(snapshot)) {
    const [, cluster, file = entry] = kindOnDisk(entry) ? [] : /^([^=/\\]+)=(.+)$/.exec(entry) ?? [];
    for (const name of filesAt(file, [namesOnDisk(file), namesIn(base?.repository, fromDir(file))])) {
      const [text, inChange] = [await fromFlag(name, lookup), changeTo(fromDir(name), name !== file, lookup)];
      found.push({ name: name === "-" ? "on standard input" : name, text, cluster, inChange });
    }
  }
  if (snapshot.length > 0) return found;
  for (const { cluster, file, isNew } of namedInSettings(head.settings, base?.repository?.settings)) {
    const inHead = namesIn(head, file) ?? namesOnDisk(pathOnDisk(workspace, file));
    for (const name of filesAt(file, [inHead, namesIn(base?.repository, file)])) {
      const text = await fromSettings(name, lookup);
      found.push({ name, text, cluster, inChange: isNew ? "added" : changeTo(name, name !== file, lookup) });
    }
  }
  return found;
}

interface Setting {
  readonly cluster?: string;
  readonly file: string;
  /** The base does not have this setting. */
  readonly isNew: boolean;
}

/** As for one cluster, the base's setting wins, so that a change cannot choose what it is judged against. */
function namedInSettings(head: Settings, base: Settings | undefined): Setting[] {
  const choose = (own: readonly string[] = [], inBase: readonly string[] = [], cluster?: string): Setting[] =>
    (inBase.length > 0 ? inBase : own).map((file) => ({ cluster, file, isNew: base !== undefined && !inBase.length }));
  return [
    ...choose(head.snapshots, base?.clusters && base.snapshots),
    ...[...head.clusters!].flatMap(([name, own]) => choose(own.snapshots, base?.clusters?.get(name)?.snapshots, name)),
  ];
}

/** `file` is relative to DIR. `isListed` says that nobody named it, but that it was found in a folder. */
function changeTo(file: string, isListed: boolean, { base }: UsageLookup): Found["inChange"] {
  const [resolved, folder] = [file, join(file, "..")].map((path) => base?.repository?.source.resolve(path));
  if (typeof resolved === "object" && resolved.kind) return base!.isUnchanged(resolved.path) ? "kept" : "edited";
  return isListed && typeof folder === "object" && folder.kind ? "added" : undefined;
}

/** `listings` are the names in each version of `path` that is a folder. If none is, it stands for itself. */
function filesAt(path: string, listings: readonly (readonly string[] | undefined)[]): string[] {
  if (listings.every((names) => names === undefined)) return [path];
  const names = [...new Set(listings.flatMap((names) => names ?? []))].filter((name) => SNAPSHOT_FILE.test(name));
  if (names.length > 0) return names.sort(byText).map((name) => join(path, name));
  throw new Failure(`the folder ${path} has no snapshot: take them with allot snapshot --out ${path}`);
}

function namesIn(repository: Repository | undefined, folder: string): string[] | undefined {
  const resolved = repository?.source.resolve(folder);
  if (typeof resolved !== "object" || resolved.kind !== "folder") return undefined;
  return repository!.source.store.entriesOf(resolved.path).map(({ name }) => name);
}

function namesOnDisk(path: string): string[] | undefined {
  return kindOnDisk(path) === "folder" ? [...Deno.readDirSync(path)].map(({ name }) => name) : undefined;
}

function kindOnDisk(path: string): "file" | "folder" | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && (stats.isDirectory() ? "folder" : "file");
}
