// The main build is CommonJS, for which Deno would load Node's module system.
// @ts-types="fastest-levenshtein/mod.d.ts"
import { distance } from "fastest-levenshtein/esm/mod.js";

export { distance };

/** Returns `; did you mean "x"?` for the closest candidate, or nothing when none is close. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const close = closestTo(word, candidates);
  return close === undefined ? "" : `; did you mean "${close}"?`;
}

export function closestTo(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.min(3, Math.max(1, Math.ceil(word.length / 3))) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= least) continue;
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}
