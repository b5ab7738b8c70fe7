/** Opening ten thousand files takes as long as parsing them, so another thread opens them meanwhile. */

/** Starting a thread costs as much as opening this many. */
const LEAST_FILES = 2500;
const ROOM_PER_FILE = 2048;
const MOST_ROOM = 64 * 1024 * 1024;

interface Shared {
  readonly root: string;
  readonly paths: readonly string[];
  /** A file this long or longer is left to the caller. */
  readonly tooLong: number;
  /** The files that have been read, one after another. */
  readonly bytes: Uint8Array;
  /** By file, where it starts and ends in `bytes`. The end is 0 until it has been read. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** One number: the file that the caller has come to. */
  readonly reached: Int32Array;
}

/**
 * Returns a function that copies a file into `buffer` and gives its length, if it is asked for in the order of `paths`
 * and has been read by then. It never waits: the caller reads any other file itself, and so meets every error itself.
 */
export function readAhead(
  root: string,
  paths: readonly string[],
  buffer: Uint8Array,
): (path: string) => number | undefined {
  if (paths.length < LEAST_FILES || navigator.hardwareConcurrency < 2) return () => undefined;
  const numbers = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));
  const bytes = new Uint8Array(new SharedArrayBuffer(Math.min(paths.length * ROOM_PER_FILE, MOST_ROOM)));
  const [starts, ends, reached] = [numbers(paths.length), numbers(paths.length), numbers(1)];
  // From its text, so that the bundle needs no file for it.
  const code = `onmessage = ({ data }) => { (${fill})(data); close(); };`;
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`, { type: "module" });
  worker.postMessage({ root, paths, tooLong: buffer.length, bytes, starts, ends, reached } satisfies Shared);

  let next = 0;
  return (path: string): number | undefined => {
    if (path !== paths[next]) return undefined;
    const i = next++;
    Atomics.store(reached, 0, next);
    const end = Atomics.load(ends, i);
    if (end === 0) return undefined;
    buffer.set(bytes.subarray(starts[i], end));
    return end - starts[i]!;
  };
}

/** Runs in the other thread, so it can use nothing else of this module. */
function fill({ root, paths, tooLong, bytes, starts, ends, reached }: Shared): void {
  const lead = 16;
  let used = 0;
  for (let i = 0; used + tooLong <= bytes.length; i++) {
    i = Math.max(i, Atomics.load(reached, 0) + lead);
    if (i >= paths.length) return;
    let file: Deno.FsFile | undefined;
    try {
      file = Deno.openSync(`${root}/${paths[i]}`);
      const length = file.readSync(bytes.subarray(used, used + tooLong)) ?? 0;
      if (length === tooLong) continue;
      starts[i] = used;
      Atomics.store(ends, i, used += length);
    } catch {
      return;
    } finally {
      file?.close();
    }
  }
}
