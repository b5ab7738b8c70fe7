/** Reads the files that were found, within the limits on size. */
import { decodeText } from "../documents/decode.ts";
import { countDocuments } from "../documents/read_documents.ts";
import { formatSize, LIMITS } from "../limits.ts";
import { type Finding, finding } from "../model/finding.ts";
import { Place } from "../model/place.ts";
import type { Found, Source } from "../source/source.ts";
import type { Reader } from "../source/store.ts";
import { type DeclarationFile, readDeclarationFile } from "./read_file.ts";
import { SETTINGS_FILE } from "./settings.ts";

export interface TextFile extends Found {
  readonly text: string;
}

/** This much is parsed as it is read. The rest waits until it is known to be within the limits, so a refusal is quick. */
const PARSED_AT_ONCE = 3 * 1024 * 1024;

/** By path in the store. `known` has what was read before of each file in `found`, if it has not changed. */
export async function readFiles(
  source: Source,
  found: readonly Found[],
  known: readonly (DeclarationFile | undefined)[],
  findings: Finding[],
): Promise<Map<string, DeclarationFile>> {
  const unknown = found.filter((_, i) => known[i] === undefined);
  const texts = textsOf(unknown, await source.store.open(unknown.map(({ path }) => path), LIMITS.fileBytes), findings);
  const files = new Map<string, DeclarationFile>();
  let count = 0;
  for (let i = 0; i < found.length && count <= LIMITS.documents; i++) {
    const { file, path } = found[i]!;
    const text = known[i] === undefined ? texts.next().value : undefined;
    const declared = text === undefined ? known[i] : readDeclarationFile(file, text);
    if (declared === undefined) continue;
    files.set(path, declared);
    // The items of a List are counted only now.
    count += declared.declarations.length + declared.findings.length;
    if (count > LIMITS.documents) findings.push(tooMuch(file));
  }
  return files;
}

/** One for each file, and undefined for one that is too large. They end early if all of them are too much. */
function* textsOf(
  found: readonly Found[],
  read: Reader,
  findings: Finding[],
): Generator<string | undefined, undefined> {
  const held: (string | undefined)[] = [];
  let [size, count] = [0, 0];
  for (const { file, path } of found) {
    const bytes = read(path);
    if (bytes === undefined) findings.push(tooLarge(file, LIMITS.fileBytes));
    size += bytes?.length ?? 0;
    const text = bytes && size <= LIMITS.totalBytes ? decodeText(bytes) : undefined;
    count += countDocuments(text ?? "");
    if (size > LIMITS.totalBytes || count > LIMITS.documents) return void findings.push(tooMuch(file));
    if (size > PARSED_AT_ONCE) held.push(text);
    else yield text;
  }
  yield* held;
}

export async function readTexts(
  source: Source,
  found: readonly Found[],
  maxBytes: number,
  findings: Finding[],
): Promise<TextFile[]> {
  const read = await source.store.open(found.map(({ path }) => path), maxBytes);
  return found.flatMap((each) => {
    const bytes = read(each.path);
    if (bytes === undefined) findings.push(tooLarge(each.file, maxBytes));
    return bytes === undefined ? [] : [{ ...each, text: decodeText(bytes) }];
  });
}

function tooLarge(file: string, maxBytes: number): Finding {
  return finding("invalid", Place.inFile(file), `this file is larger than ${formatSize(maxBytes)}: split it`);
}

function tooMuch(file: string): Finding {
  const limits = `${formatSize(LIMITS.totalBytes)} or ${LIMITS.documents} documents`;
  const message = `with this file the declarations pass ${limits}: narrow sources in ${SETTINGS_FILE}`;
  return finding("invalid", Place.inFile(file), message);
}
