/** Finds idle budgets and nearly full limits. Both need known usage. */
import type { RuleContext } from "../gate/rule_context.ts";
import type { Account } from "../model/account.ts";
import { formatAmount, resourceOf, whyUnenforced } from "../model/key.ts";
import { isUnder, max } from "../model/limit.ts";
import { overcommitOf } from "../model/overcommit.ts";
import { roundedUp, smallestRoundAmount } from "../model/rounding.ts";
import { labelOf, type Node, subtreeOf } from "../model/tree.ts";
import { amountAsWritten, type AmountEdit, withBudget } from "./edit.ts";
import { largestBudgetFor } from "./explain.ts";
import { raiseForRollouts } from "./raise_for_rollouts.ts";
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

/** Adds a quarter to an amount, so that a limit of that size is 80% full. */
function withHeadroom(key: string, amount: bigint): bigint {
  return roundedUp(key, (amount * 5n + 3n) / 4n);
}

function enforcedAccounts({ ledger }: RuleContext): Account[] {
  const accounts = ledger.usage === undefined ? [] : [...ledger.accounts.values()];
  return accounts.filter(({ key }) => whyUnenforced(resourceOf(key)) === "");
}

/**
 * Budgets of which less than `percent` is used or promised. Roots are skipped, because no neighbour could use theirs.
 */
export function idleBudgets(context: RuleContext, percent: number): UtilisationIssue[] {
  return enforcedAccounts(context).flatMap((account) => {
    const { key, tree } = account;
    const idle = tree.nodes.filter((node) =>
      node.parent !== undefined && account.isKnown(node) &&
      account.load(node) * 100n < account.budget(node) * BigInt(percent)
    );
    const whole = tree.roots.reduce((sum, root) => sum + account.floor(root), 1n);
    const lowered = loweredBudgets(account, idle);
    const forRollouts = raiseForRollouts(account, lowered);
    return [...lowered].filter(([node, value]) => isWorthAnEdit(account, node, value)).map(([node, value]) => {
      const [budget, load] = [account.budget(node), account.load(node)];
      const verb = load === account.used(node) ? "uses" : "uses or has promised";
      const message = `${labelOf(node)} reserves ${amountAsWritten(key, budget)} ${key} and ${verb} ${
        formatAmount(key, load)
      }${forRollouts.get(node) ?? ""}`;
      const edits = withBudget(account, node, value);
      return { node, key, message, edits, urgency: Number(budget - value) / Number(whole) };
    });
  });
}

function isWorthAnEdit(account: Account, node: Node, value: bigint): boolean {
  return value * 10n <= account.budget(node) * 9n;
}

/**
 * Proposes a lower budget for each node. A tenant's namespaces may share its budget by weight rather than by need, so
 * all proposals are tried together, and one that leaves a namespace too little headroom is raised for the next round.
 * An unused budget keeps a small amount, because a budget of 0 would forbid the resource.
 */
function loweredBudgets(account: Account, nodes: readonly Node[]): Map<Node, bigint> {
  const { key, tree } = account;
  const budgets = new Map(nodes.map((node) => {
    return [node, account.load(node) === 0n ? smallestRoundAmount(key) : withHeadroom(key, account.load(node))];
  }));
  for (let isSettled = false; !isSettled;) {
    for (const [node, value] of budgets) if (!isWorthAnEdit(account, node, value)) budgets.delete(node);
    const trial = account.with([...budgets].flatMap(([node, value]) => withBudget(account, node, value)));
    const isCrowded = (node: Node): boolean => {
      const [before, after] = [account.limit(node), trial.limit(node)];
      const isZero = after === 0n && node.kind === "namespace";
      return isUnder(after, before) && (isZero || isUnder(trial.bound(node), account.used(node) * 5n / 4n));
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

/** Limits of which `percent` or more is used. An overcommitted root is measured against what it really has. */
export function fullLimits(context: RuleContext, percent: number): UtilisationIssue[] {
  const full = enforcedAccounts(context).flatMap((account) =>
    account.tree.nodes.flatMap((node) => {
      const [bound, used] = [overcommitOf(node, account.key)?.real.value ?? account.bound(node), account.used(node)];
      if (bound === null || bound === 0n || used * 100n < bound * BigInt(percent)) return [];
      // If a namespace's limit is simply its tenant's whole limit, report only the tenant.
      if (node.kind === "namespace" && account.cap(node) === null && account.bound(node.parent) === bound) return [];
      return [{ account, node, bound, urgency: Number(used * 100n / bound) }];
    })
  ).sort((a, b) => b.urgency - a.urgency);
  return full.map(({ account, node, bound, urgency }, i) => {
    const { key, tree } = account;
    const message = `${labelOf(node)} uses ${amountAsWritten(key, account.used(node))} of its ${
      amountAsWritten(key, bound)
    } ${overcommitOf(node, key) ? "real " : ""}${key} (${urgency}%)`;
    const isEditable = node.parent !== undefined && !(node.kind === "namespace" && node.selected);
    if (!isEditable || i * tree.nodes.length > MAX_SEARCH_NODES) return { node, key, message, edits: [], urgency };
    const [grant] = temporaryGrants(node, key);
    if (grant !== undefined) {
      const advice = `part of that limit ends on ${grant.until!.text}, so raise the grant if the need is temporary too`;
      return { node, key, message: `${message}\nnot edited: ${advice}`, edits: [], urgency };
    }
    // The new limit must also be large enough not to count as full, which the headroom alone is only above 80%.
    const used = account.used(node);
    const wanted = max(withHeadroom(key, used), roundedUp(key, used * 100n / BigInt(percent) + 1n));
    const raising = (edits: AmountEdit[]): UtilisationIssue => {
      const advice = edits.map((edit) => adviceOnGrantBeneath(account, edit)).find(Boolean);
      return advice === undefined
        ? { node, key, message, edits, urgency }
        : { node, key, message: `${message}\nnot edited: ${advice}`, edits: [], urgency };
    };
    if (node.ceiling.get(key)?.value === bound) {
      return raising([{ node, field: "ceiling", key, value: wanted }]);
    }
    const most = largestBudgetFor(context, account, node) ?? wanted;
    if (most <= bound) {
      return { node, key, message: `${message}, and the tenants above it have no room for more`, edits: [], urgency };
    }
    return raising(withBudget(account, node, most < wanted ? most : wanted));
  });
}
