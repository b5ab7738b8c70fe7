import assert from "node:assert/strict";
import { parseAllDocuments } from "yaml";
import { Folder, tenants } from "../support/folder.ts";

Deno.test("init uses the folder, remote and settings of an existing repository, and overwrites nothing", async () => {
  using repo = new Folder({
    ...tenants({ mine: {} }, "prod/tenants"),
    "prod/allot.yaml": { shards: 2, watcher: true },
    "prod/.gitlab-ci.yml": "mine",
  });
  await repo.commit();
  await repo.git("remote", "add", "origin", "https://me:s3cret@git.example.com/quotas.git");
  assert.match((await repo.allot(["init", "prod"])).stdout, /kept .gitlab-ci.yml[^]*move the file in prod\/.github/);
  assert.deepEqual([repo.read("prod/.gitlab-ci.yml"), Object.keys(repo.contents("prod/tenants"))], ["mine", [
    "mine.yaml",
  ]]);
  const objects = (file) => parseAllDocuments(repo.read(`prod/delivery/${file}`)).map((document) => document.toJS());
  const [source, ...kustomizations] = objects("flux.yaml");
  assert.equal(source.spec.url, "https://git.example.com/quotas.git");
  assert.deepEqual(kustomizations.map(({ spec }) => spec.path), ["./prod/shard-0", "./prod/shard-1", "./prod/watcher"]);
  assert.deepEqual(objects("argocd/application.yaml").map(({ spec }) => spec.source.path), [
    "prod/shard-0",
    "prod/shard-1",
    "prod/watcher",
  ]);
});

Deno.test("a new repository has no drift from a new cluster that has its output and the watcher", async () => {
  using repo = new Folder();
  await repo.allot(["init"]);
  const { items } = JSON.parse((await repo.allot(["render", "--format", "json"])).stdout);
  const diffWith = (...names) => {
    const namespaces = names.map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } }));
    const input = JSON.stringify({ apiVersion: "v1", kind: "List", items: [...items, ...namespaces] });
    return repo.allot(["diff", "--snapshot", "-"], { input });
  };
  const system = ["default", "kube-system", "kube-public", "kube-node-lease", "flux-system", "argocd", "allot-system"];
  const { code, stdout, stderr } = await diffWith(...system);
  assert.equal(code, 0, stdout + stderr);
  assert.equal((await diffWith(...system, "stray")).code, 1);
});
