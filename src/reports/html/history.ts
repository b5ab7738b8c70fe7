/** Usage over time, small enough to embed for every node. A point covers several hours and shows their peak. */
import type { Account } from "../../model/account.ts";
import { type History, HOUR, stepOf } from "../../model/history.ts";
import { historyFiguresOf } from "../../model/history_figures.ts";
import { peakOf, type Timeline, timelinesOf } from "../../model/timeline.ts";
import { inUnit, quantityInUnit } from "./units.ts";

/** More could not be told apart in a chart. */
const MAX_POINTS_PER_CHART = 360;
const MIN_POINTS_PER_CHART = 30;
/** With one byte for each point, this keeps the page of a large estate quick to open. */
const MAX_POINTS_PER_PAGE = 5_000_000;
const HOURS_PER_POINT = [1, 2, 3, 4, 6, 8, 12];

/** A point's low bits are its height, where this is the peak. */
const PEAK_LEVEL = 127;
/** Set in a point if some of its usage is unknown. With a height of 0, that is a gap. */
const PARTIAL = 128;

/** One resource of one node. */
type Chart = readonly [
  /** In base64. */
  points: string,
  peak: number,
  /** In hours from the start. */
  peakHour: number,
  /** The hours in which all of the node's usage is known. */
  wholeHours: number,
  /** The change of the daily peak in a week. null if the history is too short to say. */
  trend: number | null,
  /** The day on which the trend reaches the limit, if that is near. */
  runsOut?: string,
];

export interface PageHistory {
  readonly start: number;
  readonly hours: number;
  readonly hoursPerPoint: number;
  /** By key, one for each node. It is 0 if the history has nothing about the node. */
  readonly charts: Readonly<Record<string, readonly (Chart | 0)[]>>;
}

/** `chartsOnPage` counts those of all clusters. */
export function pageHistory(
  accounts: readonly Account[],
  history: History,
  now: number,
  chartsOnPage: number,
): PageHistory {
  const { start, hours } = history;
  const points = Math.min(MAX_POINTS_PER_CHART, Math.max(MIN_POINTS_PER_CHART, MAX_POINTS_PER_PAGE / chartsOnPage));
  const hoursPerPoint = HOURS_PER_POINT.find((each) => hours / each <= points) ?? 24 * Math.ceil(hours / points / 24);
  const charts = accounts.map((account) => {
    const { key, tree } = account;
    const column = new Array<Chart | 0>(tree.nodes.length).fill(0);
    for (const [node, timeline] of timelinesOf(account, history)) {
      const peak = peakOf(account, history, node);
      if (peak === undefined) continue;
      const { trend, runsOut } = historyFiguresOf(account, history, node, now);
      const chart = [
        pointsOf(timeline, hoursPerPoint, peak.amount / stepOf(key)).toBase64(),
        inUnit(key, peak.amount),
        (peak.time - start) / HOUR,
        peak.wholeHours,
        trend ? (trend.startsWith("-") ? -1 : 1) * Number(quantityInUnit(key, trend.replace("-", ""))) : null,
      ] as const;
      column[node.index] = runsOut === undefined ? chart : [...chart, runsOut];
    }
    return [key, column];
  });
  return { start, hours, hoursPerPoint, charts: Object.fromEntries(charts) };
}

/** Heights are rounded up, so that no usage is drawn lower than it was. */
function pointsOf({ amounts, isWhole }: Timeline, hoursPerPoint: number, peak: bigint): Uint8Array {
  const points = new Uint8Array(Math.ceil(amounts.length / hoursPerPoint));
  for (let point = 0; point < points.length; point++) {
    const end = Math.min(amounts.length, (point + 1) * hoursPerPoint);
    let [highest, whole] = [point * hoursPerPoint, 1];
    for (let hour = highest; hour < end; hour++) {
      if (amounts[hour]! > amounts[highest]!) highest = hour;
      whole &= isWhole[hour]!;
    }
    const level = peak === 0n ? 0 : Math.ceil(Number(amounts[highest]) / Number(peak) * PEAK_LEVEL);
    points[point] = level | (whole ? 0 : PARTIAL);
  }
  return points;
}
