import { EXCESSES } from "../gate/shortfall/budget_search.ts";
import type { Account } from "../model/account.ts";
import { isUnder, max, min } from "../model/limit.ts";
import { memoize } from "../model/memoize.ts";
import { blocksRollout } from "../model/room_to_roll.ts";
import { ancestorsOf, type Node, subtreeOf, type TenantNode } from "../model/tree.ts";
import { isPartial } from "../model/usage.ts";
import { type AmountEdit, withBudget } from "./edit.ts";
import { smallestAmount } from "../model/smallest_amount.ts";
import type { PeakFloor } from "./peak_floor.ts";
import type { TrialCounter } from "./trial_counter.ts";

/** Each donor costs a search, so only this many are tried, starting with the most idle budgets. */
const MAX_DONORS = 8;

/** A budget that can be lowered by `slack`. `chain` is its node and the ancestors whose budgets must fall with it. */
interface Donor {
  readonly chain: readonly Node[];
  readonly slack: bigint;
}

/** The budgets of one resource that could be lowered to make room for another node. */
export class Donors {
  constructor(
    private readonly account: Account,
    private readonly trials: TrialCounter,
    private readonly mayGive: (node: Node) => boolean,
    private readonly floor?: PeakFloor,
  ) {}

  /** Yields ways to free `amount` beneath a tenant: from one donor or, if none has enough, from as few as possible. */
  *reductions(level: TenantNode, amount: bigint): Generator<AmountEdit[]> {
    const { account } = this;
    const lower = ({ chain }: Donor, by: bigint): AmountEdit[] =>
      chain.flatMap((node) => withBudget(account, node, account.budget(node) - by));
    const donors = this.#beneath(level);
    for (const donor of donors) if (donor.slack >= amount) yield lower(donor, amount);
    const edits: AmountEdit[] = [];
    let missing = amount;
    for (const donor of donors) {
      if (missing === 0n || edits.some(({ node }) => donor.chain.includes(node))) continue;
      edits.push(...lower(donor, min(missing, donor.slack)));
      missing -= min(missing, donor.slack);
    }
    if (missing === 0n && donors[0]!.slack < amount) yield edits;
  }

  /** The donors beneath a tenant, sorted with the largest slack first. */
  #beneath(level: TenantNode): Donor[] {
    const { account } = this;
    const idle = (node: Node): bigint => account.budget(node) - this.#inUse(node);
    const chainOf = (node: Node): Node[] =>
      [node, ...ancestorsOf(node)].filter((each) => each.index > level.index && account.budget(each) > 0n);
    return subtreeOf(account.tree, level).slice(1)
      .filter((node) => idle(node) > 0n && this.floor?.canSize(account, node) !== false).sort((a, b) =>
        Number(idle(b) - idle(a))
      )
      .values().filter((node) => chainOf(node).every(this.mayGive)).take(MAX_DONORS)
      .map((node) => ({ chain: chainOf(node), slack: this.#slackOf(node) })).toArray()
      .filter(({ slack }) => slack > 0n).sort((a, b) => Number(b.slack - a.slack));
  }

  /** What a budget must cover if nothing else gives its node a limit. */
  #inUse(node: Node): bigint {
    const { account, floor } = this;
    return max(max(account.promised(node), account.load(node)), floor?.need(account, node) ?? 0n);
  }

  /**
   * How far a budget can fall without taking a limit beneath it below its usage, its floor or what a rollout needs,
   * or lowering one whose usage is unknown.
   */
  readonly #slackOf = memoize((node: Node): bigint => {
    const { account, floor } = this;
    const beneath = subtreeOf(account.tree, node);
    const mayHaveMore = (each: Node): boolean =>
      each.kind === "tenant" && each.declared.selectors.length > 0 && isPartial(account.usage);
    const unknown = beneath.filter((each) =>
      (each.kind === "namespace" && !(floor?.canSize(account, each) ?? account.isKnown(each))) || mayHaveMore(each)
    );
    const range = { guess: this.#inUse(node), most: account.budget(node) };
    const least = smallestAmount(account.key, range, (budget) => {
      const trial = this.trials.run(account, withBudget(account, node, budget));
      return beneath.every((each) => EXCESSES.every((excess) => trial[excess](each) <= account[excess](each))) &&
        !beneath.some((each) => blocksRollout(trial, account, each) || floor?.isCrossedBy(trial, account, each)) &&
        unknown.every((each) => !isUnder(trial.limit(each), account.limit(each)));
    });
    return account.budget(node) - least!;
  });
}
