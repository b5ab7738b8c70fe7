/**
 * `render --watch` polls the sizes and timestamps of its inputs. File system events would be lost on network and
 * container mounts, and its own output would trigger them.
 */
import { openWorkspace } from "../input/open_workspace.ts";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findDeclarationFiles, findTemplateFiles } from "../input/find_files.ts";
import { loadSettings, type Repository } from "../input/repository.ts";
import { Failure, reasonOf } from "../failure.ts";
import { judgeAll } from "../gate/fleet/judge_fleet.ts";
import { printable } from "../text/wording.ts";
import { planText } from "../reports/text.ts";
import { isGitUrl } from "../input/files/location.ts";
import { pathOnDisk } from "../input/workspace.ts";
import type { ReadFlags } from "./options.ts";
import { stderr } from "./terminal.ts";

const MIN_PAUSE_MS = 200;
/** The pause is at least this many times as long as a poll, so polling takes at most a tenth of the time. */
const PAUSE_PER_POLL_TIME = 9;

/** Runs until it is stopped. `render` returns what it rendered, or undefined if there were errors. */
export async function watchRender(
  dir: string,
  flags: ReadFlags,
  render: () => Promise<Repository | undefined>,
): Promise<never> {
  if (flags.ref !== undefined || isGitUrl(dir)) {
    throw new Failure("--watch needs files on disk, so it cannot be used with --ref or a URL");
  }
  // Fail if the folder is missing at the start. Later it may vanish briefly during a checkout, and that is tolerated.
  using _ = await openWorkspace({ ...flags, dir });
  let [seen, last]: [string?, Repository?] = [];
  for (;;) {
    const start = performance.now();
    const state = await fingerprintOf(dir, flags).catch(reasonOf);
    const pause = Math.max(MIN_PAUSE_MS, PAUSE_PER_POLL_TIME * (performance.now() - start));
    if (state !== seen) {
      seen = state;
      last = await renderAgain(render, last, flags);
    }
    await sleep(pause);
  }
}

async function renderAgain(
  render: () => Promise<Repository | undefined>,
  last: Repository | undefined,
  flags: ReadFlags,
): Promise<Repository | undefined> {
  const rendered = await render().catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error;
    stderr.write(`allot: ${error.message.split("\n").map(printable).join("\n")}\n`);
  });
  if (rendered && last) stderr.write(planSince(last, rendered, flags));
  const status = rendered ? "rendered" : "not rendered";
  stderr.write(stderr.style.colours.dim(`${new Date().toTimeString().slice(0, 8)} ${status}; watching for changes\n`));
  return rendered ?? last;
}

/** The last good render serves as the base. Rendered bytes do not depend on usage, so the snapshot is left out. */
function planSince(last: Repository, head: Repository, { all = false, cluster }: ReadFlags): string {
  if (last.projection !== undefined && head.projection === undefined) return "";
  const fleet = head.projection && { clusters: new Map(), only: cluster };
  const base = { ref: "the last render", commit: "", repository: last, isUnchanged: () => false };
  return planText(judgeAll({ head, base, fleet, conflicts: [], notes: [], now: Date.now() }), all);
}

/** A string that changes whenever an input changes. */
async function fingerprintOf(dir: string, flags: ReadFlags): Promise<string> {
  using workspace = await openWorkspace({ ...flags, dir });
  const { source, root } = workspace;
  const { settingsFile, settings } = await loadSettings(source, []);
  const { found, misnamed } = findDeclarationFiles(source, settings, []);
  const inputs = [...settingsFile ? [settingsFile] : [], ...found, ...misnamed, ...findTemplateFiles(source, [])];
  const named = [settings, ...settings.clusters?.values() ?? []].flatMap(({ snapshots = [] }) => snapshots);
  // In a fleet, a flag may be CLUSTER=FILE.
  const pathsOf = (given: ReadFlags["snapshot"], inSettings: readonly string[]): string[] =>
    given === false ? [] : given?.flatMap((entry) => [entry, entry.replace(/^[^=]+=/, "")]) ??
      inSettings.map((file) => pathOnDisk(workspace, file));
  const usage = [...pathsOf(flags.snapshot, named), ...pathsOf(flags.history, settings.histories)];
  return [...inputs.map(({ path }) => join(root, path)), ...usage.flatMap(withEntries)].map(statOf).join("\n");
}

/** A fleet's snapshots, and a history, may be given as a folder. */
function withEntries(path: string): string[] {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? readdirSync(path).sort().map((name) => join(path, name)) : [path];
}

function statOf(path: string): string {
  try {
    const { size, mtime, ctime, ino } = Deno.statSync(path);
    return [path, size, mtime?.getTime(), ctime?.getTime(), ino].join(" ");
  } catch {
    return path;
  }
}
