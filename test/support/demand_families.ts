/** Seeded hourly demand of known kinds, in millicores. It starts at any hour of any weekday. */
import { dailyPeaksIn } from "../../src/model/daily_peaks.ts";
import { HOUR } from "../../src/model/history.ts";
import { runsOutAt, trendIn } from "../../src/model/trend.ts";
import type { Seeded } from "./seeded.ts";

/** A factor for each day. `days` is the length of the history, and later days are its future. */
type Factor = (random: Seeded, days: number) => (day: number) => number;

const between = (random: Seeded, least: number, most: number) => least + random.next() * (most - least);
const normal = (random: Seeded) => Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());

const noise = (deviation: number): Factor => (random) => () => Math.max(0, 1 + deviation * normal(random));
const weekends: Factor = (random) => {
  const [first, depth] = [random.int(0, 6), between(random, 0.1, 0.6)];
  return (day) => (day + first) % 7 < 2 ? 1 - depth : 1;
};
const wave: Factor = (random) => {
  const [phase, height] = [between(random, 0, 7), between(random, 0.05, 0.3)];
  return (day) => 1 + height * Math.sin((day + phase) * 2 * Math.PI / 7);
};
const step: Factor = (random, days) => {
  const [first, height] = [random.int(1, days - 1), between(random, 1.1, 2.1)];
  return (day) => day < first ? 1 : height;
};
const spike: Factor = (random, days) => {
  const [only, height] = [random.int(0, days - 1), between(random, 1.3, 3)];
  return (day) => day === only ? height : 1;
};
const growth = (least: number, most: number): Factor => (random) => {
  const rate = between(random, least, most);
  return (day) => Math.max(0, 1 + rate * day);
};
const fast = growth(0.015, 0.04);

/** Any warning about these is a false alarm. */
export const QUIET: Record<string, Factor[]> = {
  "flat, with 3% noise": [noise(0.03)],
  "flat, with 15% noise": [noise(0.15)],
  "weekends, with 5% noise": [weekends, noise(0.05)],
  "a weekly wave, with 3% noise": [wave, noise(0.03)],
  "one spike, with 3% noise": [spike, noise(0.03)],
  "one step, with 3% noise": [step, noise(0.03)],
  "one step and weekends, with 3% noise": [step, weekends, noise(0.03)],
  "one step and a weekly wave, with 3% noise": [step, wave, noise(0.03)],
  "falling, with weekends and 3% noise": [growth(-0.02, -0.005), weekends, noise(0.03)],
};

export const GROWING: Record<string, Factor[]> = {
  "growth, with 3% noise": [fast, noise(0.03)],
  "growth and weekends, with 3% noise": [fast, weekends, noise(0.03)],
  "growth and a weekly wave, with 3% noise": [fast, wave, noise(0.03)],
  "growth, with 8% noise": [fast, noise(0.08)],
  "slow growth and weekends, with 3% noise": [growth(0.007, 0.015), weekends, noise(0.03)],
};

/** The hours of a history of `days` days, and of the 30 days after it. Demand is highest at noon. */
export function demandOf(factors: readonly Factor[], random: Seeded, days: number) {
  const curves = factors.map((factor) => factor(random, days));
  const levels = Array.from({ length: days + 31 }, (_, day) => curves.reduce((all, of) => all * of(day), 10_000));
  const first = random.int(0, 23);
  const hours = BigInt64Array.from({ length: (days + 30) * 24 }, (_, i) => {
    const hour = first + i;
    return BigInt(Math.round(levels[Math.floor(hour / 24)]! * (0.7 - 0.3 * Math.cos(hour * Math.PI / 12))));
  });
  return { past: hours.subarray(0, days * 24), future: hours.subarray(days * 24) };
}

export function highestOf(hours: BigInt64Array): bigint {
  return hours.reduce((a, b) => a > b ? a : b);
}

/** Whether `runs-out` warns at the end of these hours. */
export function warns(past: BigInt64Array, limit: bigint): boolean {
  const trend = trendIn(dailyPeaksIn(past, new Uint8Array(past.length).fill(1)), "requests.cpu", 0);
  return trend !== undefined && runsOutAt(trend, limit, past.length * HOUR) !== undefined;
}
