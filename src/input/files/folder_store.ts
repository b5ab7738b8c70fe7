import { Failure, reasonOf } from "../../failure.ts";
import type { Entry, EntryKind, Reader, Store } from "./store.ts";

const SMALL_BUFFER_BYTES = 256 * 1024;

/** The files beneath a folder on disk. */
export class FolderStore implements Store {
  constructor(readonly root: string) {}

  kindOf(path: string): EntryKind | undefined {
    return this.#at(path, (full) => {
      try {
        return kindOf(Deno.lstatSync(full));
      } catch (error) {
        if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return undefined;
        throw error;
      }
    });
  }

  entriesOf(folder: string): Entry[] {
    return this.#at(
      folder,
      (full) => [...Deno.readDirSync(full)].map((each) => ({ name: each.name, kind: kindOf(each) })),
    );
  }

  targetOf(link: string): string {
    return this.#at(link, Deno.readLinkSync);
  }

  open(_paths: readonly string[], maxBytes: number): Promise<Reader> {
    // One byte more than the limit shows that a file is too large. The buffer grows only as far as a file needs,
    // because the garbage collector counts even the part that is never filled.
    let buffer = new Uint8Array(Math.min(SMALL_BUFFER_BYTES, maxBytes + 1));
    const read = (full: string): Uint8Array | undefined => {
      using file = Deno.openSync(full);
      let length = 0;
      for (let count; (count = file.readSync(buffer.subarray(length)));) {
        length += count;
        if (length < buffer.length || length > maxBytes) continue;
        const filled = buffer;
        buffer = new Uint8Array(Math.min(Math.max(file.statSync().size, 2 * length), maxBytes) + 1);
        buffer.set(filled);
      }
      return length > maxBytes ? undefined : buffer.subarray(0, length);
    };
    return Promise.resolve((path: string) => this.#at(path, read));
  }

  #at<Result>(path: string, action: (full: string) => Result): Result {
    const full = `${this.root}/${path}`;
    try {
      return action(full);
    } catch (error) {
      throw new Failure(`cannot read ${full}: ${reasonOf(error)}`);
    }
  }
}

function kindOf({ isFile, isDirectory, isSymlink }: Omit<Deno.DirEntry, "name">): EntryKind {
  return isSymlink ? "link" : isDirectory ? "folder" : isFile ? "file" : "other";
}
