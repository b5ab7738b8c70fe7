import { type Style, styleFor } from "../reports/style.ts";

/** One of the process's two outputs. Results go to the one, and progress and the findings of `render` to the other. */
export class OutputStream {
  constructor(private readonly stream: Pick<typeof Deno.stdout, "writeSync" | "isTerminal">) {}

  /** Colour only on a terminal, and never with NO_COLOR. */
  get style(): Style {
    const isTerminal = this.stream.isTerminal();
    return styleFor(isTerminal, isTerminal && !Deno.noColor);
  }

  /**
   * Writes the whole text before it returns. Deno's `process.stdout` and `fs.writeFileSync` both fail when a parent
   * process hands down a non-blocking pipe and that pipe is full. A reader that has gone, such as `head`, is no error.
   */
  write(text: string | Uint8Array): void {
    const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
    for (let done = 0; done < bytes.length;) {
      try {
        done += this.stream.writeSync(bytes.subarray(done));
      } catch (error) {
        if (error instanceof Deno.errors.BrokenPipe) return;
        if (!(error instanceof Deno.errors.WouldBlock)) throw error;
        // Sleep for a millisecond.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      }
    }
  }
}

export const stdout: OutputStream = new OutputStream(Deno.stdout);
export const stderr: OutputStream = new OutputStream(Deno.stderr);

export const EXIT = { passed: 0, refused: 1, couldNotRun: 2 } as const;

export function warn(line: string): void {
  stderr.write(`warning: ${line}\n`);
}
