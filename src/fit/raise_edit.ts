/** Turns the limits that namespaces need into `allot edit` commands, each of which has been tried in memory. */
import { join } from "shlex";
import { assessEdit } from "../advice/assess_edit.ts";
import { DryRun } from "../advice/dry_run.ts";
import type { AmountEdit } from "../advice/edit.ts";
import { divisionBehind } from "../advice/fleet_layout.ts";
import type { EditJson } from "../advice/suggestion.ts";
import { parseAssignments } from "../advice/verbs/assignments.ts";
import { set } from "../advice/verbs/set.ts";
import { Failure } from "../failure.ts";
import type { Approval } from "../gate/change/approvals.ts";
import { withEveryCluster } from "../gate/fleet/each_cluster.ts";
import { judgeAll } from "../gate/fleet/judge_fleet.ts";
import type { Inputs } from "../gate/inputs.ts";
import { placeOf } from "../gate/shortfall/blame.ts";
import { type Finding, isError } from "../model/finding.ts";
import type { Place } from "../model/place.ts";
import { parseQuantity, type Quantity } from "../model/quantity.ts";
import { headlineOf, listOf } from "../text/wording.ts";
import { roomsToKeep, warningsOn } from "./neighbours.ts";
import { type Goal, pinsFor, searchRaise, unreached } from "./raise_search.ts";
import type { Bound } from "./rules.ts";
import type { Raise } from "./ways_out.ts";
import { inWholeUnits } from "../model/rounding.ts";

/** Declarations to try an edit of. `loadCluster` gives them. */
export interface Editable {
  /** In a fleet, those of the whole fleet. */
  readonly inputs: Inputs;
  /** In a fleet, the cluster that the edit is for. */
  readonly cluster?: string;
  /** They lead `allot edit` to the same files and usage. Absent if the declarations are not files on disk. */
  readonly flags?: readonly string[];
  /** DIR, from the top of its repository. */
  readonly folder: string;
}

export interface RaiseEdit {
  /** For a POSIX shell, to be run in this order from the working directory. Absent if a clone is needed first. */
  readonly commands?: readonly string[];
  /** The same for the top of any clone of the declarations. */
  readonly commandsInClone: readonly string[];
  /** What the gate asks of these edits as one change. One that is not `required` is a team's own business. */
  readonly approvals: readonly Approval[];
  /** The other tenants and namespaces whose budgets fall to make the room. */
  readonly donors: readonly string[];
  /** The tenants whose budget in this cluster then no longer comes from their fleet budget. */
  readonly pinned: readonly string[];
  /** The harm that the edit does, or may do, to other namespaces. */
  readonly warnings: readonly string[];
}

/** A quota that is too low. */
export interface QuotaRaise extends Goal {
  readonly bound: Bound;
  /** Where its limit is declared. Absent for a quota that `allot edit` does not change. */
  readonly place?: Place;
}

export interface RaisePlan {
  readonly raises: readonly QuotaRaise[];
  /** It makes all the raises that have a `place`. */
  readonly edit?: RaiseEdit;
  /** Why there is no `edit`, although a raise has a `place`. */
  readonly obstacle?: string;
}

/** Each step runs the gate a few times, and nobody would paste more commands than this. */
const MAX_STEPS = 20;
const TOO_MANY = `it would take more than ${MAX_STEPS} commands, so edit the declarations by hand`;

/** One `allot edit set`. */
interface Step {
  readonly name: string;
  readonly field: "budget" | "ceiling";
  readonly isLowering: boolean;
  readonly assignments: readonly string[];
}

/** One plan serves all the namespaces, because they may draw on the same room. Undefined if nothing must rise. */
export function planRaise(
  needed: Iterable<readonly [namespace: string, raises: readonly Raise[]]>,
  editable: Editable | undefined,
): RaisePlan | undefined {
  const raises = [...needed].flatMap(([namespace, own]) => own.flatMap((raise) => quotaRaisesOf(namespace, raise)));
  const goals = raises.flatMap(({ namespace, bound: { declared }, to }) =>
    declared ? { namespace, key: declared.account.key, to } : []
  );
  if (goals.length === 0 || editable === undefined) return raises.length > 0 ? { raises } : undefined;
  try {
    const edit = editFor(goals, editable);
    return typeof edit === "string" ? { raises, obstacle: edit } : { raises, edit };
  } catch (error) {
    if (error instanceof Failure) return { raises, obstacle: error.message };
    throw error;
  }
}

function quotaRaisesOf(namespace: string, { limit: { key, bounds }, to }: Raise): QuotaRaise[] {
  const tooLow = bounds.filter(({ amount }) => amount < to);
  // A pool never leaves a namespace more than its own limit. If that is all it leaves, the pool is not in the way.
  return tooLow.filter(({ pool, amount, declared }) =>
    pool === undefined || !declared || !tooLow.some((own) => own.declared && !own.pool && own.amount === amount)
  ).map((bound) => {
    const { node, account } = bound.declared ?? {};
    const place = node && placeOf(node, account!.declaredCap(node));
    return { namespace, key, bound, place, to: inWholeUnits(key, to) };
  });
}

