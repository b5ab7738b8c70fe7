import { applyPatch as applyOperations, type Operation } from "rfc6902";
import { valuesOf } from "../../../text/read_documents.ts";
import { asLabels, asMapping, asText, isMapping, type Mapping } from "../../../text/value.ts";
import { type LabelRequirement, type Labels, matches } from "../../../model/selector.ts";
import type { SourceObject } from "../source_object.ts";
import { bearsOnQuotas } from "../relevance.ts";

/** An object with its previous versions, because a patch may name it as it was named before. */
export interface KustomizedObject {
  readonly item: SourceObject;
  readonly previous: readonly SourceObject[];
}

/** Applies a kustomization's patch, strategic or RFC 6902. Throws if it cannot. */
export function applyPatch(
  objects: readonly KustomizedObject[],
  text: string,
  target: unknown,
  keepsNames: boolean,
): KustomizedObject[] {
  const patches = valuesOf(text);
  if ("message" in patches) throw new Error(patches.message);
  let tracked = [...objects];
  for (const patch of patches.values.filter((each) => each !== null)) {
    if (Array.isArray(patch) && !isMapping(target)) throw new Error("it has no target");
    const [first] = tracked;
    const named = isMapping(target) ? undefined : first?.item.with(asMapping(patch));
    const chosen = new Set(tracked.filter((each) => named ? isNamed(each, named) : isTarget(each, asMapping(target))));
    if (named && chosen.size !== 1 && bearsOnQuotas(named)) throw new Error(`${chosen.size} objects match it`);
    tracked = tracked.flatMap((each): KustomizedObject[] => {
      const { item, previous } = each;
      if (!chosen.has(each)) return [each];
      if (asMapping(patch).$patch === "delete") return [];
      // The lists of other kinds may have merge keys, and nothing reads the result.
      if (!bearsOnQuotas(item) && !/^(ConfigMap|Secret)$/.test(item.kind)) return [each];
      if (!Array.isArray(patch)) return [{ item: withMerge(item, patch), previous }];
      return [{ item: withOperations(item, patch), previous: keepsNames ? [...previous, item] : previous }];
    });
  }
  return tracked;
}

function withOperations(item: SourceObject, operations: readonly Operation[]): SourceObject {
  // kustomize keeps annotations of its own on each object, so a patch may add to them where the file has none.
  const copy = merged({}, item.withMetadata({ annotations: item.annotations }).object);
  // kustomize lets `replace` set a key that is not there yet.
  for (const operation of operations) {
    const [failure] = applyOperations(copy, [operation]);
    const [error] = failure && operation.op === "replace"
      ? applyOperations(copy, [{ ...operation, op: "add" }])
      : [failure];
    if (error) throw error;
  }
  return item.with(asMapping(copy));
}

function withMerge(item: SourceObject, patch: unknown): SourceObject {
  const { object: { apiVersion, kind }, metadata: { name, namespace } } = item;
  if (asMapping(patch).$patch !== undefined) throw new Error("$patch is set on the whole object");
  return item.with({ ...asMapping(merged(item.object, patch)), apiVersion, kind }).withMetadata({ name, namespace });
}

/** No list in these kinds has a merge key, so lists are replaced whole. Values from the patch are copied. */
export function merged(value: unknown, patch: unknown): unknown {
  if (Array.isArray(patch) && patch.some((part) => "$patch" in asMapping(part))) throw new Error("a list has $patch");
  if (Array.isArray(patch)) return patch.map((part) => merged({}, part));
  if (!isMapping(patch)) return patch;
  const { $patch: directive, ...fields } = patch;
  const result = new Map(Object.entries(directive === "replace" ? {} : asMapping(value)));
  for (const [key, part] of Object.entries(fields)) {
    if (part === null || asMapping(part).$patch === "delete") result.delete(key);
    else result.set(key, merged(result.get(key), part));
  }
  return Object.fromEntries(result);
}

function namespaceOf({ isNamespaced, namespace }: SourceObject): string {
  return isNamespaced ? namespace || "default" : "_non_namespaceable_";
}

function isNamed({ item, previous }: KustomizedObject, patch: SourceObject): boolean {
  return patch.kind === item.kind && patch.object.apiVersion === item.object.apiVersion &&
    [item, ...previous].some((self) => self.name === patch.name && namespaceOf(self) === namespaceOf(patch));
}

/** The name and the namespace may each be the first or the present one. All else is as it is at present. */
function isTarget({ item, previous: [first = item] }: KustomizedObject, target: Mapping): boolean {
  const { group, version, kind, name, namespace, labelSelector, annotationSelector } = asLabels(target);
  const fits = (pattern: string | undefined, ...texts: string[]): boolean =>
    !pattern || texts.some((text) => RegExp(`^(?:${pattern})$`).test(text));
  return fits(group, item.group) && fits(version, asText(item.object.apiVersion)?.split("/").at(-1) ?? "") &&
    fits(kind, item.kind) && fits(name, first.name, item.name) &&
    fits(namespace, namespaceOf(first), namespaceOf(item)) && selects(labelSelector, item.labels) &&
    selects(annotationSelector, item.annotations);
}

/** `selector` is in kubectl's syntax: `tier=gold,env in (dev, test),!legacy`. */
function selects(selector: string | undefined, labels: Labels): boolean {
  const matchExpressions = (asText(selector)?.match(/(?:\([^)]*\)|[^,])+/g) ?? []).map((term): LabelRequirement => {
    const [, not, key, sign, values] = /^\s*(!?)([^\s=!]+)\s*(==?|!=|in\b|notin\b)?\s*\(?([^)]*)\)?\s*$/.exec(term) ??
      [];
    if (key === undefined) throw new Error(`"${term}" is not a selector`);
    if (sign === undefined) return { key, operator: not ? "DoesNotExist" : "Exists" };
    return { key, operator: /^(!|not)/.test(sign) ? "NotIn" : "In", values: values!.split(",").map((v) => v.trim()) };
  });
  return matches({ matchExpressions }, labels);
}
