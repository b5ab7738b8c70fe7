/** Reduces the last weeks of a timeline to one peak a day, which takes the daily cycle out. */
import { quantile } from "simple-statistics";

/** Older days say little about the next month. */
const MOST_DAYS = 28;

/** A day that has less than this share of a usual day's readings may have missed its peak. */
const LEAST_COVERAGE = 0.75;

export interface DailyPeaks {
  /** The oldest first, in the timeline's own steps. NaN for a day that is not known. */
  readonly peaks: readonly number[];
  /** How many hours after the start of the timeline the last reading ends. */
  readonly end: number;
}

/** Days are counted back from the last whole hour, and only whole hours count. */
export function dailyPeaksIn(amounts: BigInt64Array, isWhole: Uint8Array): DailyPeaks {
  const last = isWhole.lastIndexOf(1);
  if (last < 1) return { peaks: [], end: last + 1 };
  // Days end halfway between two readings, so a daily snapshot that is an hour late still falls on its own day.
  const margin = Math.min(last - isWhole.lastIndexOf(1, last - 1) - 1, 23) >> 1;
  const days: { peak: number; readings: number }[] = [];
  for (let end = last + 1 + margin; end > 0 && days.length < MOST_DAYS; end -= 24) {
    let [highest, readings] = [-1, 0];
    for (let hour = Math.max(end - 24, 0); hour < Math.min(end, last + 1); hour++) {
      if (isWhole[hour] === 0) continue;
      if (readings++ === 0 || amounts[hour]! > amounts[highest]!) highest = hour;
    }
    days.push({ peak: Number(amounts[highest]), readings });
  }
  const usual = quantile(days.map(({ readings }) => readings).filter((readings) => readings > 0), 0.75);
  const peaks = days.map(({ peak, readings }) => readings >= Math.floor(usual * LEAST_COVERAGE) ? peak : NaN);
  return { peaks: peaks.reverse(), end: last + 1 };
}
