import { join } from "node:path";
import { readDocuments } from "../../../text/read_documents.ts";
import { asList, asMapping, asText, isMapping, type Mapping } from "../../../text/value.ts";
import { LIMITS } from "../../../limits.ts";
import { Place } from "../../../model/place.ts";
import type { InputFiles } from "../input_files.ts";
import { realPathOf, statOf } from "../paths.ts";
import {
  type BuiltinPlugin,
  closureOf,
  hasOnly,
  type Kustomization,
  KUSTOMIZATION_FILES,
  type ListedResource,
  manifestFilesOf,
} from "./kustomization.ts";
import { References, WORKAROUND } from "./references.ts";

const WITHOUT_PATHS = "apiVersion kind metadata namespace namePrefix nameSuffix labels commonLabels " +
  "commonAnnotations images imageTags replicas vars generatorOptions";
/** These change no object, or only with a field that is reported. */
const DROPPED = "validators buildMetadata sortOptions helmGlobals";
const WITH_PATHS = "resources bases components patches patchesJson6902 patchesStrategicMerge replacements crds " +
  "configurations openapi configMapGenerator secretGenerator generators transformers";
const FIELDS = new Map(
  `${WITHOUT_PATHS} ${DROPPED} ${WITH_PATHS}`.split(" ").map((name) => [name.toLowerCase(), name]),
);

/** Reads each folder's kustomization once, with all that it includes. */
export class KustomizationLoader {
  /** By the folder's real path. */
  readonly #loaded = new Map<string, Kustomization | undefined>();
  readonly #loading = new Set<string>();

  constructor(private readonly input: InputFiles) {}

  /** Undefined if the folder has no kustomization. */
  load(folder: string): Kustomization | undefined {
    const id = realPathOf(folder);
    if (!this.#loaded.has(id)) {
      this.#loading.add(id);
      this.#loaded.set(id, this.#read(folder));
      this.#loading.delete(id);
    }
    return this.#loaded.get(id);
  }

  /** Resolves the fields of a kustomization that lies in `folder`, or that Flux or Argo CD would write there. */
  resolve(folder: string, given: Mapping, place: Place): Kustomization {
    const references = new References(folder, this.input);
    const fields: Record<string, unknown> = {};
    for (const [key, value] of Object.entries(given)) {
      const name = FIELDS.get(key.toLowerCase());
      if (isEmpty(value) || DROPPED.split(" ").includes(name!)) continue;
      const resolved = this.#resolveField(name, value, references, place.at(key));
      if (!isEmpty(resolved)) fields[name!] = resolved;
    }
    const { resources, bases, components, ...others } = fields;
    return {
      folder,
      file: join(folder, KUSTOMIZATION_FILES[0]!),
      place,
      resources: [...asList(resources), ...asList(bases)] as ListedResource[],
      components: asList(components) as Kustomization[],
      fields: others,
      files: references.files,
      isPartial: references.isPartial,
    };
  }

