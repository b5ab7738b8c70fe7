/** An edit changes only the lines that it must, and gives what the same edit to the parsed documents gives. */
import assert from "node:assert/strict";
import { assessEdit } from "../../src/advice/assess_edit.ts";
import { DryRun } from "../../src/advice/dry_run.ts";
import { move } from "../../src/advice/verbs/move.ts";
import { tenants as filesOf } from "../support/folder.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { runCount } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { EDITS, randomTenants } from "./random_edits/edits.ts";
import { Printer } from "./random_edits/layouts.ts";
import { linesOf, occurIn, tenantsIn, tidied } from "./random_edits/oracle.ts";

const RUNS = runCount(60);

const commentsOf = (lines) => lines.join("\n").match(/note\d+\./g) ?? [];

function randomFiles(random, tenants) {
  const printer = new Printer(random);
  const groups = Map.groupBy(Object.values(tenants), ({ metadata }) => random.chance(0.5) ? "all" : metadata.name);
  return Object.fromEntries([...groups].map(([name, documents]) => {
    const isJson = random.chance(0.15);
    const text = printer.file(documents, isJson);
    return [`tenants/${name}.${isJson ? "json" : "yaml"}`, random.chance(0.2) ? text.trimEnd() : text];
  }));
}

/** Returns false if there was nothing to edit, or an anchor forbade it. */
async function tryEdit(seed, makeEdit) {
  const random = new Seeded(seed);
  const declared = randomTenants(random);
  const before = randomFiles(random, declared);
  const expected = JSON.parse(JSON.stringify(declared));
  assert.deepEqual(tenantsIn(before), tidied(expected), "the printer is wrong");
  const { call, touches, newLines, movesTo } = makeEdit(random, expected) ?? {};
  if (call === undefined) return false;
  const { verdict } = await judgeInMemory(before);
  assert.deepEqual(verdict.inputs.head.findings.map(({ message }) => message), []);
  const after = { ...before };
  const show = (files) => Object.entries(files).map(([file, text]) => `== ${file}\n${text}`).join("\n");
  try {
    const { files, verdict: { inputs } } = call(new DryRun(verdict)).result;
    for (const { path, text } of files.values()) text === undefined ? delete after[path] : after[path] = text;
    assert.deepEqual(tenantsIn(after), tidied(expected));
    assert.deepEqual(inputs.head.findings.map(({ message }) => message), []);

    const [kept, travelling] = [[], []];
    let allowance = newLines;
    for (const [file, text] of Object.entries(before)) {
      const { changed, removed } = linesOf(text, touches);
      const lines = text.replace(/\n$/, "").split("\n");
      const now = after[file] ?? files.values().find((each) => each.original.path === file && each.text)?.text ?? "";
      const fixed = lines.filter((_, i) => !changed.has(i) && !removed.has(i));
      assert.ok(occurIn(fixed, now.split("\n")), `a line of ${file} changed for no reason`);
      if (now !== "" && text.endsWith("\n")) assert.ok(now.endsWith("\n"));
      kept.push(...commentsOf(lines.filter((_, i) => !removed.has(i))));
      travelling.push(...commentsOf(lines.filter((_, i) => removed.has(i))));
      if (movesTo) allowance += removed.size;
    }
    const mayLose = movesTo === undefined ||
      Object.entries(after).some(([file, text]) => file.endsWith(".json") && movesTo in tenantsIn({ [file]: text }));
    const comments = commentsOf(Object.values(after));
    assert.deepEqual([...kept, ...mayLose ? [] : travelling].filter((each) => !comments.includes(each)), []);
    assert.equal(new Set(comments).size, comments.length);
    const size = (files) => Object.values(files).join("\n").trimEnd().split("\n").length;
    assert.ok(size(after) <= size(before) + allowance + 1, "too many new lines");
    return true;
  } catch (error) {
    if (/a YAML anchor shares/.test(error.message) && /\*a\d/.test(show(before))) return false;
    const edited = Object.entries(after).filter(([file, text]) => before[file] !== text);
    throw new Error(`seed ${seed}: ${error.message}\n${show(before)}\n== became\n${show(Object.fromEntries(edited))}`);
  }
}

for (const [name, makeEdit] of Object.entries(EDITS)) {
  Deno.test(`in any layout: ${name}`, async () => {
    let made = 0;
    for (let seed = 0; seed < RUNS; seed++) made += Number(await tryEdit(seed, makeEdit));
    assert.ok(made > RUNS * 0.8, `only ${made} edits were made`);
  });
}

Deno.test("a move with its budget changes no limit, and adds no error", async () => {
  let made = 0;
  for (let seed = 0; seed < RUNS; seed++) {
    const random = new Seeded(seed);
    const specs = {};
    const grow = (name, parent, depth) => {
      const own = random.int(1, 9);
      const needed = own +
        random.times(depth === 0 ? 2 : 0, depth < 3 ? 2 : 0, (i) => grow(`${name}${i}`, name, depth + 1))
          .reduce((a, b) => a + b, 0);
      const total = needed + random.int(0, 9);
      const amounts = (cpus) => ({ "limits.cpu": 2 * cpus, ...random.chance(0.5) && { cpu: cpus } });
      const grants = random.chance(0.2) ? [{ add: { pods: 1 } }] : [];
      const namespaces = [{ name: `${name}-fixed`, budget: { ...amounts(own), pods: own } }, `${name}-rest`];
      const budget = { ...amounts(total), pods: total + 1 - grants.length };
      specs[name] = { parent, budget, grants, namespaces, ratios: { cpu: 2 } };
      return total + 1;
    };
    grow("t", undefined, 0);
    const [from, to] = [random.pick(Object.keys(specs)), random.pick(Object.keys(specs))];
    const name = to.startsWith(from) || random.chance(0.5) ? `${from}-fixed` : from;
    const { verdict } = await judgeInMemory(filesOf(specs));
    assert.ok(verdict.ok);
    const { step, result, notes } = assessEdit(verdict.inputs, (dryRun) => move(dryRun, name, to, true));
    if (result.files.size === 0) continue;
    assert.deepEqual([step.changes, result.errors, notes], [[], [], []], `seed ${seed}`);
    made++;
  }
  assert.ok(made > RUNS / 2);
});
