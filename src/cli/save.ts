// @ts-types="@types/write-file-atomic"
import writeFileAtomic from "write-file-atomic";
import type { Buffer } from "node:buffer";
import { writeFile } from "node:fs/promises";
import { Failure, reasonOf } from "../failure.ts";

/** Writes the file whole or not at all. */
export async function save(file: string, content: string | Buffer): Promise<void> {
  try {
    // An atomic rename would replace a pipe or a device with a regular file.
    const isSpecial = await Deno.stat(file).then(({ isFile }) => !isFile, () => false);
    await (isSpecial ? writeFile(file, content) : writeFileAtomic(file, content));
  } catch (error) {
    throw new Failure(`cannot write ${file}: ${reasonOf(error).replace(/^E[A-Z]+: |, open '.*/g, "")}`);
  }
}
