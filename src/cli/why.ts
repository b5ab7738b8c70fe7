import { type Command, Option } from "commander";
import { jsonText } from "../reports/json.ts";
import { DEFAULT_NAMESPACE } from "../watcher/install/defaults.ts";
import type { WhyOptions } from "../why/run.ts";
import { duration, parseNamespace, withClusterOptions } from "./cluster_options.ts";
import { examples, formatOption } from "./options.ts";
import { EXIT, stdout } from "./terminal.ts";

interface WhyFlags extends WhyOptions {
  readonly format: "text" | "json";
  readonly namespace?: string;
  readonly all?: boolean;
}

const HELP = examples("allot why shop", "allot why shop --dir ../quotas") +
  "\n\nExit codes: 0 no quota, pool or LimitRange refuses anything, 1 one does, 2 allot could not run.";

export function addWhy(program: Command): void {
  const timeout = new Option("--timeout <DURATION>", "how long to wait for each answer of the cluster");
  withClusterOptions(
    program.command("why").description("say what the cluster is refusing in a namespace, and how to let it in")
      .argument("[NAMESPACE]", "by default, that of the kubeconfig's context", parseNamespace),
  )
    .option("-n, --namespace <NAME>", "the same as NAMESPACE, as kubectl takes it", parseNamespace)
    .addOption(timeout.argParser(duration(100)).default(30_000, "30s"))
    .option("--dir <DIR>", "the declarations, to name the line that sets a limit and the edit that raises it")
    .option("--cluster <NAME>", "if the declarations are a fleet, which of its clusters this is")
    .option("--lease-namespace <NAME>", "the namespace of the watcher's Lease", parseNamespace, DEFAULT_NAMESPACE)
    .addOption(formatOption("text", "json"))
    .option("--all", "list every workload, and what uses each limit")
    .addHelpText("after", HELP)
    .action(async (namespace: string | undefined, flags: WhyFlags) => {
      // Imported here so that `allot --help` and completion do not wait for the Kubernetes client to load.
      const [{ runWhy }, { whyJson }, { whyText }] = await Promise.all([
        import("../why/run.ts"),
        import("../reports/why/json.ts"),
        import("../reports/why/text.ts"),
      ]);
      const why = await runWhy(namespace ?? flags.namespace, flags);
      stdout.write(flags.format === "json" ? jsonText(whyJson(why)) : whyText(why, stdout.style, flags.all === true));
      Deno.exitCode = why.ok ? EXIT.passed : EXIT.refused;
    });
}
