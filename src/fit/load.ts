import { existsSync } from "node:fs";
import { Failure } from "../failure.ts";
import { evaluate } from "../gate/evaluation.ts";
import type { Inputs } from "../gate/inputs.ts";
import { openWorkspace, type WorkspaceOptions } from "../input/open_workspace.ts";
import { SETTINGS_FILE } from "../input/settings.ts";
import { readSnapshotFiles } from "../input/snapshots.ts";
import { load, type LoadOptions } from "../load.ts";
import { isError } from "../model/finding.ts";
import type { FitInputs } from "./fit.ts";

export type ClusterOptions = WorkspaceOptions & Pick<LoadOptions, "snapshot" | "snapshotBranch" | "cluster" | "now">;

export interface ClusterFacts extends Pick<FitInputs, "ledger" | "usage"> {
  /** Present if there are declarations, to try an edit of them. */
  readonly inputs?: Inputs;
}

/**
 * Reads the declarations and the snapshot. Without `dir`, the working directory is read only if it holds declarations,
 * because it is usually the application's own repository.
 */
export async function loadCluster(options: ClusterOptions): Promise<ClusterFacts> {
  if (options.dir === undefined && ![SETTINGS_FILE, "tenants"].some((name) => existsSync(name))) {
    if (options.snapshot && options.snapshot.length > 0) return { usage: await readSnapshotFiles(options.snapshot) };
    throw new Failure(
      "there are no quotas to compare with: give a snapshot with --snapshot, or declarations with --dir\n" +
        "for example: allot snapshot --quiet | allot fit app.yaml --snapshot -",
    );
  }
  using workspace = await openWorkspace(options);
  const inputs = await load(workspace, { ...options, base: false });
  const { ledger, findings } = evaluate(inputs.head, inputs.usage);
  const error = findings.find(isError);
  if (error === undefined) return { ledger, usage: inputs.usage, inputs };
  throw new Failure(
    `the declarations have errors, which allot check lists; the first is\n${error.place}: ${error.message}`,
  );
}
