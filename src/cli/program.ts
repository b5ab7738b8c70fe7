import { Command, CommanderError } from "commander";
import { Failure, reasonOf } from "../failure.ts";
import { redact } from "../source/redact.ts";
import { VERSION } from "../version.ts";
import { addCheck } from "./check.ts";
import { addCompletion } from "./completion.ts";
import { addExplain } from "./explain.ts";
import { addImport } from "./import.ts";
import { addInit } from "./init.ts";
import { addInstall } from "./install.ts";
import { examples } from "./options.ts";
import { addPublish } from "./publish.ts";
import { addRender } from "./render.ts";
import { addReport } from "./report.ts";
import { addSchema } from "./schema.ts";
import { addSnapshot } from "./snapshot.ts";
import { addSuggest } from "./suggest.ts";
import { EXIT, stderr, stdout } from "./terminal.ts";
import { addTree } from "./tree.ts";
import { addWatch } from "./watch.ts";

/** In the order of the help. Each loads what it needs only when it runs. */
const COMMANDS: readonly ((program: Command) => void)[] = [
  addRender,
  addCheck,
  addTree,
  addExplain,
  addSuggest,
  addReport,
  addPublish,
  addSnapshot,
  addWatch,
  addInstall,
  addInit,
  addImport,
  addSchema,
  addCompletion,
];

export function createProgram(): Command {
  const program = new Command("allot")
    .description("Turns tenant declarations in Git into Kubernetes ResourceQuotas, within hierarchical budgets.")
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError("Add --help for the usage.")
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(redact(text)) })
    .addHelpText(
      "after",
      `${examples("allot init demo && allot tree demo")}\n\nExit: 0 passed, 1 an error finding, 2 could not run.`,
    );
  for (const add of COMMANDS) add(program);
  return program;
}

/** Runs one command line, and leaves its outcome in `Deno.exitCode`. */
export async function run(args: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    Deno.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.passed : EXIT.couldNotRun;
    if (!(error instanceof CommanderError)) stderr.write(`allot: ${redact(describe(error))}\n`);
  }
}

function describe(error: unknown): string {
  if (error instanceof Failure || error instanceof Deno.errors.NotCapable) return error.message;
  if (
    Deno.permissions.querySync({ name: "env", variable: "ALLOT_DEBUG" }).state === "granted" &&
    Deno.env.get("ALLOT_DEBUG")
  ) {
    return Deno.inspect(error);
  }
  const isFromSystem = error instanceof Error && /\(os error \d+\)/.test(error.message);
  return isFromSystem ? error.message : `${reasonOf(error)}\nthis is a fault in allot; ALLOT_DEBUG=1 shows where`;
}
