/** Reads the manifests of an application from files, folders and standard input. */
import { basename, dirname } from "node:path";
import { Failure } from "../failure.ts";
import { Remarks } from "../import/remarks.ts";
import { InputFiles } from "../import/sources/input_files.ts";
import { isKustomizationFile } from "../import/sources/kustomize/kustomization.ts";
import { statOf } from "../import/sources/paths.ts";
import { MISNAMED, READ, RENAME } from "../input/misnamed_files.ts";
import { type InputManifest, type ManifestText, parseManifests } from "./manifest.ts";

const STANDARD_INPUT = "standard input";

/** `-` is standard input. Throws a Failure if anything cannot be read, so that nothing is left out unnoticed. */
export async function readManifests(sources: readonly (string | ManifestText)[]): Promise<InputManifest[]> {
  const input = new InputFiles(new Remarks());
  const texts: ManifestText[] = [];
  for (const path of new Set(sources)) {
    if (typeof path !== "string") texts.push(path);
    else if (path === "-") {
      texts.push({ name: STANDARD_INPUT, text: await input.textOfStream(STANDARD_INPUT, Deno.stdin.readable) });
    } else if (statOf(path)?.isDirectory) texts.push(...textsIn(path, input));
    else {
      requireRendered([path]);
      texts.push({ name: path, text: await input.textOfStream(path, open(path).readable) });
    }
  }
  return parseManifests(texts);
}

function open(path: string): Deno.FsFile {
  try {
    return Deno.openSync(path);
  } catch (error) {
    throw error instanceof Deno.errors.NotFound ? new Failure(`there is no file or folder ${path}`) : error;
  }
}

function textsIn(folder: string, input: InputFiles): ManifestText[] {
  const files = input.filesIn(folder);
  requireRendered(files);
  const misnamed = files.find((file) => MISNAMED.test(basename(file)));
  if (misnamed !== undefined) throw new Failure(`${misnamed} would not be read: ${RENAME}`);
  const texts = files.filter((file) => READ.test(file)).map((name) => ({ name, text: input.textOf(name) ?? "" }));
  const [unreadable] = input.remarks.all;
  if (unreadable !== undefined) throw new Failure(`${unreadable.place}: ${unreadable.message}`);
  if (texts.length === 0) throw new Failure(`the folder ${folder} has no .yaml, .yml or .json file`);
  return texts;
}

/** The files of a chart or a kustomization are not what reaches the cluster. */
function requireRendered(files: readonly string[]): void {
  const source = files.find((file) => basename(file) === "Chart.yaml") ?? files.find(isKustomizationFile);
  if (source === undefined) return;
  const [what, program] = isKustomizationFile(source)
    ? ["a kustomization", "kustomize build"]
    : ["a Helm chart", "helm template"];
  const folder = dirname(source);
  throw new Failure(`${folder} is ${what}, which must be rendered first:\n  ${program} ${folder} | allot fit - ...`);
}
