/** All of `allot fit` but its reports. The command and the library share it. */
import { Failure } from "../failure.ts";
import { type Fit, type FitInputs, judgeFit } from "./fit.ts";
import { type ClusterOptions, loadCluster } from "./load.ts";
import type { ManifestText } from "./manifest.ts";
import { readManifests } from "./read_manifests.ts";

export type RunOptions = ClusterOptions & Pick<FitInputs, "namespace" | "strict">;

/** A source is a file, a folder, `-` for standard input, or manifests as text. */
export async function runFit(sources: readonly (string | ManifestText)[], options: RunOptions): Promise<Fit> {
  const { snapshot, namespace, strict, now = Date.now() } = options;
  if (sources.includes("-") && snapshot && snapshot.includes("-")) {
    throw new Failure("standard input cannot hold both the manifests and the snapshot: put one of them in a file");
  }
  const manifests = await readManifests(sources);
  return judgeFit({ manifests, namespace: namespace || undefined, strict, now, ...await loadCluster(options) });
}
