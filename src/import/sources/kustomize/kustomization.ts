import { basename } from "node:path";
import { asList, type Mapping } from "../../../text/value.ts";
import type { Place } from "../../../model/place.ts";

export const KUSTOMIZATION_FILES: readonly string[] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

export function isKustomizationFile(file: string): boolean {
  return KUSTOMIZATION_FILES.includes(basename(file));
}

/** A local file that a field of a kustomization names, such as a patch. `key` is a generator's `key=` before it. */
export class FileReference {
  constructor(readonly path: string, readonly text: string, readonly key: string = "") {}
}

/** The configuration of one of kustomize's own generators or transformers. */
export class BuiltinPlugin {
  constructor(readonly fields: Mapping) {}
}

/** The path of a file of manifests, or a folder's kustomization. */
export type ListedResource = string | Kustomization;

/** A kustomization with every path resolved, and with nothing left in it that would fetch or run anything. */
export interface Kustomization {
  readonly folder: string;
  /** Where it is, or where Flux would write it. */
  readonly file: string;
  /** Where its faults are reported. */
  readonly place: Place;
  readonly resources: readonly ListedResource[];
  readonly components: readonly Kustomization[];
  /** The other fields that are not empty, with a FileReference or a BuiltinPlugin in the place of each path. */
  readonly fields: Mapping;
  /** The files that `fields` names. */
  readonly files: readonly string[];
  /** Something was taken out of it, and reported. */
  readonly isPartial: boolean;
}

/** Whether it has no field but its lists of resources and components, its header, and those that are named. */
export function hasOnly({ fields }: Kustomization, ...names: string[]): boolean {
  return Object.keys(fields).every((name) => ["apiVersion", "kind", "metadata", ...names].includes(name));
}

export function isComponent({ fields }: Kustomization): boolean {
  return fields.kind === "Component";
}

export function includedBy({ resources, components }: Kustomization): Kustomization[] {
  return [...resources.filter((each) => typeof each !== "string"), ...components];
}

/** The kustomization and all that it includes, at any depth. */
export function closureOf(kustomization: Kustomization): Kustomization[] {
  const all = new Set([kustomization]);
  for (const each of all) includedBy(each).forEach((inner) => all.add(inner));
  return [...all];
}

export function manifestFilesOf({ resources }: Kustomization): string[] {
  return resources.filter((each) => typeof each === "string");
}

/** Every file that building it reads. */
export function filesUsedBy(kustomization: Kustomization): string[] {
  return closureOf(kustomization).flatMap((each) => [each.file, ...each.files, ...manifestFilesOf(each)]);
}

export function listIn({ fields }: Kustomization, name: string): readonly unknown[] {
  return asList(fields[name]);
}
