/** Times the installed package on a fleet: beside one `helm template` for each cluster, and beside a larger fleet. */
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { allotCommand } from "../test/support/allot.ts";
import { Folder } from "../test/support/folder.ts";
import { program } from "../test/support/programs.ts";
import { writeFleet } from "./fleet_estate.ts";
import { measure, median, type Run, type Sample, summaryOf } from "./measure.ts";

const { values: flags } = parseArgs({
  options: {
    runs: { type: "string", default: "5" },
    /** Leaves out the large fleet. */
    quick: { type: "boolean" },
  },
});
const [TENANTS, CLUSTERS, MANY_CLUSTERS] = [1500, 20, 200];
const COMMANDS = { "`render --out`, nothing changed": ["render", "--out", "out"], "`check`": ["check"] };

using scratch = new Folder();

/** The fleet is rendered once, so that later runs find nothing changed. */
function fleetOf(clusters: number): (args: readonly string[]) => Run {
  const dir = scratch.at(`fleet-${clusters}`);
  writeFleet(dir, TENANTS, clusters);
  const run = (args: readonly string[]): Run => ({ dir, command: [allotCommand(), ...args] });
  measure(run(["render", "--out", "out"]));
  return run;
}

function compare(title: string, one: Run, other: Run, runs: number): void {
  const pairs = Array.from({ length: runs }, () => [measure(one), measure(other)] as const);
  const ratio = (of: keyof Sample): string => median(pairs.map(([a, b]) => a[of] / b[of])).toFixed(2);
  const summaries = [summaryOf(pairs.map(([a]) => a)), summaryOf(pairs.map(([, b]) => b))];
  console.log(`| ${[title, ...summaries, ratio("seconds"), ratio("cpuSeconds")].join(" | ")} |`);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Deno ${Deno.version.deno}\n`);
console.log(
  "| Command | Measured | Compared with | Time and memory of the first | Of the second | Ratio of times | Of CPU times |",
);
console.log("| --- | --- | --- | --: | --: | --: | --: |");
const small = fleetOf(CLUSTERS);
const helm: Run = {
  ...small([]),
  command: ["sh", "-ec", `for i in $(seq ${CLUSTERS}); do "$0" template chart; done`, program("helm")],
  quotas: CLUSTERS * TENANTS,
};
for (const [title, args] of Object.entries(COMMANDS)) {
  compare(`${title} | ${CLUSTERS} clusters | Helm, ${CLUSTERS} times`, small(args), helm, Number(flags.runs));
}
if (!flags.quick) {
  const large = fleetOf(MANY_CLUSTERS);
  for (const [title, args] of Object.entries(COMMANDS)) {
    compare(
      `${title} | ${MANY_CLUSTERS} clusters | ${CLUSTERS} clusters`,
      large(args),
      small(args),
      Math.min(3, Number(flags.runs)),
    );
  }
}
