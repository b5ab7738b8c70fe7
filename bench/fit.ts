/** Times the installed `allot fit` beside the `kustomize build` that prints its input, and beside a larger input. */
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { deployment, quota, stream } from "../test/cli/fit_manifests.ts";
import { allotCommand } from "../test/support/allot.ts";
import { Folder, snapshot, tenants } from "../test/support/folder.ts";
import { program } from "../test/support/programs.ts";
import { measure, median, type Run, type Sample, summaryOf } from "./measure.ts";

const { values: flags } = parseArgs({ options: { runs: { type: "string", default: "5" } } });
const [SIZE, LARGE] = [1000, 10_000];
const REPLICAS = 3;

/** What each workload's share of the limits is, in pods, and the exit code that follows. */
const OUTCOMES = { "all fit": { pods: REPLICAS + 1, exitCode: 0 }, "all fail": { pods: 0.5, exitCode: 1 } };

function application(size: number, pods: number): Folder {
  const workloads = Array.from({ length: size }, (_, i) => {
    const each = deployment(`app-${i}`, REPLICAS, { cpu: "100m", memory: "128Mi" }, {}, { memory: "256Mi" });
    return { ...each, metadata: { ...each.metadata, namespace: "shop" } };
  });
  // With half a pod each, the first workloads run and are stuck, and the rest are refused.
  const most = size * pods;
  const hard = {
    "pods": `${most}`,
    "requests.cpu": `${most * 100}m`,
    "requests.memory": `${most * 128}Mi`,
    "limits.memory": `${most * 256}Mi`,
  };
  const room = { "pods": "1M", "requests.cpu": "100k", "requests.memory": "1Pi", "limits.memory": "1Pi" };
  return new Folder({
    "app/kustomization.yaml": { resources: ["all.yaml"] },
    "app/all.yaml": stream(...workloads),
    "usage.json": snapshot({}, quota("shop", "allot", hard)),
    ...tenants({
      acme: { budget: room, owners: ["@platform"] },
      shop: { parent: "acme", budget: hard, namespaces: ["shop"] },
    }),
  });
}

function compare(title: string, one: Run, other: Run): void {
  const pairs = Array.from({ length: Number(flags.runs) + 1 }, () => [measure(one), measure(other)] as const).slice(1);
  const ratio = (of: keyof Sample): string => median(pairs.map(([a, b]) => a[of] / b[of])).toFixed(2);
  const summaries = [summaryOf(pairs.map(([a]) => a)), summaryOf(pairs.map(([, b]) => b))];
  console.log(`| ${[title, ...summaries, ratio("seconds"), ratio("cpuSeconds")].join(" | ")} |`);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Deno ${Deno.version.deno}\n`);
console.log(
  "| Measured | Compared with | Time and memory of the first | Of the second | Ratio of times | Of CPU times |",
);
console.log("| --- | --- | --: | --: | --: | --: |");
for (const [outcome, { pods, exitCode }] of Object.entries(OUTCOMES)) {
  using small = application(SIZE, pods);
  using large = application(LARGE, pods);
  const fit = ({ path }: Folder, format: string): Run => ({
    dir: path,
    command: [allotCommand(), "fit", "app/all.yaml", "--snapshot", "usage.json", "--format", format],
    exitCode,
  });
  const kustomize = { dir: small.path, command: [program("kustomize"), "build", "app"] };
  for (const format of ["text", "json"]) {
    compare(`${SIZE} workloads, ${outcome}, ${format} | \`kustomize build\``, fit(small, format), kustomize);
  }
  compare(`${LARGE} workloads, ${outcome}, json | ${SIZE} workloads`, fit(large, "json"), fit(small, "json"));
}
