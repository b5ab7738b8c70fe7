/**
 * Fits a line to daily peaks, and keeps its slope only if they rise or fall steadily. The slope is the seasonal
 * Theil-Sen estimate: the median over pairs of the same weekday, which neither a weekly cycle nor a spike can move.
 * `deno task bench:trend` measures the false alarms and misses that follow from the thresholds here.
 */
import { max, mean, median } from "simple-statistics";

/** With fewer pairs of the same weekday, a trend cannot be told from the weekly cycle. Two whole weeks have seven. */
const LEAST_PAIRS = 6;
/** The share of those pairs that must go the way of the slope. */
const LEAST_AGREEMENT = 0.8;
/** The share of the slope that the last two weeks must keep up. */
const LEAST_RECENT_PACE = 0.4;
/** A day is a spike if it is above the line by this many times the usual scatter. */
const SPIKE = 4;
/** A step between two weeks moves a weekday's level by up to three days' slope. More than this is the weekly cycle. */
const CYCLE = 3.5;

export interface SteadyLine {
  /** The change in a day. 0 if the peaks do not rise or fall steadily. */
  readonly slope: number;
  /** What the busiest weekday would reach on the last day. */
  readonly level: number;
}

interface DayPeak {
  /** 0 for the last day, and negative before it. */
  readonly day: number;
  readonly peak: number;
}

/** Days that are taken to have the same level, apart from the trend. */
type AlikeDays = readonly DayPeak[];

/** NaN is a day that is not known. Returns undefined if too few days are known. */
export function steadyLineThrough(peaks: readonly number[]): SteadyLine | undefined {
  const days = peaks.map((peak, i) => ({ day: i + 1 - peaks.length, peak })).filter(({ peak }) => !isNaN(peak));
  const weekdays = [...Map.groupBy(days, ({ day }) => -day % 7).values()];
  const pairs: { from: number; span: number; slope: number }[] = [];
  for (const alike of weekdays) {
    for (const from of alike) {
      for (const to of alike) {
        const span = to.day - from.day;
        if (span > 0) pairs.push({ from: from.day, span, slope: (to.peak - from.peak) / span });
      }
    }
  }
  const recent = pairs.filter(({ from }) => from > -14);
  if (pairs.length < LEAST_PAIRS || recent.length < LEAST_PAIRS / 2) return undefined;
  const fitted = median(pairs.map(({ slope }) => slope));
  const scatter = (): number => median(pairs.map(({ slope, span }) => Math.abs(slope - fitted) * span));
  const isSteady = pairs.filter(({ slope }) => slope * fitted > 0).length >= LEAST_AGREEMENT * pairs.length &&
    median(recent.map(({ slope }) => slope / fitted)) >= LEAST_RECENT_PACE &&
    fitsBetterThanAnyStep(withoutSpike(weekdays, fitted, scatter()), fitted);
  const slope = isSteady ? fitted : 0;
  return { slope, level: max(weekdays.filter(({ length }) => length > 1).map((alike) => levelOf(alike, slope))) };
}

/** The lower median, so that a spike on one of two days does not count. */
function levelOf(alike: AlikeDays, slope: number): number {
  return alike.map(({ day, peak }) => peak - slope * day).sort((a, b) => a - b)[(alike.length - 1) >> 1]!;
}

/** Leaves out the day that is furthest above the line, if it is a spike. */
function withoutSpike(weekdays: readonly AlikeDays[], slope: number, scatter: number): AlikeDays[] {
  let [spike, height]: [number | undefined, number] = [undefined, SPIKE * scatter];
  for (const alike of weekdays) {
    const level = levelOf(alike, slope);
    for (const { day, peak } of alike) {
      if (peak - slope * day - level > height) [spike, height] = [day, peak - slope * day - level];
    }
  }
  return weekdays.map((alike) => alike.filter(({ day }) => day !== spike));
}

/**
 * One step in the middle of two weeks raises every weekday too. If each weekday could have a level of its own, it would
 * look exactly like growth. So the line and each step get the weekly cycle that suits them best out of a few: a weekend
 * on any two days in a row, or a level for each weekday that is far from the others.
 */
function fitsBetterThanAnyStep(weekdays: readonly AlikeDays[], slope: number): boolean {
  const days = weekdays.flat();
  const usual = median(weekdays.map((alike) => levelOf(alike, slope)));
  const isFar = (alike: AlikeDays): boolean => Math.abs(levelOf(alike, slope) - usual) > CYCLE * Math.abs(slope);
  const cycles = [
    [weekdays.filter((alike) => !isFar(alike)).flat(), ...weekdays.filter(isFar)],
    ...Array.from({ length: 7 }, (_, shift) => [...Map.groupBy(days, ({ day }) => (shift - day) % 7 < 2).values()]),
  ].map((cycle) => cycle.filter(({ length }) => length > 0).map(centred));
  const errorOf = (shape: (day: number) => number): number =>
    Math.min(...cycles.map((cycle) => meanSquaredError(cycle, shape)));
  const line = errorOf((day) => day);
  return days.every((step) => errorOf((day) => day < step.day ? 0 : 1) > line);
}

function centred(alike: AlikeDays): AlikeDays {
  const centre = mean(alike.map(({ peak }) => peak));
  return alike.map(({ day, peak }) => ({ day, peak: peak - centre }));
}

/** What is left after the least-squares fit of a multiple of `shape`, with a level for each group of centred days. */
function meanSquaredError(cycle: readonly AlikeDays[], shape: (day: number) => number): number {
  let [xx, xy, yy, freedom] = [0, 0, 0, -1];
  for (const alike of cycle) {
    let sum = 0;
    for (const { day, peak } of alike) {
      const x = shape(day);
      sum += x;
      xx += x * x;
      xy += x * peak;
      yy += peak * peak;
    }
    xx -= sum * sum / alike.length;
    freedom += alike.length - 1;
  }
  return (yy - (xx === 0 ? 0 : xy * xy / xx)) / freedom;
}
