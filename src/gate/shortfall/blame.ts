/** Finds the declaration that a budget finding should point at. */
import type { Account } from "../../model/account.ts";
import type { Amount } from "../../model/declarations.ts";
import { formatAmount } from "../../model/key.ts";
import { isUnder } from "../../model/limit.ts";
import { overcommitOf } from "../../model/overcommit.ts";
import type { Place } from "../../model/place.ts";
import { ancestorsOf, type Node, type TenantNode } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";

/** Which total is compared with a tenant's limit: what it has promised to its members, or that and their usage. */
export type Need = "promised" | "load";

/**
 * Where to edit a node's amount. If it comes from a Profile, that is where the node names the Profile, because the node
 * can override the value there.
 */
export function placeOf(node: Node, amount: Amount | undefined): Place {
  const { place, profile } = node.declared;
  if (amount === undefined) return place;
  return amount.place.origin === place.origin ? amount.place : profile?.place ?? place;
}

/**
 * The node beneath a tenant whose budget is most to blame for the tenant's shortfall. With a base, it is the node whose
 * budget grew most, and undefined if none grew. Without one, it is the node with the most budget to spare.
 */
export function nodeToBlame(
  account: Account,
  tenant: TenantNode,
  need: Need,
  comparison?: Comparison,
): Node | undefined {
  let best: Node | undefined;
  let most = 1n;
  const pending = tenant.members.toReversed();
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    const slack = account.budget(node) - account[need](node);
    if (slack <= 0n && node.kind === "tenant") { for (const member of node.members.toReversed()) pending.push(member); }
    if (account.budget(node) === 0n || slack < 0n || (slack === 0n && need === "load")) continue;
    const score = comparison === undefined
      ? slack
      : account.budget(node) - budgetBefore(account, node, tenant, comparison);
    if (score >= most) [best, most] = [node, score];
  }
  return best;
}

/** A node that was moved in from another subtree had no budget here, so its whole budget counts as growth. */
function budgetBefore(account: Account, node: Node, tenant: TenantNode, comparison: Comparison): bigint {
  const oldTenant = comparison.before(tenant);
  const read = (old: Account, oldNode: Node): bigint =>
    ancestorsOf(oldNode).some((each) => each === oldTenant) ? old.budget(oldNode) : 0n;
  return comparison.figureBefore(account, node, read) ?? 0n;
}

/** The nearest node, at or above this one, that is limited by its own cap. The nodes beneath it share that limit. */
export function sourceOfLimit(account: Account, node: Node): Node {
  let source = node;
  while (source.parent !== undefined && isUnder(account.limit(source), account.cap(source))) source = source.parent;
  return source;
}

/** Where to point a finding about a node's limit: at what lowered it, or else at the node's own cap. */
export function placeOfLimit(account: Account, node: Node, comparison: Comparison | undefined): Place {
  return (comparison && causeOfLowerLimit(account, node, comparison)?.place) ??
    placeOf(node, account.declaredCap(node));
}

/**
 * The declaration in the change that lowered a node's limit: a lower cap above the node, a larger budget beside it (the
 * `competitor`), or a new neighbour.
 */
export function causeOfLowerLimit(
  account: Account,
  node: Node,
  comparison: Comparison,
): { readonly place: Place; readonly competitor?: Node } | undefined {
  const source = sourceOfLimit(account, node);
  const capBefore = comparison.figureBefore(account, source, (old, oldNode) => old.cap(oldNode)) ?? null;
  if (isUnder(account.cap(source), capBefore)) return { place: placeOf(source, account.declaredCap(source)) };
  for (let inner = node; inner !== source; inner = inner.parent!) {
    const competitor = nodeToBlame(account, inner.parent!, "promised", comparison);
    if (competitor !== undefined) return { place: placeOf(competitor, competitor.budget.get(account.key)), competitor };
    const added = inner.parent!.members.find((member) => comparison.before(member) === undefined);
    if (added !== undefined) return { place: added.declared.place };
  }
  return undefined;
}

/** Names `Account.realBound` in a message. */
export function realBoundText(account: Account, node: Node): string {
  const amount = formatAmount(account.key, account.realBound(node)!);
  return overcommitOf(node, account.key) === undefined ? `its limit of ${amount}` : `the ${amount} that it really has`;
}
