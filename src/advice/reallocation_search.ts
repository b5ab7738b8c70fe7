/** Searches for the smallest set of budget edits that fixes a budget error. */
import { nodeToBlame, sourceOfLimit } from "../gate/shortfall/blame.ts";
import { BudgetSearch, type Excess, excessBefore, EXCESSES } from "../gate/shortfall/budget_search.ts";
import type { Verdict } from "../gate/judge.ts";
import type { Account } from "../model/account.ts";
import type { Finding } from "../model/finding.ts";
import { isUnder, type Limit, max, min, remainder } from "../model/limit.ts";
import { overcommitOf } from "../model/overcommit.ts";
import { blockedNeeds, blocksRollout, pooledIn, roomOf } from "../model/room_to_roll.ts";
import { roundedUp } from "../model/rounding.ts";
import { ancestorsOf, type Node, subtreeOf } from "../model/tree.ts";
import { isBudgetError, isFixedIn, nodeOf } from "./budget_errors.ts";
import { Donors } from "./donors.ts";
import { type AmountEdit, type Field, withBudget } from "./edit.ts";
import { smallestAmount } from "../model/smallest_amount.ts";
import type { PeakFloor } from "./peak_floor.ts";
import { temporaryAmount } from "./temporary_grants.ts";
import type { TrialCounter } from "./trial_counter.ts";

export interface Reallocation {
  readonly edits: readonly AmountEdit[];
  /** True if it undoes part of the change, instead of making room for all of it. */
  readonly revertsPart: boolean;
}

interface Raise {
  /** Undefined if no increase is enough. */
  readonly amount: bigint | undefined;
  readonly field: Field;
}

/** One way to find the room, whose edits are computed on demand. */
interface Plan {
  /** No set has fewer edits than this. */
  readonly fewest: number;
  readonly editSets: () => AmountEdit[][];
}

/** What a history asks of a reallocation. */
export interface PeakTerms {
  /** No limit may fall under this. */
  readonly keep?: PeakFloor;
  /** The limits in need must rise to this. */
  readonly reach?: PeakFloor;
}

export class ReallocationSearch {
  readonly #account: Account;
  /** The node whose own budget or ceiling is too small. */
  readonly #start: Node;
  /** The node whose budget is to blame, if there is one. */
  readonly #blamed: Node | undefined;
  /** The nodes whose errors a reallocation must remove. */
  readonly #failing: ReadonlySet<Node>;
  /** The ancestors whose errors also come from other branches. A reallocation must remove this branch's part. */
  readonly #shared: ReadonlySet<Node>;
  /** For each namespace in need that has a stuck workload, the room that a reallocation must give it. */
  readonly #toRoll = new Map<Node, bigint>();
  /** The limits that the error holds down, and that a reallocation must raise to `terms.reach`. */
  readonly #toReach: readonly Node[];
  readonly #donors: Donors;
  /** The searches for round and for exact figures mostly ask the same questions, so the answers are kept. */
  readonly #raises = new Map<string, Raise>();

