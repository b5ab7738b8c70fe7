/** Gives each snapshot of a fleet to its cluster. A cluster that gets none has unknown usage. */
import { Failure } from "../failure.ts";
import { LIMITS } from "../limits.ts";
import { type Finding, finding } from "../model/finding.ts";
import { Place } from "../model/place.ts";
import { didYouMean } from "../model/spelling.ts";
import type { Usage } from "../model/usage.ts";
import { listOf } from "../text/wording.ts";
import { readSnapshots } from "../usage/read_snapshot.ts";
import { findSnapshots, type FleetSnapshotOptions, type Found } from "./find_snapshots.ts";
import type { Revisions } from "./revisions.ts";
import { tooLarge } from "./snapshots.ts";
import type { Workspace } from "./workspace.ts";

export interface FleetUsage {
  /** By the name of the cluster. */
  readonly usage: ReadonlyMap<string, Usage>;
  /** One for each snapshot that belongs to no cluster. */
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
}

interface Assigned {
  readonly found: Found;
  readonly cluster: string;
  readonly usage: Usage;
}

export async function loadFleetUsage(
  workspace: Workspace,
  revisions: Revisions,
  options: FleetSnapshotOptions,
): Promise<FleetUsage> {
  const lookup = { ...revisions, workspace, notes: [] };
  const findings: Finding[] = [];
  const clusters = revisions.head.settings.clusters!;
  // The base comes first, so that a change cannot give one cluster's snapshot to another by editing `context`.
  const known = [...revisions.base?.repository?.settings.clusters ?? [], ...clusters];
  const isKnown = (cluster: string): boolean => known.some(([name]) => name === cluster);
  const named = (stamp: string): string =>
    isKnown(stamp) ? stamp : known.find(([, { context }]) => context === stamp)?.[0] ?? stamp;
  const read = (await findSnapshots(lookup, options)).flatMap((found): Assigned[] => {
    const usage = readSnapshots([found]);
    const stamp = usage.stamps.flatMap(({ cluster }) => cluster === undefined ? [] : named(cluster))[0];
    if (found.cluster !== undefined && stamp !== undefined && stamp !== found.cluster && isKnown(stamp)) {
      throw new Failure(`the snapshot ${found.name} is of the cluster ${stamp}, but it is given for ${found.cluster}`);
    }
    const cluster = found.cluster ?? stamp ?? options.cluster;
    if (cluster !== undefined && clusters.has(cluster)) return [{ found, cluster, usage }];
    // The change that fixes or deletes such a file must be able to pass. One that removes a cluster may still be given
    // its snapshot, but may not leave it in the repository, where it would fail every later run.
    const isOfRemoved = cluster !== undefined && isKnown(cluster) && found.inChange !== "kept";
    if (found.inChange === "edited" || isOfRemoved) return [];
    findings.push(ofNoCluster(found.name, cluster, [...clusters.keys()]));
    return [];
  });
  const usage = Map.groupBy(read, ({ cluster }) => cluster).entries().map(([cluster, all]) =>
    [cluster, usageOf(all, lookup.notes)] as const
  );
  return { usage: new Map(usage), findings, notes: lookup.notes };
}

/** A file that the change adds could invent Nodes or usage, so it counts only for a cluster that has no other. */
function usageOf(all: readonly Assigned[], notes: string[]): Usage {
  const { trusted, added = [] } = Object.groupBy(all, ({ found }) => found.inChange === "added" ? "added" : "trusted");
  for (const { found, cluster } of trusted ? added : []) {
    notes.push(`The snapshot ${found.name} is not in the base, which has another of ${cluster}, so it was not used.`);
  }
  const used = trusted ?? added;
  if (used.length === 1) return used[0]!.usage;
  const texts = used.map(({ found }) => found);
  if (texts.reduce((length, { text }) => length + text.length, 0) <= LIMITS.snapshotBytes) return readSnapshots(texts);
  throw tooLarge(`${texts[0]!.name}, together with the others of its cluster,`);
}

function ofNoCluster(name: string, cluster: string | undefined, known: readonly string[]): Finding {
  const advice = `the clusters are ${listOf(known)}: give it as --snapshot CLUSTER=FILE, or remove it`;
  const problem = cluster === undefined
    ? "does not say which cluster it is of"
    : `is of "${cluster}", which is not a cluster of this fleet${didYouMean(cluster, known)}`;
  return finding("unknown-reference", Place.inFile(name), `this snapshot ${problem}\n${advice}`);
}
