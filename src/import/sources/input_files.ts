import { join, resolve } from "node:path";
import { getStreamAsArrayBuffer, MaxBufferError } from "get-stream";
import { countEntries } from "../../text/count.ts";
import { decodeText } from "../../text/decode.ts";
import { Failure, reasonOf } from "../../failure.ts";
import { formatSize, LIMITS } from "../../limits.ts";
import { byName } from "../../model/order.ts";
import { Place } from "../../model/place.ts";
import { isIgnored } from "../../input/files/source.ts";
import { readManifests } from "../read_objects.ts";
import type { Remarks } from "../remarks.ts";
import type { SourceObject } from "./source_object.ts";
import { statOf } from "./paths.ts";

const ADVICE = "import only the folders that hold quotas, or the output of allot snapshot";
const TOO_LARGE = `it is larger than ${formatSize(LIMITS.snapshotBytes)}: ${ADVICE}`;

/** Reads each file once. Any file may be a dump of a cluster, so together they have the limits of snapshots. */
export class InputFiles {
  // Both caches are keyed by absolute path.
  readonly #texts = new Map<string, string | undefined>();
  readonly #manifests = new Map<string, readonly SourceObject[]>();
  #bytes = 0;
  #entries = 0;

  constructor(readonly remarks: Remarks) {}

  /** Reports a file that cannot be read, at the place that names it. */
  textOf(file: string, listedAt: Place = Place.inFile(file)): string | undefined {
    const id = resolve(file);
    if (!this.#texts.has(id)) {
      const bytes = bytesOf(file);
      if (typeof bytes === "string") this.remarks.lost("unreadable", `cannot read ${file}: ${bytes}`, listedAt);
      this.#texts.set(id, typeof bytes === "string" ? undefined : this.#decode(file, bytes));
    }
    return this.#texts.get(id);
  }

  manifestsOf(file: string): readonly SourceObject[] {
    const id = resolve(file);
    if (!this.#manifests.has(id)) {
      const text = this.textOf(file);
      this.#manifests.set(id, text === undefined ? [] : readManifests(file, text, this.remarks));
    }
    return this.#manifests.get(id)!;
  }

  /** For input that the user named, which may be a pipe. Throws a Failure if it is too large. */
  async textOfStream(name: string, stream: ReadableStream<Uint8Array>): Promise<string> {
    try {
      const buffer = await getStreamAsArrayBuffer(stream, { maxBuffer: LIMITS.snapshotBytes });
      return this.#decode(name, new Uint8Array(buffer));
    } catch (error) {
      throw error instanceof MaxBufferError ? new Failure(`cannot read ${name}: ${TOO_LARGE}`) : error;
    }
  }

  /** Every file beneath a folder, but for the backup files that the gate passes over too. */
  filesIn(folder: string, found: string[] = [], seen: Set<string> = new Set(), depth: number = 0): string[] {
    try {
      const real = Deno.realPathSync(folder);
      if (seen.has(real)) return found;
      seen.add(real);
      if (depth > LIMITS.depth) throw new Error(`it is more than ${LIMITS.depth} folders deep`);
      for (const { name, isDirectory, isSymlink } of [...Deno.readDirSync(folder)].sort(byName)) {
        const path = join(folder, name);
        if (isIgnored(name) || name === "node_modules") continue;
        if (isDirectory || isSymlink && statOf(path)?.isDirectory) this.filesIn(path, found, seen, depth + 1);
        else found.push(path);
      }
    } catch (error) {
      this.remarks.lost("unreadable", `cannot be read: ${reasonOf(error)}`, Place.inFile(folder));
    }
    return found;
  }

  #decode(name: string, bytes: Uint8Array): string {
    const refuse = (most: string): never => {
      throw new Failure(`with ${name}, the input has more than ${most}: ${ADVICE}`);
    };
    if ((this.#bytes += bytes.length) > LIMITS.snapshotBytes) refuse(formatSize(LIMITS.snapshotBytes));
    const text = decodeText(bytes);
    this.#entries += countEntries(text, LIMITS.snapshotEntries);
    return this.#entries > LIMITS.snapshotEntries ? refuse(`${LIMITS.snapshotEntries} lines and entries`) : text;
  }
}

/** Returns the reason if the file cannot be read. */
function bytesOf(file: string): Uint8Array | string {
  try {
    const { isFile, size } = Deno.statSync(file);
    if (!isFile) return "it is not a regular file";
    return size > LIMITS.snapshotBytes ? TOO_LARGE : Deno.readFileSync(file);
  } catch (error) {
    return reasonOf(error);
  }
}
