import { basename, dirname, join } from "node:path";
import ignore from "ignore";
import type { InputFiles } from "../input_files.ts";
import { foldersBetween, isWithin, slashPath, statOf } from "../paths.ts";
import type { CheckoutFolder } from "./repositories.ts";

const LIST = ".sourceignore";
/** The YAML files that source-controller leaves out, unless the source has rules of its own. */
const IGNORED_BY_DEFAULT = ".github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml " +
  "codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml";

/** Tells which of a folder's files Flux never sees, by `.sourceignore` files and by the GitRepository's `ignore`. */
export function ignoreRules(
  { top, folder }: CheckoutFolder,
  files: readonly string[],
  ofSource: string | undefined,
  input: InputFiles,
): (file: string) => boolean {
  const lists = [...new Set([...foldersBetween(top, folder).map((each) => join(each, LIST)), ...files])]
    .filter((file) => basename(file) === LIST && statOf(file));
  const byDefault = lists.length === 0 && ofSource === undefined ? IGNORED_BY_DEFAULT.replaceAll(" ", "\n") : "";
  const rules = [
    ...lists.flatMap((list) => rulesOf(dirname(list), input.textOf(list) ?? "")),
    ...rulesOf(top, ofSource ?? byDefault),
  ];
  // Unlike in Git, the last rule that matches decides, even beneath a folder that an earlier rule left out.
  return (file) =>
    rules.findLast(({ base, rule }) => isWithin(file, base) && rule.ignores(slashPath(base, file)))?.isIgnored ?? false;
}

function rulesOf(base: string, text: string): { base: string; rule: ignore.Ignore; isIgnored: boolean }[] {
  return text.split("\n").filter((line) => /^[^#\s]/.test(line)).map((line) => ({
    base,
    rule: ignore({ ignorecase: false }).add(line.replace(/^!/, "")),
    isIgnored: !line.startsWith("!"),
  }));
}
