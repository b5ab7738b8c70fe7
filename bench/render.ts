/**
 * Times whole processes in alternating runs: the installed package beside `helm template`, beside a released package,
 * and beside itself on other inputs. It needs GNU time, and the released commit in the clone's history.
 */
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { allotCommand, MAIN, PROJECT } from "../test/support/allot.ts";
import { Folder } from "../test/support/folder.ts";
import { buildPackage, npmInstall } from "../test/support/package.ts";
import { program } from "../test/support/programs.ts";
import { addRefusals, fileOf, type Shape, writeEstate } from "./estate.ts";
import { measure, median, type Run, summaryOf } from "./measure.ts";

const { values: flags } = parseArgs({
  options: {
    runs: { type: "string", default: "15" },
    /** The commit of the release to compare with. This one is 0.1.0. */
    release: { type: "string", default: "719b0cb" },
    /** Compares only with Helm and with the release. */
    quick: { type: "boolean" },
  },
});

/** Prints the medians of two commands, and of their ratio in each pair of runs. The first pair only warms the caches. */
function compare(title: string, one: Run, other: Run, runs: number = Number(flags.runs)): void {
  const pairs = Array.from({ length: runs + 1 }, () => [measure(one), measure(other)] as const).slice(1);
  const ratio = median(pairs.map(([a, b]) => a.seconds / b.seconds)).toFixed(2);
  console.log(`| ${title} | ${summaryOf(pairs.map(([a]) => a))} | ${summaryOf(pairs.map(([, b]) => b))} | ${ratio} |`);
}

/** Builds and installs the package of a commit, and returns the path of its command. */
function installRelease(commit: string, folder: Folder): string {
  execFileSync("git", ["clone", "--quiet", "--no-checkout", PROJECT, folder.at("checkout")]);
  execFileSync("git", ["checkout", "--quiet", commit], { cwd: folder.at("checkout") });
  return npmInstall(buildPackage(folder.at("checkout"), folder.path), folder.path);
}

using scratch = new Folder();
using releaseFolder = new Folder();
const PACKAGE = [allotCommand()];
const RELEASE = [installRelease(flags.release, releaseFolder)];
const SOURCE = [Deno.execPath(), "run", "-A", MAIN];
const SNAPSHOT = ["--snapshot", "usage.json"];

function estate(count: number, shape: Shape = "tree"): Run {
  const dir = scratch.at(`${shape}-${count}`);
  writeEstate(dir, count, shape);
  return renderWith(PACKAGE, { dir, quotas: count });
}

function renderWith(allot: readonly string[], run: Omit<Run, "command">): Run {
  return { ...run, command: [...allot, "render", ...SNAPSHOT] };
}

const helm = (run: Run): Run => ({ ...run, command: [program("helm"), "template", "chart"] });

console.log(`${cpus().length} × ${cpus()[0]?.model}, Deno ${Deno.version.deno}\n`);
console.log("| Measured | Compared with | Tenants | Time and memory of the first | Of the second | Ratio of times |");
console.log("| --- | --- | --: | --: | --: | --: |");
const [small, large] = [estate(1500), estate(10_000)];
const sizes = Object.entries({ "1,500": small, "10,000": large });
for (const [size, run] of sizes) compare(`The package | Helm | ${size}`, run, helm(run));
for (const [size, run] of sizes) compare(`The package | The release's | ${size}`, run, renderWith(RELEASE, run));

if (!flags.quick) {
  for (const [size, run] of sizes) compare(`The source | Helm | ${size}`, renderWith(SOURCE, run), helm(run));

  using repository = new Folder();
  writeEstate(repository.path, 10_000, "tree");
  await repository.commit();
  await repository.git("gc", "--quiet");
  repository.write({ [fileOf(9999)]: repository.read(fileOf(9999)).replace("pods: 100", "pods: 90") });
  const check = (allot: readonly string[], ...args: string[]): Run => ({
    dir: repository.path,
    command: [...allot, "check", ...SNAPSHOT, ...args],
  });
  const withBase = check(PACKAGE, "--base", "HEAD");
  compare("`check --base`, one file changed | The release's | 10,000", withBase, check(RELEASE, "--base", "HEAD"));
  compare("`check --base`, one file changed | `check` | 10,000", withBase, check(PACKAGE));
  const diff = { dir: repository.path, command: [...PACKAGE, "diff", ...SNAPSHOT], exitCode: 1 };
  compare("`diff`, one limit differs | `check` | 10,000", diff, check(PACKAGE));

  const refused = scratch.at("refused");
  writeEstate(refused, 10_000, "tree");
  addRefusals(refused, 10_000);
  const onRefused = (name: string): Run => ({ dir: refused, command: [...PACKAGE, name, ...SNAPSHOT], exitCode: 1 });
  compare("`suggest`, 500 budgets refused | `check` | 10,000", onRefused("suggest"), onRefused("check"));

  compare("Chains 100 deep | The tree | 10,000", estate(10_000, "chains"), large);
  compare("One parent for all | The tree | 10,000", estate(10_000, "flat"), large);
  compare("100,000 tenants | 10,000 tenants |", estate(100_000), large, 3);
  compare("10 tenants | 1,500 tenants |", estate(10), small);
}
