import { type Command, InvalidArgumentError, Option } from "commander";
import { LIMITS } from "../limits.ts";
import type { Labels } from "../model/selector.ts";
import { countOf } from "../text/wording.ts";
import { takeHistory } from "../usage/history/take_history.ts";
import { writeHistory } from "../usage/history/write_history.ts";
import { duration } from "./cluster_options.ts";
import { type PrometheusFlags, prometheusOf, TOKEN_VARIABLE } from "./history_server.ts";
import { examples, parseNow, repeated } from "./options.ts";
import { save } from "./save.ts";
import { stderr, stdout, warn } from "./terminal.ts";
import { timeText } from "../model/time.ts";

interface HistoryFlags extends PrometheusFlags {
  readonly out?: string;
  readonly days: number;
  readonly cluster?: string;
  readonly selector?: Labels;
  readonly now?: number;
}

export function addHistory(program: Command): void {
  program.command("history").description("read each namespace's hourly peaks from Prometheus, for --history")
    .requiredOption("--prometheus <URL>", "a Prometheus, Thanos or Mimir that has the metrics of kube-state-metrics")
    .option("--days <N>", "how far back to read", parseDays, 14)
    .option("--out <FILE>", "write this file atomically, instead of printing the history")
    .option("--cluster <NAME>", "the cluster name to record in the history")
    .option(
      "--selector <LABEL=VALUE>",
      "read only the series with this label, such as cluster=prod; may repeat",
      parseSelector,
    )
    .option("--token-file <FILE>", `a bearer token; by default, the one in ${TOKEN_VARIABLE}`)
    .option("--header <NAME:VALUE>", "send this header too, such as X-Scope-OrgID; may repeat", repeated)
    .option("--ca-file <FILE>", "also trust the certificates in this PEM file")
    .addOption(
      new Option("--timeout <DURATION>", "the time limit for each query").argParser(duration(100)).default(
        120_000,
        "2m",
      ),
    )
    .option("--now <DATE>", "end the history at this time, instead of the present", parseNow)
    .addHelpText(
      "after",
      examples(
        "allot history --prometheus http://localhost:9090 --out history.json",
        "allot history --prometheus https://thanos.example.com --selector cluster=eu --cluster eu --out history/eu.json",
      ),
    )
    .action(async (flags: HistoryFlags) => {
      const { days, cluster, selector = {}, now = Date.now(), out = "-" } = flags;
      const history = await takeHistory(prometheusOf(flags), { days, now, selector, cluster, warn });
      const bytes = writeHistory(history);
      if (out === "-") return stdout.write(bytes);
      await save(out, bytes);
      const span = `${countOf(history.hours, "hour")} from ${timeText(history.start)}`;
      stderr.write(`${out}: ${countOf(history.namespaces.size, "namespace")} written, with ${span}\n`);
    });
}

function parseDays(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= LIMITS.historyDays) return Number(text);
  throw new InvalidArgumentError(`Write a whole number from 1 to ${LIMITS.historyDays}.`);
}

/** Quotes around the value, as PromQL has them, are allowed. */
function parseSelector(text: string, earlier: Labels | undefined): Labels {
  const [, name, value] = /^([a-zA-Z_]\w*)=(?![=~])(.*)$/s.exec(text) ?? [];
  if (name === undefined || /^("[^"]*"|[^"]*), *\w+=/.test(value!)) {
    throw new InvalidArgumentError("Write it like cluster=prod, and repeat the flag for more.");
  }
  return { ...earlier, [name]: value!.replace(/^"([^"]*)"$/, "$1") };
}
