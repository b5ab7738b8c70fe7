import type { Account } from "../../model/account.ts";
import { type Finding, finding } from "../../model/finding.ts";
import { estimateText } from "../../model/history_figures.ts";
import { formatAmount } from "../../model/key.ts";
import { remainder } from "../../model/limit.ts";
import { inWholeUnits, roundedUp } from "../../model/rounding.ts";
import { dateText, DAY } from "../../model/time.ts";
import { ancestorsOf, labelOf, type Node, subjectOf } from "../../model/tree.ts";
import { forecastOf, HORIZON_DAYS, runsOutAt, type Trend, trendOf } from "../../model/trend.ts";
import { countOf } from "../../text/wording.ts";
import type { RuleContext } from "../rule_context.ts";
import { placeOf, placeOfLimit, realBoundText, sourceOfLimit } from "../shortfall/blame.ts";
import { excessAfterMoves, type ExcessMeasure } from "../shortfall/moved_excess.ts";

/** `excess` is how far the trend is over the limit at the horizon, so a lower limit makes the finding worse. */
export function* runsOut({ ledger: { accounts, tree }, comparison, history, now }: RuleContext): Generator<Finding> {
  if (history === undefined) return;
  const excessOf: ExcessMeasure = (account, node) => {
    const limit = account.realBound(node);
    const trend = limit === null ? undefined : trendOf(account, history, node);
    return trend === undefined ? 0n : inWholeUnits(account.key, remainder(forecastOf(trend, now), limit!));
  };
  for (const account of accounts.values()) {
    const times = new Map(
      tree.nodes.filter((node) => excessOf(account, node) > 0n)
        .map((node) => [node, runsOutAt(trendOf(account, history, node)!, account.realBound(node), now)!]),
    );
    for (const node of firstToReachEachLimit(account, times)) {
      const excess = excessOf(account, node);
      const baseExcess = comparison && excessAfterMoves(account, node, excessOf, comparison);
      const source = sourceOfLimit(account, node);
      const place = baseExcess !== undefined && excess > baseExcess
        ? placeOfLimit(account, node, comparison)
        : placeOf(source, account.declaredCap(source));
      const message = messageOf(account, node, trendOf(account, history, node)!, times.get(node)!, now);
      const cause = `growth under the ${account.key} of ${labelOf(source)}`;
      yield finding("runs-out", place, message, {
        ...subjectOf(node),
        resource: account.key,
        excess,
        baseExcess,
        cause,
      });
    }
  }
}

/** Where a node and its ancestors have the same limit, only the one that reaches it first is kept, or else the lowest. */
function firstToReachEachLimit(account: Account, times: ReadonlyMap<Node, number>): Node[] {
  const repeats = new Set<Node>();
  for (const [node, time] of times) {
    for (const tenant of ancestorsOf(node)) {
      if (!times.has(tenant) || account.realBound(tenant) !== account.realBound(node)) continue;
      repeats.add(times.get(tenant)! < time ? node : tenant);
    }
  }
  return [...times.keys()].filter((node) => !repeats.has(node));
}

function messageOf(account: Account, node: Node, trend: Trend, time: number, now: number): string {
  const { key } = account;
  const days = Math.ceil((time - now) / DAY);
  const when = days > 0 ? `in about ${countOf(days, "day")}, around ${dateText(time)}` : "by now";
  return [
    `at its trend, ${labelOf(node)} ${days > 0 ? "runs" : "has run"} out of ${key} ${when}`,
    `over the ${trend.days} days to ${dateText(trend.time - 1)} its daily peak grew by about ${
      estimateText(key, trend.perWeek)
    } a week, to about ${estimateText(key, trend.level)}, against ${realBoundText(account, node)}`,
    `a limit of ${formatAmount(key, roundedUp(key, forecastOf(trend, now)))} would last ${HORIZON_DAYS} days`,
  ].join("\n");
}
