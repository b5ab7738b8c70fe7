import { defineScalarTag, FAILSAFE_SCHEMA, loadAll, type LoadOptions, mergeTag, NOT_RESOLVED } from "js-yaml";
import { LIMITS } from "../limits.ts";
import { plainScalar } from "./value.ts";

const PLAIN = defineScalarTag("tag:allot.dev,2026:plain", {
  implicit: true,
  implicitFirstChars: ["", ..."0123456789+-~nNtf"],
  resolve: (text: string, isExplicit: boolean) => isExplicit ? NOT_RESOLVED : plainScalar(text),
  identify: () => false,
});

const OPTIONS: LoadOptions = {
  schema: FAILSAFE_SCHEMA.withTags(PLAIN, mergeTag),
  maxDepth: LIMITS.depth,
  maxTotalMergeKeys: LIMITS.documentLength / 4,
};

/**
 * Reads YAML about eight times faster than `readStrictly`, which stays the authority: a test holds the two equal, and
 * whatever throws here is read again there.
 */
export function readQuickly(text: string): unknown[] {
  return loadAll(text, OPTIONS);
}
