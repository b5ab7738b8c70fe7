import { openWorkspace } from "../input/open_workspace.ts";
import { loadRepository } from "../input/repository.ts";
import { storeSnapshots } from "../delivery/store_snapshot.ts";
import { type Command, Option } from "commander";
import { Failure } from "../failure.ts";
import { duration, parseNamespace, withClusterOptions } from "./cluster_options.ts";
import { examples, repeated } from "./options.ts";
import { save } from "./save.ts";
import { keysOf, progressOf, readCluster, type SnapshotFlags } from "./snapshot_cluster.ts";
import { snapshotFleet } from "./snapshot_fleet.ts";
import { stdout, warn } from "./terminal.ts";

export function addSnapshot(program: Command): void {
  withClusterOptions(program.command("snapshot").description("read usage and machines from the cluster"))
    .argument("[DIR]", "the declarations, if any: usage is computed for every key that they name")
    .option("--out <FILE>", "write this file atomically, instead of printing the snapshot; for a fleet, a folder")
    .addOption(
      new Option("--branch <BRANCH>", "store the snapshot in this branch of origin, for --snapshot-branch").conflicts(
        "out",
      ),
    )
    .option(
      "--cluster <NAME>",
      "the cluster name to record in the snapshot; by default, its name in the kubeconfig. In a fleet, only this cluster",
    )
    .addOption(
      new Option("-n, --namespace <NS>", "read only this namespace, with no more than a viewer's rights; may repeat")
        .argParser((text, earlier: string[] | undefined) => repeated(parseNamespace(text), earlier)),
    )
    .option("--key <KEY>", "also compute usage for this key, such as count/jobs.batch; may repeat", repeated)
    .addOption(
      new Option("--timeout <DURATION>", "the time limit for each request").argParser(duration(100)).default(
        30_000,
        "30s",
      ),
    )
    .option("--quiet", "show no progress")
    .addHelpText(
      "after",
      examples(
        "allot snapshot clusters/prod --context prod --out usage.json",
        "allot snapshot -n shop | allot fit app.yaml -n shop --snapshot -",
      ),
    )
    .action(snapshot);
}

async function snapshot(dir: string | undefined, flags: SnapshotFlags): Promise<void> {
  if (flags.namespace !== undefined && flags.branch !== undefined) {
    throw new Failure(
      "--namespace makes a partial snapshot, which must not replace the whole one that --branch keeps for the gate; use --out",
    );
  }
  using workspace = await openWorkspace({ dir });
  const repository = await loadRepository(workspace.source);
  if (repository.projection !== undefined) return await snapshotFleet(workspace, repository, flags);
  const [wanted] = keysOf([repository], flags.key ?? [], dir !== undefined);
  const { text, items } = await readCluster(
    flags,
    wanted!,
    (name) => stampOf(name, repository.settings.cluster, flags),
  );
  const progress = progressOf(flags);
  if (flags.branch !== undefined) {
    const [file] = await storeSnapshots(workspace, flags.branch, new Map([[undefined, text]]));
    return progress(`${file}: ${items} items written`);
  }
  if (flags.out === undefined || flags.out === "-") return stdout.write(text);
  await save(flags.out, text);
  progress(`${flags.out}: ${items} items written`);
}

function stampOf(
  inKubeconfig: string | undefined,
  expected: string | undefined,
  flags: SnapshotFlags,
): string | undefined {
  const cluster = flags.cluster ?? inKubeconfig;
  if (cluster !== undefined && cluster !== (expected ?? cluster)) {
    const mismatch =
      `allot.yaml is for ${expected}, so a snapshot of ${cluster} will be refused; if this is that cluster, pass --cluster ${expected}`;
    // Stored, it would replace a good snapshot and stop every pull request.
    if (flags.branch !== undefined) throw new Failure(mismatch);
    warn(mismatch);
  }
  return cluster;
}
