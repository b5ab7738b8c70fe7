import { Ajv, type ValidateFunction } from "ajv";
import { schemaErrorMessage } from "../input/schema/error_messages.ts";
import type { Schema } from "../input/schema/schema.ts";
import { violationOf } from "../input/schema/validate.ts";
import { memoize } from "../model/memoize.ts";
import { groupOf } from "../model/names.ts";
import type { Place } from "../model/place.ts";
import { parseQuantity } from "../model/quantity.ts";
import { closestTo } from "../model/spelling.ts";
import { asMapping, asText, isMapping } from "../text/value.ts";
import { POD_MAKERS } from "../usage/workloads/controllers.ts";
import { objectSchema, SPECS } from "./schema.ts";

const ajv = new Ajv({ strict: false, messages: false, meta: false, validateSchema: false, code: { optimize: false } })
  .addKeyword({
    keyword: "quantity",
    type: ["string", "number"],
    validate: (_: true, value: string | number) => typeof parseQuantity(String(value)) !== "string",
  });

/** Only the kinds that the input has are compiled. "" stands for any kind whose spec is not read. */
const validatorFor = memoize((groupKind: string): ValidateFunction => ajv.compile(objectSchema(SPECS[groupKind])));

/** In Kubernetes' own groups, a kind that is nearly a workload's is a slip, and not some operator's kind. */
function misspeltKind(apiVersion: string = "", kind: string = ""): string | undefined {
  const kinds = POD_MAKERS.filter((each) => each.apiVersion === apiVersion).map((each) => each.kind);
  return kinds.includes(kind) ? undefined : closestTo(kind.normalize("NFKC"), kinds);
}

/** Only Kubernetes' own groups have no dot in their name. */
function rightVersionOf(apiVersion: string = "", kind: string = ""): string | undefined {
  const right = POD_MAKERS.find((each) => each.kind === kind)?.apiVersion;
  const group = groupOf(apiVersion);
  return right === undefined || apiVersion === "" || group.includes(".") || group === groupOf(right)
    ? undefined
    : right;
}

/** A field that differs from one that allot reads only in its case or its last s, as `replica` does. */
function misspeltField(
  spec: unknown,
  schema: Schema | undefined,
): readonly [written: string, meant: string] | undefined {
  const stem = (name: string): string => name.toLowerCase().replace(/s$/, "");
  const known = Object.keys(schema?.properties ?? {});
  return Object.keys(asMapping(spec)).filter((name) => !known.includes(name))
    .flatMap((name) => known.filter((each) => stem(each) === stem(name)).map((each) => [name, each] as const))[0];
}

/** The first reason why allot cannot tell what the object is charged. */
export function whyInvalid(value: unknown, place: Place): { place: Place; message: string } | undefined {
  if (!isMapping(value) || (value.kind === undefined && value.apiVersion === undefined)) {
    const advice = "give only manifests, such as those that helm template or kustomize build prints";
    return { place, message: `this is not a Kubernetes object: it has no apiVersion and no kind\n${advice}` };
  }
  const meant = misspeltKind(asText(value.apiVersion), asText(value.kind));
  if (meant !== undefined) {
    return { place: place.at("kind"), message: `${value.apiVersion} has no such kind; did you mean "${meant}"?` };
  }
  const groupKind = `${groupOf(asText(value.apiVersion) ?? "")}/${asText(value.kind)}`;
  const version = rightVersionOf(asText(value.apiVersion), asText(value.kind));
  if (version !== undefined) {
    return {
      place: place.at("apiVersion"),
      message: `${value.apiVersion} has no ${value.kind}; did you mean "${version}"?`,
    };
  }
  const validator = validatorFor(Object.hasOwn(SPECS, groupKind) ? groupKind : "");
  if (validator(value) as boolean) {
    const [written, field] = misspeltField(value.spec, SPECS[groupKind]) ?? [];
    if (written !== undefined) {
      return {
        place: place.at("spec").at(written).key,
        message: `spec has no field "${written}"; did you mean "${field}"?`,
      };
    }
    const { name, generateName } = asMapping(value.metadata);
    return name ?? generateName
      ? undefined
      : { place: place.at("metadata"), message: "metadata.name is missing: add it" };
  }
  const violation = violationOf(validator.errors![0]!, validator.schema as Schema, value);
  const at = violation.path.reduce((parent: Place, step) => parent.at(step), place);
  const { maxItems, maxProperties, maxLength } = violation.schema;
  if (/^max(Items|Properties|Length)$/.test(violation.keyword)) {
    const most = maxLength === undefined ? `${maxItems ?? maxProperties} entries` : `${maxLength} characters`;
    return { place: at, message: `${violation.path.at(-1)} is too long: allot reads at most ${most}` };
  }
  return violation.keyword === "quantity"
    ? { place: at, message: parseQuantity(String(violation.value)) as string }
    : { place: violation.keyword === "additionalProperties" ? at.key : at, message: schemaErrorMessage(violation) };
}
