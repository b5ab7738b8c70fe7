/** A node's peak and trend in one resource, as `tree` and `explain` show them. The fields are public, as their JSON. */
import type { Account } from "./account.ts";
import type { History } from "./history.ts";
import { formatAmount } from "./key.ts";
import { roundedDown, roundedUp } from "./rounding.ts";
import { dateText, timeText } from "./time.ts";
import { peakOf } from "./timeline.ts";
import type { Node } from "./tree.ts";
import { runsOutAt, trendOf } from "./trend.ts";

/** Without a history, every field is absent. With one, `peak` and `trend` are null where it does not show them. */
export interface HistoryFigures {
  readonly peak?: string | null;
  /** The start of the last hour in which the peak was reached, in RFC 3339. */
  readonly peakAt?: string;
  /** Set if the node's usage is known for less than half of the history, so that the true peak may be much higher. */
  readonly peakPartial?: boolean;
  /** The change of the daily peak in a week, rounded, with a minus if it falls. "0" if it does not change steadily. */
  readonly trend?: string | null;
  /** The day on which the trend reaches the limit, if that is within 30 days. It may be past. */
  readonly runsOut?: string;
}

export function historyFiguresOf(account: Account, history: History, node: Node, now: number): HistoryFigures {
  const { key } = account;
  const [peak, trend] = [peakOf(account, history, node), trendOf(account, history, node)];
  const time = trend && runsOutAt(trend, account.realBound(node), now);
  return {
    peak: peak === undefined ? null : formatAmount(key, peak.amount),
    peakAt: peak && timeText(peak.time),
    peakPartial: (peak && peak.coveredHours * 2 < history.hours) || undefined,
    trend: trend === undefined ? null : `${trend.perWeek < 0n ? "-" : ""}${estimateText(key, trend.perWeek)}`,
    runsOut: time === undefined ? undefined : dateText(time),
  };
}

/** The nearest round figure that is not 0, without a sign. */
export function estimateText(key: string, estimate: bigint): string {
  const size = estimate < 0n ? -estimate : estimate;
  const [below, above] = [roundedDown(key, size), roundedUp(key, size)];
  return formatAmount(key, below > 0n && size - below < above - size ? below : above);
}
