import assert from "node:assert/strict";
import { suggest } from "../../src/advice/suggest.ts";
import { unlistedNeighbours } from "../../src/fit/unlisted.ts";
import { rulesOf } from "../../src/fit/rules.ts";
import { placementsOf, poolsOf } from "../../src/model/pools.ts";
import { tenants } from "../support/folder.ts";
import { only } from "../support/gate.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { running, snapshotOf } from "../support/workloads.ts";

const apiVersion = "allot.dev/v1alpha1";
const metadata = { name: "shop", labels: { team: "a" } };
const workloads = { shop: [running("web", 1, 1000)] };
const PARTIAL = snapshotOf(
  workloads,
  { apiVersion, kind: "Snapshot", namespaces: ["shop"], listed: [] },
  { apiVersion, kind: "SingleNamespace", metadata },
);
const WHOLE = snapshotOf(workloads, { apiVersion: "v1", kind: "Namespace", metadata });

const files = (cpu) => ({
  "allot.yaml": { watcher: true },
  ...tenants({
    org: { budget: { cpu: 50 } },
    pool: {
      parent: "org",
      budget: { cpu: 40 },
      sharing: "Shared",
      namespaceSelectors: [{ matchLabels: { team: "a" } }],
    },
    other: { parent: "org", budget: { cpu } },
  }),
});

Deno.test("a partial snapshot does not show all that a selector matches", async () => {
  const outcomeWith = async (usage) => {
    const { findings, verdict } = await judgeInMemory(files(20), { base: files(10), usage });
    const kinds = ["fit", "idle"];
    const edits = suggest(verdict, { kinds, applied: [], idle: 50, full: 90 }).suggestions.flatMap(({ edits }) =>
      edits
    );
    const { ledger } = verdict;
    const declared = {
      ledger,
      node: ledger.tree.namespaces.get("shop"),
      placement: placementsOf(poolsOf(ledger)).get("shop"),
    };
    const gaps = [...unlistedNeighbours(rulesOf({ declared, isNew: false }))];
    return { findings, gaps, lowered: edits.filter(({ tenant }) => tenant === "pool").length };
  };
  const [partial, whole] = [await outcomeWith(PARTIAL), await outcomeWith(WHOLE)];
  only(partial.findings, { code: "usage-unknown", tenant: "pool", message: /the snapshot is partial/ });
  assert.deepEqual([partial.lowered, whole.lowered], [0, 2], "as a donor, and as an idle budget");
  assert.deepEqual([partial.gaps.length, whole.gaps.length], [1, 0]);
});
