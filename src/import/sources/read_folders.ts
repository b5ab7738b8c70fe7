/** Turns the files of the input into the objects that would reach a cluster. */
import { dirname, resolve } from "node:path";
import { READ } from "../../input/misnamed_files.ts";
import type { Remarks } from "../remarks.ts";
import type { AppliedFiles } from "./appliers/applied_files.ts";
import { followAppliers } from "./appliers/mod.ts";
import { titleOf } from "./appliers/plan.ts";
import type { InputFiles } from "./input_files.ts";
import { KustomizationBuilder } from "./kustomize/builder.ts";
import { withCommonMetadata } from "./kustomize/built_in.ts";
import {
  closureOf,
  includedBy,
  isComponent,
  isKustomizationFile,
  type Kustomization,
  manifestFilesOf,
} from "./kustomize/kustomization.ts";
import { KustomizationLoader } from "./kustomize/loader.ts";
import type { Program } from "./kustomize/program.ts";
import type { SourceObject } from "./source_object.ts";
import { bearsOnQuotas, isApplier } from "./relevance.ts";

export interface FoundFiles {
  readonly folders: readonly string[];
  readonly files: readonly string[];
  /** The objects of the files that the user named, and of standard input. They are imported as they are. */
  readonly named: readonly SourceObject[];
}

/** What Flux and Argo CD apply comes first, so it is what is kept of two objects with the same name. */
export async function readFolders(
  { folders, files, named }: FoundFiles,
  input: InputFiles,
  programs: readonly Program[],
): Promise<SourceObject[]> {
  const loader = new KustomizationLoader(input);
  const builder = new KustomizationBuilder(input, programs);
  const build = async (some: readonly Kustomization[]): Promise<SourceObject[]> =>
    [...(await builder.build(some)).values()].flat();
  const found = files.filter(isKustomizationFile).flatMap((file) => loader.load(dirname(file)) ?? []);
  const all = [...new Set(found.flatMap(closureOf))];
  const byFolder = new Map(all.map((each) => [resolve(each.folder), each]));
  const listed = new Set(
    all.flatMap((each) => [each.file, ...each.files, ...manifestFilesOf(each)]).map((file) => resolve(file)),
  );
  const included = new Set(all.flatMap(includedBy));
  // A base is imported only as part of its overlays.
  const roots = all.filter((each) => !included.has(each) && !isComponent(each));
  const unlisted = files.filter((file) => READ.test(file) && !listed.has(resolve(file))).flatMap((file) =>
    input.manifestsOf(file)
  );
  const siblingOf = ({ home }: SourceObject): Kustomization | undefined => byFolder.get(resolve(dirname(home)));
  const loose = unlisted.flatMap((each) => beside(each, siblingOf(each)) ?? []);
  const writtenIn = (each: Kustomization): SourceObject[] =>
    closureOf(each).flatMap(manifestFilesOf).flatMap((file) => input.manifestsOf(file));

  const { manifests: applied, coverage } = await followAppliers({
    input,
    loader,
    builder,
    folders,
    written: [...unlisted, ...all.flatMap(manifestFilesOf).flatMap((file) => input.manifestsOf(file))],
    standalone: [...named, ...await build(roots.filter((each) => writtenIn(each).some(isApplier))), ...loose],
    elsewhere: async () => [...named, ...await build(roots), ...loose],
  });

  const isFree = (file: string): boolean => coverage.applierOf(file) === undefined;
  const built = await build(roots.filter(({ file }) => isFree(file)));
  const reached = new Set(roots.flatMap(closureOf));
  for (const each of all.filter((each) => !reached.has(each) && !isComponent(each) && !coverage.isUsed(each.file))) {
    input.remarks.lost("kustomize", "this kustomization is left out: only an unused component includes it", each.place);
  }
  for (const each of roots.filter((each) => !isFree(each.file) && writtenIn(each).some(bearsOnQuotas))) {
    noteNotApplied("this kustomization", { home: each.file, place: each.place }, coverage, input.remarks);
  }
  for (const each of unlisted) {
    const sibling = siblingOf(each);
    if (isFree(each.home) && (beside(each, sibling) || isComponent(sibling!)) || !bearsOnQuotas(each)) continue;
    const title = `${each.kind} ${each.namespace && `${each.namespace}/`}${each.name}`;
    if (!isFree(each.home)) noteNotApplied(title, each, coverage, input.remarks);
    else {input.remarks.note(
        "unlisted",
        `${title} is left out: the kustomization in its folder does not list it`,
        each.place,
      );}
  }
  return [...named, ...applied, ...[...built, ...loose].filter(({ home }) => isFree(home))];
}

/** An object that its folder's kustomization does not list is left out, unless that lists nothing. */
function beside(manifest: SourceObject, sibling: Kustomization | undefined): SourceObject | undefined {
  if (sibling === undefined) return manifest;
  if (isComponent(sibling)) return undefined;
  if (sibling.resources.length === 0 && !sibling.isPartial) return withCommonMetadata(manifest, sibling);
  return manifest.kind === "Namespace" ? manifest : undefined;
}

function noteNotApplied(
  what: string,
  { home, place }: Pick<SourceObject, "home" | "place">,
  coverage: AppliedFiles,
  remarks: Remarks,
): void {
  if (coverage.isUsed(home)) return;
  const applier = titleOf(coverage.applierOf(home)!);
  remarks.note("not-applied", `${what} is left out: it is in the folder of ${applier}, which does not apply it`, place);
}
