import { existsSync } from "node:fs";
import { editFlagsFor } from "../advice/edit_flags.ts";
import { Failure } from "../failure.ts";
import { evaluate } from "../gate/evaluation.ts";
import { clusterInputs } from "../gate/fleet/cluster_inputs.ts";
import { openWorkspace, type WorkspaceOptions } from "../input/open_workspace.ts";
import { SETTINGS_FILE } from "../input/settings.ts";
import { readSnapshotFiles } from "../input/snapshots.ts";
import { loadAll, type LoadOptions, onlyClusterOf } from "../load.ts";
import { isError } from "../model/finding.ts";
import type { FitInputs } from "./fit.ts";

export type ClusterOptions = WorkspaceOptions & Pick<LoadOptions, "snapshot" | "snapshotBranch" | "cluster" | "now">;

export type ClusterFacts = Pick<FitInputs, "ledger" | "usage" | "editable">;

/**
 * Reads the declarations and the snapshot. Without `dir`, the working directory counts only if it holds declarations,
 * because it is usually the application's own repository, where `tenants` may mean anything.
 */
export async function loadCluster(options: ClusterOptions): Promise<ClusterFacts> {
  const { dir, snapshot, snapshotBranch, ref, root } = options;
  const isChosen = dir !== undefined || existsSync(SETTINGS_FILE);
  if (!isChosen && !existsSync("tenants")) {
    const [flag] = Object.entries({ cluster: options.cluster, "snapshot-branch": snapshotBranch, ref, root })
      .find(([, value]) => value !== undefined) ?? [];
    if (flag !== undefined) throw new Failure(`--${flag} needs the declarations: give --dir`);
    return snapshotAlone(snapshot && snapshot.length > 0 ? await readSnapshotFiles(snapshot) : undefined);
  }
  using workspace = await openWorkspace(options);
  const whole = await loadAll(workspace, { ...options, base: false, history: false });
  const cluster = whole.fleet && onlyClusterOf(whole);
  const { head, usage } = cluster === undefined ? whole : clusterInputs(whole, cluster);
  if (!isChosen && head.declarations.tenants.size === 0) return snapshotAlone(usage);
  const { ledger, findings } = evaluate(head, usage);
  const error = findings.find(isError);
  if (error !== undefined) {
    throw new Failure(
      `the declarations have errors, which allot check lists; the first is\n${error.place}: ${error.message}`,
    );
  }
  const flags = editFlagsFor(dir ?? ".", options);
  return { ledger, usage, editable: { inputs: whole, cluster, flags, folder: workspace.dir } };
}

function snapshotAlone(usage: ClusterFacts["usage"]): ClusterFacts {
  if (usage !== undefined) return { usage };
  throw new Failure(
    "there are no quotas to compare with: give a snapshot with --snapshot, or declarations with --dir\n" +
      "for example: allot snapshot -n NAMESPACE --quiet | allot fit app.yaml -n NAMESPACE --snapshot -",
  );
}
