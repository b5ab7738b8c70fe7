/** Finds the budgets and ceilings that give namespaces higher limits. It is pure. */
import { DryRun, whyNotEditable } from "../advice/dry_run.ts";
import { type AmountEdit, withBudget } from "../advice/edit.ts";
import { divisionBehind } from "../advice/fleet_layout.ts";
import { makeRoom } from "../advice/make_room.ts";
import { isBudgetError } from "../advice/budget_errors.ts";
import { type EditJson, editJson } from "../advice/suggestion.ts";
import { judgeAll } from "../gate/fleet/judge_fleet.ts";
import type { Inputs } from "../gate/inputs.ts";
import type { Account } from "../model/account.ts";
import type { Finding } from "../model/finding.ts";
import type { Ledger } from "../model/ledger.ts";
import { isUnder, max } from "../model/limit.ts";
import { placementsOf, poolsOf } from "../model/pools.ts";
import { ancestorsOf, type NamespaceNode } from "../model/tree.ts";
import type { Usage } from "../model/usage.ts";
import { listOf } from "../text/wording.ts";

/** An amount that a namespace must be able to use. */
export interface Goal {
  readonly namespace: string;
  readonly key: string;
  readonly to: bigint;
}

/** In a pool, the amount must also be available. */
export function unreached(goals: readonly Goal[], ledger: Ledger): Goal[] {
  const placements = placementsOf(poolsOf(ledger));
  return goals.filter(({ namespace, key, to }) => {
    const [node, account] = [ledger.tree.namespaces.get(namespace)!, ledger.accounts.get(key)!];
    return isUnder(placements.get(namespace)?.member.keys.includes(key) ? account.live(node) : account.limit(node), to);
  });
}

/**
 * Returns the edits, or why there are none. Each namespace is taken to use its goal already, so that `makeRoom` finds
 * the room above it as it does for any other usage, and never takes that room from the namespace itself. `kept`
 * is room that other namespaces have, and must not lose.
 */
export function searchRaise(
  before: DryRun,
  goals: readonly Goal[],
  pins: readonly AmountEdit[],
  kept: readonly Goal[],
): EditJson[] | string {
  let from = new DryRun(judgeAll(asIfUsed(before, [...goals, ...kept])), undefined, before.cluster).with(pins);
  const edits = pins.map((edit) => editJson(edit));
  // Raising a limit also raises the request that a ratio derives from it, which may be enough for that request.
  for (const ofLimits of [true, false]) {
    const own = ownEditsFor(goals.filter(({ key }) => key.startsWith("limits.") === ofLimits), from.verdict.ledger);
    const obstacle = own.map((edit) => whyNotEditable(from, edit)).find(Boolean);
    if (obstacle !== undefined) return obstacle;
    edits.push(...own.map((edit) => editJson(edit)));
    from = from.with(own);
  }
  const subjectOf = ({ tenant, namespace, resource }: Finding): string => [tenant, namespace, resource].join(" ");
  const caused = new Set(from.worseThan(before).map(subjectOf));
  const { suggestions, result, obstacles } = makeRoom(from, from.errors.filter((each) => !caused.has(subjectOf(each))));
  const unfixed = result.worseThan(before).find(isBudgetError);
  const missed = unreached(goals, result.verdict.ledger)[0] ??
    (unfixed && (goals.find(({ key }) => key === unfixed.resource) ?? goals[0]));
  if (missed === undefined) return [...edits, ...suggestions.flatMap((each) => each.edits)];
  return obstacles[0] ?? lackOfRoom(missed, before.verdict.ledger);
}

/**
 * A new promise in one cluster draws more of a fleet budget to that cluster than it needs. These edits keep the budgets
 * above the namespaces as they are there, so that the other clusters keep theirs.
 */
export function pinsFor({ head, cluster, verdict: { ledger } }: DryRun, goals: readonly Goal[]): AmountEdit[] {
  return [...Map.groupBy(goals, ({ key }) => key)].flatMap(([key, own]) =>
    [...new Set(own.flatMap(({ namespace }) => [...ancestorsOf(ledger.tree.namespaces.get(namespace)!)]))]
      .filter((node) => divisionBehind(head, cluster, node, key) !== undefined)
      .map((node) => ({ node, field: "budget", key, value: ledger.accounts.get(key)!.budget(node) }))
  );
}

/** One namespace's new budget shrinks its neighbours' shares, so the goals are gone through until none adds an edit. */
function ownEditsFor(goals: readonly Goal[], { accounts, tree }: Ledger): AmountEdit[] {
  return [...Map.groupBy(goals, ({ key }) => key)].flatMap(([key, own]) => {
    const edits: AmountEdit[] = [];
    for (let account = accounts.get(key)!;;) {
      const more = own.flatMap(({ namespace, to }) => ownEdits(account, tree.namespaces.get(namespace)!, to));
      if (more.length === 0) return edits;
      edits.push(...more);
      account = account.with(more);
    }
  });
}

/** First its own cap rises. A share of the spare that is still too small then becomes a budget. */
function ownEdits(account: Account, node: NamespaceNode, value: bigint): AmountEdit[] {
  const { key } = account;
  if (node.selected || !isUnder(account.limit(node), value)) return [];
  if (isUnder(account.cap(node), value)) {
    return [{ node, field: node.ceiling.has(key) ? "ceiling" : "budget", key, value }];
  }
  return node.parent.sharing === "Split" ? withBudget(account, node, value) : [];
}

function asIfUsed({ whole: { inputs }, verdict: { ledger }, cluster }: DryRun, goals: readonly Goal[]): Inputs {
  const real: Usage = ledger.usage ?? { namespaces: new Map(), listsNamespaces: false, machines: [], stamps: [] };
  const namespaces = new Map(real.namespaces);
  for (const { namespace: name, key, to } of goals) {
    const observed = namespaces.get(name) ?? { name, terminating: false, used: new Map(), quotas: [], limitRanges: [] };
    const { usageKey } = ledger.accounts.get(key)!;
    const used = new Map(observed.used).set(usageKey, max(to, observed.used.get(usageKey) ?? 0n));
    namespaces.set(name, { ...observed, used });
  }
  // A goal includes the room for rollouts, which must not be asked for again on top of it.
  const { runningIn } = real;
  const hasGoal = (name: string): boolean => goals.some(({ namespace }) => namespace === name);
  const usage: Usage = {
    ...real,
    namespaces,
    runningIn: runningIn && ((name) => hasGoal(name) ? undefined : runningIn(name)),
  };
  if (inputs.fleet === undefined) return { ...inputs, usage };
  return { ...inputs, fleet: { ...inputs.fleet, clusters: new Map(inputs.fleet.clusters).set(cluster!, { usage }) } };
}

function lackOfRoom({ namespace, key }: Goal, { tree }: Ledger): string {
  const { name, declared: { owners } } = [...ancestorsOf(tree.namespaces.get(namespace)!)].at(-1)!;
  const who = owners.length > 0 ? listOf(owners, 8, "or") : "its owners";
  return `allot did not find enough unused ${key} under ${name}, so ask ${who} for more capacity`;
}
