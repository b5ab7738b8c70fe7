import { Failure } from "../failure.ts";
import type { KubeObject } from "../kube/objects.ts";
import { Place } from "../model/place.ts";
import type { YamlOrigin } from "../text/document_slice.ts";
import { readDocuments } from "../text/read_documents.ts";
import { STRICT_LENGTH } from "../text/strict_yaml.ts";
import { isMapping } from "../text/value.ts";
import { listOf } from "../text/wording.ts";
import { whyInvalid } from "./validate.ts";

export interface ManifestText {
  /** The name to use in messages. */
  readonly name: string;
  readonly text: string;
}

/** One object of the input. Every field that allot reads has been validated. */
export interface InputManifest {
  readonly object: KubeObject & { readonly apiVersion: string; readonly kind: string };
  readonly place: Place;
}

/** Alerting rules and ConfigMaps hold Go templates on purpose, so only the words of Helm count. */
const HELM_TEMPLATE = /\{\{[^{}\n]{0,200}(\.(Values|Release|Chart)\b|include ")/;

/** Throws a Failure, with its place, for the first document that is not a valid object. */
export function parseManifests(texts: readonly ManifestText[]): InputManifest[] {
  const manifests = texts.flatMap(manifestsIn);
  if (manifests.length > 0) return manifests;
  const hint = "if a command such as helm template should have printed them, look at its errors";
  throw new Failure(`there are no manifests in ${listOf(texts.map(({ name }) => name))}\n${hint}`);
}

function manifestsIn({ name, text }: ManifestText): InputManifest[] {
  const fail = (place: Place, message: string): never => {
    // Helm heads each document that it has rendered with its source.
    if (!HELM_TEMPLATE.test(text) || text.includes("\n# Source: ")) throw new Failure(`${place}: ${message}`);
    throw new Failure(
      `${name} is a Helm template, which must be rendered first:\n  helm template CHART | allot fit - ...\n` +
        `as it is, reading stops at ${place}: ${message}`,
    );
  };
  const { documents, problems: [problem] } = readDocuments(name, text, "objects");
  if (problem !== undefined) fail(problem.place!, problem.message);
  return documents.map(({ value, place }) => {
    const object = withoutNulls(value);
    const invalid = whyInvalid(object, place);
    if (invalid !== undefined) fail(invalid.place, invalid.message);
    const { metadata } = object as InputManifest["object"] & { metadata: { generateName?: string } };
    const named = { ...metadata, name: metadata.name ?? `${metadata.generateName}*` };
    return { object: { ...object as InputManifest["object"], metadata: named }, place: placeToShow(place) };
  });
}

/** Finding a line in a huge List takes longer than judging all of it. */
function placeToShow(place: Place): Place {
  return (place.origin as YamlOrigin).slice.text.length > STRICT_LENGTH ? Place.inFile(place.file) : place;
}

/** To the API server an empty field is an absent one. Helm charts leave many. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).filter(([, each]) => each !== null);
  return Object.fromEntries(entries.map(([key, each]) => [key, withoutNulls(each)]));
}