  /** `account` is the verdict's account of the error's resource, with any edits that are planned but not yet judged. */
  constructor(
    private readonly verdict: Verdict,
    error: Finding,
    account: Account,
    private readonly trials: TrialCounter,
    roomToRestore: (node: Node) => Limit,
    private readonly terms: PeakTerms,
  ) {
    this.#account = account;
    const node = nodeOf(verdict, error);
    const start = this.#start = error.code === "overcommitted" ? node : sourceOfLimit(account, node);
    const need = error.code === "exceeds-available" ? "load" : "promised";
    this.#blamed = start.kind === "tenant" && (error.code !== "below-usage" || verdict.comparison)
      ? nodeToBlame(account, start, need, verdict.comparison)
      : undefined;
    // A budget that exceeds one tenant's limit often exceeds its ancestors' too. One reallocation should fix all those
    // errors.
    const failing = verdict.findings
      .filter((each) => isBudgetError(each) && each.resource === account.key && !isFixedIn(account, verdict, each))
      .map((each) => nodeOf(verdict, each));
    const involved = new Set([...subtreeOf(account.tree, start), ...ancestorsOf(start)]);
    const isInvolved = (each: Node): boolean => involved.has(each) || involved.has(sourceOfLimit(account, each));
    for (const other of failing.filter((each) => !isInvolved(each))) {
      for (const ancestor of ancestorsOf(other)) involved.delete(ancestor);
    }
    this.#failing = new Set(failing.filter(isInvolved));
    this.#shared = new Set([...ancestorsOf(start)].filter((each) => !involved.has(each) && failing.includes(each)));
    for (const each of account.usage?.runningIn === undefined ? [] : subtreeOf(account.tree, start)) {
      // A namespace that its own ceiling holds back is no part of this error.
      if (!this.#failing.has(each) && !isUnder(roomOf(account, each), account.cap(each))) continue;
      const needs = blockedNeeds(account, each, roomToRestore(each));
      const need = needs.find(({ total }) => each === start || !isUnder(account.cap(each), total));
      if (need !== undefined) this.#toRoll.set(each, need.total);
    }
    this.#toReach = terms.reach === undefined
      ? []
      : subtreeOf(account.tree, start).filter((each) =>
        (each === start || isUnder(account.bound(each), account.cap(each))) && this.#wasBetterOff(each)
      );
    // Never take from the branch that needs the room, or from a budget that the change raised.
    const inNeed = new Set([this.#blamed ?? start, node].flatMap((each) => [each, ...ancestorsOf(each)]));
    this.#donors = new Donors(account, trials, (each) => !inNeed.has(each) && !this.#wasRaised(each), terms.keep);
  }

  /**
   * The candidates that keep the whole change, those with the fewest edits first. The caller must judge each one. They
   * end early when the trials are spent.
   */
  *candidates(): Generator<Reallocation> {
    // Try round figures first, because they read better, and then exact ones, because rounding up may not fit.
    const plans = [
      ...this.#plans((amount) => roundedUp(this.#account.key, amount)),
      ...this.#plans((amount) => amount),
    ];
    // Finding donors is the costly part, so a plan is worked out only when no shorter one has been accepted.
    const editSets: AmountEdit[][][] = plans.map(() => []);
    const longest = (): number =>
      Math.max(...plans.map(({ fewest }) => fewest), ...editSets.flat().map(({ length }) => length));
    for (let count = 1; count <= longest(); count++) {
      for (const [i, plan] of plans.entries()) {
        if (this.trials.isSpent) return;
        if (plan.fewest === count) editSets[i] = plan.editSets();
        for (const edits of editSets[i]!) {
          if (edits.length === count && this.#passes(this.trials.run(this.#account, edits))) {
            yield { edits, revertsPart: false };
          }
        }
      }
    }
  }

  /** The candidates that undo a part of the change. */
  *reverts(): Generator<Reallocation> {
    if (this.trials.isSpent) return;
    const blamed = this.#blamed;
    if (blamed !== undefined) {
      const value = new BudgetSearch(this.#account, blamed, this.verdict.comparison).largestUpTo(
        this.#account.budget(blamed),
      );
      const edits = this.#loweredForPeaks(blamed, value);
      if (edits !== undefined) yield { edits, revertsPart: true };
    }
    const mayRestore = this.#wasLowered(this.#start) && this.#keepsItsFactor(this.#start);
    const raise = mayRestore ? this.#raise(this.#start, [], (amount) => amount) : undefined;
    // If the change lowered this limit, it may be raised again, but not above its value in the base.
    if (raise?.edits.every(({ value }) => !isUnder(this.#lastingCapBefore(this.#start), value))) {
      yield { edits: raise.edits, revertsPart: true };
    }
  }

  /** Lowers a budget from `value` as far as the peaks of the other nodes need, but not under its value in the base. */
  #loweredForPeaks(blamed: Node, value: bigint): AmountEdit[] | undefined {
    const account = this.#account;
    const editsFor = (cut: bigint): AmountEdit[] => withBudget(account, blamed, value - cut);
    if (this.terms.keep === undefined) return editsFor(0n);
    const most = remainder(value, max(account.promised(blamed), this.#before(blamed, "budget") ?? 0n));
    const own = new Set(subtreeOf(account.tree, blamed));
    const meetsTerms = (cut: bigint, counts: (node: Node) => boolean): boolean =>
      this.#meetsTerms(this.trials.run(account, editsFor(cut)), counts);
    const cut = smallestAmount(account.key, { guess: 0n, most }, (cut) => meetsTerms(cut, (each) => !own.has(each)));
    return cut !== undefined && meetsTerms(cut, () => true) ? editsFor(cut) : undefined;
  }

  /**
   * Walks up the tree. At each level, the room comes either from a neighbour or from raising that level's budget. A
   * root's limit is the real capacity, so it is never raised.
   */
  *#plans(round: (amount: bigint) => bigint): Generator<Plan> {
    const raised: AmountEdit[] = [];
    const taken: Plan[] = [];
    for (const level of [this.#start, ...ancestorsOf(this.#start)]) {
      if (this.trials.isSpent) return;
      const raise = this.#account.cap(level) === null ? undefined : this.#raise(level, raised, round);
      if (raise === undefined || raise.amount === 0n) continue;
      if (level.kind === "tenant") {
        const below = [...raised];
        taken.push({
          fewest: below.length + 1,
          editSets: () => [...this.#donors.reductions(level, raise.amount)].map((lowered) => [...below, ...lowered]),
        });
      }
      if (this.#wasLowered(level) || (level.parent === undefined && level.kind === "tenant")) return yield* taken;
      raised.push(...raise.edits);
    }
    // Prefer unpromised capacity to lowering a neighbour's budget.
    yield* [{ fewest: raised.length, editSets: () => [raised] }, ...taken];
  }

  /** The smallest increase of a level's budget or ceiling with which everything beneath it passes. */
  #raise(
    level: Node,
    earlier: readonly AmountEdit[],
    round: (amount: bigint) => bigint,
  ): { amount: bigint; edits: AmountEdit[] } | undefined {
    const id = [level.index, ...earlier.map(({ node, field, value }) => [node.index, field, value])].join(" ");
    if (!this.#raises.has(id)) this.#raises.set(id, this.#searchRaise(level, earlier));
    const { amount, field } = this.#raises.get(id)!;
    return amount === undefined
      ? undefined
      : { amount: round(amount), edits: this.#raisedBy(level, field, round(amount)) };
  }

  #searchRaise(level: Node, earlier: readonly AmountEdit[]): Raise {
    const { key, tree } = this.#account;
    const before = this.trials.run(this.#account, earlier);
    const raisesBudget = level.budget.has(key) && (!level.ceiling.has(key) || before.overcommitment(level) > 0n);
    const field = raisesBudget ? "budget" : "ceiling";
    // Under Split, the node in need gets only its weighted share of an increase.
    const beneath = subtreeOf(tree, level);
    const forRollouts = this.#toRoll.values().reduce((sum, each) => sum + each, 0n);
    const forPeaks = [level, ...this.#toReach].reduce(
      (sum, each) => sum + (this.terms.reach?.need(before, each) ?? 0n),
      0n,
    );
    const most = (max(before.load(level), before.promised(level)) + forRollouts + forPeaks) *
      BigInt(beneath.reduce((sum, { weight }) => sum + weight, 0));
    const guess = max(before.overcommitment(level), before.overload(level));
    const isBeneath = ({ index }: Node): boolean => index >= level.index && index <= beneath.at(-1)!.index;
    const amount = smallestAmount(key, { guess, most }, (amount) => {
      return this.#passes(
        amount === 0n ? before : this.trials.run(this.#account, [...earlier, ...this.#raisedBy(level, field, amount)]),
        isBeneath,
      );
    });
    return { amount, field };
  }

  #raisedBy(node: Node, field: Field, amount: bigint): AmountEdit[] {
    const account = this.#account;
    if (amount === 0n) return [];
    return field === "budget"
      ? withBudget(account, node, account.budget(node) + amount)
      : [{ node, field, key: account.key, value: account.cap(node)! + amount }];
  }

  /** Whether a trial fixes the errors among the nodes that count, and neither adds to an excess nor blocks a rollout. */
  #passes(trial: Account, counts: (node: Node) => boolean = () => true): boolean {
    return this.#fixesErrors(trial, counts) && this.#meetsTerms(trial, counts) &&
      this.#toRoll.entries().every(([node, need]) => !counts(node) || !isUnder(roomOf(trial, node), need)) &&
      ![...trial.revised, ...pooledIn(trial)].some((node) => counts(node) && blocksRollout(trial, this.#account, node));
  }

  #meetsTerms(trial: Account, counts: (node: Node) => boolean): boolean {
    const { keep, reach } = this.terms;
    if (keep === undefined) return true;
    // The limit that is edited must cover its peak, even if it did not in the base.
    const start = this.#start;
    const isEdited = trial.cap(start) !== this.#account.cap(start);
    if (isEdited && isUnder(trial.cap(start), keep.peak(trial, start))) return false;
    return this.#toReach.every((node) =>
      !counts(node) || reach!.shortfall(trial, node) <= this.#shortfallBefore(node)
    ) &&
      !trial.revised.some((node) => counts(node) && keep.isCrossedBy(trial, this.#account, node));
  }

  /** What the node lacked of `terms.reach` in the base. A reallocation need not mend that. */
  #shortfallBefore(node: Node): bigint {
    const limit = this.verdict.comparison?.figureBefore(this.#account, node, (old, oldNode) => old.bound(oldNode));
    return this.terms.reach!.shortfallOf(limit ?? null, this.#account, node);
  }

  /** Without a base, any node may have been. */
  #wasBetterOff(node: Node): boolean {
    return this.terms.reach!.shortfall(this.#account, node) > this.#shortfallBefore(node);
  }

  #fixesErrors(trial: Account, counts: (node: Node) => boolean): boolean {
    return [...this.#failing, ...this.#shared, ...trial.revised].filter(counts).every((node) =>
      EXCESSES.every((excess) => {
        const amount = trial[excess](node);
        if (amount === 0n || amount <= this.#mayRemain(node, excess)) return true;
        return excess !== "overcommitment" &&
          amount <= excessBefore(this.#account, node, excess, this.verdict.comparison);
      })
    );
  }

  #mayRemain(node: Node, excess: Excess): bigint {
    if (this.#failing.has(node)) return 0n;
    const amount = this.#account[excess](node);
    if (!this.#shared.has(node)) return amount;
    // No more of an excess reaches an ancestor than each tenant on the way has itself.
    const branch = [this.#start, ...ancestorsOf(this.#start)].filter(({ index }) => index > node.index);
    return amount - branch.reduce((part, each) => min(part, this.#account[excess](each)), amount);
  }

  /** The node's cap in the base, without the temporary grants that the change removes. */
  #lastingCapBefore(node: Node): Limit {
    const kept = temporaryAmount(node, this.#account.key);
    return this.verdict.comparison?.figureBefore(this.#account, node, (old, oldNode) => {
      const cap = old.cap(oldNode);
      return cap === null ? null : cap - remainder(temporaryAmount(oldNode, old.key), kept);
    }) ?? null;
  }

  #wasLowered(node: Node): boolean {
    const { comparison } = this.verdict;
    const [cap, budget] = [this.#before(node, "cap"), this.#before(node, "budget")];
    return comparison?.before(node) !== undefined &&
      (isUnder(this.#account.cap(node), cap ?? null) || this.#account.budget(node) < (budget ?? 0n));
  }

  /** If a root's factor has changed, the budget that restores its limit would claim machines that it does not have. */
  #keepsItsFactor(node: Node): boolean {
    const factorOf = ({ key }: Account, each: Node): bigint | undefined => overcommitOf(each, key)?.factor;
    return this.verdict.comparison?.figureBefore(this.#account, node, factorOf) === factorOf(this.#account, node);
  }

  #wasRaised(node: Node): boolean {
    return this.verdict.comparison !== undefined &&
      this.#account.budget(node) > (this.#before(node, "budget") ?? 0n);
  }

  #before(node: Node, figure: "cap" | "budget"): bigint | null | undefined {
    return this.verdict.comparison?.figureBefore(this.#account, node, (old, oldNode) => old[figure](oldNode));
  }
}
