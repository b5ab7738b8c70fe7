import { join, resolve } from "node:path";
import { asLabels, asMapping, type Mapping } from "../../../text/value.ts";
import type { InputFiles } from "../input_files.ts";
import { SourceObject } from "../source_object.ts";
import { homeOf } from "./home.ts";
import { BuiltinPlugin, FileReference, type Kustomization, type ListedResource } from "./kustomization.ts";

/** Annotations that say which build an object is from, which kustomization set its namespace, and its file. */
const BUILD = "import.allot.dev/build";
const OVERLAY = "import.allot.dev/overlay";
const ORIGIN = "config.kubernetes.io/origin";

/**
 * A temporary folder with copies of the kustomizations to build. kustomize sees only these, so it fetches and runs
 * nothing, and Flux's and Argo CD's edits never touch the input. Each copy is named by its index in `#originals`.
 */
export class Stage implements Disposable {
  readonly #path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "allot-import-" }));
  readonly #originals: ListedResource[] = [];
  readonly #copies = new Map<ListedResource, string>();
  #batches = 0;

  constructor(private readonly input: InputFiles) {}

  /** Returns a folder that builds all of these in one run. */
  addBatch(kustomizations: readonly Kustomization[]): string {
    const batch = `batch-${this.#batches++}`;
    const resources = kustomizations.map((each, i) => {
      const list = each.fields.kind === "Component" ? "components" : "resources";
      return this.#write(`${batch}-${i}`, { [list]: [this.#copy(each)], commonAnnotations: { [BUILD]: String(i) } });
    });
    this.#write(batch, { resources, buildMetadata: ["originAnnotations"] });
    return join(this.#path, batch);
  }

  /** Finds where an object of a batch's output came from, and takes off the annotations that say so. */
  trace(object: Mapping, batch: readonly Kustomization[]): { build: Kustomization; manifest: SourceObject } {
    const { annotations: all, ...metadata } = asMapping(object.metadata);
    const { [BUILD]: index, [OVERLAY]: overlay, [ORIGIN]: origin, ...annotations } = asLabels(all);
    const build = batch[Number(index)] ?? batch[0]!;
    const built = new SourceObject(
      { ...object, metadata: Object.keys(annotations).length > 0 ? { ...metadata, annotations } : metadata },
      build.place,
    );
    const file = this.#originals[Number(/^path: .*copy-(\d+)/m.exec(origin ?? "")?.[1])];
    const written = typeof file === "string" ? closestTo(built, this.input.manifestsOf(file)) : undefined;
    if (written === undefined) return { build, manifest: built };
    const maker = (this.#originals[Number(overlay)] ?? build) as Kustomization;
    const isMoved = written.name !== built.name || written.namespace !== built.namespace;
    return {
      build,
      manifest: new SourceObject(built.object, written.place, isMoved ? homeOf(written, maker) : written.home),
    };
  }

  /** kustomize's message, with the user's paths in the place of the copies. */
  withOriginalPaths(message: string): string {
    return message.replaceAll(this.#path, "..")
      .replace(/^.*(?:recursed accumulation of path|accumulateDirectory:) ['"][^'"]*['"]: /, "")
      .replace(/(?:\.\.[\\/])*copy-(\d+)/g, (copy, index) => {
        const original = this.#originals[Number(index)];
        return typeof original === "string" ? original : original?.folder ?? copy;
      });
  }

  /** Returns the copy's path from any folder of the stage. */
  #copy(original: ListedResource): string {
    const id = typeof original === "string" ? resolve(original) : original;
    if (this.#copies.has(id)) return this.#copies.get(id)!;
    const index = this.#originals.push(original) - 1;
    const name = `copy-${index}`;
    this.#copies.set(id, `../${name}`);
    if (typeof original === "string") Deno.writeTextFileSync(join(this.#path, name), this.input.textOf(original)!);
    else {
      const { fields, resources, components } = original;
      const mark = fields.namespace ? { [OVERLAY]: String(index) } : {};
      this.#write(name, {
        ...fields,
        resources: resources.map((each) => this.#copy(each)),
        components: components.map((each) => this.#copy(each)),
        commonAnnotations: { ...asMapping(fields.commonAnnotations), ...mark },
      });
    }
    return `../${name}`;
  }

  #write(name: string, fields: Mapping): string {
    Deno.mkdirSync(join(this.#path, name));
    Deno.writeTextFileSync(join(this.#path, name, "kustomization.yaml"), this.#json(fields));
    return `../${name}`;
  }

  #json(fields: Mapping): string {
    return JSON.stringify(fields, (_, value: unknown) => {
      if (value instanceof FileReference) return value.key + this.#copy(value.path);
      if (value instanceof BuiltinPlugin) return this.#json(value.fields);
      return typeof value === "symbol" ? value.description : value;
    });
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.#path, { recursive: true });
  }
}

/** The document of a file from which an object was built, though its name and namespace may have changed. */
function closestTo(
  { kind, name, namespace }: SourceObject,
  written: readonly SourceObject[],
): SourceObject | undefined {
  const ofKind = written.filter((each) => each.kind === kind);
  const named = ofKind.filter((each) => each.name === name);
  return named.find((each) => each.namespace === namespace) ?? named[0] ??
    ofKind.find((each) => name.includes(each.name)) ?? ofKind[0] ?? written[0];
}
