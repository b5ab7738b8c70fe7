import assert from "node:assert/strict";
import { join } from "node:path";
import * as library from "../../src/mod.ts";
import { allot, PROJECT, run } from "../support/allot.ts";
import { Folder } from "../support/folder.ts";

const [COMPANY, REFUSED] = ["company", "company-refused"].map((name) => join(PROJECT, "fixtures", name)) as [
  string,
  string,
];

const printed = async (...args: string[]) => JSON.parse((await allot([...args, "--format", "json"])).stdout);

Deno.test("the library gives what the commands print", async () => {
  assert.deepEqual(Object.keys(library), ["Failure", "check", "cost", "diff", "fit", "load", "render"]);
  const { ok, findings: _, ...tree } = await library.load(COMPANY);
  assert.equal(ok, true);
  assert.deepEqual(tree, await printed("tree", COMPANY));
  assert.deepEqual(await library.check(REFUSED), await printed("check", REFUSED));
  const { ok: _ok, findings: _findings, ...statement } = await library.cost(COMPANY, { by: "namespace" });
  assert.deepEqual(statement, await printed("cost", COMPANY, "--by", "namespace"));

  using folder = new Folder();
  await allot(["render", COMPANY, "--out", folder.path]);
  const rendered = await library.render(COMPANY);
  assert.deepEqual(rendered.files, folder.contents());
  assert.deepEqual(rendered.objects, (await printed("render", COMPANY)).items);
  assert.equal(rendered.yaml, (await allot(["render", COMPANY])).stdout);
});

Deno.test("the library's fit takes files or text", async () => {
  const [file, options] = [join(PROJECT, "fixtures", "shop.yaml"), { dir: COMPANY, namespace: "payments-dev" }];
  const expected = await printed("fit", file, "--dir", COMPANY, "-n", "payments-dev");
  assert.equal(expected.ok, false);
  assert.deepEqual(await library.fit([file], options), expected);
  assert.deepEqual(await library.fit([{ name: "shop", text: Deno.readTextFileSync(file) }], options), expected);
  await assert.rejects(library.fit([{ name: "shop", text: "" }], options), /there are no manifests in shop/);
});

Deno.test("a refusal is a result, and what cannot run is a Failure", async () => {
  const { ok, yaml, objects, files } = await library.render(REFUSED);
  assert.deepEqual({ ok, yaml, objects, files }, { ok: false, yaml: "", objects: [], files: {} });
  assert.equal((await library.render(REFUSED, { snapshot: false })).ok, true);
  assert.ok(
    (await library.check(COMPANY, { now: new Date("2031-01-01") })).findings.some(({ code }) => code === "expired"),
  );
  await assert.rejects(library.load(join(COMPANY, "nowhere")), library.Failure);
});

Deno.test("the example in docs/library.md type-checks and runs in another project", async () => {
  const [, example] = /```ts\n(.*?)```/s.exec(Deno.readTextFileSync(join(PROJECT, "docs", "library.md")))!;
  using folder = new Folder({ "deno.json": JSON.stringify({ links: [PROJECT] }), "main.ts": example! });
  const { code, stdout, stderr } = await run(Deno.execPath(), ["run", "-A", "--check", "main.ts", COMPANY], {
    cwd: folder.path,
  });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /^payments has \d+ CPUs left$/m);
});
