import assert from "node:assert/strict";
import { PROJECT } from "../support/allot.ts";

const CLUSTER_LIBRARIES = /client-node|prom-client|pino/;

Deno.test("commands that need no cluster never load the client", async () => {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json", "src/main.ts"], cwd: PROJECT })
    .output();
  const modules = new Map(JSON.parse(new TextDecoder().decode(stdout)).modules.map((each) => [each.specifier, each]));
  const reachable = (skipsDynamicImportsOf) => {
    const reached = new Set([...modules.keys()].filter((each) => each.endsWith("/src/main.ts")));
    for (const specifier of reached) {
      for (const { code, isDynamic } of modules.get(specifier)?.dependencies ?? []) {
        if (code && !(isDynamic && skipsDynamicImportsOf(specifier))) reached.add(code.specifier);
      }
    }
    return [...reached];
  };
  assert.equal(reachable(() => false).filter((each) => CLUSTER_LIBRARIES.test(each)).length, 3);
  const offline = reachable((specifier) => /cli\/(snapshot\w*|watch|why)\.ts$/.test(specifier));
  assert.ok(offline.some((each) => each.endsWith("/install/crds.ts")));
  assert.deepEqual(offline.filter((each) => CLUSTER_LIBRARIES.test(each)), []);
});
