/** Runs the gate inside the test's own process, which is quick enough for tables of cases. */
import assert from "node:assert/strict";
import { judge } from "../../src/gate/judge.ts";
import type { Destination } from "../../src/gate/rules/output.ts";
import { load, type LoadOptions } from "../../src/load.ts";
import { render } from "../../src/render.ts";
import { checkJson, type FindingJson } from "../../src/reports/json.ts";
import { openWorkspace } from "../../src/input/open_workspace.ts";
import { TEST_ENV } from "./allot.ts";
import { type Files, Folder } from "./folder.ts";
import { loadInMemory } from "./in_memory.ts";
import { IS_QUICK } from "./runs.ts";

for (const name of ["GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"] as const) Deno.env.set(name, TEST_ENV[name]);

export interface Scenario extends Omit<LoadOptions, "base" | "snapshot"> {
  /** Committed first. `files` are then written over it. */
  readonly base?: Files;
  /** If given, the manifests are rendered too. */
  readonly destination?: Destination;
  /** The text of a snapshot. */
  readonly usage?: string | Uint8Array;
}

async function loadFromDisk(files: Files, { base, usage, ...options }: Scenario) {
  using folder = new Folder();
  using outside = new Folder(usage === undefined ? {} : { "usage.json": usage });
  if (base !== undefined) await folder.commit(base);
  folder.write(files);
  using workspace = await openWorkspace({ dir: folder.path });
  const snapshot = usage === undefined ? undefined : [outside.at("usage.json")];
  return await load(workspace, {
    now: Date.UTC(2027, 0, 10),
    ...options,
    snapshot,
    base: base && "HEAD",
  });
}

/** A quick run starts no Git, and keeps both versions in memory. */
export async function runGate(files: Files, { destination, ...scenario }: Scenario = {}) {
  const inputs = await (IS_QUICK && scenario.base ? loadInMemory : loadFromDisk)(files, scenario);
  const verdict = destination ? render(judge(inputs, destination)) : judge(inputs);
  const report = JSON.parse(JSON.stringify(checkJson(verdict)));
  const findings: FindingJson[] = report.findings;
  return { ...report, findings, errors: findings.filter(({ severity }) => severity === "error"), verdict };
}

/** The one finding that has these fields. A regular expression stands for any text that it matches. */
export function only(findings: readonly FindingJson[], fields: Record<string, unknown>): FindingJson {
  const found = matching(findings, fields);
  assert.equal(found.length, 1, `wanted one ${Deno.inspect(fields)} in ${JSON.stringify(findings, null, 1)}`);
  return found[0]!;
}

export function matching(findings: readonly FindingJson[], fields: Record<string, unknown>): FindingJson[] {
  return findings.filter((finding) =>
    Object.entries(fields).every(([name, wanted]) => {
      const value = Reflect.get(finding, name);
      return wanted instanceof RegExp ? wanted.test(value) : value === wanted;
    })
  );
}
