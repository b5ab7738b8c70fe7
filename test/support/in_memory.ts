/** Judges files with no disk and no Git, which is quick enough for property tests. */
import { stringify } from "yaml";
import { judge } from "../../src/gate/judge.ts";
import { MemoryStore } from "../../src/input/files/memory_store.ts";
import { Source } from "../../src/input/files/source.ts";
import { loadRepository } from "../../src/input/repository.ts";
import { load } from "../../src/load.ts";
import { findingJson } from "../../src/reports/json.ts";
import { readSnapshots } from "../../src/usage/read_snapshot.ts";
import type { Files } from "./folder.ts";
import type { Scenario } from "./gate.ts";

function textsOf(files: Files): Map<string, string> {
  return new Map(
    Object.entries(files).filter(([, content]) => content !== null).map(([file, content]) =>
      [file, typeof content === "string" ? content : stringify(content, { aliasDuplicateObjects: false })] as const
    ),
  );
}

/** As in a real run, the base shares the files that are the same with the head. */
export async function loadInMemory(files: Files, { base, usage, history, ...options }: Scenario = {}) {
  const inputsOf = (texts: Map<string, string>) => {
    const source = new Source(new MemoryStore(texts), "");
    const workspace = { root: "", dir: "", isGit: false, isClone: true, source, [Symbol.dispose]: () => {} };
    return load(workspace, { now: Date.UTC(2027, 0, 10), ...options, base: false, snapshot: false, history: false });
  };
  const texts = textsOf({ ...base, ...files });
  const inputs = await inputsOf(texts);
  const baseTexts = base && textsOf(base);
  const isUnchanged = (path: string) => baseTexts.get(path) === texts.get(path);
  const repository = base &&
    await loadRepository(new Source(new MemoryStore(baseTexts), ""), { repository: inputs.head, isUnchanged });
  return {
    ...inputs,
    usage: usage && readSnapshots([{ name: "usage.json", text: usage }]),
    history,
    base: base && { ref: "main", commit: "0", repository, isUnchanged },
    baseCommittedOutput: repository?.settings.output && (await inputsOf(baseTexts)).committedOutput,
  };
}

/** Like `runGate`, for text files. */
export async function judgeInMemory(files: Files, scenario: Scenario = {}) {
  const verdict = judge(await loadInMemory(files, scenario));
  const findings = verdict.findings.map((each) => findingJson(each));
  return { findings, errors: findings.filter(({ severity }) => severity === "error"), verdict };
}
