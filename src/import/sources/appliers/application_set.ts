/** Generates the Applications of an ApplicationSet that has only lists and Git directories, and no template logic. */
import { posix } from "node:path";
import { asList, asMapping, asText, isMapping, type Mapping } from "../../../text/value.ts";
import type { SourceObject } from "../source_object.ts";
import { slashPath } from "../paths.ts";
import { matchesGlob } from "./glob.ts";
import { type Context, outside } from "./plan.ts";
import type { RepositoryPath } from "./repositories.ts";

const ADVICE = "add the output of argocd appset generate to the input";

class NotFollowed extends Error {}

/** Returns the reason if it cannot be followed. Without a context, Git directories generate nothing. */
export function applicationsOf(set: SourceObject, context?: Context): SourceObject[] | string {
  const { generators, template, templatePatch, goTemplate } = set.spec;
  try {
    if (templatePatch) throw new NotFollowed(`templatePatch is not applied, so ${ADVICE}`);
    return asList(generators).map(asMapping).flatMap((each) => parametersOf(each, set, context)).map((parameters) => {
      const filled = asMapping(fill(template, parameters, goTemplate === true));
      const application = set.with({ ...filled, apiVersion: set.object.apiVersion, kind: "Application" });
      return application.withMetadata({ namespace: set.namespace });
    });
  } catch (error) {
    if (error instanceof NotFollowed) return error.message;
    throw error;
  }
}

/** The folders in which its Git generators look. */
export function generatorPathsOf(applier: SourceObject): RepositoryPath[] {
  return asList(applier.spec.generators).flatMap((generator) => {
    const { repoURL, directories } = asMapping(asMapping(generator).git);
    return asList(directories).map((each) => {
      const path = asText(asMapping(each).path)?.replace(/[^/]*[*?[].*/, "") ?? "";
      return { applier, url: asText(repoURL) ?? "", path };
    });
  });
}

/** Each result maps a parameter's name, such as `path.basename`, to its text. */
function parametersOf(generator: Mapping, set: SourceObject, context: Context | undefined): Map<string, string>[] {
  const [list, git] = [asMapping(generator.list), asMapping(generator.git)];
  // The API server fills in an empty template, so a dump has one.
  const extras = [
    generator.selector,
    list.template,
    list.elementsYaml,
    git.template,
    git.files,
    git.values,
    git.pathParamPrefix,
  ];
  if (!("list" in generator || "git" in generator) || flatten(extras).some(([, text]) => text !== "")) {
    throw new NotFollowed(`only plain list and Git directory generators are run, so ${ADVICE}`);
  }
  if ("list" in generator) return asList(list.elements).map((element) => new Map(flatten(element)));
  if (context === undefined) return [];
  const url = asText(git.repoURL) ?? "";
  const [top] = generatorPathsOf(set).filter((each) => each.url === url)
    .flatMap((each) => context.repositories.locate(each)?.top ?? []);
  if (top === undefined) throw new NotFollowed(outside(url));
  const rules = asList(git.directories).map(asMapping);
  return foldersIn(top, context).filter((path) => {
    const fitting = rules.filter((rule) => matchesGlob(asText(rule.path) ?? "", path, "name"));
    return fitting.length > 0 && fitting.every(({ exclude }) => exclude !== true);
  }).map((path) => {
    const basename = posix.basename(path);
    const basenameNormalized = basename.toLowerCase().replace(/[^-a-z0-9.]/g, "-").replace(/^[-.]+|[-.]+$/g, "");
    const segments = path.split("/").map((name, i): [string, string] => [`path[${i}]`, name]);
    return new Map([["path", path], ...flatten({ path: { path, basename, basenameNormalized } }), ...segments]);
  });
}

/** Git knows only the folders that hold files, and Argo CD passes over hidden ones. */
function foldersIn(top: string, { input }: Context): string[] {
  const folders = new Set(input.filesIn(top).map((file) => posix.dirname(slashPath(top, file))));
  for (const folder of folders) folders.add(posix.dirname(folder));
  return [...folders].filter((folder) => !/(^|\/)\./.test(folder));
}

function flatten(value: unknown, path: readonly string[] = []): [string, string][] {
  if (typeof value !== "object") return value === undefined ? [] : [[path.join("."), String(value)]];
  return Object.entries(value ?? {}).flatMap(([key, part]) => flatten(part, [...path, key]));
}

function fill(value: unknown, parameters: ReadonlyMap<string, string>, isGo: boolean): unknown {
  if (Array.isArray(value)) return value.map((each) => fill(each, parameters, isGo));
  if (isMapping(value)) {
    return Object.fromEntries(Object.entries(value).map((entry) => entry.map((each) => fill(each, parameters, isGo))));
  }
  if (typeof value !== "string") return value;
  return value.replace(/\{\{\s*(.*?)\s*\}\}/gs, (_, action: string) => {
    const name = isGo ? /^\.(.*)/.exec(action.replace(/^index \.path\.segments (\d+)$/, ".path[$1]"))?.[1] : action;
    const text = parameters.get(name ?? "");
    if (text === undefined) throw new NotFollowed(`a template may only name the generator's parameters, so ${ADVICE}`);
    return text;
  });
}
