import { resolve } from "node:path";
import type { Repository } from "../declarations/repository.ts";
import { decodeText } from "../documents/decode.ts";
import { Failure, reasonOf } from "../failure.ts";
import { formatSize, LIMITS } from "../limits.ts";
import type { Usage } from "../model/usage.ts";
import { readSnapshots, type SnapshotText } from "../snapshot/read_snapshot.ts";
import { pathWithin, realPath } from "../source/location.ts";
import { pathOnDisk, type Workspace } from "../source/workspace.ts";

export interface UsageRequest {
  readonly workspace: Workspace;
  /** Paths from the working directory, `-` for standard input; false for none; absent for those in allot.yaml. */
  readonly files: readonly string[] | false | undefined;
  readonly head: Repository;
  /** A change cannot bring its own evidence: a snapshot that the base holds is read from there. */
  readonly base: Repository | undefined;
  readonly notes: string[];
}

/** It can be read only once, and a publisher that loses a race judges again. */
let standardInput: Promise<string> | undefined;

export async function loadUsage(request: UsageRequest): Promise<Usage | undefined> {
  const { files, head, base } = request;
  if (files === false) return undefined;
  const texts: SnapshotText[] = [];
  if (files?.length) { for (const file of new Set(files)) texts.push(await fromFlag(file, request)); }
  else {
    const { snapshots } = base?.settings.snapshots.length ? base.settings : head.settings;
    for (const file of snapshots) texts.push(await fromSettings(file, request));
  }
  if (texts.length === 0) return undefined;
  const usage = readSnapshots(texts);
  const expected = base?.settings.cluster ?? head.settings.cluster;
  const other = usage.stamps.find(({ cluster = expected }) => cluster !== expected);
  if (expected === undefined || other === undefined) return usage;
  throw new Failure(
    `the snapshot is of the cluster ${other.cluster}, but allot.yaml is for ${expected}: take one of that cluster`,
  );
}

async function fromFlag(name: string, { workspace, base, notes }: UsageRequest): Promise<SnapshotText> {
  if (name === "-") {
    return { name: "on standard input", text: await (standardInput ??= readStream(Deno.stdin.readable, name)) };
  }
  // The change may have turned the file into a link, so its own name is tried as well as what that leads to.
  const paths = [
    realPath(resolve(name, "..")) + resolve(name).slice(resolve(name, "..").length),
    realPath(resolve(name)),
  ];
  for (const path of paths.map((each) => pathWithin(workspace.root, each))) {
    const text = base && path !== undefined ? await fromRepository(base, path, "") : undefined;
    if (text === undefined) continue;
    notes.push(fromBaseNote(name));
    return { name, text };
  }
  return { name, text: await fromDisk(name, name) };
}

async function fromSettings(name: string, { workspace, head, base, notes }: UsageRequest): Promise<SnapshotText> {
  const kept = base && await fromRepository(base, name, base.source.dir);
  if (kept !== undefined) notes.push(fromBaseNote(name));
  const text = kept ?? await fromRepository(head, name, head.source.dir) ??
    await fromDisk(pathOnDisk(workspace, name), name);
  return { name, text };
}

function fromBaseNote(name: string): string {
  return `The snapshot ${name} is kept in the repository, so the base's copy was used.`;
}

async function fromRepository({ source }: Repository, file: string, from: string): Promise<string | undefined> {
  const resolved = source.resolve(file, from);
  if (typeof resolved === "string" || resolved.kind !== "file") return undefined;
  const read = await source.store.open([resolved.path], LIMITS.snapshotBytes);
  return decodeText(read(resolved.path) ?? tooLarge(file));
}

async function fromDisk(path: string, name: string): Promise<string> {
  try {
    const { isFile, size } = Deno.statSync(path);
    if (size > LIMITS.snapshotBytes) tooLarge(name);
    return isFile ? decodeText(Deno.readFileSync(path)) : await readStream(Deno.openSync(path).readable, name);
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(
      `cannot read the snapshot ${name}: ${reasonOf(error)}\ntake one with allot snapshot, or pass --no-snapshot`,
    );
  }
}

async function readStream(stream: ReadableStream<Uint8Array<ArrayBuffer>>, name: string): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > LIMITS.snapshotBytes) tooLarge(name);
    chunks.push(chunk);
  }
  return decodeText(await new Blob(chunks).bytes());
}

function tooLarge(name: string): never {
  throw new Failure(
    `the snapshot ${name} is larger than ${formatSize(LIMITS.snapshotBytes)}: allot snapshot writes a trimmed one`,
  );
}
