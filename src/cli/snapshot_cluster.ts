/** The steps of `allot snapshot` that are the same for one cluster and for each cluster of a fleet. */
import { Failure } from "../failure.ts";
import { evaluate } from "../gate/evaluation.ts";
import type { Repository } from "../input/repository.ts";
import type { ClusterTarget } from "../kube/kubeconfig.ts";
import { canonicalKey, scopeOf, whyRefused } from "../model/key.ts";
import type { ScopedResource } from "../model/charge.ts";
import { scopedResourceOf } from "../usage/charges/usage_counter.ts";
import { takeSnapshot } from "../usage/take_snapshot.ts";
import { stderr, warn } from "./terminal.ts";

export interface SnapshotFlags extends ClusterTarget {
  readonly out?: string;
  readonly branch?: string;
  readonly cluster?: string;
  readonly namespace?: readonly string[];
  readonly key?: readonly string[];
  readonly timeout: number;
  readonly quiet?: boolean;
}

export interface Taken {
  readonly text: string;
  readonly items: number;
}

/**
 * For each cluster, what its usage is computed for. A snapshot can also be the input of `allot import`, so unless they
 * are `expected` there may be no declarations yet.
 */
export function keysOf(
  clusters: readonly Repository[],
  keys: readonly string[],
  expected: boolean,
): ScopedResource[][] {
  let hasErrors = false;
  const wanted = clusters.map((repository) => {
    const { ledger: { tree }, isComplete } = evaluate(repository, undefined);
    hasErrors ||= !isComplete && (expected || tree.tenants.size > 0);
    for (const key of keys.map(canonicalKey)) {
      const scope = scopeOf(key);
      const unknown = scope !== undefined && !tree.declarations.scopes.has(scope)
        ? `no QuotaScope is named "${scope}"`
        : "";
      if (whyRefused(key) || unknown) throw new Failure(`--key ${key}: ${whyRefused(key) || unknown}`);
    }
    return [...tree.keys, ...keys.map(canonicalKey)].map((key) => scopedResourceOf(tree, key));
  });
  if (hasErrors) {
    warn("the declarations have errors, so keys may be missing from this snapshot; allot check shows them");
  }
  return wanted;
}

/** `stampFor` is given the kubeconfig's name for the cluster. `prefix` starts each line of progress and each warning. */
export async function readCluster(
  flags: SnapshotFlags,
  wanted: readonly ScopedResource[],
  stampFor: (name: string | undefined) => string | undefined,
  prefix: string = "",
): Promise<Taken> {
  // Imported here so that `allot --help` and completion do not wait for the Kubernetes client to load.
  const { Client } = await import("../kube/client.ts");
  using client = new Client(flags, flags.timeout);
  const cluster = stampFor(client.connection.clusterName);
  const progress = (line: string): void => progressOf(flags)(prefix + line);
  progress(`reading ${client.connection.server}`);
  const items = await takeSnapshot(client, {
    cluster,
    wanted,
    namespaces: flags.namespace,
    progress,
    warn: (line) => warn(prefix + line),
  });
  // One item to a line, so that a snapshot kept in Git has small diffs.
  const lines = items.map((item) => JSON.stringify(item)).join(",\n");
  return { text: `{"apiVersion":"v1","kind":"List","items":[\n${lines}\n]}\n`, items: items.length };
}

export function progressOf({ quiet }: SnapshotFlags): (line: string) => void {
  return (line) => quiet ? undefined : stderr.write(`${line}\n`);
}
