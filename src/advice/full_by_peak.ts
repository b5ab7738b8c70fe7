/** Finds the limits that a history shows to be nearly full, and raises them without crowding their neighbours. */
import { EXCESSES } from "../gate/shortfall/budget_search.ts";
import type { Account } from "../model/account.ts";
import { formatAmount } from "../model/key.ts";
import { isUnder, max } from "../model/limit.ts";
import { blockedBy } from "../model/room_to_roll.ts";
import { roundedDown, roundedUp } from "../model/rounding.ts";
import { smallestAmount } from "../model/smallest_amount.ts";
import { ancestorsOf, labelOf, type Node } from "../model/tree.ts";
import { amountAsWritten, type AmountEdit, withBudget } from "./edit.ts";
import type { PeakFloor } from "./peak_floor.ts";
import { TrialCounter } from "./trial_counter.ts";
import { adviceOnOwnGrant, type FullLimit, raising, type UtilisationIssue } from "./utilisation.ts";

/** Pods come in lumps, so a quota refuses them before its usage reaches its limit exactly. */
const CAPPED_PERCENT = 95n;

/** Each raise is planned on top of the earlier ones. Tenants come first, since that makes room for their members. */
export function raisesByPeak(full: readonly FullLimit[], floor: PeakFloor): UtilisationIssue[] {
  const planned = new Map<string, Account>();
  const trials = new TrialCounter();
  const depthOf = ({ node }: FullLimit): number => [...ancestorsOf(node)].length;
  const issues = full.toSorted((a, b) => depthOf(a) - depthOf(b)).map((limit): UtilisationIssue => {
    const { account, node, bound, urgency, isEditable } = limit;
    const { key } = account;
    const issue = { node, key, message: describe(limit, floor), edits: [], urgency };
    const unedited = (why: string): UtilisationIssue => ({ ...issue, message: `${issue.message}\nnot edited: ${why}` });
    if (!isEditable) return issue;
    const need = floor.need(account, node);
    if (need <= bound) return unedited(`it already has a headroom of ${floor.headroom}%`);
    const onGrant = adviceOnOwnGrant(node, key);
    if (onGrant !== undefined) return unedited(onGrant);
    const from = planned.get(key) ?? account;
    if (floor.shortfall(from, node) === 0n) return unedited("the other raises give it enough");
    if (trials.isSpent) return unedited("the search reached its limit, so run it again after these edits");
    const edits = largestRaise(from, node, roundedUp(key, need), floor, trials);
    if (edits === undefined) return unedited("the tenants above it have no room for more");
    const result = raising(account, issue, edits);
    planned.set(key, from.with(result.edits));
    return result;
  });
  // Several raises may need more of one tenant. They are judged in another order, so each states the final amount.
  const idOf = ({ node, field, key }: AmountEdit): string => `${node.index} ${field} ${key}`;
  const last = new Map(issues.flatMap(({ edits }) => edits).map((edit) => [idOf(edit), edit]));
  return issues.map((issue) => ({ ...issue, edits: issue.edits.map((edit) => last.get(idOf(edit))!) }));
}

function describe({ account, node, bound, urgency, isReal }: FullLimit, floor: PeakFloor): string {
  const { key } = account;
  const peak = floor.peak(account, node);
  const isCapped = !isReal && peak <= bound && peak * 100n >= bound * CAPPED_PERCENT;
  return `${labelOf(node)} peaked at ${formatAmount(key, peak)} of its ${amountAsWritten(key, bound)} ${
    isReal ? "real " : ""
  }${key} (${urgency}%)${isCapped ? "\nthe limit capped this peak, so the true demand may be higher" : ""}` +
    floor.noteOnGrowth(account, node, bound);
}

/**
 * Raises the node to `wanted`, with as few of the tenants above it as that takes, or else alone and as far as the others
 * allow. Undefined if that gains nothing or misses its peak.
 */
function largestRaise(
  from: Account,
  node: Node,
  wanted: bigint,
  floor: PeakFloor,
  trials: TrialCounter,
): AmountEdit[] | undefined {
  const { key } = from;
  const bound = from.bound(node)!;
  const editsFor = (value: bigint, each: Node = node): AmountEdit[] =>
    each.ceiling.get(key)?.value === from.bound(each)
      ? [{ node: each, field: "ceiling", key, value }]
      : withBudget(from, each, value);
  const harms = (edits: readonly AmountEdit[]): boolean => {
    const trial = trials.run(from, edits);
    const isUnknown = (each: Node): boolean =>
      each.kind === "namespace" && !from.isKnown(each) && !floor.canSize(from, each);
    return blockedBy(trial, from) !== undefined ||
      trial.revised.some((each) =>
        EXCESSES.some((excess) => trial[excess](each) > from[excess](each)) || floor.isCrossedBy(trial, from, each) ||
        (isUnder(trial.limit(each), from.limit(each)) && (isUnknown(each) || trial.limit(each) === 0n))
      );
  };
  const reaches = (edits: readonly AmountEdit[], amount: bigint): boolean =>
    !isUnder(trials.run(from, edits).bound(node), amount);
  const chain = editsFor(wanted);
  for (const tenant of ancestorsOf(node)) {
    if (!harms(chain) && reaches(chain, wanted)) return chain;
    if (tenant.parent === undefined || from.cap(tenant) === null) continue;
    if (!floor.canSize(from, tenant) || adviceOnOwnGrant(tenant, key) !== undefined) break;
    // With the same increase, the tenant's other members keep their shares.
    chain.push(...editsFor(roundedUp(key, from.bound(tenant)! + wanted - bound), tenant));
  }
  const least = max(bound + 1n, floor.peak(from, node));
  const range = { guess: wanted, most: wanted };
  const tooMuch = smallestAmount(key, range, (value) => value >= least && harms(editsFor(value)));
  const value = tooMuch === undefined ? wanted : roundedDown(key, tooMuch - 1n);
  return value >= least && !harms(editsFor(value)) && reaches(editsFor(value), least) ? editsFor(value) : undefined;
}
