/** Reads the items of `allot snapshot --namespace`. */
import { API_VERSION } from "../model/kinds.ts";
import type { Place } from "../model/place.ts";
import { asList, type Mapping } from "../text/value.ts";
import { listOf } from "../text/wording.ts";
import { SINGLE_NAMESPACE } from "../usage/observe.ts";
import type { Remarks } from "./remarks.ts";

/** Gives the namespace of a partial snapshot its usual kind. Any other object stays as it is. */
export function withUsualKind(object: Mapping): Mapping {
  const isSingle = object.apiVersion === API_VERSION && object.kind === SINGLE_NAMESPACE;
  return isSingle ? { ...object, apiVersion: "v1", kind: "Namespace" } : object;
}

export function reportPartial({ apiVersion, kind, namespaces }: Mapping, place: Place, remarks: Remarks): void {
  const names = asList(namespaces).map(String);
  if (apiVersion !== API_VERSION || kind !== "Snapshot" || names.length === 0) return;
  const message = `this snapshot is partial: it has only the namespace${names.length > 1 ? "s" : ""} ` +
    `${listOf(names)}. The result leaves no room for what the others use, so import them too`;
  remarks.todo("partial-snapshot", message, place);
}
