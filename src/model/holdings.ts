/** The claims that are paid for: those of a snapshot, or their averages over a history. */
import { type Account, claimOf } from "./account.ts";
import { type History, stepOf } from "./history.ts";
import { max, min, plus } from "./limit.ts";
import { FINE } from "./money.ts";
import { overcommitOf } from "./overcommit.ts";
import { timelineOf } from "./timeline.ts";
import { type Node, subtreeOf } from "./tree.ts";

/** One key of one node, with everything beneath it. Amounts are thousandths times `FINE`. */
export interface Holding {
  readonly claim: bigint;
  readonly used: bigint;
  /** Of a namespace: where its usage comes from. */
  readonly source?: "snapshot" | "whole history" | "part of history";
}

/** A node's claim in each hour. Undefined in an hour in which nothing at or under the node is known. */
type HourlyClaims = (bigint | undefined)[];

/** By `Node.index`. */
export function holdingsOf(account: Account, history?: History): Holding[] {
  const holdings = history === undefined
    ? account.tree.nodes.map((node) => heldNow(account, node))
    : heldOnAverage(account, history);
  for (const root of account.tree.roots) fitToRealCapacity(account, root, holdings);
  return holdings;
}

function heldNow(account: Account, node: Node): Holding {
  return {
    claim: claimOf(realBudget(account, node), account.load(node)) * FINE,
    used: account.used(node) * FINE,
    source: account.isKnown(node) ? "snapshot" : undefined,
  };
}

function realBudget(account: Account, node: Node): bigint {
  return node.budget.get(account.key)?.overcommit?.real.value ?? account.budget(node);
}

/** In a gap, a node counts with its average over the other hours. With no other hours, it counts as in the snapshot. */
function heldOnAverage(account: Account, history: History): Holding[] {
  const { nodes } = account.tree;
  const holdings = new Array<Holding>(nodes.length);
  const step = stepOf(account.key) * FINE;
  // By tenant, how far its members' claims are from their averages in each hour. Only the present node's ancestors are here.
  const swings = new Map<Node, HourlyClaims>();
  for (const node of nodes.toReversed()) {
    const budget = realBudget(account, node) * FINE;
    let claims: HourlyClaims = [];
    if (node.kind === "tenant") {
      const sumOf = (field: "claim" | "used"): bigint =>
        node.members.reduce((sum, { index }) => plus(sum, holdings[index]![field]), 0n);
      const load = sumOf("claim");
      claims = swings.get(node)?.map((swing) => swing === undefined ? swing : claimOf(budget, load + swing)) ?? [];
      swings.delete(node);
      holdings[node.index] = { claim: max(averageOf(claims) ?? budget, load), used: sumOf("used") };
    } else {
      const timeline = history.namespaces.has(node.name) ? timelineOf(account, history, node) : undefined;
      const used = Array.from(
        timeline?.amounts ?? [],
        (each, hour) => timeline!.isWhole[hour] ? each * step : undefined,
      );
      claims = used.map((each) => each === undefined ? each : claimOf(budget, each));
      const claim = averageOf(claims);
      holdings[node.index] = claim === undefined
        ? heldNow(account, node)
        : { claim, used: averageOf(used)!, source: used.includes(undefined) ? "part of history" : "whole history" };
    }
    if (node.parent === undefined) continue;
    const sums = swings.getOrInsertComputed(node.parent, () => new Array(history.hours).fill(undefined));
    const average = holdings[node.index]!.claim;
    claims.forEach((claim, hour) => {
      if (claim !== undefined) sums[hour] = (sums[hour] ?? 0n) + claim - average;
    });
  }
  return holdings;
}

function averageOf(hours: HourlyClaims): bigint | undefined {
  let [sum, count] = [0n, 0];
  for (const amount of hours) {
    if (amount === undefined) continue;
    sum += amount;
    count++;
  }
  return count === 0 ? undefined : sum / BigInt(count);
}

/**
 * Beneath an overcommitted root, the claims can add up to more than there is. What is used is then paid in full, and
 * the capacity that is left is shared in proportion to the unused claims.
 */
function fitToRealCapacity(account: Account, root: Node, holdings: Holding[]): void {
  const real = overcommitOf(root, account.key)?.real.value;
  if (real === undefined) return;
  const { claim, used } = holdings[root.index]!;
  const existing = max(min(claim, real * FINE), used);
  if (existing === claim) return;
  for (const { index } of subtreeOf(account.tree, root)) {
    const each = holdings[index]!;
    holdings[index] = { ...each, claim: each.used + (each.claim - each.used) * (existing - used) / (claim - used) };
  }
}
