import { basename } from "node:path";
import { subtractSize } from "../text/count.ts";
import { detectWrongFileType, LFS_POINTER } from "../text/wrong_file_type.ts";
import { YamlOrigin } from "../text/document_slice.ts";
import { readDocuments } from "../text/read_documents.ts";
import { STRICT_LENGTH } from "../text/strict_yaml.ts";
import { asMapping, asText, isMapping, type Mapping } from "../text/value.ts";
import { Failure } from "../failure.ts";
import { LIMITS } from "../limits.ts";
import { groupOf } from "../model/names.ts";
import { Place } from "../model/place.ts";
import { closestTo } from "../model/spelling.ts";
import { isOnlyMessages, isTable, kubectlMessageIn, TABLE_ERROR } from "../usage/kubectl_errors.ts";
import { startsAsJson } from "../usage/kubectl_outputs.ts";
import { objectsOf } from "../usage/read_snapshot.ts";
import { SourceObject } from "./sources/source_object.ts";
import { GROUP_KINDS, InputObject } from "./input_object.ts";
import { reportPartial, withUsualKind } from "./partial_snapshot.ts";
import type { Remarks } from "./remarks.ts";
import { mentionsQuota } from "./unread_files.ts";
import { reportUnread } from "./unread_objects.ts";

const KINDS = GROUP_KINDS.filter((type) => type !== "ConfigMap" && type !== "Secret").map((type) =>
  type.slice(type.indexOf("/") + 1)
);
const MENTIONS_A_KIND = new RegExp(`kind["']?\\s*:\\s*["']?(${KINDS.join("|")}|\\w*Quota|HelmRelease)\\b`);
const MENTIONS_AN_APPLIER = /apiVersion\W{1,5}kustomize\.toolkit\.fluxcd\.io|kind\W{1,5}Application(Set)?\b/;

/** Reads the objects of one file. An unreadable document is reported and skipped. */
export function readManifests(file: string, text: string, remarks: Remarks): SourceObject[] {
  const listed = startsAsJson(text) ? asKubectlOutput(file, text) : undefined;
  if (Array.isArray(listed)) return listed;
  const mistake = whyNotManifests(file, text);
  if (mistake !== undefined) remarks.lost("unreadable", mistake, Place.inFile(file));
  const { documents, problems: [problem, ...others] } = readDocuments(file, text, "objects");
  if (problem !== undefined && mistake === undefined) {
    const joined = listed ?? asKubectlOutput(file, text);
    if (Array.isArray(joined)) return joined;
    for (const { message, place } of [problem, ...others]) {
      if (!MENTIONS_A_KIND.test(text) && !MENTIONS_AN_APPLIER.test(text) && !mentionsQuota(text)) {
        remarks.note("unrelated", "ignored: it is not valid YAML or JSON", place);
      } else if (/\{\{(?!\s*\n)/.test(text)) remarks.lost("template", TEMPLATE, Place.inFile(file));
      else remarks.lost("unreadable", `cannot be read: ${message}`, place);
    }
  }
  return documents.flatMap(({ value, place }) => {
    // An Ansible playbook is a list.
    if (Array.isArray(value)) value.forEach((each, index) => reportUnread(asMapping(each), place.at(index), remarks));
    if (!isMapping(value)) return [];
    if (value.kind === undefined && "items" in value && MENTIONS_A_KIND.test(text)) {
      remarks.lost("unreadable", "this List has no kind, so it may be cut short: save it again", place);
    }
    // Locating a line parses its whole document again. For a cluster's List, that would take longer than the import.
    const isLong = place.origin instanceof YamlOrigin && place.origin.slice.text.length > STRICT_LENGTH;
    return new SourceObject(value, isLong ? Place.inFile(file) : place);
  });
}

/** The objects that matter to an import. Each manifest comes here as it would be applied, with its patches. */
export function objectsIn(manifests: readonly SourceObject[], remarks: Remarks): InputObject[] {
  return manifests.flatMap(({ object: written, place, home }) => {
    reportPartial(written, place, remarks);
    const object = withUsualKind(written);
    return itemOf(object, place, remarks).map(({ groupKind }) => new InputObject(groupKind, object, place, home));
  });
}

/**
 * Detects a file that should hold manifests and holds something else, such as kubectl's error message. Unrelated files
 * may also be empty or have a key named `error`, so the file's name or a mention of a kind must suggest manifests.
 */
function whyNotManifests(file: string, text: string): string | undefined {
  if (text.trim() === "") return /\.json$|quota|limit|namespace/i.test(basename(file)) ? EMPTY : undefined;
  if (isTable(text)) return TABLE_ERROR;
  if (text.startsWith(LFS_POINTER)) return detectWrongFileType(text)!.message;
  return MENTIONS_A_KIND.test(text) || isOnlyMessages(text) ? kubectlMessageIn(text) : undefined;
}

/** Reports a quota with a mistyped kind: it is not in force, but its author believes that it is. */
function itemOf(object: Mapping, place: Place, remarks: Remarks): InputObject[] {
  const item = InputObject.of(object, place);
  const mistake = item === undefined ? whyMistyped(object) : undefined;
  if (mistake !== undefined) remarks.lost("kind", mistake, place);
  else if (item === undefined) reportUnread(object, place, remarks);
  return item === undefined ? [] : [item];
}

function whyMistyped({ apiVersion, kind, spec }: Mapping): string | undefined {
  if (kind === undefined) {
    const hasLimits = "hard" in asMapping(spec) || Array.isArray(asMapping(spec).limits);
    return hasLimits
      ? "these limits are left out: they have no kind, or a stray --- separates them from it"
      : undefined;
  }
  const applier = APPLIER_KINDS.get(groupOf(asText(apiVersion) ?? ""));
  const near = applier && closestTo(asText(kind) ?? "", applier);
  if (near) return near === kind ? undefined : `the kind "${asText(kind)}" is not followed; did you mean "${near}"?`;
  // The API group of a custom resource always contains a dot.
  const meant = asText(apiVersion)?.includes(".") ? undefined : closestTo(asText(kind) ?? "", CORE_KINDS);
  if (meant === undefined) return undefined;
  if (meant === kind) return `this ${meant} is left out: its apiVersion must be v1`;
  return `the kind "${asText(kind)}" is left out; did you mean "${meant}"?`;
}

const EMPTY = "it is empty: if kubectl wrote it, run that again";
const APPLIER_KINDS: ReadonlyMap<string, string[]> = new Map([
  ["kustomize.toolkit.fluxcd.io", ["Kustomization"]],
  ["argoproj.io", ["Application", "ApplicationSet"]],
]);
const CORE_KINDS = ["Namespace", "ResourceQuota", "LimitRange"];
const TEMPLATE = "this is a template: render it first, as in helm template CHART | allot import -";

/** The fast path for JSON. It also reads concatenated outputs. Returns the reason if kubectl did not write the text. */
export function asKubectlOutput(file: string, text: string): SourceObject[] | string {
  try {
    const place = Place.inFile(file);
    const objects = objectsOf({ name: file, text });
    // JSON.parse has no limit on depth. The YAML reader, which is tried next, reports it.
    if (subtractSize(objects, Infinity) < 0) return `${file}: values may nest at most ${LIMITS.depth} levels deep`;
    return objects.map((object) => new SourceObject(object, place));
  } catch (error) {
    if (error instanceof Failure) return error.message.replace(/^snapshot /, "").split("\n", 1)[0]!;
    throw error;
  }
}
