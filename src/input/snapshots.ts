/** Finds and reads the snapshots of a run. If the base has the file, the base's copy is used. */
import { getStreamAsArrayBuffer, MaxBufferError } from "get-stream";
import { Failure, reasonOf } from "../failure.ts";
import { formatSize, LIMITS } from "../limits.ts";
import type { Usage } from "../model/usage.ts";
import { decodeText } from "../text/decode.ts";
import { readSnapshots, type SnapshotText } from "../usage/read_snapshot.ts";
import type { Source } from "./files/source.ts";
import { readStoredSnapshots } from "./git/snapshot_branch.ts";
import type { Revisions } from "./revisions.ts";
import { basePathsOfFlag, pathIn, type UsageLookup } from "./trusted_copy.ts";
import { pathOnDisk, type Workspace } from "./workspace.ts";

/** Standard input can be read only once, and `publish` loads again after it loses a race. */
let standardInput: Promise<string> | undefined;

/**
 * `files` are relative to the working directory, with `-` for standard input. By default allot.yaml names them.
 * They are not read if `branch` has a snapshot of DIR.
 */
export async function loadUsage(
  workspace: Workspace,
  revisions: Revisions,
  files: readonly string[] | false = [],
  branch?: string,
): Promise<{ readonly usage?: Usage; readonly notes: readonly string[] }> {
  const notes: string[] = [];
  if (files === false) return { notes };
  const [settings, baseSettings] = [revisions.head.settings, revisions.base?.repository?.settings];
  const { snapshots } = baseSettings?.snapshots.length ? baseSettings : settings;
  const [names, read] = files.length > 0 ? [files, fromFlag] : [snapshots, fromSettings];
  const texts: SnapshotText[] = [];
  let length = 0;
  if (branch !== undefined) {
    const [stored] = await readStoredSnapshots(workspace, branch, revisions.base?.repository?.source.dir);
    if (stored === undefined) notes.push(`The branch ${branch} has no snapshot of this cluster yet.`);
    else texts.push(stored);
  }
  for (const name of new Set(texts.length > 0 ? [] : names)) {
    const text = await read(name, { ...revisions, workspace, notes });
    texts.push({ name: name === "-" ? "on standard input" : name, text });
    length += text.length;
    if (length > LIMITS.snapshotBytes) throw tooLarge(`${name}, together with the snapshots before it,`);
  }
  if (texts.length === 0) return { notes };
  const usage = readSnapshots(texts);
  requireCluster(usage, baseSettings?.cluster ?? settings.cluster);
  return { usage, notes };
}

/** Reads snapshots for a run that has no declarations, and so no base. `-` is standard input. */
export async function readSnapshotFiles(files: readonly string[]): Promise<Usage> {
  const texts: SnapshotText[] = [];
  for (const name of new Set(files)) {
    const text = await (name === "-" ? readStream(Deno.stdin.readable, name) : fromDisk(name, name));
    texts.push({ name: name === "-" ? "on standard input" : name, text });
  }
  return readSnapshots(texts);
}

function requireCluster({ stamps }: Usage, expected: string | undefined): void {
  const other = stamps.find(({ cluster = expected }) => cluster !== expected);
  if (expected === undefined || other === undefined) return;
  throw new Failure(
    `the snapshot is of the cluster ${other.cluster}, but allot.yaml is for ${expected}\n` +
      `take a snapshot of ${expected}; if the kubeconfig only has another name for it, give allot snapshot --cluster ${expected}`,
  );
}

export async function fromFlag(name: string, lookup: UsageLookup): Promise<string> {
  if (name === "-") return await (standardInput ??= readStream(Deno.stdin.readable, name));
  const [inBase] = basePathsOfFlag(name, "file", lookup);
  return await (inBase === undefined ? fromDisk(name, name) : fromBase(name, inBase, lookup));
}

export async function fromSettings(name: string, lookup: UsageLookup): Promise<string> {
  const { workspace, head: { source }, base } = lookup;
  const [inBase, inHead] = [pathIn(base?.repository?.source, "file", name), pathIn(source, "file", name)];
  if (inBase !== undefined) return await fromBase(name, inBase, lookup);
  return await (inHead === undefined ? fromDisk(pathOnDisk(workspace, name), name) : fromStore(source, inHead, name));
}

async function fromBase(name: string, path: string, { workspace, base, notes }: UsageLookup): Promise<string> {
  if (base!.isUnchanged(path)) return await fromStore(workspace.source, path, name);
  const trusted = await fromStore(base!.repository!.source, path, name);
  const own = workspace.source.store.kindOf(path) === "file"
    ? await fromStore(workspace.source, path, name)
    : undefined;
  // Git reports a file as changed if it has only been touched.
  if (own === trusted) return trusted;
  if (own !== undefined) {
    // Every run after the merge will read the change's copy, and the change that repairs a copy must be able to pass.
    readSnapshots([{ name, text: own }]);
    if (!isReadable({ name, text: trusted })) {
      notes.push(`The base's copy of the snapshot ${name} cannot be read, so the change's copy was used.`);
      return own;
    }
  }
  notes.push(`The snapshot ${name} differs from the copy in the base, so the base's copy was used.`);
  return trusted;
}

function isReadable(snapshot: SnapshotText): boolean {
  try {
    readSnapshots([snapshot]);
    return true;
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}

async function fromStore({ store }: Source, path: string, name: string): Promise<string> {
  const bytes = (await store.open([path], LIMITS.snapshotBytes))(path);
  if (bytes === undefined) throw tooLarge(name);
  return decodeText(bytes);
}

async function fromDisk(path: string, name: string): Promise<string> {
  try {
    const { isFile, size } = Deno.statSync(path);
    if (size > LIMITS.snapshotBytes) throw tooLarge(name);
    return isFile ? decodeText(Deno.readFileSync(path)) : await readStream(Deno.openSync(path).readable, name);
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(
      `cannot read the snapshot ${name}: ${reasonOf(error)}\ntake one with allot snapshot, or pass --no-snapshot`,
    );
  }
}

async function readStream(stream: ReadableStream<Uint8Array>, name: string): Promise<string> {
  try {
    return decodeText(new Uint8Array(await getStreamAsArrayBuffer(stream, { maxBuffer: LIMITS.snapshotBytes })));
  } catch (error) {
    throw error instanceof MaxBufferError ? tooLarge(name) : error;
  }
}

export function tooLarge(name: string): Failure {
  return new Failure(
    `the snapshot ${name} is larger than ${formatSize(LIMITS.snapshotBytes)}: allot snapshot writes a trimmed one`,
  );
}