  #read(folder: string): Kustomization | undefined {
    const file = KUSTOMIZATION_FILES.map((name) => join(folder, name)).find((path) => statOf(path)?.isFile);
    if (file === undefined) return undefined;
    const { documents: [document], problems: [problem] } = readDocuments(file, this.input.textOf(file) ?? "");
    if (problem) this.input.remarks.lost("unreadable", `cannot be read: ${problem.message}`, problem.place);
    else if (!isMapping(document?.value)) {
      this.input.remarks.lost("unreadable", "it has no fields, so kustomize cannot build it", Place.inFile(file));
    }
    const fields = asMapping(document?.value);
    // Flux's own object is often saved under this name.
    if (asText(fields.apiVersion)?.includes("toolkit.fluxcd.io/")) return undefined;
    return { ...this.resolve(folder, fields, document?.place ?? Place.inFile(file)), file };
  }

  #resolveField(name: string | undefined, value: unknown, references: References, place: Place): unknown {
    if (name === undefined) {
      const field = String(place.path.at(-1));
      const why = /^helm/i.test(field) ? `Helm is not run, so ${WORKAROUND}` : "kustomize has no such field";
      return references.leaveOut(`${field} is left out, and may create or change quotas: ${why}`, place);
    }
    if (WITHOUT_PATHS.split(" ").includes(name)) return value;
    if (name === "openapi") return references.withFiles(value, place);
    if (!Array.isArray(value)) return references.leaveOut(`${name} is left out: it must be a list`, place);
    return value.flatMap((entry, i) => entry && this.#resolveEntry(name, entry, references, place.at(i)) || []);
  }

  #resolveEntry(list: string, entry: unknown, references: References, place: Place): unknown {
    switch (list) {
      case "resources":
      case "bases":
        return this.#resource(asText(entry) ?? "", references, place);
      case "components": {
        const component = this.#resource(asText(entry) ?? "", references, place);
        return typeof component === "string" ? references.leaveOut(`${component} is not a folder`, place) : component;
      }
      case "generators":
      case "transformers":
        return this.#plugins(asText(entry) ?? "", references, place);
      case "crds":
      case "configurations":
        return references.file(entry, place);
      case "patchesStrategicMerge":
        return references.patchOrFile(entry, place);
      case "secretGenerator":
        return references.hasFilesOf(entry) && references.withFiles(entry, place);
      case "patches":
        return references.withFiles(typeof entry === "string" ? { path: entry } : entry, place);
      default:
        return references.withFiles(entry, place);
    }
  }

  #resource(entry: string, references: References, place: Place): ListedResource | undefined {
    const path = references.pathOf(entry);
    if (!statOf(path)?.isDirectory) return references.textOf(entry, place) === undefined ? undefined : path;
    const leaveOut = (reason: string): undefined => references.leaveOut(`${entry} is left out: ${reason}`, place);
    if (this.#loading.has(realPathOf(path))) return leaveOut("it includes itself");
    if (this.#loading.size > LIMITS.depth) return leaveOut(`kustomizations may nest at most ${LIMITS.depth} deep`);
    return this.load(path) ?? leaveOut("it has no kustomization.yaml");
  }

  #plugins(entry: string, references: References, place: Place): BuiltinPlugin[] | undefined {
    if (/\n|^\{/.test(entry)) return references.plugins(entry, place);
    const resource = this.#resource(entry, references, place);
    if (resource === undefined) return undefined;
    const folders = typeof resource === "string" ? [] : closureOf(resource);
    const files = typeof resource === "string" ? [resource] : folders.flatMap(manifestFilesOf);
    references.files.push(...files, ...folders.map((each) => each.file));
    // Otherwise the plugins that would run are not the ones that are checked here.
    if (folders.every((each) => hasOnly(each) && each.components.length === 0)) {
      return files.flatMap((file) => references.plugins(this.input.textOf(file)!, place));
    }
    return references.leaveOut(`the plugins that ${entry} builds are not run: ${WORKAROUND}`, place);
  }
}

function isEmpty(value: unknown): boolean {
  return Array.isArray(value) || isMapping(value) ? Object.keys(value).length === 0 : (value ?? "") === "";
}

/** What Flux and Argo CD do to a folder's kustomization: an edit's lists are appended, and its other fields replace. */
export function edited(kustomization: Kustomization, edit: Kustomization): Kustomization {
  if (hasOnly(edit) && edit.components.length === 0) return kustomization;
  const fields = Object.entries(edit.fields).map(([name, value]) => [
    name,
    Array.isArray(value) ? [...asList(kustomization.fields[name]), ...value] : value,
  ]);
  return {
    ...kustomization,
    // A folder that builds by itself fails because of the edit, so that is where a failure is reported.
    place: edit.place,
    components: [...kustomization.components, ...edit.components],
    fields: { ...kustomization.fields, ...Object.fromEntries(fields) },
    files: [...kustomization.files, ...edit.files],
    isPartial: kustomization.isPartial || edit.isPartial,
  };
}
