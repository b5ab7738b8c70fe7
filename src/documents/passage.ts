import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type Pair, type YAMLMap } from "yaml";
import type { Origin, Position, Step } from "../model/place.ts";
import { parseTrees } from "./strict_yaml.ts";

/** Findings come file by file, and a syntax tree is large, so only the latest few are kept. */
const TREES = new Map<Passage, Document.Parsed[]>();
const TREES_KEPT = 16;

/** A stretch of a file that holds one YAML document, or several where they cannot be told apart without parsing. */
export class Passage {
  #lineStarts: number[] | undefined;

  constructor(readonly file: string, readonly text: string, private readonly linesBefore: number = 0) {}

  positionOf(offset: number): Position {
    const starts = this.#lineStarts ??= [0, ...[...this.text.matchAll(/\n/g)].map(({ index }) => index + 1)];
    let [line, after] = [0, starts.length];
    while (after - line > 1) {
      const middle = (line + after) >> 1;
      if (starts[middle]! <= offset) line = middle;
      else after = middle;
    }
    return { line: this.linesBefore + line + 1, column: offset - starts[line]! + 1 };
  }

  get trees(): Document.Parsed[] {
    if (!TREES.has(this)) {
      if (TREES.size >= TREES_KEPT) TREES.delete(TREES.keys().next().value!);
      TREES.set(this, parseTrees(this.text));
    }
    return TREES.get(this)!;
  }
}

/** Cuts a file before each `---`, so that an error in one document hides no other, and each is located cheaply. */
export function passagesOf(file: string, text: string): Iterable<Passage> {
  // A directive belongs to the document after it.
  return text.includes("\n---") && !/^%/m.test(text) ? cut(file, text) : [new Passage(file, text)];
}

function* cut(file: string, text: string): Generator<Passage> {
  let [start, lines] = [0, 0];
  for (const { index } of text.matchAll(/\n(?=---(?:[ \t\n]|$))/g)) {
    yield new Passage(file, text.slice(start, index + 1), lines);
    for (; start <= index; lines++) start = text.indexOf("\n", start) + 1;
  }
  yield new Passage(file, text.slice(start), lines);
}

/** One document of a passage, or the item of a List at `prefix` within it. */
export class YamlOrigin implements Origin {
  constructor(readonly passage: Passage, readonly index: number, readonly prefix: readonly Step[] = []) {}

  get file(): string {
    return this.passage.file;
  }

  locate(path: readonly Step[], part: "key" | "value"): Position | undefined {
    const document = this.passage.trees[this.index];
    let node: unknown = document?.contents;
    let offset = startOf(node);
    const steps = [...this.prefix, ...path];
    for (const [i, step] of steps.entries()) {
      if (isAlias(node)) node = node.resolve(document!);
      const pair = isMap(node) ? pairOf(node, String(step), document!) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      if (node === undefined) break;
      const pointsAtValue = isScalar(node) && node.source !== "" && (part === "value" || i < steps.length - 1);
      offset = startOf(pair === undefined || pointsAtValue ? node : pair.key) ?? offset;
    }
    return this.passage.positionOf(offset ?? 0);
  }
}

function startOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}

/** The mapping's own entry, else the one that a merge key brings in. */
function pairOf(map: YAMLMap, name: string, document: Document, seen: Set<YAMLMap> = new Set()): Pair | undefined {
  const named = (text: string): Pair | undefined => map.items.find(({ key }) => isScalar(key) && key.source === text);
  const own = named(name);
  if (own !== undefined || seen.has(map)) return own;
  seen.add(map);
  const merged = named("<<")?.value;
  for (const source of isSeq(merged) ? merged.items : [merged]) {
    const target = isAlias(source) ? source.resolve(document) : source;
    const pair = isMap(target) ? pairOf(target, name, document, seen) : undefined;
    if (pair !== undefined) return pair;
  }
  return undefined;
}
