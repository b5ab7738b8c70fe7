import { min } from "../limit.ts";
import type { KeyState, PendingObjects } from "./borrower.ts";
import { allocateFairly, countThatFits, type PendingDemand, pendingDemandOf } from "./fair_share.ts";
import type { BorrowerState } from "./stability.ts";
import type { PoolAccount } from "./pool_account.ts";
import { openPoolAccounts, type PoolState, worstCaseOf } from "./pool_state.ts";

/**
 * Computes each namespace's target lease, which is its load in the returned accounts. Capacity is given out in this
 * order:
 * 1. budgets, usage, and the leases of namespaces that have left;
 * 2. objects that are known to have been refused;
 * 3. the current leases of namespaces that are changing, are moving or were just raised;
 * 4. namespaces that have filled their leases;
 * 5. headroom.
 *
 * Leases that are at their targets produce the same targets again, so an idle pool causes no writes.
 */
export function planTargets(pool: PoolState): Map<string, PoolAccount> {
  const { root, states } = pool;
  const accounts = openPoolAccounts(pool, ({ used }) => used, worstCaseOf);
  const active = states.filter(({ active }) => active);
  const needs = new Map(
    active.map((each) => [each, new Map([...each.keyStates].map(([key, { used }]) => [key, used]))]),
  );
  const requests = (of: (borrower: BorrowerState) => readonly PendingObjects[]): PendingDemand[] =>
    active.filter(({ moving }) => !moving).flatMap((each) =>
      of(each).map((demand) => pendingDemandOf(each.node, needs.get(each)!, demand))
    );

  allocateFairly(accounts, root, requests(({ refusedDemand }) => refusedDemand));
  for (const { node, keyStates } of active.filter(keepsLease)) {
    for (const [key, keyState] of keyStates) accounts.get(key)!.growTo(node, leaseOf(keyState));
  }
  // Inferred demand gets at most half of what is left, so that a wrong guess leaves the others some headroom.
  const inferredDemand = requests(({ refusedDemand, inferredDemand }) =>
    refusedDemand.length > 0 ? inferredDemand.filter(notCoveredBy(refusedDemand)) : inferredDemand
  );
  for (const inferred of inferredDemand) {
    inferred.left = min(inferred.left, (countThatFits(accounts, inferred) + 1n) / 2n);
  }
  allocateFairly(accounts, root, inferredDemand);
  for (const [key, account] of accounts) {
    addHeadroom(
      account,
      active.filter((each) => !keepsLease(each) && each.keyStates.has(key)),
    );
  }
  return accounts;
}

function keepsLease({ stability, recentlyRaised, moving }: BorrowerState): boolean {
  return stability === "changing" || recentlyRaised || moving;
}

/** Inferred demand is ignored in the keys for which refusals give the real demand. */
function notCoveredBy(refusedDemand: readonly PendingObjects[]): (inferred: PendingObjects) => boolean {
  return ({ unit }) => !refusedDemand.some((demand) => [...unit.keys()].some((key) => demand.unit.has(key)));
}

function leaseOf({ spec = 0n, uncharged }: KeyState): bigint {
  return spec + uncharged;
}

/**
 * Divides the remaining capacity as headroom, changing as few leases as possible. Only a namespace with less than half
 * of its share is topped up, and the capacity comes from those furthest above their share.
 */
function addHeadroom(account: PoolAccount, states: readonly BorrowerState[]): void {
  const shares = account.divideFree(new Set(states.map(({ node }) => node)));
  const rows = states.map(({ node, keyStates }) => {
    const [base, share] = [account.load(node), shares.get(node) ?? 0n];
    const lease = leaseOf(keyStates.get(account.base.key)!);
    return { node, lease, fair: base + share, short: 2n * (lease - base) < share };
  });
  for (const { node, lease, fair, short } of rows) account.growTo(node, short ? fair : min(lease, fair));
  rows.sort((a, b) => Number(a.lease - a.fair - (b.lease - b.fair)));
  for (const { node, lease } of rows) account.growTo(node, lease);
  for (const { node, fair } of rows) account.growTo(node, fair);
}
