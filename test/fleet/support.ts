/** Judges a fleet inside the test's own process. */
import { isFleetVerdict, judgeAll } from "../../src/gate/fleet/judge_fleet.ts";
import { openWorkspace } from "../../src/input/open_workspace.ts";
import { loadAll } from "../../src/load.ts";
import { asJson } from "../../src/output/print.ts";
import { render } from "../../src/render.ts";
import { checkJson } from "../../src/reports/json.ts";
import { type Files, Folder, snapshot } from "../support/folder.ts";
import "../support/gate.ts";

export const THREE = { "eu-1": { groups: ["prod"], weight: 2 }, "us-1": { groups: ["prod"] }, "dev": {} };

/** `base` is committed first. `usage` has for each cluster a snapshot, or usage by namespace. `by` are the approvers. */
export async function runFleet(files: Files, { base, usage = {}, by, author, dir = ".", ...options } = {}) {
  using folder = new Folder();
  using outside = new Folder(
    Object.fromEntries(
      Object.entries(usage).map(([name, used]) => [name, typeof used === "string" ? used : snapshot(used)]),
    ),
  );
  if (base !== undefined) await folder.commit(base);
  folder.write(files);
  using workspace = await openWorkspace({ dir: folder.at(dir) });
  const verdict = judgeAll(
    await loadAll(workspace, {
      now: Date.UTC(2027, 0, 10),
      snapshot: Object.keys(usage).map((name) => `${name}=${outside.at(name)}`),
      base: base && "HEAD",
      review: { approvedBy: by ?? [], authors: author && [author], verdicts: new Map() },
      ...options,
      ...typeof options.snapshot === "function" && { snapshot: options.snapshot(folder) },
    }),
  );
  const report = JSON.parse(JSON.stringify(checkJson(verdict)));
  const errors = report.findings.filter(({ severity }) => severity === "error");
  return { ...report, errors, verdict, hard: () => isFleetVerdict(verdict) && hardOf(verdict) };
}

/** The rendered limits, by cluster and then by namespace. */
function hardOf({ clusters }) {
  return Object.fromEntries([...clusters].map(([name, verdict]) => {
    const quotas = JSON.parse(asJson(render(verdict).manifests)).items.filter(({ kind }) => kind === "ResourceQuota");
    return [name, Object.fromEntries(quotas.map(({ metadata, spec }) => [metadata.namespace, spec.hard]))];
  }));
}
