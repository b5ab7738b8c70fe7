import { Failure } from "../failure.ts";
import { listOf } from "../text/wording.ts";
import type { HistoryFile } from "./find_histories.ts";
import type { Revisions } from "./revisions.ts";

export interface GivenFile extends HistoryFile {
  /** Set where the user has said whose history it is. */
  readonly cluster?: string;
  readonly isFromFlag?: boolean;
}

/** Decides whose history a file is. Clusters often have namespaces of the same name, so two are never mixed. */
export class HistoryClusters {
  #first?: { readonly name: string; readonly stamp: string };
  readonly #unused: string[] = [];

  constructor(private readonly revisions: Revisions, private readonly only: string | undefined) {}

  get notes(): string[] {
    return this.#unused.length === 0
      ? []
      : [`The history leaves out the files that name no cluster of this fleet: ${listOf(this.#unused)}.`];
  }

  /** "" for a repository of one cluster. Undefined for a file that is left out. */
  clusterOf(file: GivenFile, stamp: string | undefined): string | undefined {
    if (this.revisions.head.settings.clusters !== undefined) return this.#inFleet(file, stamp);
    if (stamp !== undefined) this.#requireOneCluster(file.name, stamp);
    return "";
  }

  #requireOneCluster(name: string, stamp: string): void {
    const { head, base } = this.revisions;
    const expected = base?.repository?.settings.cluster ?? head.settings.cluster;
    this.#first ??= { name, stamp };
    if (stamp === (expected ?? this.#first.stamp)) return;
    const other = expected ? `allot.yaml is for ${expected}` : `${this.#first.name} is of ${this.#first.stamp}`;
    throw new Failure(`the history ${name} is of the cluster ${stamp}, but ${other}`);
  }

  #inFleet({ name, cluster: given, isFromFlag, isListed }: GivenFile, stamp: string | undefined): string | undefined {
    const clusters = this.revisions.head.settings.clusters!;
    // The base comes first, so that a change cannot give one cluster's history to another by editing `context`.
    const known = [...this.revisions.base?.repository?.settings.clusters ?? [], ...clusters];
    const [stamped] = known.find(([each]) => each === stamp) ??
      known.find(([, { context }]) => stamp !== undefined && context === stamp) ?? [];
    if (given !== undefined && stamped !== undefined && given !== stamped) {
      throw new Failure(`the history ${name} is of the cluster ${stamped}, but it is given for ${given}`);
    }
    // A file of the repository must not become the history of whichever cluster a run asks about.
    const cluster = given ?? stamped ?? stamp ?? (isFromFlag ? this.only : undefined);
    if (cluster !== undefined && clusters.has(cluster)) return cluster;
    // The past of a cluster that has left the fleet may stay in a folder or in allot.yaml, and must not stop every run.
    const mayBeOfRemoved = !isFromFlag || (isListed && given === undefined && stamp !== undefined);
    if (mayBeOfRemoved || known.some(([each]) => each === cluster)) return void this.#unused.push(name);
    const problem = cluster === undefined
      ? "does not say which cluster it is of"
      : `is of "${cluster}", which is not a cluster of this fleet`;
    throw new Failure(
      `the history ${name} ${problem}\nthe clusters are ${
        listOf([...clusters.keys()])
      }: give it as --history CLUSTER=FILE`,
    );
  }
}
