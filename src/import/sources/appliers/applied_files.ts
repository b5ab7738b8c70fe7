import { resolve } from "node:path";
import { filesUsedBy } from "../kustomize/kustomization.ts";
import type { SourceObject } from "../source_object.ts";
import { pathsUpFrom } from "../paths.ts";
import type { AppliedFolder } from "./plan.ts";

/** Which appliers decide about which files: all that lie in their folders, and those elsewhere that they read. */
export class AppliedFiles {
  readonly #appliers = new Map<string, Set<SourceObject>>();
  readonly #used = new Set<string>();

  add(applier: SourceObject, { folder, content }: AppliedFolder): void {
    const files = ("folder" in content ? filesUsedBy(content) : content).map((file) => resolve(file));
    for (const file of files) this.#used.add(file);
    for (const path of [resolve(folder), ...files]) {
      this.#appliers.set(path, (this.#appliers.get(path) ?? new Set()).add(applier));
    }
  }

  /** The appliers that read the file come first, and then those of the folders above it. */
  *appliersOf(file: string): Generator<SourceObject, undefined> {
    if (this.#appliers.size > 0) { for (const path of pathsUpFrom(file)) yield* this.#appliers.get(path) ?? []; }
  }

  applierOf(file: string): SourceObject | undefined {
    return this.appliersOf(file).next().value;
  }

  isUsed(file: string): boolean {
    return this.#used.has(resolve(file));
  }
}
