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

/** By path in the store. `known` has what was read before of each file in `found`, if it has not changed. */
export async function readFiles(
  source: Source,
  found: readonly Found[],
  known: readonly (DeclarationFile | undefined)[],
  findings: Finding[],
): Promise<Map<string, DeclarationFile>> {
  const unknown = found.filter((_, i) => known[i] === undefined);
  // All are read before any is parsed: a refusal is then quick, and the two run slower when they take turns.
  const texts = textsOf(unknown, await source.store.open(unknown.map(({ path }) => path), LIMITS.fileBytes), findings);
  const files = new Map<string, DeclarationFile>();
  let [next, count] = [0, 0];
  found.every(({ file, path }, i) => {
    const text = known[i] === undefined ? texts[next++] : undefined;
    const declared = text === undefined ? known[i] : readDeclarationFile(file, text);
    if (declared === undefined) return true;
    files.set(path, declared);
    // The items of a List are counted only now.
    count += declared.declarations.length + declared.findings.length;
    if (count > LIMITS.documents) findings.push(tooMuch(file));
    return count <= LIMITS.documents;
  });
  return files;
}

/** One for each file, and undefined for one that is too large. None if all of them are too much. */
function textsOf(found: readonly Found[], read: Reader, findings: Finding[]): (string | undefined)[] {
  const texts: (string | undefined)[] = [];
  let [size, count] = [0, 0];
  for (const { file, path } of found) {
    const bytes = read(path);
    if (bytes === undefined) findings.push(tooLarge(file, LIMITS.fileBytes));
    size += bytes?.length ?? 0;
    const text = bytes && size <= LIMITS.totalBytes ? decodeText(bytes) : undefined;
    count += countDocuments(text ?? "");
    if (size > LIMITS.totalBytes || count > LIMITS.documents) {
      findings.push(tooMuch(file));
      return [];
    }
    texts.push(text);
  }
  return texts;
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
