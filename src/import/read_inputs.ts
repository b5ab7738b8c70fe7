import { basename, dirname, normalize } from "node:path";
import { MISNAMED, READ, RENAME } from "../input/misnamed_files.ts";
import { listOf } from "../text/wording.ts";
import { Failure, reasonOf } from "../failure.ts";
import { Place } from "../model/place.ts";
import type { InputObject } from "./input_object.ts";
import { asKubectlOutput, objectsIn, readManifests } from "./read_objects.ts";
import type { Remarks } from "./remarks.ts";
import { InputFiles } from "./sources/input_files.ts";
import { isKustomizationFile } from "./sources/kustomize/kustomization.ts";
import { type Program, PROGRAMS } from "./sources/kustomize/program.ts";
import type { SourceObject } from "./sources/source_object.ts";
import { readFolders } from "./sources/read_folders.ts";
import { bearsOnQuotas } from "./sources/relevance.ts";
import { reportGenerators } from "./unread_files.ts";

/** Reads files, folders and `-` for standard input. The first of `programs` that is installed builds kustomizations. */
export async function readInputs(
  paths: readonly string[],
  remarks: Remarks,
  programs: readonly Program[] = PROGRAMS,
): Promise<InputObject[]> {
  const input = new InputFiles(remarks);
  const named: SourceObject[][] = [];
  const folders: string[] = [];
  const files: string[] = [];
  const seen = new Set<string>();
  for (const path of new Set(paths)) {
    if (path === "-") named.push(await readNamedInput("standard input", Deno.stdin.readable, input));
    else if (isFolder(path)) folders.push(normalize(path));
    else if (isKustomizationFile(path)) files.push(normalize(path));
    else named.push(await readNamedInput(path, Deno.openSync(path).readable, input));
  }
  for (const folder of folders) input.filesIn(folder, files, seen);
  for (const file of files.filter((each) => MISNAMED.test(basename(each)))) {
    remarks.lost("unreadable", `this file is not read: ${RENAME}`, Place.inFile(file));
  }
  reportGenerators(files, (file) => input.textOf(file), remarks);
  const manifests = await readFolders({ folders, files, named: named.flat() }, input, programs);
  return withNamespaces(objectsIn(manifests, remarks), remarks);
}

function isFolder(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch (error) {
    // Deno lets a pipe such as <(kubectl ...) be opened, if at all, but does not allow stat on it.
    if (error instanceof Deno.errors.NotCapable) return false;
    throw new Failure(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

/** Reads a file named on the command line. Unusable text is reported, so a failed kubectl is not an empty cluster. */
async function readNamedInput(
  name: string,
  stream: ReadableStream<Uint8Array>,
  input: InputFiles,
): Promise<SourceObject[]> {
  const { remarks } = input;
  const text = await input.textOfStream(name, stream);
  const items = readManifests(name, text, remarks);
  const listed = items.some(bearsOnQuotas) ? items : asKubectlOutput(name, text);
  if (typeof listed === "string" && (name === "standard input" || !READ.test(name))) {
    throw new Failure(listed.replace("the snapshot", "the list"));
  }
  const isReported = remarks.all.some(({ kind, place }) => kind === "lost" && place?.file === name);
  if (typeof listed === "string" && !isReported && /from kubectl|cut short|is empty/.test(listed)) {
    remarks.lost("unreadable", listed.replace("the snapshot", "the list"));
  }
  return items;
}

/**
 * An object without `metadata.namespace` is applied with `kubectl -n`. If its folder has exactly one Namespace, the
 * object is assumed to belong to it.
 */
function withNamespaces(items: readonly InputObject[], remarks: Remarks): InputObject[] {
  const byFolder = Map.groupBy(
    items.filter(({ groupKind }) => groupKind === "Namespace"),
    ({ place }) => dirname(place.file),
  );
  return items.flatMap((item) => {
    if (!item.isNamespaced || item.namespace !== "") return item;
    const names = [...new Set(byFolder.get(dirname(item.place.file))?.map(({ name }) => name))];
    const [namespace] = names;
    if (names.length !== 1) {
      const found = names.length === 0 ? "no Namespace" : `several Namespaces (${listOf(names)})`;
      const message = `${item.title} is left out: it has no metadata.namespace, nothing in the input gives it one, ` +
        `and its folder has ${found}. Set the field, or add the kustomization or Application that applies it`;
      return remarks.lost("no-namespace", message, item.place) ?? [];
    }
    const message = `${item.title} has no metadata.namespace, so it is placed in ${namespace}, its folder's Namespace`;
    remarks.note("implied-namespace", message, item.place);
    return item.withMetadata({ namespace });
  });
}
