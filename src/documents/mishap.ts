import type { SyntaxProblem } from "./syntax_problem.ts";

/** Recognises a file that is not what it should be for a well-known reason. Some of these are even valid YAML. */
export function findMishap(text: string): SyntaxProblem | undefined {
  if (text.startsWith("version https://git-lfs.")) {
    return {
      message: "this is a Git LFS pointer, not the file: keep the file out of LFS, or run git lfs pull",
      offset: 0,
    };
  }
  const conflict = text.includes("<<<<<<<") || text.includes(">>>>>>>") ? text.search(/^(<{7}|>{7})( |$)/m) : -1;
  if (conflict >= 0) {
    return { message: "a merge left conflict markers here: resolve the conflict and remove them", offset: conflict };
  }
  const binary = text.indexOf("\0");
  return binary < 0 ? undefined : { message: "this is not text: save the file as UTF-8, uncompressed", offset: binary };
}
