import type { InputFiles } from "../input_files.ts";
import type { KustomizationBuilder } from "../kustomize/builder.ts";
import type { KustomizationLoader } from "../kustomize/loader.ts";
import type { SourceObject } from "../source_object.ts";
import { isApplier } from "../relevance.ts";
import { applicationsOf, generatorPathsOf } from "./application_set.ts";
import { argoPathsOf } from "./argo.ts";
import { AppliedFiles } from "./applied_files.ts";
import { fluxPathOf, kustomizationAt } from "./flux.ts";
import { Follower } from "./follower.ts";
import type { Context } from "./plan.ts";
import { reportAppliers } from "./report.ts";
import { Repositories, type RepositoryPath } from "./repositories.ts";

export interface Input {
  readonly input: InputFiles;
  readonly loader: KustomizationLoader;
  readonly builder: KustomizationBuilder;
  /** The folders that the user named. */
  readonly folders: readonly string[];
  /** Every object as its file has it. */
  readonly written: readonly SourceObject[];
  /** Of the objects that the input gives with no applier followed, at least the appliers. */
  readonly standalone: readonly SourceObject[];
  /** All of those objects. */
  readonly elsewhere: () => Promise<readonly SourceObject[]>;
}

export interface Applied {
  readonly manifests: readonly SourceObject[];
  readonly coverage: AppliedFiles;
}

/** Follows the appliers that no other one applies. The others are followed as they are applied, with any patches. */
export async function followAppliers(given: Input): Promise<Applied> {
  const { input, loader, builder, folders, written, standalone, elsewhere } = given;
  const sources = Map.groupBy(
    [...standalone, ...written].filter(({ kind }) => kind === "GitRepository"),
    ({ name }) => name,
  );
  const known = [...standalone, ...written].filter(isApplier).flatMap((each) => pathsOf(each, sources));
  const context = { input, loader, sources, repositories: new Repositories(folders, known, input.remarks) };
  const follower = new Follower(context, builder, elsewhere);
  let pending = standalone.filter(isApplier);
  const expected = coverageOf(pending, context);
  while (pending.length > 0) {
    const tops = topsOf(pending, expected);
    await follower.follow([...tops]);
    pending = pending.filter((each) => !tops.has(each) && !follower.coverage.applierOf(each.home));
  }
  reportAppliers(follower, input.remarks);
  // A folder that several appliers apply is a shared base, and each of them is an overlay.
  const users = Map.groupBy(follower.applications.flatMap((each) => each.folders), (folder) => folder);
  const manifests = follower.applications.flatMap(({ applier, folders, manifests }) =>
    folders.some((folder) => users.get(folder)!.length > 1)
      ? manifests.map((each) => each.withHome(applier.home))
      : manifests
  );
  return { manifests, coverage: follower.coverage };
}

function pathsOf(applier: SourceObject, sources: Context["sources"], context?: Context): RepositoryPath[] {
  if (applier.kind === "Application") return argoPathsOf(applier);
  if (applier.kind === "Kustomization") return [fluxPathOf(applier, sources) ?? []].flat();
  const generated = applicationsOf(applier, context);
  return [
    ...context ? [] : generatorPathsOf(applier),
    ...typeof generated === "string" ? [] : generated.flatMap(argoPathsOf),
  ];
}

/** What each applier is likely to apply, before any is built. It only decides the order. */
function coverageOf(appliers: readonly SourceObject[], context: Context): AppliedFiles {
  const coverage = new AppliedFiles();
  for (const applier of appliers) {
    for (const wanted of pathsOf(applier, context.sources, context)) {
      const location = context.repositories.locate(wanted);
      if (location === undefined) continue;
      const { folder } = location;
      const content = applier.kind === "Kustomization"
        ? kustomizationAt(location, applier, context)
        : context.loader.load(folder);
      coverage.add(applier, { folder, content: content ?? [] });
    }
  }
  return coverage;
}

function topsOf(pending: readonly SourceObject[], expected: AppliedFiles): Set<SourceObject> {
  const all = new Set(pending);
  const above = (applier: SourceObject): SourceObject | undefined =>
    expected.appliersOf(applier.home).find((other) => other !== applier && all.has(other));
  const tops = pending.filter((each) => above(each) === undefined);
  if (tops.length > 0) return new Set(tops);
  // Each is applied by another, so going up from any of them leads into a cycle.
  const path = new Set<SourceObject>();
  let at = pending[0]!;
  for (; !path.has(at); at = above(at)!) path.add(at);
  return new Set([at]);
}
