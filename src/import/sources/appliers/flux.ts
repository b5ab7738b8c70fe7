/** What Flux's kustomize-controller builds for a Kustomization. */
import { dirname, join } from "node:path";
import { asList, asMapping, asText } from "../../../text/value.ts";
import type { Kustomization, ListedResource } from "../kustomize/kustomization.ts";
import { edited } from "../kustomize/loader.ts";
import type { SourceObject } from "../source_object.ts";
import { foldersBetween, statOf } from "../paths.ts";
import { type Context, outside, type Plan, titleOf } from "./plan.ts";
import type { CheckoutFolder, RepositoryPath } from "./repositories.ts";
import { ignoreRules } from "./source_ignore.ts";

const FOLLOWED = "path sourceRef targetNamespace namePrefix nameSuffix patches patchesStrategicMerge patchesJson6902 " +
  "components ignoreMissingComponents commonMetadata postBuild kubeConfig suspend";
const HARMLESS = "interval retryInterval timeout prune deletionPolicy force wait dependsOn healthChecks " +
  "healthCheckExprs serviceAccountName decryption images validation buildMetadata";
const KNOWN = new Set(`${FOLLOWED} ${HARMLESS}`.split(" "));

/** Undefined if the source is not a GitRepository. */
export function fluxPathOf(applier: SourceObject, sources: Context["sources"]): RepositoryPath | undefined {
  const { kind, name } = asMapping(applier.spec.sourceRef);
  if (kind !== "GitRepository") return undefined;
  const url = asText(sourceOf(applier, sources)?.spec.url) ?? `the GitRepository ${asText(name)}`;
  return { applier, url, path: asText(applier.spec.path) ?? "", isBootstrap: name === "flux-system" };
}

function sourceOf({ spec, namespace: own }: SourceObject, sources: Context["sources"]): SourceObject | undefined {
  const { name, namespace = own } = asMapping(spec.sourceRef);
  const named = sources.get(asText(name) ?? "") ?? [];
  return named.find((each) => each.namespace === namespace) ?? named.find((each) => !each.namespace || !namespace);
}

export function planFlux(applier: SourceObject, context: Context): Plan {
  const { spec, place } = applier;
  const wanted = fluxPathOf(applier, context.sources);
  const location = wanted && context.repositories.locate(wanted);
  if (!wanted || !location) {
    const { kind, name } = asMapping(spec.sourceRef);
    return [outside(wanted?.url ?? `the ${asText(kind)} ${asText(name)}`)];
  }
  context.repositories.noteGuess(wanted);
  const { folder } = location;
  const source = sourceOf(applier, context.sources);
  const edit = context.loader.resolve(folder, {
    namespace: spec.targetNamespace,
    namePrefix: spec.namePrefix,
    nameSuffix: spec.nameSuffix,
    patches: asList(spec.patches).map(asMapping).map(({ patch, target }) => ({ patch, target })),
    patchesStrategicMerge: asList(spec.patchesStrategicMerge).map((patch) => JSON.stringify(patch)),
    patchesJson6902: asList(spec.patchesJson6902).map(asMapping)
      .map(({ patch, target }) => ({ patch: JSON.stringify(patch), target })),
    components: asList(spec.components)
      .filter((each) => spec.ignoreMissingComponents !== true || statOf(join(folder, asText(each) ?? ""))),
  }, place.at("spec"));
  const unknown = Object.keys(spec).filter((field) => !KNOWN.has(field));
  if (spec.suspend === true) {
    const message = `${titleOf(applier)} is suspended, so the cluster may differ from what is imported`;
    context.input.remarks.todo("suspended", message, place);
  }
  return [
    { folder, content: edited(kustomizationAt(location, applier, context), edit) },
    ...unknown.map((field) => `spec.${field} is not known, and is ignored`),
    ...source?.spec.include ? ["its GitRepository includes other repositories, which are not read"] : [],
  ];
}

/** Where a folder has no kustomization, Flux lists each YAML file beneath it, and each folder that has one. */
export function kustomizationAt(location: CheckoutFolder, applier: SourceObject, context: Context): Kustomization {
  const { folder } = location;
  const { input, loader } = context;
  const own = loader.load(folder);
  if (own !== undefined) return own;
  const files = input.filesIn(folder);
  const isIgnored = ignoreRules(location, files, asText(sourceOf(applier, context.sources)?.spec.ignore), input);
  const resources = files.filter((file) => !isIgnored(file)).flatMap((file): ListedResource[] => {
    for (const inner of foldersBetween(folder, dirname(file)).slice(1)) {
      const kustomization = loader.load(inner);
      if (kustomization !== undefined) return [kustomization];
    }
    return /\.ya?ml$/.test(file) && input.textOf(file) !== undefined ? [file] : [];
  });
  return { ...loader.resolve(folder, {}, applier.place), resources: [...new Set(resources)] };
}
