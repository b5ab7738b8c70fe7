/**
 * Fits a line to daily peaks, and keeps its slope only if they rise or fall steadily. The slope is the seasonal
 * Theil-Sen estimate: the median over pairs of the same weekday, which neither a weekly cycle nor a spike can move.
 * `deno task bench:trend` measures the false alarms and misses that follow from the thresholds here.
 */
import { max, median } from "simple-statistics";
import { type AlikeDays, fitsBetterThanAnyStep, levelOf } from "./line_or_step.ts";

/** With fewer pairs of the same weekday, a trend cannot be told from the weekly cycle. Two whole weeks have seven. */
const LEAST_PAIRS = 6;
/** The share of the pairs beyond those seven that may go against the slope. */
const MOST_DISSENT = 0.25;
/** The share of the slope that the last two weeks must keep up. */
const LEAST_RECENT_PACE = 0.4;
/** A day is a spike if it is above the line by this many times the usual scatter. */
const SPIKE = 6;

export interface SteadyLine {
  /** The change in a day. 0 if the peaks do not rise or fall steadily. */
  readonly slope: number;
  /** What the busiest weekday would reach on the last day. */
  readonly level: number;
}

interface DayPair {
  readonly from: number;
  readonly to: number;
  readonly slope: number;
}

/** NaN is a day that is not known. Returns undefined if too few days are known. */
export function steadyLineThrough(peaks: readonly number[]): SteadyLine | undefined {
  const days = peaks.map((peak, i) => ({ day: i + 1 - peaks.length, peak })).filter(({ peak }) => !isNaN(peak));
  const weekdays = [...Map.groupBy(days, ({ day }) => -day % 7).values()];
  const pairs = pairsIn(weekdays);
  if (pairs.length < LEAST_PAIRS || pairs.filter(isRecent).length < LEAST_PAIRS / 2) return undefined;
  const fitted = median(pairs.map(({ slope }) => slope));
  const slope = fitted !== 0 && isSteady(fitted, pairs, weekdays) ? fitted : 0;
  return { slope, level: max(weekdays.filter(({ length }) => length > 1).map((alike) => levelOf(alike, slope))) };
}

function isSteady(fitted: number, pairs: readonly DayPair[], weekdays: readonly AlikeDays[]): boolean {
  const scatter = median(pairs.map(({ from, to, slope }) => Math.abs(slope - fitted) * (to - from)));
  const spike = spikeIn(weekdays, fitted, scatter);
  const against = pairs.filter(({ from, to, slope }) => slope * fitted <= 0 && from !== spike && to !== spike);
  return against.length <= MOST_DISSENT * Math.max(pairs.length - 7, 0) &&
    median(pairs.filter(isRecent).map(({ slope }) => slope / fitted)) >= LEAST_RECENT_PACE &&
    fitsBetterThanAnyStep(weekdays.map((alike) => alike.filter(({ day }) => day !== spike)), fitted);
}

function pairsIn(weekdays: readonly AlikeDays[]): DayPair[] {
  const pairs: DayPair[] = [];
  for (const alike of weekdays) {
    for (const a of alike) {
      for (const b of alike) {
        if (a.day < b.day) pairs.push({ from: a.day, to: b.day, slope: (b.peak - a.peak) / (b.day - a.day) });
      }
    }
  }
  return pairs;
}

function isRecent({ from }: DayPair): boolean {
  return from > -14;
}

/** The day that is furthest above the line, if it is a spike. */
function spikeIn(weekdays: readonly AlikeDays[], slope: number, scatter: number): number | undefined {
  let [spike, height]: [number | undefined, number] = [undefined, SPIKE * scatter];
  for (const alike of weekdays) {
    const level = levelOf(alike, slope);
    for (const { day, peak } of alike) {
      if (peak - slope * day - level > height) [spike, height] = [day, peak - slope * day - level];
    }
  }
  return spike;
}
