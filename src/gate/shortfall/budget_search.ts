import type { Account } from "../../model/account.ts";
import { unitOf } from "../../model/key.ts";
import { isUnder, type Limit, tighter } from "../../model/limit.ts";
import { blockedNeeds, pooledIn, roomOf } from "../../model/room_to_roll.ts";
import { labelOf, type Node, subtreeOf } from "../../model/tree.ts";
import type { Comparison } from "../change/comparison.ts";
import { newlyRefusesBarePod } from "../rules/unusable_defaults.ts";
import { excessAfterMoves, type ExcessMeasure } from "./moved_excess.ts";
import { newPromiseOf } from "./new_promises.ts";
import { roomBefore } from "./room_before.ts";

/** The three ways in which a limit can be exceeded. Each is a method of `Account`. */
export const EXCESSES = ["overcommitment", "overuse", "overload"] as const;

export type Excess = typeof EXCESSES[number];

/** What a budget can do to a node that fails the change: an excess, or one of these findings. */
type Harm = Excess | "unusable-defaults" | "nearly-full" | "blocks-rollout";

/**
 * Searches for a node's budget by recomputing the whole account for each candidate. Subtracting at one ancestor is not
 * enough: a larger budget also shrinks the shares of the neighbours that have no budget, and they may be using them.
 */
export class BudgetSearch {
  /** The node's budget can go no lower than what it has promised. */
  readonly least: bigint;
  /** How many accounts have been computed. */
  trials = 0;
  /** What the smallest rejected budget would do to another node, such as "leave web less than it uses". */
  harm: string | undefined;
  readonly #reference: Account;
  readonly #subtree: readonly Node[];

  constructor(
    private readonly account: Account,
    private readonly node: Node,
    private readonly comparison?: Comparison,
  ) {
    this.least = account.promised(node);
    this.#reference = this.#trial(this.least, account);
    this.#subtree = subtreeOf(account.tree, node);
  }

  /** Whether lowering the node's budget can remove this excess of another node, or reduce it to what the base had. */
  canRemove(other: Node, excess: Excess): boolean {
    return this.#reference[excess](other) <= this.#inherited(other, excess);
  }

  /** The largest budget, up to `most`, that harms no node outside the node's own subtree. */
  largestUpTo(most: bigint): bigint {
    if (most <= this.least) return this.least;
    if (this.#harmsNoOther(most)) return most;
    const unit = unitOf(this.account.key);
    let [fits, fails] = [this.least / unit, (most + unit - 1n) / unit];
    while (fails - fits > 1n) {
      const middle = (fits + fails) / 2n;
      if (this.#harmsNoOther(middle * unit)) fits = middle;
      else fails = middle;
    }
    return fits * unit > this.least ? fits * unit : this.least;
  }

  /** Whether this budget harms no node inside the node's own subtree. */
  isEnough(budget: bigint): boolean {
    const trial = this.#trial(budget);
    return this.#subtree.every((node) => this.#harmIn(trial, this.account, node) === undefined);
  }

  #harmsNoOther(budget: bigint): boolean {
    const trial = this.#trial(budget);
    const [first, last] = [this.node.index, this.#subtree.at(-1)!.index];
    const harmTo = (node: Node): Harm | undefined => this.#harmIn(trial, this.#reference, node);
    // The last such node has none beneath it, so it is the most specific one to name.
    const isHarmed = (node: Node): boolean => (node.index < first || node.index > last) && harmTo(node) !== undefined;
    const harmed = trial.revised.findLast(isHarmed) ?? pooledIn(trial).find(isHarmed);
    if (harmed !== undefined) this.harm = describeHarm(harmTo(harmed)!, harmed);
    return harmed === undefined;
  }

  /** The first harm to a node that is greater in `trial` than both in `reference` and in the base. */
  #harmIn(trial: Account, reference: Account, node: Node): Harm | undefined {
    const worse = EXCESSES.find((excess) => {
      const amount = trial[excess](node);
      return amount > 0n && amount > reference[excess](node) && amount > this.#inherited(node, excess);
    });
    const refuses = (account: Account): boolean => newlyRefusesBarePod(account, node, this.comparison);
    if (worse !== undefined) return worse;
    if (refuses(trial) && !refuses(reference)) return "unusable-defaults";
    const promisesMore = (account: Account): boolean =>
      newPromiseOf(account, node, this.comparison, this.account) !== undefined;
    if (promisesMore(trial) && !promisesMore(reference)) return "nearly-full";
    const isBlocked = node.kind === "namespace" && trial.usage?.runningIn !== undefined &&
      blockedNeeds(trial, node, tighter(roomOf(reference, node), this.#roomToKeep(node))).length > 0;
    return isBlocked ? "blocks-rollout" : undefined;
  }

  /** What could roll out in the base, or can now, must still be able to. With no base, a limit under usage tells nothing. */
  #roomToKeep(node: Node): Limit {
    const now = roomOf(this.account, node);
    if (this.comparison === undefined) return isUnder(now, this.account.used(node)) ? null : now;
    const before = roomBefore(this.account, node, this.comparison);
    return isUnder(now, before) ? before : now;
  }

  #inherited(node: Node, excess: Excess): bigint {
    return excessBefore(this.account, node, excess, this.comparison);
  }

  #trial(budget: bigint, from: Account = this.#reference): Account {
    this.trials++;
    return from.with([{ node: this.node, field: "budget", value: budget }]);
  }
}

/** Completes "a larger budget would …". */
export function describeHarm(harm: Harm, node: Node): string {
  switch (harm) {
    case "overcommitment":
      return `promise more than ${labelOf(node)} has`;
    case "overuse":
      return `leave ${labelOf(node)} less than it uses`;
    case "overload":
      return `take capacity that is in use in ${labelOf(node)}`;
    case "unusable-defaults":
      return `leave ${labelOf(node)} too little for one pod with its defaults`;
    case "nearly-full":
      return `promise more while ${labelOf(node)} is nearly full`;
    case "blocks-rollout":
      return `leave ${labelOf(node)} no room to roll out`;
  }
}

const MEASURES: Readonly<Record<"overuse" | "overload", ExcessMeasure>> = {
  overuse: (account, node) => account.overuse(node),
  overload: (account, node) => account.overload(node),
};

/** How much of an excess a change can inherit, whether or not it raised a finding in the base. */
export function excessBefore(account: Account, node: Node, excess: Excess, comparison: Comparison | undefined): bigint {
  if (comparison === undefined || excess === "overcommitment") return 0n;
  return excessAfterMoves(account, node, MEASURES[excess], comparison);
}
