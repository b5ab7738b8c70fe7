/** Finds the files that `--history` or allot.yaml names. As for a snapshot, the base's copy wins. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { getStreamAsArrayBuffer } from "get-stream";
import { Failure, reasonOf } from "../failure.ts";
import { formatSize, LIMITS } from "../limits.ts";
import { byText } from "../model/order.ts";
import { FolderStore } from "./files/folder_store.ts";
import type { Source } from "./files/source.ts";
import { joinPath, type Store } from "./files/store.ts";
import { basePathsOfFlag, pathIn, type UsageLookup } from "./trusted_copy.ts";
import { pathOnDisk } from "./workspace.ts";

export interface HistoryFile {
  readonly name: string;
  /** Found in a folder, so it may be a snapshot. */
  readonly isListed: boolean;
  /** It is the base's copy, and the change may have another. */
  readonly isOfBase?: boolean;
  /** Files are read one at a time, and reading the next may overwrite these bytes. */
  readonly read: () => Promise<Uint8Array>;
}

const LISTED_FILE = /\.(json|ya?ml)$/i;

/** `name` is relative to the working directory. */
export function historyFilesOfFlag(name: string, lookup: UsageLookup): HistoryFile[] {
  const [[file], [folder]] = [basePathsOfFlag(name, "file", lookup), basePathsOfFlag(name, "folder", lookup)];
  return inBase(name, file, folder, lookup) ?? onDisk(name, name);
}

/** `name` is relative to DIR. */
export function historyFilesOfSetting(name: string, lookup: UsageLookup): HistoryFile[] {
  const [base, head] = [lookup.base?.repository?.source, lookup.head.source];
  return inBase(name, pathIn(base, "file", name), pathIn(base, "folder", name), lookup) ??
    inSource(name, head, pathIn(head, "file", name), pathIn(head, "folder", name)) ??
    onDisk(name, pathOnDisk(lookup.workspace, name));
}

function inBase(
  name: string,
  file: string | undefined,
  folder: string | undefined,
  { base, workspace }: UsageLookup,
): HistoryFile[] | undefined {
  const source = base?.repository?.source;
  const found = source && inSource(name, source, file, folder);
  if (found === undefined) return undefined;
  const pathsIn = ({ store }: Source): string[] =>
    store.kindOf(folder!) === "folder" ? filesUnder(store, folder!).map((each) => joinPath(folder!, each)) : [];
  const paths = file === undefined ? pathsIn(source!) : [file];
  const hasMore = file === undefined && pathsIn(workspace.source).length > paths.length;
  if (!hasMore && paths.every(base!.isUnchanged)) return inSource(name, workspace.source, file, folder);
  return found.map((each) => ({ ...each, isOfBase: true }));
}

/** A folder that holds no file to read counts as absent: Git may keep only its .gitignore. */
function inSource(name: string, { store }: Source, file?: string, folder?: string): HistoryFile[] | undefined {
  if (file !== undefined) return [{ name, isListed: false, read: () => readFrom(store, file, name) }];
  const listed = folder === undefined ? [] : inFolder(name, store, folder);
  return listed.length > 0 ? listed : undefined;
}

function onDisk(name: string, path: string): HistoryFile[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    return [{ name, isListed: false, read: () => readFromDisk(path, name) }];
  }
  const listed = inFolder(name, new FolderStore(path), "");
  if (listed.length > 0) return listed;
  throw new Failure(`the folder ${name} has no snapshot or history, in a file that ends in .json or .yaml`);
}

function inFolder(name: string, store: Store, folder: string): HistoryFile[] {
  return filesUnder(store, folder).map((file) => ({
    name: join(name, file),
    isListed: true,
    read: () => readFrom(store, joinPath(folder, file), join(name, file)),
  }));
}

/** Paths from `folder`. A link, such as one to the latest snapshot, is not followed. */
function filesUnder(store: Store, folder: string): string[] {
  return store.entriesOf(folder).filter(({ name }) => !name.startsWith(".")).flatMap(({ name, kind }) => {
    if (kind === "folder") return filesUnder(store, joinPath(folder, name)).map((file) => joinPath(name, file));
    return kind === "file" && LISTED_FILE.test(name) ? [name] : [];
  }).sort(byText);
}

async function readFrom(store: Store, path: string, name: string): Promise<Uint8Array> {
  const bytes = (await store.open([path], LIMITS.historyBytes))(path);
  if (bytes === undefined) throw tooLarge(name);
  return bytes;
}

async function readFromDisk(path: string, name: string): Promise<Uint8Array> {
  try {
    const { isFile, size } = Deno.statSync(path);
    if (size > LIMITS.historyBytes) throw tooLarge(name);
    if (isFile) return Deno.readFileSync(path);
    const maxBuffer = LIMITS.historyBytes;
    return new Uint8Array(await getStreamAsArrayBuffer(Deno.openSync(path).readable, { maxBuffer }));
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(
      `cannot read the history ${name}: ${reasonOf(error)}\nmake one with allot history, or pass --no-history`,
    );
  }
}

function tooLarge(name: string): Failure {
  return new Failure(`the history ${name} is larger than ${formatSize(LIMITS.historyBytes)}: use fewer days`);
}
