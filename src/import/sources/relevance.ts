import { objectsIn } from "../read_objects.ts";
import { Remarks } from "../remarks.ts";
import type { SourceObject } from "./source_object.ts";

/** An *applier* tells Flux or Argo CD to apply a folder, or a chart. */
export function isApplier({ group, kind }: SourceObject): boolean {
  if (kind === "Kustomization") return group === "kustomize.toolkit.fluxcd.io";
  return (kind === "Application" || kind === "ApplicationSet") && group === "argoproj.io";
}

/** Whether an import would read, follow or report this object. A doubt about any other object loses nothing. */
export function bearsOnQuotas(manifest: SourceObject): boolean {
  const remarks = new Remarks();
  return isApplier(manifest) || objectsIn([manifest], remarks).length + remarks.all.length > 0;
}

export function isLimit({ kind }: SourceObject): boolean {
  return kind === "ResourceQuota" || kind === "LimitRange";
}
