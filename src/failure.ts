/** allot could not run: a bad flag, ref or snapshot, or a refusal from outside. The message is all that users see. */
export class Failure extends Error {
  override readonly name = "Failure";
}

/** What went wrong, without the error's class or Deno's account of the system call. */
export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message.replace(/ \(os error \d+\).*/s, "").trim() : String(error);
}
