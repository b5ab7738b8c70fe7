/** Turns a figure that would pass into the numbers to write for it. */
import type { Account } from "../../model/account.ts";
import type { Trial } from "../../model/allocation.ts";
import type { Amount, Grant } from "../../model/declarations.ts";
import type { Remedy } from "../../model/finding.ts";
import { canonicalKey } from "../../model/key.ts";
import { overcommitOf, realAmountFor, realAmounts, timesFactor } from "../../model/overcommit.ts";
import { ONE } from "../../model/quantity.ts";
import { blockedBy } from "../../model/room_to_roll.ts";
import type { Node } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";
import { excessBefore, EXCESSES } from "./budget_search.ts";
import { newPromiseOf } from "./new_promises.ts";

/**
 * The number to write in the file so that grants and ratios turn it into `value`. Negative if the grants alone exceed
 * it.
 */
export function writtenValue(value: bigint, { ratio = ONE, granted = 0n }: Amount): bigint {
  return value * ratio / ONE - granted;
}

/**
 * The number to write in the file, which is the value without its factor and grants. A request that was derived from a
 * limit by a ratio is written in full, because the limit's grants stop applying to it.
 */
export function valueToWrite({ node, field, key, value }: Trial & { readonly key: string }): bigint {
  // A grant adds to both the budget and the ceiling, so it will also add to one that is declared for the first time.
  const amount = node[field].get(key) ?? node.budget.get(key) ?? node.ceiling.get(key);
  const real = amount?.overcommit === undefined ? value : realAmountFor(key, value, amount.overcommit.factor);
  return real - (amount?.ratio === undefined ? amount?.granted ?? 0n : 0n);
}

/** Lowers a budget or ceiling to `value`. If the change has added a grant that is large enough, that is lowered instead. */
export function lowering({ node, field, value }: Trial, key: string, comparison?: Comparison): Remedy[] {
  const amount = node[field].get(key)!;
  // A request that a ratio derives is lowered through its limit.
  const writtenKey = amount.ratio === undefined ? key : canonicalKey(String(amount.place.path.at(-1)));
  const written = writtenValue(value, amount);
  const cut = realAmounts(node[field]).get(writtenKey)!.value - (amount.granted ?? 0n) - written;
  const sizeOf = ({ add }: Grant): bigint => add.get(writtenKey)?.value ?? 0n;
  const grantsBefore = comparison?.before(node)?.declared.grants;
  const isNew = (grant: Grant): boolean =>
    grantsBefore?.every((old) => old.reason !== grant.reason || sizeOf(old) < sizeOf(grant)) === true;
  const grant = node.declared.grants.findLast((each) =>
    each.until && each.reason && sizeOf(each) > cut && (written < 0n || isNew(each))
  );
  const subject = { kind: node.kind, name: node.name, key: writtenKey };
  if (grant === undefined) return written < 0n ? [] : [{ ...subject, field, value: written }];
  return [{ ...subject, field: { until: grant.until!.text, reason: grant.reason! }, value: sizeOf(grant) - cut }];
}

/** Lowers a node's own limit to `value`, before any factor: its ceiling, and before that its budget if that is larger. */
export function loweringOfLimit(account: Account, node: Node, value: bigint, comparison?: Comparison): Remedy[] {
  const { key } = account;
  const trials = (["budget", "ceiling"] as const).filter((field) =>
    (realAmounts(node[field]).get(key)?.value ?? 0n) > value
  )
    .map((field) => ({ node, field, value }));
  const remedies = trials.flatMap((trial) => lowering(trial, key, comparison));
  const factor = overcommitOf(node, key)?.factor ?? ONE;
  const promised = trials.map((trial) => ({ ...trial, value: timesFactor(key, value, factor) }));
  if (remedies.length < trials.length || !harmsNobody(account, promised, comparison)) return [];
  // A grant adds to both fields, so lowering it for the budget lowers the ceiling too.
  return remedies.length > 1 && remedies.some(({ field }) => typeof field !== "string") ? [] : remedies;
}

/** Raises a node's budget or ceiling to `value`. Returns nothing if there is no room for that, or it is not enough. */
export function raising(account: Account, { node, field, value }: Trial, comparison?: Comparison): Remedy[] {
  const { key } = account;
  // Only its owners know whether an overcommitted root has more machines, or should promise more of the same.
  if (overcommitOf(node, key) !== undefined) return [];
  const isOverCeiling = field === "budget" && (node.ceiling.get(key)?.value ?? value) < value;
  const trials = [...isOverCeiling ? ["ceiling" as const] : [], field].map((field) => ({ node, field, value }));
  const after = account.with(trials);
  if (!harmsNobody(account, trials, comparison)) return [];
  if (account.tree.roots.some((root) => newPromiseOf(after, root, comparison, account))) return [];
  if (EXCESSES.some((excess) => after[excess](node) > excessBefore(account, node, excess, comparison))) return [];
  const written = valueToWrite({ node, field, key, value });
  return written < 0n
    ? []
    : trials.map(({ field }) => ({ kind: node.kind, name: node.name, key, field, value: written }));
}

/** The field that a node's own limit comes from, or would. */
export function limitingField(node: Node, key: string): Trial["field"] {
  return node.ceiling.has(key) ? "ceiling" : "budget";
}

function harmsNobody(account: Account, trials: readonly Trial[], comparison?: Comparison): boolean {
  const after = account.with(trials);
  if (blockedBy(after, account) !== undefined) return false;
  return after.revised.every((node) =>
    EXCESSES.every((excess) =>
      after[excess](node) <= account[excess](node) ||
      after[excess](node) <= excessBefore(account, node, excess, comparison)
    )
  );
}
