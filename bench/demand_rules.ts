/** The rules that the demand benchmark compares with allot's own. */
import { sizeFor, type SizingRule } from "../src/model/sizing.ts";
import type { Timeline } from "../src/model/timeline.ts";
import { DEMAND_KEY } from "./demand_file.ts";

const knownIn = ({ amounts, isWhole }: Timeline): Float64Array =>
  Float64Array.from(amounts, Number).filter((_, hour) => isWhole[hour] === 1);
const meanOf = (values: Float64Array): number => values.reduce((sum, each) => sum + each, 0) / values.length;
const percentileOf = (values: Float64Array, percent: number): number =>
  values.toSorted()[Math.ceil(values.length * percent / 100) - 1]!;

export const PLAIN_RULES: readonly [string, SizingRule][] = [
  ["the last value, plus 20%", (_, earlier) => sizeFor(DEMAND_KEY, BigInt(knownIn(earlier).at(-1)!), 20)],
  [
    "the 95th percentile, plus 20%",
    (_, earlier) => sizeFor(DEMAND_KEY, BigInt(percentileOf(knownIn(earlier), 95)), 20),
  ],
];

/** A rule that adds `factor` times a margin to the peak. Tuning asks for the same margins often, so they are kept. */
function peakPlus(marginOf: (values: Float64Array, peak: number) => number): (factor: number) => SizingRule {
  const margins = new WeakMap<ArrayBufferLike, Map<number, number>>();
  return (factor) => (peak, earlier) => {
    const { buffer, byteOffset } = earlier.amounts;
    const margin = margins.getOrInsertComputed(buffer, () => new Map())
      .getOrInsertComputed(byteOffset, () => marginOf(knownIn(earlier), Number(peak)));
    return peak + BigInt(Math.ceil(factor * margin));
  };
}

function deviationOf(values: Float64Array): number {
  const mean = meanOf(values);
  return Math.sqrt(meanOf(values.map((each) => (each - mean) ** 2)));
}

function growthOf(values: Float64Array): number {
  const half = values.length >> 1;
  return Math.max(0, meanOf(values.subarray(half)) - meanOf(values.subarray(0, half)));
}

export const CANDIDATES: readonly [string, (factor: number) => SizingRule][] = [
  ["the peak, plus k standard deviations", peakPlus(deviationOf)],
  ["the peak, plus k times the mean", peakPlus(meanOf)],
  ["the peak, plus k times the 95th percentile", peakPlus((values) => percentileOf(values, 95))],
  ["the peak, plus k times the peak and four weeks' growth", peakPlus((values, peak) => peak + 4 * growthOf(values))],
  ["the peak, plus k times its square root in cores", peakPlus((_, peak) => Math.sqrt(peak * 1000))],
];
