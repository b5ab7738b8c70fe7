/** What Argo CD's repository server generates for an Application. */
import { dirname, join, normalize } from "node:path";
import { valuesOf } from "../../../text/read_documents.ts";
import { asLabels, asList, asMapping, asText, type Mapping } from "../../../text/value.ts";
import { merged } from "../kustomize/patches.ts";
import { edited } from "../kustomize/loader.ts";
import type { SourceObject } from "../source_object.ts";
import { slashPath, statOf } from "../paths.ts";
import { matchesGlob } from "./glob.ts";
import { type Context, HELM, outside, type Plan } from "./plan.ts";
import type { RepositoryPath } from "./repositories.ts";

const FOLLOWED = "namespace namePrefix nameSuffix commonLabels commonAnnotations patches components " +
  "ignoreMissingComponents";
const HARMLESS = "images replicas version forceCommonLabels forceCommonAnnotations commonAnnotationsEnvsubst " +
  "labelWithoutSelector labelIncludeTemplates kubeVersion apiVersions";
const KNOWN = new Set(`${FOLLOWED} ${HARMLESS}`.split(" "));
const SKIP_FILE = "+argocd:skip-file-rendering";

/** A source with `ref` and no path only lends its files to a chart. */
function sourcesOf({ spec: { source, sources, sourceHydrator } }: SourceObject): Mapping[] {
  const all = asList(sources).length > 0 ? asList(sources) : [asMapping(sourceHydrator).drySource ?? source];
  return all.map(asMapping).filter(({ ref, path, chart }) => !ref || path || chart);
}

function pathOf(applier: SourceObject, { repoURL, path }: Mapping): RepositoryPath {
  return { applier, url: asText(repoURL) ?? "a source without a repoURL", path: asText(path) ?? "" };
}

export function argoPathsOf(applier: SourceObject): RepositoryPath[] {
  return sourcesOf(applier).filter(({ chart }) => !chart).map((source) => pathOf(applier, source));
}

export function planArgo(applier: SourceObject, context: Context): Plan {
  return sourcesOf(applier).flatMap((source): Plan => {
    if (source.chart) return [HELM];
    const wanted = pathOf(applier, source);
    const folder = context.repositories.locate(wanted)?.folder;
    if (folder === undefined) return [outside(wanted.url)];
    context.repositories.noteGuess(wanted);
    // Files in the folder override the Application's parameters.
    for (const name of [".argocd-source.yaml", `.argocd-source-${applier.name}.yaml`]) {
      const read = valuesOf(statOf(join(folder, name)) && context.input.textOf(join(folder, name)) || "");
      if ("message" in read) return [`its ${name} cannot be read`];
      source = asMapping(merged(source, asMapping(read.values[0])));
    }
    return planFolder(applier, source, folder, context);
  });
}

function planFolder(applier: SourceObject, source: Mapping, folder: string, context: Context): Plan {
  // Argo CD drops a block whose fields are all empty, and then tells the tool from the folder's files.
  const isSet = (tool: string): boolean => Object.values(asMapping(source[tool])).some(Boolean);
  if (source.plugin) return ["its plugin is not run, so import the output of argocd app manifests"];
  if (isSet("directory")) return planDirectory(asMapping(source.directory), folder, context);
  if (isSet("helm") || !isSet("kustomize") && statOf(join(folder, "Chart.yaml"))) return [HELM];
  const kustomization = context.loader.load(folder);
  if (kustomization === undefined) {
    return isSet("kustomize")
      ? ["it sets kustomize for a folder that has no kustomization.yaml"]
      : planDirectory({}, folder, context);
  }
  const options = asMapping(source.kustomize);
  const { namespace, namePrefix, nameSuffix, patches, commonLabels, commonAnnotations } = options;
  const withOwn = (field: string, pairs: unknown): Mapping | undefined =>
    pairs ? { ...asMapping(kustomization.fields[field]), ...asLabels(pairs) } : undefined;
  const edit = context.loader.resolve(folder, {
    namespace,
    namePrefix,
    nameSuffix,
    patches,
    commonLabels: withOwn("commonLabels", commonLabels),
    commonAnnotations: withOwn("commonAnnotations", commonAnnotations),
    components: asList(options.components)
      .filter((each) => options.ignoreMissingComponents !== true || statOf(join(folder, asText(each) ?? ""))),
  }, applier.place.at("spec").at("source").at("kustomize"));
  return [
    { folder, content: edited(kustomization, edit) },
    ...Object.keys(options).filter((key) => !KNOWN.has(key)).map((key) =>
      `kustomize.${key} is not known, and is ignored`
    ),
  ];
}

function planDirectory({ recurse, include, exclude }: Mapping, folder: string, { input }: Context): Plan {
  const files = input.filesIn(folder).filter((file) => {
    const fits = (glob: unknown): boolean => matchesGlob(asText(glob) ?? "", slashPath(folder, file), "any");
    return (recurse === true || dirname(file) === normalize(folder)) && (!include || fits(include)) && !fits(exclude);
  });
  const content = files.filter((file) => /\.(ya?ml|json)$/.test(file) && !input.textOf(file)?.includes(SKIP_FILE));
  const hasJsonnet = files.some((file) => file.endsWith(".jsonnet"));
  return [
    { folder, content },
    ...hasJsonnet ? ["Jsonnet is not run, so import the output of argocd app manifests"] : [],
  ];
}

/** The destination's namespace is only a default. Of two sources that have the same object, the later one wins. */
export function withDestination(applier: SourceObject, built: readonly SourceObject[]): SourceObject[] {
  const namespace = asText(asMapping(applier.spec.destination).namespace);
  if (!namespace) return [...new Map(built.map((each) => [each.id, each])).values()];
  const placed = built.map((each) => each.isNamespaced && !each.namespace ? each.withMetadata({ namespace }) : each);
  const { syncOptions, managedNamespaceMetadata: metadata } = asMapping(applier.spec.syncPolicy);
  if (metadata && asList(syncOptions).includes("CreateNamespace=true")) {
    placed.unshift(applier.with({ apiVersion: "v1", kind: "Namespace", metadata }).withMetadata({ name: namespace }));
  }
  return [...new Map(placed.map((each) => [each.id, each])).values()];
}
