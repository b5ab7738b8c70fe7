/** The rule that sizes a limit by a history, and the test of any such rule on hours that it has not seen. */
import { stepOf } from "./history.ts";
import { roundedUp } from "./rounding.ts";
import { type Peak, peakIn, type Timeline } from "./timeline.ts";

/** In percent of the peak. docs/history.md has the measurements behind it. */
export const DEFAULT_HEADROOM = 50;

/** A shorter history may not hold the busiest day of the week. */
export const MIN_DAYS = 7;

export function isLongEnough(peak: Peak | undefined): boolean {
  return peak !== undefined && peak.coveredHours >= MIN_DAYS * 24;
}

export function withHeadroom(amount: bigint, percent: number): bigint {
  return (amount * BigInt(100 + percent) + 99n) / 100n;
}

/** The limit to propose for a peak. */
export function sizeFor(key: string, peak: bigint, headroom: number): bigint {
  return roundedUp(key, withHeadroom(peak, headroom));
}

/** Chooses a limit from the hours that it is shown, given their peak. */
export type SizingRule = (peak: bigint, earlier: Timeline) => bigint;

/** What became of one limit in the hours after it was sized. */
export interface SizingOutcome {
  readonly limit: bigint;
  /** Whether usage was above the limit in any hour. */
  readonly isBreached: boolean;
  /** The part of the limit that was not used, on average over the whole hours. */
  readonly idle: number;
}

/** A limit is sized on the hours from `start` up to `split`, and tried on those from there up to `end`. */
export interface BackTestWindow {
  readonly start: number;
  readonly split: number;
  readonly end: number;
}

/** Undefined if too little is known of the earlier hours to size a limit, or nothing of the later ones. */
export function backTest(
  { amounts, isWhole }: Timeline,
  key: string,
  { start, split, end }: BackTestWindow,
  rule: SizingRule,
): SizingOutcome | undefined {
  const earlier = { amounts: amounts.subarray(start, split), isWhole: isWhole.subarray(start, split) };
  const peak = peakIn(earlier, key, 0);
  if (!isLongEnough(peak)) return undefined;
  const [limit, step] = [rule(peak!.amount, earlier), stepOf(key)];
  let [isBreached, idle, hours] = [false, 0, 0];
  for (let hour = split; hour < end; hour++) {
    const unused = Number(limit - amounts[hour]! * step);
    // An hour that is not whole can show a breach, but not how much was idle.
    isBreached ||= unused < 0;
    idle += Math.max(0, unused) * isWhole[hour]!;
    hours += isWhole[hour]!;
  }
  return hours === 0 ? undefined : { limit, isBreached, idle: idle / hours };
}

export interface SizingScore {
  readonly limits: number;
  readonly breached: number;
  /** Of the sum of the limits. */
  readonly idlePercent: number;
}

/** The outcomes must be of one resource. */
export function scoreOf(outcomes: readonly SizingOutcome[]): SizingScore {
  const total = outcomes.reduce((sum, { limit }) => sum + Number(limit), 0);
  return {
    limits: outcomes.length,
    breached: outcomes.filter(({ isBreached }) => isBreached).length,
    idlePercent: total === 0 ? 0 : 100 * outcomes.reduce((sum, { idle }) => sum + idle, 0) / total,
  };
}
