/** A peak and a trend in words: as cells of `tree`, and as lines of `explain`. */
import type { HistoryFigures } from "../model/history_figures.ts";
import { hourText } from "../model/time.ts";

/** PEAK, TREND and RUNS OUT. As under USED, `?` is unknown and `+?` is at least. */
export function historyCells({ peak, peakPartial, trend, runsOut = "" }: HistoryFigures): string[] {
  return [
    !peak ? "?" : peakPartial ? `${peak}+?` : peak,
    !trend ? "?" : trend === "0" ? "none" : `${trend.startsWith("-") ? "" : "+"}${trend}/week`,
    runsOut,
  ];
}

export function historyLines({ peak, peakAt, peakPartial, trend, runsOut }: HistoryFigures): string[] {
  if (peak === undefined) return [];
  if (peak === null) return ["peak and trend unknown: the history does not show this resource here"];
  const lack = peakPartial ? "; most of its history is missing" : "";
  return [
    `peak ${peakPartial ? "at least " : ""}${peak}, in the hour from ${hourText(Date.parse(peakAt!))}${lack}`,
    trendLine(trend) + (runsOut === undefined ? "" : `, and reaches the limit around ${runsOut}`),
  ];
}

function trendLine(trend: HistoryFigures["trend"]): string {
  if (!trend) return "trend unknown: that takes two weeks of history with few gaps";
  if (trend === "0") return "no trend: its daily peak does not rise or fall steadily";
  return `its daily peak ${trend.startsWith("-") ? "falls" : "grows"} by about ${trend.replace("-", "")} a week`;
}
