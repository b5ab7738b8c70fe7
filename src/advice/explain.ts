/** Where a node's limits come from, and how much more it could have. The fields are public, as `explain`'s JSON. */
import { placeOf, sourceOfLimit } from "../gate/shortfall/blame.ts";
import type { Verdict } from "../gate/judge.ts";
import type { RuleContext } from "../gate/rule_context.ts";
import { newlyRefusesBarePod } from "../gate/rules/unusable_defaults.ts";
import { BudgetSearch, describeHarm, EXCESSES } from "../gate/shortfall/budget_search.ts";
import { newPromiseOf } from "../gate/shortfall/new_promises.ts";
import type { Account } from "../model/account.ts";
import type { Amount } from "../model/declarations.ts";
import { type HistoryFigures, historyFiguresOf } from "../model/history_figures.ts";
import { formatAmount, unitOf } from "../model/key.ts";
import { isUnder, type Limit, tighter } from "../model/limit.ts";
import { factorText } from "../model/overcommit.ts";
import type { Position } from "../model/place.ts";
import { blocksRollout } from "../model/room_to_roll.ts";
import { ancestorsOf, type Node, subjectOf } from "../model/tree.ts";
import { type DivisionSteps, roomInFleetBudget, stepsBehind } from "./explain_fleet.ts";

/** A budget or a ceiling, with the place of the number behind it. */
export interface AmountSource extends Partial<Position> {
  readonly value: string;
  readonly file: string;
  readonly profile?: string;
  /** The part of `value` that grants add. */
  readonly granted?: string;
  /** Set if `value` is a request that was derived by dividing the limit at this place by this ratio. */
  readonly ratio?: string;
  /** Set if `value` is what a root really has, times this factor. `granted` and `ratio` then describe `real`. */
  readonly real?: string;
  readonly overcommit?: string;
}

/** One node on the way down from the root. */
export interface Level {
  readonly kind: Node["kind"];
  readonly name: string;
  readonly budget?: AmountSource;
  readonly ceiling?: AmountSource;
  /** Set if `budget` is derived from a fleet budget. */
  readonly fleet?: DivisionSteps;
  readonly limit?: string;
  /** How the limit was computed, if it is not simply the node's own budget or ceiling. */
  readonly derivation?: string;
  /** True if this level's budget or ceiling is what limits the node that is being explained. */
  readonly binds: boolean;
}

export interface ResourceExplanation extends HistoryFigures {
  readonly limit?: string;
  /** Only for an overcommitted root: what it really has. */
  readonly real?: string;
  /** Absent if the snapshot does not show it. */
  readonly used?: string;
  readonly available?: string;
  readonly levels: readonly Level[];
  /** The largest budget that the ancestors' limits and the neighbours' usage allow. Absent if nothing limits it. */
  readonly most?: string;
  /** What a budget over `most` would do. */
  readonly beyond?: string;
}

export interface Explanation extends Partial<Position> {
  /** Only in a fleet. */
  readonly cluster?: string;
  readonly tenant: string;
  readonly namespace?: string;
  readonly file: string;
  /** Its ancestors, from the root down. */
  readonly path: readonly string[];
  /** The Checks and CapacityClasses that a larger budget must also pass. */
  readonly checks: readonly string[];
  readonly classes: readonly string[];
  readonly resources: Readonly<Record<string, ResourceExplanation>>;
}

/** Explains one resource or, without `key`, every resource that limits the node. */
export function explain(context: Verdict, node: Node, key?: string): Explanation {
  const accounts = [...context.ledger.accounts.values()]
    .filter((account) => key === undefined ? account.limit(node) !== null : account.key === key);
  const tenants = [...node.kind === "tenant" ? [node] : [], ...ancestorsOf(node)];
  const { place } = node.declared;
  return {
    cluster: context.inputs.head.fleet && context.settings.cluster,
    ...subjectOf(node),
    file: place.file,
    ...place.position,
    path: [...ancestorsOf(node)].map(({ name }) => name).reverse(),
    checks: tenants[0]!.checks.map(({ name }) => name),
    classes: [...new Set(tenants.flatMap(({ declared }) => declared.capacity.map((draw) => draw.class)))],
    resources: Object.fromEntries(accounts.map((account) => [account.key, explainResource(context, account, node)])),
  };
}

