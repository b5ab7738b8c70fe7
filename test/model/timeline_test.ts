import assert from "node:assert/strict";
import { HOUR } from "../../src/model/history.ts";
import { isLongEnough } from "../../src/model/sizing.ts";
import { peakIn, peakOf } from "../../src/model/timeline.ts";
import { historyOf } from "../support/history.ts";
import { judgeInMemory } from "../support/in_memory.ts";

const document = (kind, name, spec) => ({ apiVersion: "allot.dev/v1alpha1", kind, metadata: { name }, spec });
const FILES = {
  "tenants/team.yaml": document("Tenant", "team", { budget: { cpu: 20, "cpu@jobs": 8 }, namespaces: ["day", "night"] }),
  "policies/jobs.yaml": document("QuotaScope", "jobs", { scopes: ["Terminating"] }),
};

async function peaksIn(history, usage?) {
  const { tree, accounts } = (await judgeInMemory(FILES, { usage })).verdict.ledger;
  return (name, key = "requests.cpu") =>
    peakOf(accounts.get(key), history, tree.tenants.get(name) ?? tree.namespaces.get(name));
}

Deno.test("a tenant's peak is the peak of its namespaces' sum", async () => {
  const history = historyOf({ day: { "requests.cpu": [8, 5, 1] }, night: { "requests.cpu": [1, 5, 8] } });
  const peak = await peaksIn(history);
  assert.equal(peak("day").amount, 8000n);
  assert.deepEqual(peak("team"), { amount: 10_000n, time: history.start + HOUR, wholeHours: 3, coveredHours: 3 });
});

Deno.test("a gap is unknown: the other namespaces still count in that hour, but it is not whole", async () => {
  const peak = await peaksIn(
    historyOf({ day: { "requests.cpu": [9, 1, 1] }, night: { "requests.cpu": [null, 2, 2] } }),
  );
  assert.deepEqual([peak("team").amount, peak("team").wholeHours], [9000n, 2]);
});

Deno.test("a namespace without a series is unknown, unless the snapshot shows that it does not exist", async () => {
  const history = historyOf({ day: { "requests.cpu": [1, 2] } });
  const unknown = await peaksIn(history);
  assert.deepEqual([unknown("night"), unknown("team").wholeHours], [undefined, 0]);
  const absent = await peaksIn(history, JSON.stringify({ kind: "Namespace", metadata: { name: "day" } }));
  assert.equal(absent("team").wholeHours, 2);
});

Deno.test("a scoped quota's series belongs to the scoped key alone", async () => {
  const peak = await peaksIn(historyOf({ day: { "requests.cpu": [5, null], "requests.cpu in allot-jobs": [3, 4] } }));
  assert.deepEqual([peak("day").amount, peak("day").wholeHours], [5000n, 1]);
  assert.equal(peak("day", "requests.cpu@jobs").amount, 4000n);
});

Deno.test("snapshots cover a week also if they are minutes late, or become more frequent", () => {
  const covers = (hours: number[]) => {
    const isWhole = Uint8Array.from({ length: hours.at(-1) + 1 }, (_, hour) => Number(hours.includes(hour)));
    return isLongEnough(peakIn({ amounts: new BigInt64Array(isWhole.length), isWhole }, "pods", 0));
  };
  const every = (step, count, first = 0) => Array.from({ length: count }, (_, i) => first + i * step);
  assert.ok(covers([1, 24, 49, 72, 97, 121, 144]));
  assert.ok(covers([...every(24, 14), ...every(1, 24, 14 * 24)]));
  assert.ok(!covers(every(24, 6)));
  assert.ok(!covers([...every(1, 80), ...every(1, 87, 200)]));
});
