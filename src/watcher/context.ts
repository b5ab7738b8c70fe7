import type { Logger } from "pino";
import type { Caches } from "./caches.ts";
import type { Term } from "./election.ts";
import type { Writer } from "./writer.ts";

/** How the watcher is told to behave. */
export interface Behaviour {
  /** Write no quota. */
  readonly statusOnly: boolean;
  readonly protectedNamespaces: readonly string[];
  /** How long a namespace's usage must have been still before its lease is edited. */
  readonly settleMs: number;
}

/** What the parts of a leading watcher share. */
export interface Context extends Behaviour {
  readonly caches: Caches;
  readonly writer: Writer;
  readonly term: Term;
  readonly log: Logger;
}
