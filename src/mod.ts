/**
 * allot as a library. Each function does the work of one command, and returns the JSON that the command prints.
 * Where the command would exit with 1, the result has `ok: false`. Where it would exit with 2, a `Failure` is thrown.
 *
 * ```ts
 * const { ok, findings } = await check("clusters/prod", { base: "origin/main" });
 * ```
 *
 * @module
 */
import type { ManifestText } from "./fit/manifest.ts";
import type { CostJson } from "./reports/cost/json.ts";
import type { FitJson } from "./reports/fit/json.ts";
import { diffAll } from "./gate/drift/diff_fleet.ts";
import type { Inputs, Review } from "./gate/inputs.ts";
import { type AnyVerdict, isFleetVerdict, judgeAll } from "./gate/fleet/judge_fleet.ts";
import { joinPath } from "./input/files/store.ts";
import type { Manifests } from "./output/manifest.ts";
import { loadFrom, onlyClusterOf } from "./load.ts";
import { render as renderVerdict, renderFleet } from "./render.ts";
import { layOut } from "./output/layout.ts";
import { asJson, asYaml } from "./output/print.ts";
import { type DiffJson, diffJson } from "./reports/drift/json.ts";
import { type CheckJson, checkJson, type FindingJson, findingJson, type TreeJson, treeJson } from "./reports/json.ts";

export { Failure } from "./failure.ts";
export type {
  CheckJson as Verdict,
  CostJson as CostStatement,
  DiffJson as Diff,
  FindingJson as Finding,
  FitJson as Fit,
};

/** The flags that every command takes. An option that is absent takes its value from allot.yaml. */
export interface Options {
  /** Snapshot files, relative to the working directory. false means no snapshot. */
  readonly snapshot?: readonly string[] | false;
  /** Files of `allot history`, or folders of snapshots, relative to the working directory. false means no history. */
  readonly history?: readonly string[] | false;
  /** Fail only for what is new or worse since this commit. false means no base. */
  readonly base?: string | false;
  /** In a fleet, only this cluster. `render` needs it. */
  readonly cluster?: string;
  /** Read this commit instead of the files on disk. */
  readonly ref?: string;
  /** The top of the repository, for a folder that has no .git above it. */
  readonly root?: string;
  /** The current time, which decides whether grants and waivers have expired and whether snapshots are stale. */
  readonly now?: Date;
}

export interface CheckOptions extends Options {
  /** Who wrote the change, and their teams. */
  readonly authors?: readonly string[];
  readonly approvedBy?: readonly string[];
  /** The verdicts of outside Checks, by the name of the Check. */
  readonly verdicts?: Readonly<Record<string, "Ready" | "Rejected">>;
}

export interface Outcome {
  /** True if no finding is an error. */
  readonly ok: boolean;
  readonly findings: readonly FindingJson[];
}

/** The lists of tenants and namespaces are empty if errors in the declarations leave the tree incomplete. */
export interface Loaded extends Outcome, TreeJson {}

/** `yaml`, `objects` and `files` are empty unless `ok` is true. */
export interface Rendered extends Outcome {
  /** What `allot render` prints. */
  readonly yaml: string;
  readonly objects: readonly Readonly<Record<string, unknown>>[];
  /** What `allot render --out` writes, by path. */
  readonly files: Readonly<Record<string, string>>;
}

/** The hierarchy with limit, use and available capacity, as `allot tree` gives it. `dir` may be a Git URL. */
export async function load(dir: string, options: Options = {}): Promise<Loaded> {
  const verdict = judgeAll(await inputsOf(dir, options));
  const tree = verdict.isComplete ? treeJson(verdict) : { tenants: [], namespaces: [] };
  return plain({ ...outcomeOf(verdict), ...tree });
}

/** Judges the declarations, or a change to them, as `allot check` does. */
export async function check(dir: string, options: CheckOptions = {}): Promise<CheckJson> {
  const { authors, approvedBy = [] } = options;
  const review = { authors, approvedBy, verdicts: new Map(Object.entries(options.verdicts ?? {})) };
  return plain(checkJson(judgeAll(await inputsOf(dir, options, review))));
}

