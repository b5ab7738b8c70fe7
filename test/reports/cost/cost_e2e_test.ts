import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { allot, PROJECT } from "../../support/allot.ts";
import { Folder, tenants } from "../../support/folder.ts";

const cost = (...args) => allot(["cost", ...args], { cwd: PROJECT });

Deno.test("the example of docs/cost.md is what allot cost prints", async () => {
  const [, example] = /\$ allot cost fixtures\/company\n([^`]*)/.exec(
    Deno.readTextFileSync(join(PROJECT, "docs/cost.md")),
  );
  const [start, end] = example.split("...\n");
  const { code, stdout } = await cost("fixtures/company");
  assert.deepEqual([code, stdout.slice(0, start.length), stdout.slice(-end.length)], [0, start, end]);
});

Deno.test("the CSV has the rows of the JSON, and nothing else on standard output", async () => {
  for (const args of [["fixtures/company", "--by", "cost-center"], ["fixtures/fleet"]]) {
    const [csv, json] = await Promise.all(["csv", "json"].map((format) => cost(...args, "--format", format)));
    const { rows, notes } = JSON.parse(json.stdout);
    const records = parse(csv.stdout, { columns: true }).map((row) => ({ ...row, name: row.name.replace(/^'/, "") }));
    assert.deepEqual(records, rows);
    assert.ok(notes.length > 0 && notes.every((note) => csv.stderr.includes(note)));
  }
});

Deno.test("no cost is printed for a tree that could not be read whole", async () => {
  using folder = new Folder({
    "allot.yaml": { prices: { currency: "USD", monthly: { cpu: 1 } } },
    ...tenants({ a: { budget: { cpu: 1 } }, b: { budget: { cpu: "lots" } } }),
  });
  const { code, stdout, stderr } = await folder.allot(["cost", "--format", "csv"]);
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /tenants\/b.yaml:\d+/);
});
