/**
 * Builds a kustomization where neither kustomize nor kubectl is installed. It covers what version 0.1.0 covered, and is
 * not meant to grow: a field that it does not know is reported.
 */
import { asLabels, asMapping, asText } from "../../../text/value.ts";
import { reasonOf } from "../../../failure.ts";
import type { InputFiles } from "../input_files.ts";
import { SourceObject } from "../source_object.ts";
import { bearsOnQuotas } from "../relevance.ts";
import { homeOf } from "./home.ts";
import { FileReference, type Kustomization, listIn } from "./kustomization.ts";
import { applyPatch, type KustomizedObject } from "./patches.ts";

const APPLIED = "apiVersion kind metadata namespace namePrefix nameSuffix labels commonLabels commonAnnotations " +
  "patches patchesStrategicMerge patchesJson6902";
const HARMLESS = "images imageTags replicas generatorOptions configMapGenerator secretGenerator";
const KNOWN = new Set(`${APPLIED} ${HARMLESS}`.split(" "));

/** `advice` ends each remark about something that is not applied. */
export function buildWithoutProgram(root: Kustomization, input: InputFiles, advice: string): SourceObject[] {
  /** `given` is what the including kustomization has accumulated so far. Only a component receives any. */
  const build = (kustomization: Kustomization, given: readonly KustomizedObject[]): readonly KustomizedObject[] => {
    const { resources, components, fields, place } = kustomization;
    let tracked = given.concat(
      resources.flatMap((each) =>
        typeof each === "string" ? input.manifestsOf(each).map((item) => ({ item, previous: [] })) : build(each, [])
      ),
    );
    for (const component of components) tracked = [...build(component, tracked)];
    const matters = "generators" in fields || tracked.some(({ item }) => bearsOnQuotas(item));
    const report = (what: string, field: string, isLost: boolean = matters): void =>
      input.remarks[isLost ? "lost" : "note"]("kustomize", `${what}: ${advice}`, place.at(field));
    const patch = (list: string): void => {
      for (const entry of listIn(kustomization, list)) {
        const short = entry instanceof FileReference ? { path: entry } : typeof entry === "string" && { patch: entry };
        const { path, patch, target, options } = asMapping(short || entry);
        const text = path instanceof FileReference ? path.text : asText(patch) ?? "";
        if (Object.values(asMapping(options)).some(Boolean)) report("the options of a patch are not applied", list);
        try {
          tracked = applyPatch(tracked, text, target, list !== "patchesJson6902");
        } catch (error) {
          report(`a patch cannot be applied (${reasonOf(error)}), so quotas may differ`, list);
        }
      }
    };
    patch("patchesStrategicMerge");
    patch("patches");
    tracked = tracked.map(({ item, previous }) => ({
      item: withCommonMetadata(item, kustomization),
      previous: [...previous, ...renamingsOf(item, kustomization)],
    }));
    patch("patchesJson6902");
    for (const field of Object.keys(fields).filter((each) => !KNOWN.has(each))) {
      report(`the field ${field} is not applied, so quotas may differ`, field);
    }
    if (listIn(kustomization, "labels").some((each) => asMapping(each).fields)) {
      report("the fields of labels are not applied, so quotas may differ", "labels");
    }
    for (const [list, kind] of [["configMapGenerator", "ConfigMap"], ["secretGenerator", "Secret"]] as const) {
      for (const { name } of listIn(kustomization, list).map(asMapping)) {
        const generated = new SourceObject({ apiVersion: "v1", kind, metadata: { name } }, place);
        const isNeeded = bearsOnQuotas(generated) ||
          tracked.some(({ item }) => item.kind === kind && item.name === name);
        if (isNeeded) report(`the ${kind} ${generated.name} is not generated`, list, true);
      }
    }
    return tracked;
  };
  return build(root, []).map(({ item }) => item);
}

/** The object before each of the three steps that rename it. */
function renamingsOf(item: SourceObject, kustomization: Kustomization): SourceObject[] {
  const { namespace, namePrefix, nameSuffix } = kustomization.fields;
  const before = [{}, { namespace }, { namespace, namePrefix }];
  return before.filter((_, step) => [namespace, namePrefix, nameSuffix][step])
    .map((fields) => withCommonMetadata(item, { ...kustomization, fields }));
}

/** Applies a kustomization's metadata fields. `namespace` also renames a Namespace, which gets no prefix or suffix. */
export function withCommonMetadata(item: SourceObject, kustomization: Kustomization): SourceObject {
  const { fields } = kustomization;
  const { namespace, namePrefix = "", nameSuffix = "" } = asLabels(fields);
  const pairs = listIn(kustomization, "labels").flatMap((each) => Object.entries(asLabels(asMapping(each).pairs)));
  const labels = { ...Object.fromEntries(pairs), ...asLabels(fields.commonLabels) };
  const changed = item.withMetadata({
    name: item.kind === "Namespace" ? namespace || item.name : namePrefix + item.name + nameSuffix,
    ...namespace && item.isNamespaced && { namespace },
    ...Object.keys(labels).length > 0 && { labels: { ...item.labels, ...labels } },
    ..."commonAnnotations" in fields && { annotations: { ...item.annotations, ...asLabels(fields.commonAnnotations) } },
  });
  return changed.id === item.id ? changed : changed.withHome(homeOf(item, kustomization));
}
