/** Tells steady growth in daily peaks from one step. */
import { mean, median } from "simple-statistics";

/** A step between two weeks moves a weekday's level by up to three days' slope. More than this is the weekly cycle. */
const CYCLE = 3.5;

const WEEKENDS = [2, 3].flatMap((length) =>
  Array.from({ length: 7 }, (_, shift) => ({ day }: DayPeak): boolean => (shift - day) % 7 < length)
);

interface DayPeak {
  /** 0 for the last day, and negative before it. */
  readonly day: number;
  readonly peak: number;
}

/** Days that are taken to have the same level, apart from the trend. */
export type AlikeDays = readonly DayPeak[];

/** The lower median, so that a spike on one of two days does not count. */
export function levelOf(alike: AlikeDays, slope: number): number {
  return alike.map(({ day, peak }) => peak - slope * day).sort((a, b) => a - b)[(alike.length - 1) >> 1]!;
}

/**
 * One step in the middle of two weeks raises every weekday too. If each weekday could have a level of its own, it would
 * look exactly like growth. So the line and each step get the weekly cycle that suits them best out of a few: a weekend
 * on any two or three days in a row, or a level for each weekday that is far from the others.
 */
export function fitsBetterThanAnyStep(weekdays: readonly AlikeDays[], slope: number): boolean {
  const days = weekdays.flat();
  const usual = median(weekdays.map((alike) => levelOf(alike, slope)));
  const isFar = (alike: AlikeDays): boolean => Math.abs(levelOf(alike, slope) - usual) > CYCLE * Math.abs(slope);
  const cycles = [
    [weekdays.filter((alike) => !isFar(alike)).flat(), ...weekdays.filter(isFar)],
    ...WEEKENDS.map((isOff) => [days.filter(isOff), days.filter((each) => !isOff(each))]),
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
