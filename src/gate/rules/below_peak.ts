import type { Account } from "../../model/account.ts";
import type { Trial } from "../../model/allocation.ts";
import { type Finding, finding, type Remedy } from "../../model/finding.ts";
import { formatAmount } from "../../model/key.ts";
import { isUnder, type Limit, remainder } from "../../model/limit.ts";
import { inWholeUnits } from "../../model/rounding.ts";
import { smallestAmount } from "../../model/smallest_amount.ts";
import { hourText } from "../../model/time.ts";
import { type Peak, peakOf } from "../../model/timeline.ts";
import { labelOf, type Node, subjectOf, subtreeOf } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";
import type { RuleContext } from "../rule_context.ts";
import { placeOfLimit, realBoundText, sourceOfLimit } from "../shortfall/blame.ts";
import { excessAfterMoves, type ExcessMeasure } from "../shortfall/moved_excess.ts";
import { capBefore, restoring } from "../shortfall/restore_limit.ts";
import { roomBefore } from "../shortfall/room_before.ts";

const boundOf = (account: Account, node: Node): Limit => account.realBound(node);

/**
 * A limit that covers today's usage can still be too small for last Friday's. A tenant whose limit stays the same is
 * reported too, if the change moves more of a past peak under it.
 */
export function* belowPeak({ ledger: { accounts, tree }, comparison, history }: RuleContext): Generator<Finding> {
  if (comparison === undefined || history === undefined) return;
  const excessOver = (limit: Limit, account: Account, node: Node): bigint =>
    limit === null ? 0n : remainder(peakOf(account, history, node)?.amount ?? 0n, limit);
  const excessOf: ExcessMeasure = (account, node) => excessOver(boundOf(account, node), account, node);
  for (const account of accounts.values()) {
    for (const node of tree.nodes) {
      const excess = excessOf(account, node);
      if (excess === 0n) continue;
      const before = roomBefore(account, node, comparison, boundOf);
      const baseExcess = node.kind === "namespace"
        ? excessOver(before, account, node)
        : excessAfterMoves(account, node, excessOf, comparison);
      if (excess <= baseExcess && !isUnder(boundOf(account, node), before)) continue;
      yield { ...describe(account, node, peakOf(account, history, node)!, comparison), excess, baseExcess };
    }
  }
}

function describe(account: Account, node: Node, { amount, time }: Peak, comparison: Comparison): Finding {
  const { key } = account;
  const show = (value: bigint): string => formatAmount(key, value);
  const [source, need] = [sourceOfLimit(account, node), inWholeUnits(key, amount)];
  const lines = [
    `${labelOf(node)} used ${show(amount)} ${key} at its peak, ${show(amount - boundOf(account, node)!)} more than ${
      realBoundText(account, node)
    }`,
    `the peak was in the hour from ${hourText(time)}`,
    `the smallest limit that covers the peak is ${show(need)}`,
    ...source === node ? [] : [`its limit is a share of the ${account.limitText(source)} that ${source.name} has`],
  ];
  return finding("below-peak", placeOfLimit(account, node, comparison), lines.join("\n"), {
    ...subjectOf(node),
    resource: key,
    cause: `peaks under the ${key} of ${labelOf(source)}`,
    remedy: () => raisingToPeak(account, node, need, comparison),
  });
}

function raisingToPeak(account: Account, node: Node, need: bigint, comparison: Comparison): Remedy[] {
  const valueFor = (lowered: Trial): bigint => {
    // Under Split, the node gets only its weighted share of an increase.
    const weights = subtreeOf(account.tree, lowered.node).reduce((sum, { weight }) => sum + weight, 0);
    const most = capBefore(account, lowered.node, comparison) ?? lowered.value + need * BigInt(weights);
    const covers = (value: bigint): boolean => !isUnder(boundOf(account.with([{ ...lowered, value }]), node), need);
    return smallestAmount(account.key, { guess: need, most }, covers) ?? need;
  };
  return restoring(account, node, comparison, { need, read: boundOf, valueFor });
}
