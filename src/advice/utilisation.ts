/** Finds idle budgets and nearly full limits. Both need known usage: the peak of a history, or else a snapshot. */
import type { RuleContext } from "../gate/rule_context.ts";
import type { Account } from "../model/account.ts";
import { formatAmount, resourceOf, whyUnenforced } from "../model/key.ts";
import { isUnder, max } from "../model/limit.ts";
import { overcommitOf } from "../model/overcommit.ts";
import { roundedUp, smallestRoundAmount } from "../model/rounding.ts";
import { DEFAULT_HEADROOM, sizeFor, withHeadroom } from "../model/sizing.ts";
import { labelOf, type Node, subtreeOf } from "../model/tree.ts";
import { amountAsWritten, type AmountEdit, withBudget } from "./edit.ts";
import { largestBudgetFor } from "./explain.ts";
import { PeakFloor } from "./peak_floor.ts";
import { raiseToFloors } from "./raise_to_floors.ts";
import { adviceOnGrantBeneath, temporaryGrants } from "./temporary_grants.ts";

export interface UtilisationIssue {
  readonly node: Node;
  readonly key: string;
  readonly message: string;
  /** Empty if no edit would help. */
  readonly edits: readonly AmountEdit[];
  /** A larger number is more urgent. It is comparable across resources. */
  readonly urgency: number;
}

/**
 * A search for the largest budget recomputes every node, so searches stop once their number times the nodes reaches
 * this.
 */
const MAX_SEARCH_NODES = 150_000;

/** The percentage that is added to a snapshot's usage, so that a limit of that size is 80% full. */
const SNAPSHOT_HEADROOM = 25;

export function enforcedAccounts({ ledger, history }: RuleContext): Account[] {
  const accounts = ledger.usage === undefined && history === undefined ? [] : [...ledger.accounts.values()];
  return accounts.filter(({ key }) => whyUnenforced(resourceOf(key)) === "");
}

/**
 * Budgets of which less than `percent` is used or promised. Roots are skipped, because no neighbour could use theirs.
 */
export function idleBudgets(context: RuleContext, percent: number, headroom?: number): UtilisationIssue[] {
  const floor = PeakFloor.of(context, headroom ?? DEFAULT_HEADROOM);
  return enforcedAccounts(context).flatMap((account) => {
    const { key, tree } = account;
    const idle = tree.nodes.filter((node) =>
      node.parent !== undefined && (floor?.canSize(account, node) ?? account.isKnown(node)) &&
      max(account.load(node), floor?.peak(account, node) ?? 0n) * 100n < account.budget(node) * BigInt(percent)
    );
    const whole = tree.roots.reduce((sum, root) => sum + account.floor(root), 1n);
    const lowered = floor ? budgetsByPeak(account, idle, floor) : loweredBudgets(account, idle, headroom);
    const notes = raiseToFloors(account, lowered, floor);
    return [...lowered].filter(([node, value]) => isWorthAnEdit(account, node, value)).map(([node, value]) => {
      const budget = account.budget(node);
      const message = `${labelOf(node)} reserves ${amountAsWritten(key, budget)} ${key} and ${
        describeUse(account, node, floor)
      }${notes.get(node) ?? ""}`;
      const edits = withBudget(account, node, value);
      return { node, key, message, edits, urgency: Number(budget - value) / Number(whole) };
    });
  });
}

function describeUse(account: Account, node: Node, floor: PeakFloor | undefined): string {
  const show = (value: bigint): string => formatAmount(account.key, value);
  const load = account.load(node);
  if (floor === undefined) return `${load === account.used(node) ? "uses" : "uses or has promised"} ${show(load)}`;
  const peak = floor.peak(account, node);
  return `peaked at ${show(peak)}${load > peak ? `; it uses or has promised ${show(load)}` : ""}` +
    floor.noteOnGrowth(account, node, withHeadroom(peak, floor.headroom));
}

/** What a tenant has promised gets no headroom, because its members' budgets have their own. */
function budgetsByPeak(account: Account, nodes: readonly Node[], floor: PeakFloor): Map<Node, bigint> {
  const { key } = account;
  return new Map(
    nodes.map((node) => {
      const least = roundedUp(key, max(account.load(node), floor.forecast(account, node)));
      const need = max(sizeFor(key, floor.peak(account, node), floor.headroom), least);
      return [node, need === 0n ? smallestRoundAmount(key) : need] as const;
    }).filter(([node, value]) => isWorthAnEdit(account, node, value)),
  );
}

function isWorthAnEdit(account: Account, node: Node, value: bigint): boolean {
  return value * 10n <= account.budget(node) * 9n;
}

/**
 * Proposes a lower budget for each node. A tenant's namespaces may share its budget by weight rather than by need, so
 * all proposals are tried together, and one that leaves a namespace too little headroom is raised for the next round.
 * An unused budget keeps a small amount, because a budget of 0 would forbid the resource.
 */
