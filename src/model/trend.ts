/** Where a node's usage is heading, by the last four weeks of a history, and when that reaches a limit. */
import type { Account } from "./account.ts";
import type { DailyPeaks } from "./daily_peaks.ts";
import { type History, HOUR, stepOf } from "./history.ts";
import type { Limit } from "./limit.ts";
import { steadyLineThrough } from "./steady_line.ts";
import { DAY } from "./time.ts";
import { dailyPeaksOf } from "./timeline.ts";
import type { Node } from "./tree.ts";

/** How far ahead of the clock a trend is followed. A history that ended longer ago than this predicts nothing. */
export const HORIZON_DAYS = 30;

/** A straight line through the daily peaks of the busiest weekday. It is an estimate, so its amounts are not exact. */
export interface Trend {
  /** Negative if usage falls, and 0 if it does not change steadily: it is flat or noisy, or made one step. */
  readonly perWeek: bigint;
  /** The line's amount at `time`. */
  readonly level: bigint;
  /** The end of the last hour that is known. */
  readonly time: number;
  /** How many days it is fitted to. */
  readonly days: number;
}

const trends = new WeakMap<DailyPeaks, Trend | undefined>();

/** Undefined if the trend is unknown: it takes about two weeks in which the whole of the node's usage is known. */
export function trendOf(account: Account, history: History, node: Node): Trend | undefined {
  const daily = dailyPeaksOf(account, history, node);
  return trends.getOrInsertComputed(daily, () => trendIn(daily, account.key, history.start));
}

/** `start` is the time of the history's first hour. */
export function trendIn({ peaks, end }: DailyPeaks, key: string, start: number): Trend | undefined {
  const line = steadyLineThrough(peaks);
  const amountOf = (steps: number): bigint => BigInt(Math.round(steps)) * stepOf(key);
  return line && {
    perWeek: amountOf(line.slope * 7),
    level: amountOf(line.level),
    time: start + end * HOUR,
    days: peaks.filter((peak) => !isNaN(peak)).length,
  };
}

/** What growth reaches at the horizon. 0 if usage does not grow, or if the history is too old to say. */
export function forecastOf(trend: Trend, now: number): bigint {
  const { perWeek, time } = trend;
  return perWeek <= 0n || now - time > HORIZON_DAYS * DAY ? 0n : amountAt(trend, now + HORIZON_DAYS * DAY);
}

/** The line's amount at a time. */
function amountAt({ perWeek, level, time }: Trend, when: number): bigint {
  return level + perWeek * BigInt(Math.round(when - time)) / BigInt(7 * DAY);
}

/** When growth reaches the limit, if that is within the horizon. It is before `now` if the line has passed the limit. */
export function runsOutAt(trend: Trend, limit: Limit, now: number): number | undefined {
  const { perWeek, level, time } = trend;
  if (limit === null || forecastOf(trend, now) <= limit) return undefined;
  return time + Number((limit - level) * BigInt(7 * DAY) / perWeek);
}
