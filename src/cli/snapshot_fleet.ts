/** `allot snapshot` for a fleet. */
import { statSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { storeSnapshots } from "../delivery/store_snapshot.ts";
import { Failure, reasonOf } from "../failure.ts";
import type { Location } from "../input/files/location.ts";
import { clusterOf, type Repository } from "../input/repository.ts";
import { requireCluster } from "../load.ts";
import { listOf } from "../text/wording.ts";
import { save } from "./save.ts";
import { keysOf, progressOf, readCluster, type SnapshotFlags, type Taken } from "./snapshot_cluster.ts";
import { stdout, warn } from "./terminal.ts";

const MAX_CONCURRENT_CLUSTERS = 16;

export async function snapshotFleet(location: Location, fleet: Repository, flags: SnapshotFlags): Promise<void> {
  const only = onlyCluster(fleet, flags);
  const names = only === undefined ? clustersWithContext(fleet) : [only];
  const { out = "-", branch } = flags;
  const isFolder = branch === undefined && namesFolder(out);
  if (flags.namespace !== undefined && (only === undefined || isFolder)) {
    throw new Failure("--namespace reads one cluster: choose it with --cluster, and give --out a file or leave it out");
  }
  if (only === undefined && branch === undefined && !isFolder) {
    throw new Failure(
      "a fleet has a snapshot for each cluster: give --out FOLDER or --branch, or choose one with --cluster",
    );
  }
  const wanted = keysOf(names.map((name) => clusterOf(fleet, name)), flags.key ?? [], true);
  const results = await pLimit(MAX_CONCURRENT_CLUSTERS).map(names, async (name, i) => {
    const context = flags.context ?? fleet.settings.clusters!.get(name)!.context;
    try {
      return await readCluster({ ...flags, context }, wanted[i]!, () => name, `${name}: `);
    } catch (error) {
      if (only !== undefined || !(error instanceof Failure)) throw error;
      warn(`${name} cannot be read: ${error.message}`);
    }
  });
  // The fault is then likely to be on this side.
  if (results.every((taken) => taken === undefined)) {
    throw new Failure("no cluster could be read, so any earlier snapshots are left as they were");
  }
  const taken = new Map(names.map((name, i) => [name, results[i]]));
  if (branch !== undefined) {
    const stored = await storeSnapshots(location, branch, new Map(names.map((name, i) => [name, results[i]?.text])));
    return names.forEach((name, i) => report(name, stored[i]!, results[i], flags));
  }
  if (out === "-") return stdout.write(results[0]!.text);
  if (isFolder) changing(out, () => Deno.mkdirSync(out, { recursive: true }));
  for (const [name, snapshot] of taken) {
    const file = isFolder ? join(out, `${name}.json`) : out;
    if (snapshot !== undefined) await save(file, snapshot.text);
    else if (statSync(file, { throwIfNoEntry: false })) changing(file, () => Deno.removeSync(file));
    report(name, file, snapshot, flags);
  }
}

function report(cluster: string, file: string, taken: Taken | undefined, flags: SnapshotFlags): void {
  if (taken !== undefined) progressOf(flags)(`${file}: ${taken.items} items written`);
  else {warn(
      `the usage of ${cluster} is now unknown: any earlier ${file} was removed, so that it is not taken for fresh`,
    );}
}

/** `--context` chooses a cluster too. */
function onlyCluster(fleet: Repository, { cluster, context }: SnapshotFlags): string | undefined {
  if (cluster !== undefined) requireCluster(fleet, cluster);
  const owners = [...fleet.settings.clusters!].filter(([, each]) => context !== undefined && each.context === context)
    .map(([name]) => name);
  if (cluster !== undefined && owners.length > 0 && !owners.includes(cluster)) {
    throw new Failure(`the context ${context} is that of ${listOf(owners)}, not of ${cluster}`);
  }
  if (cluster !== undefined || context === undefined || owners.length === 1) return cluster ?? owners[0];
  throw new Failure(`say with --cluster which cluster of the fleet the context ${context} is`);
}

function clustersWithContext({ settings: { clusters } }: Repository): string[] {
  const names = [...clusters!.keys()];
  const lacking = names.filter((name) => clusters!.get(name)!.context === undefined);
  if (lacking.length === names.length) {
    throw new Failure("no cluster in allot.yaml has a context: give each its context, or read one with --cluster");
  }
  if (lacking.length > 0) warn(`not read, for lack of a context in allot.yaml: ${listOf(lacking)}`);
  return names.filter((name) => !lacking.includes(name));
}

/** A path that does not exist yet is a folder, unless it is named like a snapshot. */
function namesFolder(out: string): boolean {
  return out !== "-" && (statSync(out, { throwIfNoEntry: false })?.isDirectory() ?? !/\.(json|ya?ml)$/i.test(out));
}

function changing(path: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    throw new Failure(`cannot write ${path}: ${reasonOf(error)}`);
  }
}
