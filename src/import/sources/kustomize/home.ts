import type { SourceObject } from "../source_object.ts";
import { isWithin } from "../paths.ts";
import type { Kustomization } from "./kustomization.ts";

/** The home of an object that `overlay` renames or moves: the overlay, unless the object's file is in its folder. */
export function homeOf({ home }: SourceObject, overlay: Kustomization): string {
  return isWithin(home, overlay.folder) ? home : overlay.file;
}
