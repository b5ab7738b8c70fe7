import type { Command } from "commander";
import { Failure } from "../failure.ts";
import { judgeFit } from "../fit/fit.ts";
import { type ClusterOptions, loadCluster } from "../fit/load.ts";
import { readManifests } from "../fit/read_manifests.ts";
import { fitJson } from "../reports/fit/json.ts";
import { jsonText } from "../reports/json.ts";
import { examples, formatOption, withUsageOptions } from "./options.ts";
import { EXIT, stdout } from "./terminal.ts";

interface FitFlags extends ClusterOptions {
  readonly namespace?: string;
  readonly format: "json";
}

export function addFit(program: Command): void {
  withUsageOptions(
    program.command("fit").description("say whether an application's manifests will run and roll out")
      .argument("<FILE...>", "manifests: a file, a folder, or - for standard input"),
  )
    .option("--dir <DIR>", "the declarations: the cluster's folder, or a Git URL with an optional //folder")
    .optionsGroup("Options:")
    .option("-n, --namespace <NS>", "the namespace of the manifests that name none")
    .addOption(formatOption("json"))
    .addHelpText("after", examples("helm template shop ./chart | allot fit - --namespace shop --snapshot usage.json"))
    .action(async (files: string[], flags: FitFlags) => {
      if (files.includes("-") && flags.snapshot && flags.snapshot.includes("-")) {
        throw new Failure("standard input cannot hold both the manifests and the snapshot: put one of them in a file");
      }
      const manifests = await readManifests(files);
      const fit = judgeFit({ manifests, namespace: flags.namespace, ...await loadCluster(flags) });
      stdout.write(jsonText(fitJson(fit)));
      Deno.exitCode = fit.ok ? EXIT.passed : EXIT.refused;
    });
}
