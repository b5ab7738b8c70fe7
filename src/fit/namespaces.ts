import { Failure } from "../failure.ts";
import { groupOf } from "../model/names.ts";
import { objectId } from "../model/workload.ts";
import { asList, asMapping } from "../text/value.ts";
import { listOf } from "../text/wording.ts";
import { controllerOf, POD_MAKERS } from "../usage/workloads/controllers.ts";
import { type Gap, unknownKind } from "./gaps.ts";
import { isClusterWide, makesNoPods } from "./kinds.ts";
import type { InputManifest } from "./manifest.ts";

interface Placed {
  /** The manifests of each namespace, in the order of the input. Each has its `metadata.namespace`. */
  readonly namespaces: ReadonlyMap<string, readonly InputManifest[]>;
  readonly gaps: readonly Gap[];
  readonly notes: readonly string[];
}

/** `fallback` is for the manifests that name no namespace. Throws a Failure if one needs it and there is none. */
export function byNamespace(manifests: readonly InputManifest[], fallback: string | undefined): Placed {
  const [placed, gaps, notes] = [new Map<string, InputManifest>(), [] as Gap[], [] as string[]];
  const given = new Set(manifests.map(({ object: { kind, metadata } }) => objectId({ kind, name: metadata.name })));
  const owned: string[] = [];
  for (const manifest of manifests.filter(({ object }) => !isClusterWide(object))) {
    const { object, place } = manifest;
    const { name, annotations } = object.metadata;
    const [title, namespace] = [objectId({ kind: object.kind, name }), object.metadata.namespace || fallback];
    const command = otherHelmCommandOf(String(annotations?.["helm.sh/hook"]));
    if (command !== undefined) notes.push(`${title} is left out, because only ${command} creates it.`);
    else if (isOwnedByOneOf(given, object)) owned.push(title);
    else if (namespace !== undefined) {
      // Each object with a generateName is a new one.
      const id = [namespace, groupOf(object.apiVersion), title, name.endsWith("*") && placed.size].join(" ");
      if (placed.has(id)) notes.push(`${title} is in the manifests twice. The later one counts, at ${place}.`);
      placed.set(id, { place, object: { ...object, metadata: { ...object.metadata, namespace } } });
    } else if (makesNoPods(object) || controllerOf(object) !== undefined) {
      throw new Failure(`${place}: ${title} has no metadata.namespace: give --namespace`);
    } else gaps.push(unknownKind(manifest));
  }
  if (owned.length > 0) notes.push(`What a controller among the manifests owns is counted with it: ${listOf(owned)}.`);
  const namespaces = Map.groupBy(placed.values(), ({ object }) => object.metadata.namespace!);
  if (namespaces.has("default") && (fallback ?? "default") !== "default") {
    const message = `manifests that name the namespace default are not counted in ${fallback}: ` +
      `if they come from helm template, give it --namespace ${fallback} too`;
    gaps.push({ namespace: fallback, message });
  }
  return { namespaces, gaps, notes };
}

/** The command that creates a hook, if neither an install, an upgrade nor a rollback does. */
function otherHelmCommandOf(hooks: string): string | undefined {
  const commands = hooks.split(",").map((hook) =>
    /^test(-success|-failure)?$/.test(hook.trim())
      ? "helm test"
      : /^(pre|post)-delete$/.test(hook.trim()) && "helm uninstall"
  );
  return commands.includes(false) ? undefined : [...new Set(commands)].join(" or ");
}

/** `kubectl get all` prints a Deployment together with its ReplicaSets and their pods. */
function isOwnedByOneOf(given: ReadonlySet<string>, object: InputManifest["object"]): boolean {
  return controllerOf(object) !== undefined &&
    asList(asMapping(object.metadata).ownerReferences).map(asMapping).some(({ controller, kind, name }) =>
      controller === true && POD_MAKERS.some((each) => each.kind === kind) &&
      given.has(objectId({ kind: String(kind), name: String(name) }))
    );
}
