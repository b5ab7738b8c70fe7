import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { readAhead } from "../../src/source/read_ahead.ts";
import { eventually } from "../support/eventually.ts";
import { Folder } from "../support/folder.ts";

const tenant = (i) =>
  `apiVersion: allot.dev/v1alpha1\nkind: Tenant\nmetadata: {name: t${i}}\nspec: {namespaces: [n${i}], budget: {pods: ${i}}}\n`;

/** Some are empty, some in UTF-16, and some longer than one read. */
const FILES = Object.fromEntries(Array.from({ length: 3000 }, (_, i) => {
  const forms = ["", Buffer.from(`\uFEFF${tenant(i)}`, "utf16le"), `${"#".repeat(70_000)}\n${tenant(i)}`];
  return [`tenants/${i}.yaml`, forms[i % 100] ?? tenant(i)];
}));

Deno.test(
  { name: "the other thread reads files whole, or not at all", ignore: navigator.hardwareConcurrency < 2 },
  async () => {
    using folder = new Folder(FILES);
    const buffer = new Uint8Array(64 * 1024);
    const paths = Object.keys(FILES);
    const take = await eventually(async () => {
      const take = readAhead(folder.path, paths, buffer);
      await sleep(500);
      assert.ok(paths.slice(0, 2000).map(take).at(-1) !== undefined);
      return take;
    });
    assert.equal(take("tenants/5.yaml"), undefined, "out of order");
    for (const path of paths.slice(2000)) {
      const [length, bytes] = [take(path), Buffer.from(FILES[path])];
      if (bytes.length > buffer.length) assert.equal(length, undefined);
      else if (length !== undefined) assert.ok(bytes.equals(buffer.subarray(0, length)), path);
    }
  },
);

Deno.test("thousands of files on disk give what they give in Git", async () => {
  using folder = new Folder();
  await folder.commit(FILES);
  const [disk, git] = [await folder.allot(["render"]), await folder.allot(["render", "--ref", "HEAD"])];
  assert.equal(disk.stdout.match(/^kind: ResourceQuota$/gm).length, 2970);
  assert.deepEqual(disk, git);
});
