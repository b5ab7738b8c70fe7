import { formatSize, LIMITS } from "../limits.ts";
import { type Finding, finding } from "../model/finding.ts";
import { Place, type Step } from "../model/place.ts";
import { readLeniently, readQuickly } from "./fast_yaml.ts";
import { findMishap } from "./mishap.ts";
import { Passage, passagesOf, YamlOrigin } from "./passage.ts";
import { readStrictly } from "./strict_yaml.ts";
import type { SyntaxProblem } from "./syntax_problem.ts";
import { isMapping } from "./value.ts";

export interface Document {
  /** Not yet validated, and never null. */
  readonly value: unknown;
  readonly place: Place;
}

export interface Documents {
  readonly documents: Document[];
  /** One `invalid` for each document that could not be read. */
  readonly problems: Finding[];
}

/** Reads the YAML or JSON documents of a file. Empty ones are left out, and lists of documents are opened. */
export function readDocuments(file: string, text: string, maxLength: number = LIMITS.documentLength): Documents {
  const read: Documents = { documents: [], problems: [] };
  const refuse = (passage: Passage, { message, offset }: SyntaxProblem): Documents => {
    read.problems.push(finding("invalid", Place.inFile(file, passage.positionOf(offset)), message));
    return read;
  };
  const mishap = findMishap(text);
  if (mishap !== undefined) return refuse(new Passage(file, text), mishap);
  if (text.length > 4 * LIMITS.documents && countDocuments(text) > LIMITS.documents) {
    return refuse(new Passage(file, ""), {
      message: `a file may hold at most ${LIMITS.documents} documents`,
      offset: 0,
    });
  }
  for (const passage of passagesOf(file, text)) {
    const values = valuesOf(passage.text, maxLength);
    if (Array.isArray(values)) values.forEach((value, i) => collect(value, passage, i, NO_STEPS, read.documents));
    else refuse(passage, values);
    if (read.problems.length > MAX_PROBLEMS) {
      return refuse(passage, {
        message: `more than ${MAX_PROBLEMS} documents of this file are not valid, so the rest is not read`,
        offset: 0,
      });
    }
  }
  return read;
}

const MAX_PROBLEMS = 100;
const NO_STEPS: readonly Step[] = [];

/** By their `---`, with no parsing. It stops once past the limit. */
export function countDocuments(text: string): number {
  let count = 0;
  for (let at = 0; at >= 0 && count <= LIMITS.documents; count++) at = text.indexOf("\n---", at + 1);
  return count;
}

/** The values of a text's documents, within the limits on size, depth and aliases. */
export function valuesOf(text: string, maxLength: number = LIMITS.documentLength): unknown[] | SyntaxProblem {
  if (text.length > maxLength) {
    return { message: `a document may be at most ${formatSize(maxLength)} long: split it`, offset: 0 };
  }
  const values = parse(text);
  if (!Array.isArray(values) || !text.includes("*")) return values;
  const most = LIMITS.expandedValues + 10 * text.length;
  if (countDown(values, most, LIMITS.depth) >= 0) return values;
  return { message: `aliases expand this document past ${most} values, or into itself: use a Profile`, offset: 0 };
}

/** On a longer text the strict reader would take seconds and gigabytes. */
const STRICT_LENGTH = 256 * 1024;

function parse(text: string): unknown[] | SyntaxProblem {
  if (text.length > STRICT_LENGTH) return readLeniently(text);
  const values = readQuickly(text);
  if (values !== undefined) return values;
  const trial = readLeniently(text);
  if (!Array.isArray(trial) && trial.isLimit) return trial;
  const strict = readStrictly(text);
  // How far aliases may expand is judged afterwards, by size.
  return !Array.isArray(strict) && strict.isLimit && Array.isArray(trial) ? trial : strict;
}

/** Takes one from `left` for each value and each eight characters, aliased ones as often as they occur. Stops below zero. */
function countDown(value: unknown, left: number, depth: number): number {
  if (typeof value === "string") return left - 1 - (value.length >> 3);
  if (typeof value !== "object" || value === null) return left - 1;
  if (depth < 0) return -1;
  for (const part of Object.values(value)) {
    left = countDown(part, left, depth - 1);
    if (left < 0) break;
  }
  return left - 1;
}

function collect(value: unknown, passage: Passage, index: number, prefix: readonly Step[], into: Document[]): void {
  if (Array.isArray(value)) value.forEach((item, i) => collect(item, passage, index, [...prefix, i], into));
  else if (isList(value)) collect(withKinds(value), passage, index, [...prefix, "items"], into);
  else if (value !== null) into.push({ value, place: Place.rootOf(new YamlOrigin(passage, index, prefix)) });
}

interface List {
  readonly apiVersion?: unknown;
  readonly kind: string;
  readonly items: unknown[] | null;
}

/** A v1 List, or a list of one kind as the API server sends it. */
export function isList(value: unknown): value is List {
  return isMapping(value) && typeof value.kind === "string" && value.kind.endsWith("List") &&
    (Array.isArray(value.items) || value.items === null);
}

/** A List's items. The API server leaves the kind out of the items of a list of one kind. */
export function withKinds({ apiVersion, kind, items }: List): unknown[] {
  if (items === null || kind === "List") return items ?? [];
  return items.map((item) => isMapping(item) ? { apiVersion, kind: kind.slice(0, -"List".length), ...item } : item);
}
