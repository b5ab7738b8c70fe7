import { withTriedRemedies } from "../advice/fleet_remedies.ts";
import { editFlagsFor } from "../advice/edit_flags.ts";
import { type AnyVerdict, isFleetVerdict, judgeAll } from "../gate/fleet/judge_fleet.ts";
import type { Manifests } from "../output/manifest.ts";
import { loadAll, onlyClusterOf } from "../load.ts";
import { openWorkspace } from "../input/open_workspace.ts";
import { render, renderFleet } from "../render.ts";
import { pathOnDisk } from "../input/workspace.ts";
import { findingsText, verdictText } from "../reports/text.ts";
import { asJson, asYaml } from "../output/print.ts";
import {
  type FleetFolderUpdate,
  requireOutsideSources,
  updateFleetFolder,
  updateFolder,
} from "../output/update_folder.ts";
import { watchRender } from "./render_watch.ts";
import type { Command } from "commander";
import { Failure } from "../failure.ts";
import { countOf } from "../text/wording.ts";
import type { Repository } from "../input/repository.ts";
import { examples, formatOption, type ReadFlags, withDeclarationOptions } from "./options.ts";
import { EXIT, stderr, stdout } from "./terminal.ts";

interface RenderFlags extends ReadFlags {
  readonly out?: string;
  readonly format: "yaml" | "json";
  readonly allowRemoval?: boolean;
  readonly watch?: boolean;
}

export function addRender(program: Command): void {
  withDeclarationOptions(program.command("render").description("validate, then print the manifests or write them"))
    .option("--out <FOLDER>", "write a kustomize folder; - prints the manifests even if allot.yaml sets output")
    .addOption(formatOption("yaml", "json"))
    .option("--allow-removal", "allow --out to remove more than ten quotas and more than a tenth of all quotas")
    .option("--watch", "render again whenever an input changes, and list what changed")
    .addHelpText("after", examples("allot render clusters/prod --snapshot usage.json --out rendered/prod"))
    .action(async (dir: string, flags: RenderFlags, command: Command) => {
      const prints = flags.out === "-" || (flags.out === undefined && command.getOptionValueSource("format") === "cli");
      if (!prints && flags.format === "json") {
        throw new Failure("--out writes only YAML, because Flux ignores JSON files: remove --format");
      }
      const once = (): Promise<Repository | undefined> => run(dir, flags, prints);
      if (flags.watch) await watchRender(dir, flags, once);
      Deno.exitCode = await once() === undefined ? EXIT.refused : EXIT.passed;
    });
}

/**
 * Without `prints` or `--out`, the `output` of allot.yaml decides where to write. Returns what it rendered, or
 * undefined if there are errors.
 */
async function run(dir: string, flags: RenderFlags, prints: boolean): Promise<Repository | undefined> {
  using workspace = await openWorkspace({ ...flags, dir });
  // Another commit's output does not belong in this work tree.
  const mayWrite = !prints && (flags.out !== undefined || workspace.commit === undefined);
  const inputs = await loadAll(workspace, flags);
  const repository = inputs.unmerged ?? inputs.head;
  const { settings } = repository;
  const writes = mayWrite && (flags.out ?? settings.output) !== undefined;
  const printed = writes || inputs.fleet === undefined ? undefined : onlyClusterOf(inputs);
  const verdict = judgeAll(inputs, writes ? "folder" : "stream");
  const report = (rendered: AnyVerdict): void => {
    stderr.write(findingsText(withTriedRemedies(rendered), stderr.style, flags.all, editFlagsFor(dir, flags)));
    if (!rendered.ok || rendered.notes.length > 0) stderr.write(verdictText(rendered, stderr.style));
  };
  const print = (manifests: Manifests): Repository => {
    stdout.write(flags.format === "json" ? asJson(manifests) : asYaml(manifests));
    return repository;
  };
  const out = (): string => flags.out ?? pathOnDisk(workspace, settings.output!);
  const allowRemoval = flags.allowRemoval === true;

  let update: FleetFolderUpdate;
  if (isFleetVerdict(verdict)) {
    const { outputs, ...rendered } = renderFleet(verdict);
    report(rendered);
    if (outputs === undefined) return undefined;
    if (!writes) return print(outputs.get(printed!)!.manifests);
    const watcher = outputs.values().some((each) => each.settings.watcher);
    requireOutsideSources(out(), workspace, { ...settings, watcher });
    update = await updateFleetFolder(out(), outputs, { wholeFleet: flags.cluster === undefined, allowRemoval });
  } else {
    const { manifests, ...rendered } = render(verdict);
    report(rendered);
    if (manifests === undefined) return undefined;
    if (!writes) return print(manifests);
    requireOutsideSources(out(), workspace, settings);
    const { plan, refusal } = await updateFolder(out(), manifests, settings.shards, allowRemoval);
    update = { plan, refusals: refusal ? [refusal] : [] };
  }
  stderr.write(updateText(update, flags.out ?? settings.output!));
  return update.refusals.length === 0 ? repository : undefined;
}

function updateText({ plan: { write, remove }, refusals, warning }: FleetFolderUpdate, out: string): string {
  if (refusals.length > 0) return findingsText(refusals, stderr.style);
  const changes = `${countOf(write.size, "file")} written, ${remove.length} removed`;
  return `${warning ? `warning: ${warning}\n` : ""}${out}: ${
    write.size + remove.length === 0 ? "up to date" : changes
  }\n`;
}
