/** How far a history lets a limit fall. It is to peaks what model/room_to_roll.ts is to rollouts. */
import type { RuleContext } from "../gate/rule_context.ts";
import type { Account } from "../model/account.ts";
import type { History } from "../model/history.ts";
import { formatAmount } from "../model/key.ts";
import { isUnder, type Limit, max, min, remainder } from "../model/limit.ts";
import { inWholeUnits, roundedUp } from "../model/rounding.ts";
import { isLongEnough, withHeadroom } from "../model/sizing.ts";
import { peakOf } from "../model/timeline.ts";
import { ancestorsOf, labelOf, type Node, type Tree } from "../model/tree.ts";
import { forecastOf, HORIZON_DAYS, trendOf } from "../model/trend.ts";
import { isPartial } from "../model/usage.ts";

export class PeakFloor {
  /** `headroom` is in percent. With 0, the floor is the peak itself, and leaves no room for a trend. */
  constructor(readonly history: History, readonly headroom: number, private readonly now: number) {}

  static of({ history, now }: Pick<RuleContext, "history" | "now">, headroom: number): PeakFloor | undefined {
    return history && new PeakFloor(history, headroom, now);
  }

  /** What steady growth reaches within the days that `runs-out` looks ahead. 0 if there is none. */
  forecast(account: Account, node: Node): bigint {
    const trend = this.headroom === 0 ? undefined : trendOf(account, this.history, node);
    return trend === undefined ? 0n : inWholeUnits(account.key, forecastOf(trend, this.now));
  }

  /** A line for a message, with its line break, if the forecast is above `amount`. */
  noteOnGrowth(account: Account, node: Node, amount: bigint): string {
    const forecast = this.forecast(account, node);
    if (forecast <= amount) return "";
    return `\nat its trend it needs ${
      formatAmount(account.key, roundedUp(account.key, forecast))
    } in ${HORIZON_DAYS} days`;
  }

  /** The most that the node is known to have used, in the history or in the snapshot. */
  peak(account: Account, node: Node): bigint {
    return max(peakOf(account, this.history, node)?.amount ?? 0n, account.used(node));
  }

  /** Whether enough is known of the node to size its limit. */
  canSize(account: Account, node: Node): boolean {
    return isLongEnough(peakOf(account, this.history, node)) && observedIn(account, this.history).has(node);
  }

  /**
   * The peak plus headroom, or the forecast if that is more. In a pool, what one member reserves is lost to the others,
   * so a pool also needs room for what its members may use beyond their reservations.
   */
  need(account: Account, node: Node): bigint {
    const own = (each: Node): bigint =>
      max(withHeadroom(this.peak(account, each), this.headroom), this.forecast(account, each));
    if (node.kind === "namespace" || node.sharing === "Split") return own(node);
    const unreserved = node.members.reduce((sum, each) => sum + remainder(own(each), account.floor(each)), 0n);
    return max(own(node), account.promised(node) + min(unreserved, own(node)));
  }

  /** By how much the node's limit is under its floor. */
  shortfall(account: Account, node: Node): bigint {
    return this.shortfallOf(account.bound(node), account, node);
  }

  shortfallOf(limit: Limit, account: Account, node: Node): bigint {
    return limit === null ? 0n : remainder(this.need(account, node), limit);
  }

  /**
   * Whether a trial takes the node's limit under its floor, or further under it than it is in `reference`. `old` is the
   * node in the reference's tree.
   */
  isCrossedBy(trial: Account, reference: Account, node: Node, old: Node = node): boolean {
    const shortfall = this.shortfall(trial, node);
    // A pool's floor falls with what its members reserve, which must not excuse a lower limit.
    return shortfall > 0n &&
      (shortfall > this.shortfall(reference, old) || isUnder(trial.bound(node), reference.bound(old)));
  }

  /** Completes "leaves" for a node that has a shortfall. */
  describe(account: Account, node: Node): string {
    const { key } = account;
    const [limit, peak] = [account.bound(node)!, this.peak(account, node)];
    const isUnderPeak = isUnder(limit, peak);
    const plus = isUnderPeak || this.headroom === 0 ? "" : ` plus ${this.headroom}%`;
    const isReserved = !isUnderPeak && limit >= withHeadroom(peak, this.headroom);
    const floor = isReserved && limit < this.forecast(account, node)
      ? `what its trend reaches in ${HORIZON_DAYS} days`
      : `its peak of ${formatAmount(key, peak)}${plus}${isReserved ? " and what its members reserve" : ""}`;
    return `${labelOf(node)} a limit of ${formatAmount(key, limit)} ${key}, under ${floor}`;
  }
}

const observed = new WeakMap<Tree, WeakMap<History, ReadonlySet<Node>>>();

/**
 * The nodes whose peak was really observed. A timeline also counts as known a namespace that does not exist yet, and
 * leaves out those that a selector matches unless a snapshot names them all.
 */
function observedIn({ tree, usage }: Account, history: History): ReadonlySet<Node> {
  return observed.getOrInsertComputed(tree, () => new WeakMap()).getOrInsertComputed(history, () => {
    const withAncestors = (nodes: Node[]): Set<Node> => new Set(nodes.flatMap((node) => [node, ...ancestorsOf(node)]));
    const hidesSelected = usage === undefined || isPartial(usage);
    return withAncestors(tree.nodes.filter(({ kind, name }) => kind === "namespace" && history.namespaces.has(name)))
      .difference(withAncestors(
        tree.nodes.filter((node) => hidesSelected && node.kind === "tenant" && node.declared.selectors.length > 0),
      ));
  });
}