function explainResource(context: Verdict, account: Account, node: Node): ResourceExplanation {
  const show = (value: Limit): string | undefined => value === null ? undefined : formatAmount(account.key, value);
  const source = account.limit(node) === null ? undefined : sourceOfLimit(account, node);
  return {
    limit: account.limitText(node),
    real: account.declaredCap(node)?.overcommit?.real.text,
    used: account.isKnown(node) ? show(account.used(node)) : undefined,
    available: show(account.available(node)),
    ...context.history && historyFiguresOf(account, context.history, node, context.now),
    levels: [node, ...ancestorsOf(node)].reverse().map((level) => ({
      kind: level.kind,
      name: level.name,
      budget: sourceOf(account.key, level, level.budget.get(account.key)),
      ceiling: sourceOf(account.key, level, level.ceiling.get(account.key)),
      fleet: stepsBehind(context.inputs.head, level, account.key),
      limit: account.limitText(level),
      derivation: derivationOf(account, level),
      binds: level === source,
    })),
    ...headroomOf(context, account, node),
  };
}

function sourceOf(key: string, node: Node, amount: Amount | undefined): AmountSource | undefined {
  if (amount === undefined) return undefined;
  const { text, place, granted, ratio, overcommit } = amount;
  const isOwn = placeOf(node, amount) === place;
  return {
    value: text,
    file: place.file,
    ...place.position,
    profile: isOwn ? undefined : (node.declared.profile ?? node.parent?.namespaceProfile)?.name,
    granted: granted === undefined || ratio !== undefined ? undefined : formatAmount(key, granted),
    ratio: ratio === undefined ? undefined : String(Number(ratio) / 1000),
    real: overcommit?.real.text,
    overcommit: overcommit && factorText(overcommit.factor),
  };
}

function derivationOf(account: Account, node: Node): string | undefined {
  const { parent } = node;
  if (parent === undefined || !isUnder(account.limit(node), account.cap(node))) return undefined;
  const show = (value: bigint): string => formatAmount(account.key, value);
  const [floor, spare] = [
    account.floor(node),
    `the ${show(account.spare(parent)!)} that ${parent.name} has not promised`,
  ];
  const kept = floor === 0n ? "" : `${show(floor)} reserved for it, and `;
  if (parent.sharing !== "Split") return `${kept}all of ${spare}, because its sharing is ${parent.sharing}`;
  if (!isUnder(account.limit(node), account.want(node))) return "all that its members can use";
  const sharers = parent.members.filter((member) => isUnder(account.floor(member), account.want(member)));
  const weights = sharers.reduce((sum, { weight }) => sum + weight, 0);
  if (sharers.length === 1) return `${kept}all of ${spare}`;
  return `${kept}${show(account.limit(node)! - floor)} of ${spare}, at weight ${node.weight} of ${weights}`;
}

/** The largest budget for a node that harms no other node. Returns undefined if no ancestor has a limit. */
export function largestBudgetFor({ comparison }: RuleContext, account: Account, node: Node): bigint | undefined {
  const lowestCap = [...ancestorsOf(node)].reduce((least: Limit, tenant) => tighter(least, account.cap(tenant)), null);
  return lowestCap === null ? undefined : new BudgetSearch(account, node, comparison).largestUpTo(lowestCap);
}

function headroomOf(context: Verdict, account: Account, node: Node): Pick<ResourceExplanation, "most" | "beyond"> {
  const most = node.kind === "namespace" && node.selected ? undefined : largestBudgetFor(context, account, node);
  const room = roomInFleetBudget(context.inputs.head, node, account.key);
  if (room !== undefined && isUnder(room, most ?? null)) {
    return { most: formatAmount(account.key, room), beyond: "exceed its fleet budget" };
  }
  if (most === undefined) return {};
  const { tree, key } = account;
  const [fits, fails] = [most, most + unitOf(key)].map((value) => account.with([{ node, field: "budget", value }]));
  const harms = EXCESSES.flatMap((excess) => {
    const other = tree.nodes.findLast((each) => fails![excess](each) > fits![excess](each));
    return other === undefined ? [] : describeHarm(excess, other);
  });
  const refuses = (trial: Account, each: Node): boolean => newlyRefusesBarePod(trial, each, context.comparison);
  const refusing = tree.nodes.findLast((each) => refuses(fails!, each) && !refuses(fits!, each));
  const full = tree.roots.find((root) =>
    newPromiseOf(fails!, root, context.comparison, account) && !newPromiseOf(fits!, root, context.comparison, account)
  );
  const stuck = tree.nodes.findLast((each) => blocksRollout(fails!, fits!, each));
  return {
    most: formatAmount(key, most),
    beyond: harms[0] ?? (refusing && describeHarm("unusable-defaults", refusing)) ??
      (full && describeHarm("nearly-full", full)) ?? (stuck && describeHarm("blocks-rollout", stuck)),
  };
}
