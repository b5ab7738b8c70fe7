/** What Flux does to the objects that it has built: it substitutes variables, and then sets common metadata. */
import { isDeepStrictEqual } from "node:util";
import { asLabels, asList, asMapping, asText } from "../../../text/value.ts";
import { listOf } from "../../../text/wording.ts";
import type { Labels } from "../../../model/selector.ts";
import { secretText } from "../../input_object.ts";
import type { Remarks } from "../../remarks.ts";
import type { SourceObject } from "../source_object.ts";
import { bearsOnQuotas, isLimit } from "../relevance.ts";
import { titleOf } from "./plan.ts";
import { type Lookup, substitute } from "./substitute.ts";

const SWITCH = "kustomize.toolkit.fluxcd.io/substitute";

export interface Substitutions {
  /** Later ones win. A string names a ConfigMap or Secret whose values are not known. */
  readonly layers: readonly (Labels | string)[];
  readonly isComplete: boolean;
}

/** `pools` are the places to look for ConfigMaps and Secrets, the likeliest first. */
export function variablesOf(applier: SourceObject, pools: readonly (readonly SourceObject[])[]): Substitutions {
  const { substitute, substituteFrom } = asMapping(applier.spec.postBuild);
  const layers = asList(substituteFrom).map(asMapping).map(({ kind, name }) => {
    const fits = (each: SourceObject): boolean =>
      each.kind === kind && each.name === name && [applier.namespace, ""].includes(each.namespace);
    const [first, ...others] = pools.find((pool) => pool.some(fits))?.filter(fits).map(dataOf) ?? [];
    return first && others.every((each) => isDeepStrictEqual(each, first)) ? first : `${asText(kind)} ${asText(name)}`;
  });
  return { layers: [...layers, asLabels(substitute)], isComplete: layers.every((each) => typeof each !== "string") };
}

/** Undefined if it is encrypted. */
function dataOf({ kind, object }: SourceObject): Labels | undefined {
  const { data, stringData, sops } = object;
  if (sops !== undefined) return undefined;
  if (kind !== "Secret") return asLabels(data);
  const keys = Object.keys({ ...asMapping(data), ...asMapping(stringData) });
  return Object.fromEntries(keys.map((key) => [key, secretText(object, key) ?? ""]));
}

export function postBuild(
  applier: SourceObject,
  built: readonly SourceObject[],
  { layers }: Substitutions,
  remarks: Remarks,
): SourceObject[] {
  // With no variable at all, Flux does not even fill in defaults.
  const isOn = layers.some((each) => typeof each === "string" || Object.keys(each).length > 0) ||
    asMapping(applier.spec.postBuild).substituteStrategy === "Always";
  const missing = layers.filter((each) => typeof each === "string");
  const lookup = (name: string): string | undefined => {
    const layer = layers.findLast((each) => typeof each === "string" || Object.hasOwn(each, name));
    return typeof layer === "string" ? undefined : layer?.[name]?.replaceAll("\n", "") ?? "";
  };
  const unknown = new Set<string>();
  const { labels, annotations } = asMapping(applier.spec.commonMetadata);
  const applied = built.map((manifest) => {
    const onUnknown = (expression: string): unknown => bearsOnQuotas(manifest) && unknown.add(expression);
    const isSkipped = !isOn || [manifest.labels[SWITCH], manifest.annotations[SWITCH]].includes("disabled");
    const done = isSkipped ? manifest : manifest.with(asMapping(substitute(manifest.object, lookup, onUnknown)));
    if (!isSkipped && isLimit(manifest)) reportUnset(applier, manifest, lookup, remarks);
    return done.withMetadata({
      ...labels !== undefined && { labels: { ...done.labels, ...asLabels(labels) } },
      ...annotations !== undefined && { annotations: { ...done.annotations, ...asLabels(annotations) } },
    });
  });
  if (unknown.size > 0) {
    const reason = missing.length === 0
      ? "this form is not supported, so import the output of flux build"
      : `the input has no single readable ${listOf(missing, 4, "or")}. A default is used where there is one`;
    const message = `${titleOf(applier)} fills in ${listOf([...unknown])}, which cannot be worked out: ${reason}`;
    remarks.lost("substitute", message, applier.place.at("spec").at("postBuild"));
  }
  return applied;
}

/** An empty quantity is a limit of zero. More likely, something that is not in the input sets the variable. */
function reportUnset(
  applier: SourceObject,
  { kind, name, spec, place }: SourceObject,
  lookup: Lookup,
  remarks: Remarks,
): void {
  for (const [, variable] of JSON.stringify(spec).matchAll(/"\$\{(\w+)\}"/g)) {
    if (lookup(variable!) !== "") continue;
    const message = `${kind} ${name} has \${${variable}}, which ${titleOf(applier)} does not set. ` +
      "Flux leaves it empty, and an empty limit is 0";
    remarks.lost("substitute", message, place);
  }
}
