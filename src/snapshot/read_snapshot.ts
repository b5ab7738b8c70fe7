import { hasMoreEntries } from "../documents/count.ts";
import { findMishap } from "../documents/mishap.ts";
import { Passage } from "../documents/passage.ts";
import { isList, readDocuments, withKinds } from "../documents/read_documents.ts";
import { isMapping, type Mapping } from "../documents/value.ts";
import { Failure, reasonOf } from "../failure.ts";
import { LIMITS } from "../limits.ts";
import type { Finding } from "../model/finding.ts";
import { Place } from "../model/place.ts";
import type { Usage } from "../model/usage.ts";
import { Observer } from "./observe.ts";

export interface SnapshotText {
  /** How messages name it. */
  readonly name: string;
  readonly text: string;
}

const KUBECTL_MESSAGE = /^([Ee]rror\b|Warning:|No resources found|The connection to|Unable to connect|[EWI]\d{4} ).*/m;
const TAKE_ONE = "take one with allot snapshot, or kubectl get resourcequotas,limitranges,namespaces,nodes -A -o json";
const MIXED = "it holds both JSON and YAML: put each in a file of its own, and repeat --snapshot";
const CUT_SHORT = "it is cut short: take the snapshot again";

/** Reads what kubectl or `allot snapshot` printed. Throws a Failure for anything else: a bad snapshot is not an empty one. */
export function readSnapshots(snapshots: readonly SnapshotText[]): Usage {
  const observer = new Observer();
  for (const snapshot of snapshots) {
    const objects = objectsOf(snapshot);
    try {
      let known = 0;
      for (const object of objects) if (observer.add(object)) known++;
      if (known === 0 && objects.length > 0) {
        throw new Failure(
          `it holds a ${objects[0]!.kind}, but no ResourceQuota, LimitRange, Namespace or Node\n${TAKE_ONE}`,
        );
      }
    } catch (error) {
      throw error instanceof Failure ? new Failure(`snapshot ${snapshot.name}: ${error.message}`) : error;
    }
  }
  return observer.usage;
}

/** The Kubernetes objects in kubectl's output, with Lists opened. */
export function objectsOf({ name, text }: SnapshotText): Mapping[] {
  const refuse = (message: string, offset?: number): never => {
    const place = Place.inFile(name, offset === undefined ? undefined : new Passage(name, text).positionOf(offset));
    throw new Failure(`snapshot ${place}: ${message}`);
  };
  const start = text.slice(0, 4096).trimStart();
  if (start === "" && text.trim() === "") refuse(`it is empty\n${TAKE_ONE}`);
  if (/^(NAMESPACE|NAME|Name:) {2,}/.test(start)) refuse("this is kubectl's table: run it again with -o json");
  // Redirected together with the output, kubectl's messages come before or after it.
  const message = KUBECTL_MESSAGE.exec(start) ?? KUBECTL_MESSAGE.exec(text.slice(-4096).replace(/^.*/, ""));
  if (message !== null) refuse(`it holds a message from kubectl: ${message[0].slice(0, 200)}\n${TAKE_ONE}`);
  if (hasMoreEntries(text, LIMITS.snapshotEntries)) {
    refuse(`it has more than ${LIMITS.snapshotEntries} lines and entries: allot snapshot writes a trimmed one`);
  }
  const values = /^[[{]/.test(start) ? jsonValues(text, refuse) : yamlValues(name, text);
  const objects: Mapping[] = [];
  for (const value of values) open(value, objects, refuse);
  return objects;
}

type Refuse = (message: string, offset?: number) => never;

function jsonValues(text: string, refuse: Refuse): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    const mishap = findMishap(text);
    if (mishap !== undefined) refuse(mishap.message, mishap.offset);
    if (/^apiVersion:/m.test(text)) refuse(MIXED);
  }
  // Several outputs in one file. A string holds no line break, so a brace that starts a line and follows one is outside.
  let offset = 0;
  return text.split(/(?<=\}[ \t]*\n(?:\s|---){0,40})(?=\{)(?<![ \t])/).map((part) => {
    offset += part.length;
    try {
      return JSON.parse(part.replace(/\n---\s*$/, ""));
    } catch (error) {
      const at = Number(
        /position (\d+)/.exec(reasonOf(error))?.[1] ?? (/end of JSON/.test(reasonOf(error)) ? part.length : 0),
      );
      if (at >= part.trimEnd().length) return refuse(CUT_SHORT, offset);
      return refuse(
        `this is not valid JSON: ${reasonOf(error).replace(/ in JSON at.*/, "")}`,
        offset - part.length + at,
      );
    }
  });
}

function yamlValues(name: string, text: string): unknown[] {
  const values: unknown[] = [];
  let lines = 0;
  for (const output of outputsOf(text)) {
    const { documents, problems: [problem] } = readDocuments(name, output, "objects");
    if (problem !== undefined) {
      const { line, column } = problem.place!.position!;
      const place = Place.inFile(name, { line: lines + line, column });
      throw new Failure(`snapshot ${place}: ${causeOf({ ...problem, place }, text)}`);
    }
    for (const { value } of documents) values.push(value);
    lines += output.split("\n").length - 1;
  }
  if (values.length === 0 && !/^\s*"?items"?:/m.test(text)) {
    throw new Failure(`snapshot ${name}: it is empty\n${TAKE_ONE}`);
  }
  return values;
}

function causeOf({ place, message }: Finding, text: string): string {
  if (/^apiVersion:/m.test(text) && /^\{\s*"apiVersion"/m.test(text)) return MIXED;
  // kubectl ends its last line.
  return !text.endsWith("\n") && place?.position?.line === text.split("\n").length ? CUT_SHORT : message;
}

/** kubectl prints no `---` around a List, so one appended to another shows only as a second top-level apiVersion. */
function outputsOf(text: string): string[] {
  const outputs: string[] = [];
  let [start, seen] = [0, false];
  for (const { index, 0: mark } of text.matchAll(/^(?:apiVersion:|---)/gm)) {
    if (seen && mark !== "---") {
      outputs.push(text.slice(start, index));
      start = index;
    }
    seen = mark !== "---";
  }
  return [...outputs, text.slice(start)];
}

function open(value: unknown, into: Mapping[], refuse: Refuse, depth: number = 0): void {
  if (depth > LIMITS.depth) refuse(`lists may nest at most ${LIMITS.depth} deep`);
  if (Array.isArray(value)) { for (const item of value) open(item, into, refuse, depth + 1); }
  else if (isList(value)) open(withKinds(value), into, refuse, depth + 1);
  else if (!isMapping(value)) refuse(`this is not what kubectl prints\n${TAKE_ONE}`);
  else if (value.kind === "Status") refuse(`the API server refused the request: ${JSON.stringify(value.message)}`);
  else if (typeof value.kind === "string" && !("items" in value)) into.push(value);
  // kubectl prints a List's kind after its items.
  else if ("items" in value) refuse("it is cut short, for its List has no kind: take the snapshot again");
  else refuse(`an object in it has no kind\n${TAKE_ONE}`);
}
