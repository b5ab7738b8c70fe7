import { type Command, InvalidArgumentError, Option } from "commander";
import { add } from "../advice/verbs/add.ts";
import { parseAssignments } from "../advice/verbs/assignments.ts";
import { grant, grantToFleet } from "../advice/verbs/grant.ts";
import { move } from "../advice/verbs/move.ts";
import { remove } from "../advice/verbs/remove.ts";
import { rename } from "../advice/verbs/rename.ts";
import { set, setFleetBudget } from "../advice/verbs/set.ts";
import type { Labels } from "../model/selector.ts";
import { type EditFlags, runEdit } from "./edit_run.ts";
import { examples, repeated, withBaseOptions, withHistoryOptions, withUsageOptions } from "./options.ts";

const NAME = "a tenant or a namespace; write tenant/NAME or ns/NAME if both have that name";

const EXAMPLES = {
  set: "allot edit set payments cpu=48 memory=192Gi",
  grant: 'allot edit grant ns/payments-batch cpu=4 --until 2030-01-31 --reason "year-end close"',
  add: "allot edit add ns/payments-qa --to payments --profile small",
  move: "allot edit move ns/payments-batch --to search --with-budget",
  rename: "allot edit rename tenant/search discovery",
  remove: "allot edit remove ns/payments-qa",
};

export function addEdit(program: Command): void {
  const edit = program.command("edit").description("change a budget, a grant or the tree in place, and show the plan")
    .addHelpText("after", examples(...Object.values(EXAMPLES)));
  const verb = (name: keyof typeof EXAMPLES, description: string): Command =>
    edit.command(name).description(description).addHelpText("after", examples(EXAMPLES[name]));

  verb("set", "set a budget or a ceiling").argument("<NAME>", NAME)
    .argument("<KEY=QUANTITY...>", "the numbers to write; grants come on top of them")
    .option("--ceiling", "set the ceiling instead of the budget")
    .addOption(new Option("--fleet", "set the budget over all of its clusters").conflicts(["cluster", "ceiling"]))
    .action((name: string, texts: string[], flags: EditFlags & { ceiling?: boolean }) => {
      const amounts = parseAssignments(texts);
      if (flags.fleet) return runEdit(flags, (from) => setFleetBudget(from, name, amounts));
      return runEdit(flags, (from) => set(from, name, amounts, flags.ceiling ? "ceiling" : "budget"));
    });
  verb("grant", "add to a budget or ceiling until a date").argument("<NAME>", NAME)
    .argument("<KEY=QUANTITY...>", "the amounts to add")
    .requiredOption("--until <DATE>", "its last day, in UTC")
    .requiredOption("--reason <TEXT>", "why it is needed")
    .addOption(new Option("--fleet", "add to the budget over all of its clusters").conflicts("cluster"))
    .action((name: string, texts: string[], flags: EditFlags & { until: string; reason: string }) => {
      const amounts = parseAssignments(texts);
      return runEdit(flags, (from) => (flags.fleet ? grantToFleet : grant)(from, name, amounts, flags));
    });
  verb("add", "add a namespace or a tenant").argument("<KIND/NAME>", "ns/NAME or tenant/NAME")
    .requiredOption("--to <TENANT>", "the tenant to put it in")
    .option("--profile <PROFILE>", "the Profile that it takes its budget from")
    .option("--owner <OWNER>", "an owner of the new tenant; may repeat", repeated)
    .option("--label <KEY=VALUE>", "a label of the new tenant; may repeat", parseLabel)
    .action((name: string, flags: EditFlags & { to: string; owner?: string[]; label?: Labels }) =>
      runEdit(flags, (from) => add(from, name, { ...flags, owners: flags.owner, labels: flags.label }))
    );
  verb("move", "move a namespace or a tenant to another tenant").argument("<NAME>", NAME)
    .requiredOption("--to <TENANT>", "its new parent")
    .option("--with-budget", "take its budget from the tenants that it leaves, and give it to those that it enters")
    .action((name: string, flags: EditFlags & { to: string; withBudget?: boolean }) =>
      runEdit(flags, (from) => move(from, name, flags.to, flags.withBudget === true))
    );
  verb("rename", "rename a tenant, with its file and its children's parent").argument("<OLD>", "tenant/NAME")
    .argument("<NEW>", "its new name")
    .action((old: string, name: string, flags: EditFlags) => runEdit(flags, (from) => rename(from, old, name)));
  verb("remove", "remove a namespace or a tenant").argument("<NAME>", NAME)
    .action((name: string, flags: EditFlags) => runEdit(flags, (from) => remove(from, name, flags.force === true)));

  for (const command of edit.commands) {
    command.option("--dry-run", "show the plan, and write nothing")
      .option("--force", "write the edit even if the gate would refuse it")
      .option("--all", "list every finding and change, instead of collapsing repeated ones")
      .optionsGroup("Input:").option("--dir <DIR>", "the cluster's folder", ".");
    withBaseOptions(withHistoryOptions(withUsageOptions(command)))
      .option("--root <FOLDER>", "the top of the repository, if it has no .git");
  }
}

function parseLabel(text: string, earlier: Labels | undefined): Labels {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError("Write it like cost-center=2100.");
  return { ...earlier, [key]: value! };
}