function editFor(goals: readonly Goal[], editable: Editable): RaiseEdit | string {
  if (new Set(goals.map(({ namespace }) => namespace)).size > MAX_STEPS) return TOO_MANY;
  const { inputs, cluster } = editable;
  const before = new DryRun(judgeAll({ ...withEveryCluster(inputs), skipsSearches: true }), undefined, cluster);
  const plain = tried(goals, editable, before, []);
  const pins = typeof plain === "string" ? pinsFor(before, goals) : [];
  return pins.length === 0 ? plain : tried(goals, editable, before, pins);
}

function tried(
  goals: readonly Goal[],
  editable: Editable,
  before: DryRun,
  pins: readonly AmountEdit[],
  kept: readonly Goal[] = [],
): RaiseEdit | string {
  const { inputs, cluster, flags, folder } = editable;
  const edits = searchRaise(before, goals, pins, kept);
  if (typeof edits === "string") return edits;
  const steps = stepsOf(edits, before);
  if (steps.length > MAX_STEPS) return TOO_MANY;
  let after = before;
  for (const { name, field, assignments } of steps) {
    const verb = (from: DryRun): ReturnType<typeof set> => set(from, name, parseAssignments(assignments), field);
    const { result, introduced } = assessEdit({ ...inputs, head: after.head }, (from) => verb(from.in(cluster)));
    const error = introduced.find(isError);
    if (error !== undefined) return refusedWith(error);
    after = result;
  }
  const base = { ref: "the present files", commit: "", repository: inputs.head, isUnchanged: () => false };
  const change = new DryRun(judgeAll({ ...after.whole.inputs, base }), undefined, cluster);
  const [error] = change.worseThan(before);
  if (error !== undefined) return refusedWith(error);
  if (unreached(goals, change.verdict.ledger).length > 0) return "allot found no edit that gives it that much";
  const blocked = roomsToKeep(before.verdict.ledger, change.verdict.ledger);
  if (blocked.length > 0 && kept.length === 0) {
    const sparing = tried(goals, editable, before, pins, blocked);
    if (typeof sparing !== "string") return sparing;
  }
  const commandsWith = (more: readonly string[]): string[] =>
    steps.map(({ name, field, assignments }) =>
      join([
        ...["allot", "edit", "set", name, ...assignments],
        ...field === "ceiling" ? ["--ceiling"] : [],
        ...cluster === undefined ? [] : ["--cluster", cluster],
        ...more,
      ])
    );
  return {
    commands: flags && commandsWith(flags),
    commandsInClone: commandsWith(folder === "" ? [] : ["--dir", folder]),
    approvals: change.whole.approvals,
    pinned: [
      ...new Set(
        edits.flatMap(({ tenant, namespace, resource }) =>
          namespace === undefined && divisionBehind(inputs.head, cluster, { kind: "tenant", name: tenant! }, resource!)
            ? tenant!
            : []
        ),
      ),
    ],
    warnings: warningsOn(before.verdict.ledger, change.verdict.ledger, blocked),
    donors: [...new Set(steps.filter(({ isLowering }) => isLowering).map(({ name }) => name))],
  };
}

function refusedWith(error: Finding): string {
  const where = error.clusters === undefined ? "" : ` in ${listOf(error.clusters)}`;
  return `the gate would refuse it with ${error.code}${where}: ${headlineOf(error)}`;
}

/**
 * `allot edit` refuses a step that leaves an error, so room is freed from the leaves up, and then handed from the root
 * down. A budget never passes its ceiling on the way.
 */
function stepsOf(edits: readonly EditJson[], { verdict: { ledger: { tree } } }: DryRun): Step[] {
  const valueOf = (text: string): bigint => (parseQuantity(text) as Quantity).value;
  // Of several edits to one value, the last counts.
  const last = new Map(edits.map((each) => [[each.tenant, each.namespace, each.field, each.resource].join(" "), each]));
  const singles = [...last.values()].map(({ tenant, namespace, resource, after, written, ...edit }) => {
    const node = namespace === undefined ? tree.tenants.get(tenant!)! : tree.namespaces.get(namespace)!;
    const field = edit.field as Step["field"];
    const isLowering = valueOf(after!) < (node[field].get(resource!)?.value ?? 0n);
    const position = 2 * node.index + (field === "ceiling" ? 1 : 2);
    const name = `${namespace === undefined ? "tenant" : "ns"}/${node.name}`;
    return {
      name,
      field,
      isLowering,
      order: isLowering ? -position : position,
      text: `${resource}=${written ?? after}`,
    };
  });
  return [...Map.groupBy(singles.sort((a, b) => a.order - b.order), ({ order }) => order).values()]
    .map((same) => ({ ...same[0]!, assignments: same.map(({ text }) => text) }));
}
