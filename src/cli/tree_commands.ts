/** Shared by the commands that print their answer first, and findings and notes second. */
import { withTriedRemedies } from "../advice/fleet_remedies.ts";
import { Failure } from "../failure.ts";
import { eachCluster } from "../gate/fleet/each_cluster.ts";
import type { AnyVerdict } from "../gate/fleet/judge_fleet.ts";
import { isError } from "../model/finding.ts";
import { canonicalKey } from "../model/key.ts";
import { didYouMean } from "../model/spelling.ts";
import { findingsText } from "../reports/text.ts";
import { printable } from "../text/wording.ts";
import { EXIT, stderr } from "./terminal.ts";

/** The canonical form of a key from the command line. Throws a Failure if no declaration names it. */
export function requireKey(verdict: AnyVerdict, written: string): string {
  const key = canonicalKey(written);
  const keys = new Set(eachCluster(verdict).flatMap(([, { ledger }]) => ledger.tree.keys));
  if (keys.has(key)) return key;
  throw new Failure(`no budget or ceiling names ${key}${didYouMean(key, keys)}`);
}

/** Shows the errors, or with `all` every finding, and the notes on the input. Returns the exit code. */
export function reportErrors(verdict: AnyVerdict, all: boolean = false, editFlags?: readonly string[]): number {
  const findings = withTriedRemedies(verdict);
  stderr.write(findingsText(all ? findings : findings.filter(isError), stderr.style, all, editFlags));
  reportNotes(verdict);
  return verdict.ok ? EXIT.passed : EXIT.refused;
}

export function reportNotes({ notes }: Pick<AnyVerdict, "notes">): void {
  for (const note of notes) stderr.write(`${printable(note)}\n`);
}
