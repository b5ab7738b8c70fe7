import type { InputFiles } from "../input_files.ts";
import type { Kustomization } from "../kustomize/kustomization.ts";
import type { KustomizationLoader } from "../kustomize/loader.ts";
import type { SourceObject } from "../source_object.ts";
import type { Repositories } from "./repositories.ts";

export interface Context {
  readonly input: InputFiles;
  readonly loader: KustomizationLoader;
  readonly repositories: Repositories;
  /** Flux's GitRepositories, by name. */
  readonly sources: ReadonlyMap<string, readonly SourceObject[]>;
}

/** What an applier takes from one folder: a kustomization to build, or else files to read as they are. */
export interface AppliedFolder {
  readonly folder: string;
  readonly content: Kustomization | readonly string[];
}

/** A string says why a source is not followed, or not wholly. */
export type Plan = readonly (AppliedFolder | string)[];

export const HELM = "Helm is not run, so import the output of helm template, or a dump of the cluster";

export function outside(url: string): string {
  return `the input does not have the folder, from ${url}; add a checkout of it, or import a dump of the cluster`;
}

export function titleOf({ kind, name }: SourceObject): string {
  return `${kind === "Kustomization" ? "Flux" : "Argo CD"} ${kind} ${name}`;
}
