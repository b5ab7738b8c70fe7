/** Runs the whole gate on files that are not written yet. */
import { Failure } from "../failure.ts";
import { type FleetVerdict, judgeAll } from "../gate/fleet/judge_fleet.ts";
import type { Inputs } from "../gate/inputs.ts";
import { judge, type Verdict } from "../gate/judge.ts";
import { MemoryStore } from "../input/files/memory_store.ts";
import { Source } from "../input/files/source.ts";
import type { Workspace } from "../input/workspace.ts";
import { loadAll } from "../load.ts";
import { type Finding, isError } from "../model/finding.ts";
import type { Usage } from "../model/usage.ts";
import type { Manifests } from "../output/manifest.ts";
import { adviseShards } from "../output/shard_sizes.ts";
import { render } from "../render.ts";
import { asMapping } from "../text/value.ts";
import { readSnapshots } from "../usage/read_snapshot.ts";
import type { Estate } from "./estate.ts";
import { parseYamlQuantity } from "./quantities.ts";
import type { Remarks } from "./remarks.ts";

type Files = ReadonlyMap<string, string>;

/** Builds a snapshot from the quotas' `status.used`, so that namespaces already over their limits get a waiver. */
export function usageIn(estate: Estate): Usage | undefined {
  const items = estate.all("ResourceQuota").flatMap(({ name, namespace, status, spec: { scopes, scopeSelector } }) => {
    const used = Object.entries(asMapping(status.used)).flatMap(([key, value]) => {
      const quantity = parseYamlQuantity(value);
      return typeof quantity === "string" ? [] : [[key, quantity.text]];
    });
    const fields = { spec: { scopes, scopeSelector }, status: { used: Object.fromEntries(used) } };
    return used.length === 0 ? [] : [{ kind: "ResourceQuota", metadata: { name, namespace }, ...fields }];
  });
  return items.length === 0 ? undefined : readSnapshots([{ name: "usage.json", text: JSON.stringify(items) }]);
}

export async function judgeFiles(files: Files, usage: Usage | undefined): Promise<Verdict> {
  return judge({ ...await loadFiles(files), usage });
}

/** `clusters` has the usage of each cluster. */
export async function judgeFleetFiles(
  files: Files,
  clusters: ReadonlyMap<string, Pick<Inputs, "usage">>,
): Promise<FleetVerdict> {
  const inputs = await loadFiles(files);
  if (inputs.fleet === undefined) throw wouldNotRender(inputs.head.findings);
  return judgeAll({ ...inputs, fleet: { clusters } }) as FleetVerdict;
}

function loadFiles(files: Files): Promise<Inputs> {
  const source = new Source(new MemoryStore(files), "");
  const workspace: Workspace = { root: "", dir: "", isGit: false, isClone: true, source, [Symbol.dispose]: () => {} };
  return loadAll(workspace, { base: false, snapshot: false, history: false });
}

export function manifestsOf(verdict: Verdict): Manifests {
  const { manifests, findings } = render(verdict);
  if (manifests === undefined) throw wouldNotRender(findings);
  return manifests;
}

function wouldNotRender(findings: readonly Finding[]): Failure {
  const errors = findings.filter(isError).slice(0, 5).map(({ place, message }) => `${place ?? ""} ${message}`);
  return new Failure(`the result would not render, so nothing is written:\n${errors.join("\n")}`);
}

/** No Kustomization applies this output yet, so now is the one time that shards can be set in one step. */
export function shardsFor(manifests: Manifests, remarks: Remarks): number | undefined {
  const shards = adviseShards(manifests, 1)?.advised;
  if (shards !== undefined) {
    remarks.note("shards", `the output is spread over ${shards} shards, because kustomize would be slow to build one`);
  }
  return shards;
}
