/** The comparison skips the nodes that a change cannot have touched. That must never show in a verdict. */
import assert from "node:assert/strict";
import { judge } from "../../src/gate/judge.ts";
import { checkJson } from "../../src/reports/json.ts";
import { readSnapshots } from "../../src/usage/read_snapshot.ts";
import { document, tenants } from "../support/folder.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { assertEnough, seeds } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { editField, FIELDS } from "./random_changes/edits.ts";
import { copyOf, loadEstate, NOW, randomEstate, snapshotOf } from "./random_changes/estate.ts";

const BASE = {
  ...tenants({
    org: { budget: { pods: 100 } },
    pay: { parent: "org", budget: { pods: 20 }, namespaces: ["pay-prod"] },
    web: { parent: "org", budget: { pods: 20 }, namespaces: [{ name: "web-prod", profile: "small" }] },
    lab: { parent: "org", namespaces: ["lab-1"] },
  }),
  "policies/small.yaml": document("Profile", "small", { defaults: { max: { cpu: 1 } } }),
};

async function touchedBy(files) {
  const { comparison } = (await judgeInMemory(files, { base: BASE })).verdict;
  return comparison.touchedNamespaces().map(({ name }) => name);
}

Deno.test("a change touches what lies beneath an edited tenant, and the neighbours whose limits it moves", async () => {
  const pay = (spec) => tenants({ pay: { parent: "org", namespaces: ["pay-prod"], ...spec } });
  assert.deepEqual(await touchedBy({}), []);
  assert.deepEqual(await touchedBy(pay({ budget: { pods: 20 }, quotaName: "other" })), ["pay-prod"]);
  assert.deepEqual(await touchedBy(pay({ budget: { pods: 30 } })), ["lab-1", "pay-prod"]);
});

Deno.test("a change to the root, to a policy or to the set of keys touches everything", async () => {
  for (
    const files of [
      tenants({ org: { budget: { pods: 100 }, quotaName: "other" } }),
      { "policies/small.yaml": document("Profile", "small", { defaults: { max: { cpu: 2 } } }) },
      tenants({ lab: { parent: "org", ceiling: { secrets: 5 }, namespaces: ["lab-1"] } }),
    ]
  ) assert.deepEqual(await touchedBy(files), ["lab-1", "pay-prod", "web-prod"]);
});

Deno.test("after an edit to any field, the verdict is the same as if every node were compared", async () => {
  const all = seeds(4 * FIELDS.length, 20);
  let skipping = 0;
  for (const seed of all) {
    const random = new Seeded(seed);
    const { estate, team } = randomEstate(random, false);
    const [edited, field] = [copyOf(estate), FIELDS[seed % FIELDS.length]];
    editField(random, edited, team, field);
    const repository = await loadEstate(estate);
    const inputs = {
      base: { ref: "main", commit: "0", repository, isUnchanged: () => false },
      usage: readSnapshots([{ name: "usage.json", text: snapshotOf(estate) }]),
      review: { approvedBy: [], verdicts: new Map() },
      conflicts: [],
      notes: [],
      now: NOW,
    };
    const shared = judge({ ...inputs, head: await loadEstate(edited, repository) });
    const apart = judge({ ...inputs, head: await loadEstate(edited) });
    assert.deepEqual(checkJson(shared), checkJson(apart), `ALLOT_FUZZ_SEED=${seed}: ${field}`);
    if (shared.comparison?.head.tree.nodes.some((node) => !shared.comparison.mayDiffer(node))) skipping++;
  }
  assertEnough(skipping >= all.length / 5, `only ${skipping} of ${all.length} changes left a node untouched`);
});
