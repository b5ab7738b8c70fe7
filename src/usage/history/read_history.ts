import { Failure } from "../../failure.ts";
import { LIMITS } from "../../limits.ts";
import { type History, HOUR, type Series, stepOf } from "../../model/history.ts";
import { canonicalKey } from "../../model/key.ts";
import { API_VERSION } from "../../model/kinds.ts";
import { parseQuantity } from "../../model/quantity.ts";
import { parseTime } from "../../model/time.ts";
import { asMapping, defined, type Mapping } from "../../text/value.ts";
import type { HistorySize } from "./combine.ts";
import { historyParts } from "./history_parts.ts";
import { parsePeaks } from "./peaks_text.ts";

/** Reads what `writeHistory` wrote. Throws a Failure with the place for anything else. `name` is for messages. */
export function readHistory(name: string, bytes: Uint8Array, size: HistorySize): History {
  const cursor = { place: "" };
  try {
    const parts = historyParts(bytes, cursor);
    const header = readHeader(asMapping(parts.next().value));
    const namespaces = new Map<string, Series[]>();
    for (const part of parts) {
      size.addSeries(header.hours);
      const written = asMapping(part);
      namespaces.getOrInsertComputed(textIn(written, "namespace"), () => []).push(readSeries(written, header.hours));
    }
    return { ...header, namespaces };
  } catch (error) {
    throw error instanceof Failure ? new Failure(`history ${name}${cursor.place}: ${error.message}`) : error;
  }
}

function readHeader(written: Mapping): Omit<History, "namespaces"> {
  const { apiVersion, hours } = written;
  if (apiVersion !== API_VERSION) {
    throw new Failure(`its apiVersion is not ${API_VERSION}, which is the one that this release of allot reads`);
  }
  const start = parseTime(textIn(written, "start"), "start");
  if (start === undefined || start % HOUR !== 0) {
    throw new Failure("start must be a whole hour in UTC, such as 2027-01-31T18:00:00Z");
  }
  if (typeof hours !== "number" || !Number.isInteger(hours) || hours < 1 || hours > LIMITS.historyDays * 24) {
    throw new Failure(`hours must be a whole number from 1 to ${LIMITS.historyDays * 24}`);
  }
  return defined({ start, hours, cluster: optionalTextIn(written, "cluster") });
}

function readSeries(written: Mapping, hours: number): Series {
  const resource = canonicalKey(textIn(written, "resource"));
  const unit = parseQuantity(textIn(written, "unit"));
  if (typeof unit === "string") throw new Failure(`unit: ${unit}`);
  const step = stepOf(resource);
  if (unit.value === 0n || unit.value % step !== 0n) {
    throw new Failure("unit must be more than 0, and a whole number if it is of bytes");
  }
  const peaks = parsePeaks(textIn(written, "peaks"), unit.value / step, hours);
  if (typeof peaks === "string") throw new Failure(peaks);
  return defined({ resource, quota: optionalTextIn(written, "quota"), scope: optionalTextIn(written, "scope"), peaks });
}

function textIn(written: Mapping, field: string): string {
  const value = written[field];
  if (typeof value === "string") return value;
  throw new Failure(value === undefined ? `${field} is missing` : `${field} must be a string`);
}

function optionalTextIn(written: Mapping, field: string): string | undefined {
  return written[field] === undefined ? undefined : textIn(written, field);
}