/** Renders the manifests and returns them. It writes no file. */
export async function render(dir: string, options: Options = {}): Promise<Rendered> {
  const inputs = await inputsOf(dir, options);
  const cluster = inputs.fleet && onlyClusterOf(inputs);
  const verdict = judgeAll(inputs, "stream");
  if (!isFleetVerdict(verdict)) {
    const rendered = renderVerdict(verdict);
    return renderedOf(rendered, rendered.manifests, (inputs.unmerged ?? inputs.head).settings.shards, "");
  }
  const rendered = renderFleet(verdict);
  const output = rendered.outputs?.get(cluster!);
  return renderedOf(rendered, output?.manifests, output?.settings.shards ?? 1, cluster!);
}

function renderedOf(verdict: AnyVerdict, manifests: Manifests | undefined, shards: number, folder: string): Rendered {
  const files = manifests === undefined ? [] : [...layOut(manifests, shards)];
  return {
    ...plain(outcomeOf(verdict)),
    yaml: manifests === undefined ? "" : asYaml(manifests),
    objects: manifests === undefined ? [] : JSON.parse(asJson(manifests)).items,
    files: Object.fromEntries(files.map(([path, { text }]) => [joinPath(folder, path), text])),
  };
}

/** Compares what the declarations render with what the snapshot shows, as `allot diff` does. */
export async function diff(dir: string, options: Omit<Options, "base" | "history"> = {}): Promise<DiffJson> {
  return plain(diffJson(diffAll(await inputsOf(dir, { ...options, base: false, history: false }))));
}

export interface CostOptions extends Options {
  /** `tenant`, which is the default, `namespace`, or a label of tenants. */
  readonly by?: string;
}

/** What each is charged a month, as `allot cost` gives it. Only `ok` and `findings` are there if the tree is incomplete. */
export async function cost(dir: string, options: CostOptions = {}): Promise<Outcome & Partial<CostJson>> {
  const [{ statementOf }, { costJson }] = await Promise.all([
    import("./reports/cost/statement.ts"),
    import("./reports/cost/json.ts"),
  ]);
  const verdict = judgeAll(await inputsOf(dir, options));
  const figures = verdict.isComplete ? costJson(statementOf(verdict, options.by ?? "tenant")) : {};
  return plain({ ...outcomeOf(verdict), ...figures });
}

export interface FitOptions extends Omit<Options, "base" | "history"> {
  /** The declarations: a folder or a Git URL. Without it, `snapshot` alone serves. */
  readonly dir?: string;
  /** The namespace of the manifests that name none. */
  readonly namespace?: string;
  /** Anything that could not be counted makes `ok` false. */
  readonly strict?: boolean;
}

/**
 * Says whether manifests will run and roll out, as `allot fit` does. Each source is the path of a file or a folder, or
 * the manifests' `text` with a `name` for messages.
 */
export async function fit(sources: readonly (string | ManifestText)[], options: FitOptions = {}): Promise<FitJson> {
  // Loaded on demand, so that the other functions do not wait for it.
  const [{ runFit }, { fitJson }] = await Promise.all([import("./fit/run.ts"), import("./reports/fit/json.ts")]);
  return plain(fitJson(await runFit(sources, { ...options, now: options.now?.getTime() })));
}

function inputsOf(dir: string, options: Options, review?: Review): Promise<Inputs> {
  const { snapshot, history, base, ref, root, now, cluster } = options;
  return loadFrom({ dir, ref, root, snapshot, history, base, cluster, now: now?.getTime(), review });
}

function outcomeOf({ ok, findings }: AnyVerdict): Outcome {
  return { ok, findings: findings.map(findingJson) };
}

/** Removes undefined fields, so that the result equals the command's parsed JSON. */
function plain<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}
