import { Command, CommanderError } from "commander";
import { Failure, reasonOf } from "../failure.ts";
import { redact } from "../text/redact.ts";
import { VERSION } from "../version.ts";
import { examples } from "./options.ts";
import { EXIT, stderr, stdout } from "./terminal.ts";

type Loader = () => Promise<(program: Command) => void>;

/**
 * By job, in the order of the help. A run loads only the command that it names, and so needs only that command's
 * permissions.
 */
const COMMANDS: Readonly<Record<string, Readonly<Record<string, Loader>>>> = {
  "Start a repository:": {
    init: async () => (await import("./init.ts")).addInit,
    import: async () => (await import("./import.ts")).addImport,
  },
  "See the limits:": {
    tree: async () => (await import("./tree.ts")).addTree,
    explain: async () => (await import("./explain.ts")).addExplain,
    cost: async () => (await import("./cost.ts")).addCost,
    report: async () => (await import("./report.ts")).addReport,
  },
  "Change them:": {
    edit: async () => (await import("./edit.ts")).addEdit,
    suggest: async () => (await import("./suggest.ts")).addSuggest,
    expire: async () => (await import("./expire.ts")).addExpire,
  },
  "Judge a change:": {
    check: async () => (await import("./check.ts")).addCheck,
    ci: async () => (await import("./ci.ts")).addCi,
  },
  "Deliver it:": {
    render: async () => (await import("./render.ts")).addRender,
    publish: async () => (await import("./publish.ts")).addPublish,
  },
  "Work with the cluster:": {
    snapshot: async () => (await import("./snapshot.ts")).addSnapshot,
    history: async () => (await import("./history.ts")).addHistory,
    diff: async () => (await import("./diff.ts")).addDiff,
    install: async () => (await import("./install.ts")).addInstall,
    watch: async () => (await import("./watch.ts")).addWatch,
  },
  "Deploy under a quota:": {
    fit: async () => (await import("./fit.ts")).addFit,
    why: async () => (await import("./why.ts")).addWhy,
  },
  "Set up your tools:": {
    schema: async () => (await import("./schema.ts")).addSchema,
    completion: async () => (await import("./completion.ts")).addCompletion,
  },
};

/** Creates the program with only the named command. If `name` is not a command, it adds them all. */
export async function createProgram(name: string = ""): Promise<Command> {
  const program = new Command("allot")
    .description("Turns tenant declarations in Git into Kubernetes ResourceQuotas, within hierarchical budgets.")
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError("Add --help for the usage.")
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(redact(text)) })
    .addHelpText(
      "after",
      `${
        examples("allot init demo && allot tree demo")
      }\n\nExit codes: 0 passed, 1 at least one finding is an error, 2 allot could not run.`,
    );
  const all = Object.entries(COMMANDS).flatMap(([job, commands]) =>
    Object.entries(commands).map(([command, load]) => ({ job, command, load }))
  );
  const named = all.filter(({ command }) => command === name);
  const loaded = (named.length > 0 ? named : all).map(async ({ job, load }) => ({ job, add: await load() }));
  for (const { job, add } of await Promise.all(loaded)) add(program.commandsGroup(job));
  // Naming the help command puts it in the last group, and not in one of its own.
  program.helpCommand(true);
  return program;
}

/** Runs one command line, and sets `Deno.exitCode`. */
export async function run(args: readonly string[]): Promise<void> {
  try {
    await (await createProgram(args[0])).parseAsync(args, { from: "user" });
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
  // Deno throws a TypeError, not NotCapable, when it has no permission to read a module.
  const isFromSystem = error instanceof Error && /\(os error \d+\)|with the --allow-\w+ flag/.test(error.message);
  return isFromSystem
    ? error.message
    : `${reasonOf(error)}\nthis is a bug in allot; set ALLOT_DEBUG=1 to see the stack trace`;
}
