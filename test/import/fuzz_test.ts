import assert from "node:assert/strict";
import * as fc from "fast-check";
import { importEstate } from "../../src/import/import_estate.ts";
import { GROUP_KINDS } from "../../src/import/input_object.ts";
import { objectsIn, readManifests } from "../../src/import/read_objects.ts";
import { Remarks } from "../../src/import/remarks.ts";
import { runCount } from "../support/runs.ts";
import { limitRange, namespace, quota, stream } from "./objects.ts";

const RUNS = { numRuns: runCount(6_000, 1_000) / 100, seed: 1 };

function importOf(objects: object[], budgets?: bigint) {
  const remarks = new Remarks();
  const text = stream(namespace("first", { team: "a" }), ...objects);
  return importEstate(objectsIn(readManifests("all.yaml", text, remarks), remarks), {
    name: "cluster",
    groupBy: ["team"],
    budgets,
  }, remarks);
}

Deno.test("an estate with at most one quota for each scope and namespace is imported without loss", async () => {
  const hard = fc.dictionary(fc.constantFrom("cpu", "limits.memory", "pods"), fc.constantFrom(0, 1, "2k", "1Gi"), {
    minKeys: 1,
  });
  const member = fc.record({
    team: fc.constantFrom("a", "A", "b", "cluster", "unassigned", "7", "é", ""),
    names: fc.shuffledSubarray(["q", "allot", "q-terminating", "allot-terminating"]),
    hards: fc.array(hard, { minLength: 3, maxLength: 3 }),
    max: fc.option(fc.constantFrom(1, 2)),
  });
  const scopes = [{}, { scopes: ["Terminating"] }, { scopes: ["NotTerminating", "PriorityClass"] }];
  await fc.assert(
    fc.asyncProperty(
      fc.array(member, { maxLength: 8 }),
      fc.option(fc.bigInt(0n, 50_000n)),
      async (members, budgets) => {
        const objects = members.flatMap(({ team, names, hards, max }, i) => [
          namespace(`n${i}`, { team }),
          ...names.slice(0, 3).map((name, n) => quota(`n${i}/${name}`, hards[n]!, scopes[(n + i) % 3])),
          ...max === null ? [] : [limitRange(`n${i}/${names[0] ?? "l"}`, { type: "Container", max: { cpu: max } })],
        ]);
        const { remarks, quotas, limitRanges, namespaces } = await importOf(objects, budgets ?? undefined);
        assert.deepEqual(remarks.filter(({ kind }) => kind === "lost").map(({ message }) => message), []);
        assert.equal(quotas.same + limitRanges.same, objects.length - members.length);
        assert.equal(namespaces, members.length + 1);
      },
    ),
    { ...RUNS, endOnFailure: true },
  );
});

Deno.test("the result renders even if the fields of a known kind have arbitrary values", async () => {
  const word = fc.constantFrom<unknown>(
    "first",
    "b",
    "tenant-root",
    "Not A Name",
    "",
    "cpu",
    "In",
    "Container",
    "3",
    1.5,
    -1,
    null,
    true,
  );
  const shaped = (value: unknown): fc.Arbitrary<unknown> => {
    if (typeof value !== "object" || value === null) return word;
    const whole = Array.isArray(value)
      ? fc.array(shaped(value[0]), { maxLength: 2 })
      : fc.record(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, shaped(part)])), {
        noNullPrototype: true,
      });
    return fc.oneof({ weight: 8, arbitrary: whole }, { weight: 1, arbitrary: word });
  };
  const hard = { "cpu": 0, "pods": 0, "limits.cpu": 0, "a.b/c": 0 };
  const selector = { matchLabels: { team: 0 }, matchExpressions: [{ key: 0, operator: 0, values: [0] }] };
  const spec = shaped({
    hard,
    limits: [{ type: 0, min: { cpu: 0 }, max: { cpu: 0 } }],
    quota: { hard },
    resourceQuotas: { cpu: 0, scope: 0, items: [{ hard }] },
    namespaceSelectors: [selector],
    namespaceSelector: selector,
    selector: { labels: selector },
    selectors: [selector],
    defaults: hard,
    claim: hard,
    resourceQuota: { limit: { pods: 0, requestsCpu: 0, extended: hard } },
    parent: 0,
    clusterQueue: 0,
    resourceGroups: [{ flavors: [{ resources: [{ name: 0, nominalQuota: 0, borrowingLimit: 0, lendingLimit: 0 }] }] }],
    qualifiers: { hardware: [{ system: 0 }], labelSelectors: [{ team: 0 }] },
  });
  const name = fc.oneof(fc.constantFrom("first", "b"), word);
  const object = fc.tuple(fc.constantFrom(...GROUP_KINDS), name, name, spec).map(([type, name, namespace, spec]) => {
    const [kind, group] = type.split("/").reverse();
    return { apiVersion: group ? `${group}/v1` : "v1", kind, metadata: { name, namespace }, spec };
  });
  let converted = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(object, { minLength: 3, maxLength: 10 }), async (objects) => {
      // The import throws if its result does not render.
      const { files } = await importOf(objects, 10_000n);
      if (files.values().some((text) => /^# From /m.test(text))) converted++;
    }),
    { ...RUNS, endOnFailure: true },
  );
  assert.ok(converted > RUNS.numRuns / 4, `only ${converted} inputs produced a tenant from another tool's object`);
});
