import { asMapping, isMapping, type Mapping } from "../../text/value.ts";
import { type Finding, finding } from "../../model/finding.ts";
import type { Place } from "../../model/place.ts";
import { closestTo, didYouMean, distance } from "../../model/spelling.ts";
import { API_VERSION, GROUP, isKind, isSnapshotItem, type Kind, KINDS } from "../../model/kinds.ts";
import { FILE_SPECS } from "../schema/file_schema.ts";

/** A mapping with one of these fields is meant to be allot's, whatever its apiVersion says. */
const DISTINCTIVE_FIELDS = ["budget", "ceiling", "namespaceProfile"];

/**
 * Returns the kind of one of allot's documents, and undefined for a document of another API group. A document that only
 * resembles allot's gives a finding, because ignoring a misspelt tenant would remove its limits.
 */
export function recognise(value: unknown, place: Place): Kind | Finding | undefined {
  if (!isMapping(value)) {
    return finding("invalid", place, "this is not a document: it needs apiVersion, kind, metadata and spec");
  }
  const { apiVersion, kind } = value;
  if (apiVersion === API_VERSION) {
    if (isKind(kind)) return kind;
    if (isSnapshotItem(value)) return undefined;
    if (typeof kind !== "string") return missing("kind", "Tenant", value, place);
    const hint = didYouMean(kind, KINDS) || `; the kinds are ${KINDS.join(", ")}`;
    return finding("invalid", place.at("kind"), `${GROUP} has no kind ${JSON.stringify(kind)}${hint}`);
  }
  const nestingField = Object.keys(value).find((field) => [value[field]].flat().some(isOurDocument));
  if (nestingField !== undefined) {
    const message = `the documents under ${nestingField} would not be read\n` +
      "separate the documents with a --- line, or make this a List: set kind: List, and start each item with a dash";
    return finding("invalid", place.at(nestingField).key, message);
  }
  if (!looksLikeOurs(value)) return undefined;
  if (typeof apiVersion !== "string") return missing("apiVersion", API_VERSION, value, place);
  return finding(
    "invalid",
    place.at("apiVersion"),
    `apiVersion must be ${API_VERSION}, not ${JSON.stringify(apiVersion)}`,
  );
}

/** Whether a value is a whole document of allot's. A reference to one has no metadata. */
function isOurDocument(value: unknown): boolean {
  return isMapping(value) && value.apiVersion === API_VERSION && isKind(value.kind) && "metadata" in value;
}

/** In a file of declarations, a mapping with no apiVersion or kind was probably cut off from the document before it. */
export function fragmentError(value: unknown, place: Place): Finding | undefined {
  if (!isMapping(value) || "apiVersion" in value || "kind" in value || Object.keys(value).length === 0) {
    return undefined;
  }
  const message =
    "this document has no apiVersion or kind\nif it belongs to the document above, remove the --- or ... between them";
  return finding("invalid", place, message);
}

function missing(field: string, example: string, value: Mapping, place: Place): Finding {
  const misspelt = closestTo(field, Object.keys(value).filter((key) => key !== field));
  if (misspelt === undefined) return finding("invalid", place, `${field} is missing: add "${field}: ${example}"`);
  return finding(
    "invalid",
    place.at(misspelt).key,
    `unknown field ${JSON.stringify(misspelt)}; did you mean "${field}"?`,
  );
}

function looksLikeOurs(value: Mapping): boolean {
  const { apiVersion, kind } = value;
  const hasOurKind = typeof kind === "string" && closestTo(kind, KINDS) !== undefined;
  const hasOurFields = DISTINCTIVE_FIELDS.some((field) => field in value || field in asMapping(value.spec));
  if (typeof apiVersion !== "string") {
    const hasNoOtherKind = kind === undefined && "spec" in value;
    return hasOurKind || hasOurFields || hasNoOtherKind || Object.values(value).includes(API_VERSION);
  }
  const group = apiVersion.slice(0, 80).toLowerCase().split("/", 1)[0]!;
  if (/(^|\.)al+ot+(dev)?\b/.test(group) || distance(group, GROUP) <= 2) return true;
  // Capsule and Cozystack have Tenants too, but every real group of custom resources has a dot in it.
  const fields = Object.keys(asMapping(value.spec));
  const isOurSpec = fields.includes("parent") &&
    fields.every((field) => Object.hasOwn(FILE_SPECS.Tenant.properties!, field));
  return hasOurKind && (hasOurFields || isOurSpec || !group.includes("."));
}
