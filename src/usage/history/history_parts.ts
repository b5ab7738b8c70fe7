/** Takes the file of a history apart. It is read a line at a time, because it may be longer than a string can be. */
import { Failure, reasonOf } from "../../failure.ts";
import { formatSize, LIMITS } from "../../limits.ts";
import { hasMoreEntries } from "../../text/count.ts";
import { decodeText, encodingOf } from "../../text/decode.ts";
import { asMapping } from "../../text/value.ts";
import { printable } from "../../text/wording.ts";
import { detectWrongFileType } from "../../text/wrong_file_type.ts";

/** Where the part that was read last is, as it follows the file's name in a message. */
interface Cursor {
  place: string;
}

const CHUNK_BYTES = 64 * 1024;
const AS_WRITTEN = /^\{.*"series":\[\r?\n/;
const CUT_SHORT = "it is cut short; run allot history again";
const HINT = "make one with allot history";

/** Whether the file starts like a history, and so is not meant as a snapshot. Its keys may be in any order. */
export function isHistory(bytes: Uint8Array): boolean {
  return /"kind":\s*"History"|"series":\s*\[/.test(startOf(bytes));
}

/** Yields the header, and then each series. */
export function historyParts(bytes: Uint8Array, cursor: Cursor): Generator<unknown, void> {
  const start = startOf(bytes);
  if (!isHistory(bytes)) throw new Failure(whyNotAHistory(start));
  return AS_WRITTEN.test(start) ? partsByLine(bytes, cursor) : partsOfWhole(bytes, cursor);
}

function startOf(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes.subarray(0, 2))).decode(bytes.subarray(0, 4096));
}

function whyNotAHistory(start: string): string {
  if (start.trim() === "") return `it is empty; ${HINT}`;
  if (/\b(items|kind)"?: ?(\[|\r?\n|"?(List|ResourceQuota))/.test(start)) {
    return "this is a snapshot, not a history: give it as --snapshot, or give --history a folder of snapshots";
  }
  return detectWrongFileType(start)?.message ?? `this is not a history; ${HINT}`;
}

function* partsByLine(bytes: Uint8Array, cursor: Cursor): Generator<unknown, void> {
  let [number, parts, isClosed] = [0, 0, false];
  for (const written of linesOf(bytes)) {
    number++;
    // Windows' `copy` ends a file with Ctrl-Z.
    const line = written.trim();
    if (line === "" || line === "\x1a") continue;
    cursor.place = `:${number}`;
    if (isClosed) throw new Failure("the history has ended before this line; to join two, give --history twice");
    if (parts > 0 && line === "]}") isClosed = true;
    else {
      const json = parts++ === 0 ? `${line}]}` : line.replace(/,$/, "");
      yield parseJson(json, !written.endsWith("\n"));
    }
  }
  if (!isClosed) throw new Failure(CUT_SHORT);
}

/** For a file that a formatter has laid out anew. */
function* partsOfWhole(bytes: Uint8Array, cursor: Cursor): Generator<unknown, void> {
  if (bytes.length > LIMITS.snapshotBytes) {
    throw new Failure(`a history of over ${formatSize(LIMITS.snapshotBytes)} must keep one series to a line`);
  }
  const text = decodeText(bytes);
  const { series, ...header } = asMapping(parseJson(text, !/\]\s*(,[^\]]*)?\}\s*$/.test(text.slice(-1000))));
  if (!Array.isArray(series)) throw new Failure("series must be a list");
  yield header;
  for (const [i, each] of series.entries()) {
    cursor.place = `, series ${i + 1}`;
    yield each;
  }
}

function parseJson(text: string, mayBeCut: boolean): unknown {
  if (hasMoreEntries(text, LIMITS.snapshotEntries)) throw new Failure("it has too many entries for a history");
  try {
    return JSON.parse(text);
  } catch (error) {
    const damaged = `it is damaged: ${printable(reasonOf(error))}`;
    throw new Failure(detectWrongFileType(text)?.message ?? (mayBeCut ? CUT_SHORT : damaged));
  }
}

/** Each line keeps its line break, if it has one. */
function* linesOf(bytes: Uint8Array): Generator<string> {
  const decoder = new TextDecoder(encodingOf(bytes));
  let line = "";
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    const text = decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true });
    let from = 0;
    for (let end; (end = text.indexOf("\n", from) + 1) > 0; from = end) {
      yield line + text.slice(from, end);
      line = "";
    }
    line += text.slice(from);
    if (line.length > LIMITS.documentLength) {
      throw new Failure(`the next line is longer than ${formatSize(LIMITS.documentLength)}, which no series is`);
    }
  }
  yield line;
}
