/** Times the installed `allot check` with 30 days of hourly history beside the same check with none. */
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { HOUR, type Series } from "../src/model/history.ts";
import { writeHistory } from "../src/usage/history/write_history.ts";
import { allotCommand } from "../test/support/allot.ts";
import { Folder } from "../test/support/folder.ts";
import { Seeded } from "../test/support/seeded.ts";
import { fileOf, writeEstate } from "./estate.ts";
import { measure, median, type Run, type Sample, summaryOf } from "./measure.ts";

const { values: flags } = parseArgs({
  options: {
    runs: { type: "string", default: "5" },
    /** Leaves out the large estate. */
    quick: { type: "boolean" },
  },
});
const SIZES = flags.quick ? [1500] : [1500, 15_000];
const HOURS = 30 * 24;
/** By resource, a namespace's limit in the steps of a series, and the grain of its usage. */
const RESOURCES = {
  "requests.cpu": [4000, 1],
  "requests.memory": [2 ** 34, 2 ** 20],
  "requests.storage": [100 * 2 ** 30, 2 ** 20],
  "pods": [100_000, 1000],
} as const;

/** Every hour is drawn anew, so the file is as large as it gets. One namespace in ten grows, and runs out. */
function historyFile(count: number): Uint8Array {
  const random = new Seeded(count);
  const seriesOf = (growth: number): Series[] =>
    Object.entries(RESOURCES).map(([resource, [limit, grain]]) => {
      const peaks = new BigInt64Array(HOURS);
      for (let hour = 0; hour < HOURS; hour++) {
        const share = 0.1 + 0.4 * random.next() + growth * hour / HOURS;
        peaks[hour] = BigInt(Math.round(limit * share / grain) * grain);
      }
      return { resource, quota: "allot", peaks };
    });
  const namespaces = new Map(Array.from({ length: count }, (_, i) => [`team-${i}`, seriesOf(i % 10 === 9 ? 0.4 : 0)]));
  return writeHistory({ start: (Math.floor(Date.now() / HOUR) - HOURS) * HOUR, hours: HOURS, namespaces });
}

function compare(title: string, one: Run, other: Run): void {
  const pairs = Array.from({ length: Number(flags.runs) + 1 }, () => [measure(one), measure(other)] as const).slice(1);
  const added = (of: keyof Sample, digits: number): string =>
    median(pairs.map(([a, b]) => a[of] - b[of])).toFixed(digits);
  const summaries = [summaryOf(pairs.map(([a]) => a)), summaryOf(pairs.map(([, b]) => b))];
  const cells = [`${added("seconds", 2)} s`, `${added("cpuSeconds", 2)} s`, `${added("megabytes", 0)} MB`];
  console.log(`| ${[title, ...summaries, ...cells].join(" | ")} |`);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Deno ${Deno.version.deno}\n`);
console.log(
  "| Command | Namespaces | File | With the history | Without | Time added | CPU time added | Memory added |",
);
console.log("| --- | --: | --: | --: | --: | --: | --: | --: |");
for (const size of SIZES) {
  using estate = new Folder();
  using outside = new Folder();
  writeEstate(estate.path, size, "tree");
  await estate.commit({ ".gitignore": ".out\n.peak\n" });
  const changed = estate.at(fileOf(size - 1));
  Deno.writeTextFileSync(changed, Deno.readTextFileSync(changed).replace("requests.cpu: 4", "requests.cpu: 3"));
  const [path, bytes] = [outside.at("history.json"), historyFile(size)];
  Deno.writeFileSync(path, bytes);
  for (
    const [title, args] of Object.entries({ "`check`": [], "`check --base`, one limit lowered": ["--base", "HEAD"] })
  ) {
    const run = (...more: string[]): Run => ({
      dir: estate.path,
      command: [allotCommand(), "check", "--snapshot", "usage.json", ...args, ...more],
    });
    compare(`${title} | ${size} | ${(bytes.length / 2 ** 20).toFixed(0)} MB`, run("--history", path), run());
  }
}
