import { Buffer } from "node:buffer";
import { type History, type Series, stepOf } from "../../model/history.ts";
import { measureOf } from "../../model/key.ts";
import { API_VERSION } from "../../model/kinds.ts";
import { byText } from "../../model/order.ts";
import { formatBytes, formatDecimal, ONE } from "../../model/quantity.ts";
import { identityOf } from "./combine.ts";
import { commonUnitOf, formatPeaks } from "./peaks_text.ts";
import { timeText } from "../../model/time.ts";

/**
 * The file of a history: JSON with one series to a line, in a fixed order, so that the same past gives the same bytes.
 * It may be longer than a string can be.
 */
export function writeHistory({ cluster, start, hours, namespaces }: History): Buffer {
  const header = { apiVersion: API_VERSION, kind: "History", cluster, start: timeText(start), hours, series: [] };
  const parts = [Buffer.from(JSON.stringify(header).slice(0, -"]}".length))];
  for (const namespace of [...namespaces.keys()].sort(byText)) {
    for (const series of namespaces.get(namespace)!.toSorted((a, b) => byText(identityOf(a), identityOf(b)))) {
      parts.push(Buffer.from(`${parts.length > 1 ? "," : ""}\n${lineOf(namespace, series)}`));
    }
  }
  parts.push(Buffer.from("\n]}\n"));
  return Buffer.concat(parts);
}

function lineOf(namespace: string, { resource, quota, scope, peaks }: Series): string {
  const step = stepOf(resource);
  const steps = commonUnitOf(peaks) ?? ONE / step;
  const unit = (measureOf(resource) === "bytes" ? formatBytes : formatDecimal)(steps * step);
  return JSON.stringify({ namespace, resource, quota, scope, unit, peaks: formatPeaks(peaks, steps) });
}
