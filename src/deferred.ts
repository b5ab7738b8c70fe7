/**
 * Libraries that most runs never call, and that cannot be awaited where they are. Each is evaluated when it is first
 * used. They are all here because `deno bundle` cannot read `import defer`: scripts/bundle.ts rewrites this one file.
 */
// @ts-types="@types/ms"
import defer * as ms from "ms";
import defer * as picocolors from "picocolors";
import defer * as yaml from "yaml";

export { ms, picocolors, yaml };
