import { LIMITS } from "../../../limits.ts";
import type { InputFiles } from "../input_files.ts";
import type { SourceObject } from "../source_object.ts";
import { bearsOnQuotas } from "../relevance.ts";
import { buildInBatches, hasGlobalFields } from "./batches.ts";
import { buildWithoutProgram, withCommonMetadata } from "./built_in.ts";
import { closureOf, hasOnly, type Kustomization, type ListedResource, manifestFilesOf } from "./kustomization.ts";
import { findProgram, INSTALL, type Program } from "./program.ts";
import { WORKAROUND } from "./references.ts";
import { Stage } from "./stage.ts";

const LOCAL_CONFIG = "config.kubernetes.io/local-config";
const MAX_MESSAGE = 600;

/** Builds a plain kustomization, which only lists resources and sets a namespace, itself. kustomize builds the others. */
export class KustomizationBuilder {
  readonly #built = new Map<Kustomization, readonly SourceObject[]>();
  readonly #sizes = new Map<Kustomization, number>();
  #program: Promise<Program | undefined> | undefined;

  constructor(private readonly input: InputFiles, private readonly programs: readonly Program[]) {}

  /** The objects of each kustomization. One that cannot be built is reported, and has none. */
  async build(kustomizations: readonly Kustomization[]): Promise<Map<Kustomization, SourceObject[]>> {
    const hard = new Set<Kustomization>();
    const collect = (each: ListedResource): void => {
      if (typeof each === "string" || this.#built.has(each)) return;
      if (this.#sizeOf(each) > LIMITS.documents) this.#fail(each, `it has more than ${LIMITS.documents} objects`);
      else if (isPlain(each)) each.resources.forEach(collect);
      else hard.add(each);
    };
    kustomizations.forEach(collect);
    if (hard.size > 0) await this.#buildHard([...hard]);
    return new Map(kustomizations.map((each) => [each, this.#objectsOf(each).filter((one) => this.#isApplied(one))]));
  }

  async #buildHard(kustomizations: readonly Kustomization[]): Promise<void> {
    const program = await (this.#program ??= findProgram(this.programs));
    if (program === undefined) return kustomizations.forEach((each) => this.#buildBuiltIn(each, INSTALL));
    using stage = new Stage(this.input);
    for (const [each, outcome] of await buildInBatches(kustomizations, program, stage, (r) => this.#sizeOf(r))) {
      if (typeof outcome !== "string") this.#built.set(each, outcome);
      // The failure may come from what was taken out, such as a remote base that a patch names.
      else if (closureOf(each).some(({ isPartial }) => isPartial)) this.#buildBuiltIn(each, WORKAROUND);
      else this.#fail(each, `${program.join(" ")} says: ${outcome.slice(0, MAX_MESSAGE)}`);
    }
  }

  #buildBuiltIn(kustomization: Kustomization, advice: string): void {
    this.#built.set(kustomization, buildWithoutProgram(kustomization, this.input, advice));
  }

  #fail(kustomization: Kustomization, reason: string): void {
    const { folder, place } = kustomization;
    const all = closureOf(kustomization);
    const mayHaveQuotas = all.some(({ isPartial, fields }) => isPartial || "generators" in fields) ||
      all.flatMap(manifestFilesOf).some((file) => this.input.manifestsOf(file).some(bearsOnQuotas));
    const message = `${folder} cannot be built, and is left out: ${reason}`;
    this.input.remarks[mayHaveQuotas ? "lost" : "note"]("kustomize", message, place);
    this.#built.set(kustomization, []);
  }

  #objectsOf(resource: ListedResource): readonly SourceObject[] {
    if (typeof resource === "string") return this.input.manifestsOf(resource);
    if (!this.#built.has(resource)) {
      const listed = resource.resources.flatMap((each) => this.#objectsOf(each));
      const { namespace } = resource.fields;
      this.#built.set(resource, namespace ? listed.map((each) => withCommonMetadata(each, resource)) : listed);
    }
    return this.#built.get(resource)!;
  }

  #isApplied(manifest: SourceObject): boolean {
    const { annotations, kind, name, place } = manifest;
    if ((annotations[LOCAL_CONFIG] ?? "false") === "false") return true;
    const message = `${kind} ${name} is left out: kustomize drops what is annotated ${LOCAL_CONFIG}`;
    if (bearsOnQuotas(manifest)) this.input.remarks.note("unlisted", message, place);
    return false;
  }

  /** The number of documents, each counted as often as it is included. A folder counts as at least one. */
  #sizeOf(resource: ListedResource): number {
    if (typeof resource === "string") return this.input.manifestsOf(resource).length;
    if (!this.#sizes.has(resource)) {
      const parts = [...resource.resources, ...resource.components];
      this.#sizes.set(resource, parts.reduce((sum, each) => sum + this.#sizeOf(each), 0) || 1);
    }
    return this.#sizes.get(resource)!;
  }
}

function isPlain(kustomization: Kustomization): boolean {
  return hasOnly(kustomization, "namespace") && kustomization.components.length === 0 &&
    !hasGlobalFields(kustomization);
}
