/** Times whole processes in alternating runs: allot beside `helm template`, and allot beside itself. Needs GNU time. */
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { MAIN } from "../test/support/allot.ts";
import { Folder } from "../test/support/folder.ts";
import { program } from "../test/support/programs.ts";
import { fileOf, type Shape, writeEstate } from "./estate.ts";

const { values: flags } = parseArgs({
  options: { runs: { type: "string", default: "15" }, quick: { type: "boolean" } },
});

interface Sample {
  readonly seconds: number;
  readonly megabytes: number;
}

interface Run {
  readonly dir: string;
  readonly command: readonly string[];
  /** How many quotas it must print. */
  readonly quotas?: number;
}

function measure({ dir, command, quotas = 0 }: Run): Sample {
  const [out, peak] = [join(dir, ".out"), join(dir, ".peak")];
  const args = [
    "-c",
    'out=$1; shift; exec "$@" >"$out"',
    "sh",
    out,
    program("time"),
    "-f",
    "%M",
    "-o",
    peak,
    ...command,
  ];
  const start = performance.now();
  const { success, stderr } = new Deno.Command("sh", { args, cwd: dir }).outputSync();
  const seconds = (performance.now() - start) / 1000;
  const printed = Deno.readTextFileSync(out).match(/^kind: ResourceQuota$/gm)?.length ?? 0;
  if (!success || printed !== quotas) {
    throw new Error(`${command.join(" ")} printed ${printed} quotas\n${new TextDecoder().decode(stderr)}`);
  }
  return { seconds, megabytes: Number(Deno.readTextFileSync(peak)) / 1024 };
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** Prints the medians of two commands and of their ratio, pair by pair. The first pair only warms the page cache. */
function compare(title: string, goal: number | "", one: Run, other: Run, runs: number = Number(flags.runs)): void {
  const pairs = Array.from({ length: runs + 1 }, () => [measure(one), measure(other)] as const).slice(1);
  const show = (side: 0 | 1): string =>
    `${median(pairs.map((pair) => pair[side].seconds)).toFixed(2)} s, ${
      median(pairs.map((pair) => pair[side].megabytes)).toFixed(0)
    } MB`;
  console.log(
    `| ${title} | ${show(0)} | ${show(1)} | ${
      median(pairs.map(([a, b]) => a.seconds / b.seconds)).toFixed(2)
    } | ${goal} |`,
  );
}

using scratch = new Folder();
const allot = (
  ...args: string[]
): string[] => [Deno.execPath(), "run", "-A", MAIN, ...args, "--snapshot", "usage.json"];

function estate(count: number, shape: Shape = "tree"): Run {
  const dir = scratch.at(`${shape}-${count}`);
  writeEstate(dir, count, shape);
  return { dir, command: allot("render"), quotas: count };
}

const helm = (run: Run): Run => ({ ...run, command: [program("helm"), "template", "chart"] });

console.log(`${cpus().length} × ${cpus()[0]?.model}, Deno ${Deno.version.deno}\n`);
console.log("| comparison | first | second | ratio of times | goal |\n| --- | --: | --: | --: | --: |");
const [small, large] = [estate(1500), estate(10_000)];
compare("`render`, and Helm: 1,500 tenants", 1, small, helm(small));
compare("`render`, and Helm: 10,000 tenants", 0.75, large, helm(large));

using repo = new Folder();
writeEstate(repo.path, 10_000, "tree");
await repo.commit();
await repo.git("gc", "--quiet");
repo.write({ [fileOf(9999)]: repo.read(fileOf(9999)).replace("pods: 100", "pods: 90") });
compare("`check --base` of one file, and `check`: 10,000", 1.3, {
  dir: repo.path,
  command: allot("check", "--base", "HEAD"),
}, { dir: repo.path, command: allot("check") });

if (!flags.quick) {
  compare("chains 100 deep, and the tree: 10,000", 1, estate(10_000, "chains"), large);
  compare("one parent of all, and the tree: 10,000", 1, estate(10_000, "flat"), large);
  compare("100,000 tenants, and 10,000", 12, estate(100_000), large, 3);
  const floor = ({ dir }: Run): Run => ({
    dir,
    command: [Deno.execPath(), "run", "-A", join(import.meta.dirname!, "floor.ts")],
  });
  compare("`render` of 10 tenants, and Helm: 1,500", "", estate(10), helm(small));
  compare("reading and parsing alone, and Helm: 1,500", "", floor(small), helm(small));
  compare("reading and parsing alone, and Helm: 10,000", "", floor(large), helm(large));
}
