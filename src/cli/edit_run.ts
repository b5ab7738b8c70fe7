import { assessEdit, asUnwritten } from "../advice/assess_edit.ts";
import { editFlagsFor } from "../advice/edit_flags.ts";
import type { DryRun, EditedFile } from "../advice/dry_run.ts";
import { saveFiles, updateOutput } from "../advice/save.ts";
import type { EditResult } from "../advice/verbs/target.ts";
import { Failure } from "../failure.ts";
import { isGitUrl } from "../input/files/location.ts";
import { joinPath } from "../input/files/store.ts";
import { openWorkspace } from "../input/open_workspace.ts";
import { loadAll } from "../load.ts";
import { isError } from "../model/finding.ts";
import { editText } from "../reports/edit_text.ts";
import { countOf, printable } from "../text/wording.ts";
import type { ReadFlags } from "./options.ts";
import { EXIT, stdout } from "./terminal.ts";

export interface EditFlags extends ReadFlags {
  readonly dir: string;
  readonly dryRun?: boolean;
  readonly fleet?: boolean;
  readonly force?: boolean;
}

/** Runs one verb of `allot edit`. */
export async function runEdit(flags: EditFlags, verb: (from: DryRun) => EditResult): Promise<void> {
  if (isGitUrl(flags.dir)) {
    throw new Failure("allot edit changes files on disk, so --dir cannot be a URL: clone it first");
  }
  using workspace = await openWorkspace(flags);
  const assessment = assessEdit(await loadAll(workspace, flags), verb);
  const { files, head, whole } = assessment.result;
  const errors = assessment.introduced.filter(isError).length;
  const isRefused = errors > 0 && !flags.force;
  const isWritten = !isRefused && !flags.dryRun;
  const shown = isWritten ? assessment : asUnwritten(assessment);
  if (isWritten) saveFiles(workspace.root, [...files.values()]);
  stdout.write(editText(shown, stdout.style, flags.all === true, editFlagsFor(flags.dir, flags)));

  const say = (line: string): void => stdout.write(`${printable(line)}\n`);
  if (files.size === 0) return say("nothing to change");
  if (isRefused) {
    Deno.exitCode = EXIT.refused;
    return say(`the edit would add ${countOf(errors, "error")}, so nothing is written; --force writes it anyway`);
  }
  for (const file of files.values()) say(`${actionOn(file, isWritten)} ${file.path}`);
  const { output } = head.settings;
  if (output === undefined || !isWritten) return;
  const isUpdated = await updateOutput(workspace, whole);
  say(isUpdated ? `wrote ${joinPath(workspace.dir, output)}` : `${output} is now out of date: run allot render`);
}

function actionOn({ text, path, original }: EditedFile, isDone: boolean): string {
  if (text === undefined) return isDone ? "deleted" : "would delete";
  if (path !== original.path) return isDone ? "created" : "would create";
  return isDone ? "wrote" : "would write";
}