function loweredBudgets(account: Account, nodes: readonly Node[], headroom = SNAPSHOT_HEADROOM): Map<Node, bigint> {
  const { key, tree } = account;
  const budgets = new Map(nodes.map((node) => {
    return [node, account.load(node) === 0n ? smallestRoundAmount(key) : sizeFor(key, account.load(node), headroom)];
  }));
  for (let isSettled = false; !isSettled;) {
    for (const [node, value] of budgets) if (!isWorthAnEdit(account, node, value)) budgets.delete(node);
    const trial = account.with([...budgets].flatMap(([node, value]) => withBudget(account, node, value)));
    const isCrowded = (node: Node): boolean => {
      const [before, after] = [account.limit(node), trial.limit(node)];
      const isZero = after === 0n && node.kind === "namespace";
      const enough = account.used(node) * BigInt(100 + headroom) / 100n;
      return isUnder(after, before) && (isZero || isUnder(trial.bound(node), enough));
    };
    isSettled = true;
    for (const [node, value] of budgets) {
      if (!subtreeOf(tree, node).some(isCrowded)) continue;
      budgets.set(node, roundedUp(key, value + account.budget(node) / 10n + 1n));
      isSettled = false;
    }
  }
  return budgets;
}

export interface FullLimit {
  readonly account: Account;
  readonly node: Node;
  readonly bound: bigint;
  /** Whether `bound` is what an overcommitted root really has. */
  readonly isReal: boolean;
  readonly isEditable: boolean;
  /** The percentage that is used. */
  readonly urgency: number;
}

/**
 * Limits of which `percent` or more is used, the fullest first. With a `floor`, the peak counts as used, and a limit
 * that runs out counts as full.
 */
export function fullLimits(context: RuleContext, percent: number, floor?: PeakFloor): FullLimit[] {
  return enforcedAccounts(context).flatMap((account) =>
    account.tree.nodes.flatMap((node) => {
      const [bound, used] = [account.realBound(node), floor?.peak(account, node) ?? account.used(node)];
      if (bound === null || bound === 0n) return [];
      if (used * 100n < bound * BigInt(percent) && (floor?.forecast(account, node) ?? 0n) <= bound) return [];
      if (floor?.canSize(account, node) === false) return [];
      // If a namespace's limit is simply its tenant's whole limit, report only the tenant.
      const isTenants = node.kind === "namespace" && account.cap(node) === null && account.bound(node.parent) === bound;
      if (isTenants) return [];
      const isEditable = node.parent !== undefined && !(node.kind === "namespace" && node.selected);
      const isReal = overcommitOf(node, account.key) !== undefined;
      return [{ account, node, bound, isReal, isEditable, urgency: Number(used * 100n / bound) }];
    })
  ).sort((a, b) => b.urgency - a.urgency);
}

export function raisesByUsage(context: RuleContext, percent: number, headroom = SNAPSHOT_HEADROOM): UtilisationIssue[] {
  return fullLimits(context, percent).map(({ account, node, bound, isReal, isEditable, urgency }, i) => {
    const { key, tree } = account;
    const message = `${labelOf(node)} uses ${amountAsWritten(key, account.used(node))} of its ${
      amountAsWritten(key, bound)
    } ${isReal ? "real " : ""}${key} (${urgency}%)`;
    const issue = { node, key, message, edits: [], urgency };
    if (!isEditable || i * tree.nodes.length > MAX_SEARCH_NODES) return issue;
    const advice = adviceOnOwnGrant(node, key);
    if (advice !== undefined) return { ...issue, message: `${message}\nnot edited: ${advice}` };
    // The new limit must also be large enough not to count as full, which the headroom alone may not make it.
    const used = account.used(node);
    const wanted = max(sizeFor(key, used, headroom), roundedUp(key, used * 100n / BigInt(percent) + 1n));
    if (node.ceiling.get(key)?.value === bound) {
      return raising(account, issue, [{ node, field: "ceiling", key, value: wanted }]);
    }
    const most = largestBudgetFor(context, account, node) ?? wanted;
    if (most <= bound) return { ...issue, message: `${message}, and the tenants above it have no room for more` };
    return raising(account, issue, withBudget(account, node, most < wanted ? most : wanted));
  });
}

export function adviceOnOwnGrant(node: Node, key: string): string | undefined {
  const [grant] = temporaryGrants(node, key);
  return grant && `part of that limit ends on ${grant.until!.text}, so raise the grant if the need is temporary too`;
}

/** The issue with its edits, unless they would make a temporary grant beneath them last. */
export function raising(account: Account, issue: UtilisationIssue, edits: AmountEdit[]): UtilisationIssue {
  const advice = edits.map((edit) => adviceOnGrantBeneath(account, edit)).find(Boolean);
  return advice === undefined ? { ...issue, edits } : { ...issue, message: `${issue.message}\nnot edited: ${advice}` };
}
