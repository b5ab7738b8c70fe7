/** What a real control plane shows only rarely or slowly: Events that are old, lost or about other people's objects. */
import assert from "node:assert/strict";
import { styleFor } from "../../src/reports/style.ts";
import { whyJson } from "../../src/reports/why/json.ts";
import { whyText } from "../../src/reports/why/text.ts";
import { parseAdmissionError } from "../../src/why/admission_error.ts";
import { NamespaceView } from "../../src/why/namespace_view.ts";
import { judgeWhy, problemsIn } from "../../src/why/why.ts";
import { limitRange, quota, workload } from "./objects.ts";

const NOW = Date.parse("2027-01-01T12:00:00Z");
const CPU = { requests: { cpu: "1" } };
const ago = (minutes) => new Date(NOW - minutes * 60_000).toISOString();

const exceeded = (requested, name = "q") =>
  `pods "p" is forbidden: exceeded quota: ${name}, requested: requests.cpu=${requested}, used: requests.cpu=0, limited: x`;

function cpuQuota(hard, used, name = "q", labels = {}) {
  const [limits, usage] = [{ "requests.cpu": hard }, { "requests.cpu": used }];
  return { ...quota(name, limits), metadata: { name, labels }, status: { hard: limits, used: usage } };
}

function pod(name, [kind, owner], { age = 60, ready = "True", spec = {}, conditions = [] } = {}) {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name,
      creationTimestamp: ago(age),
      ownerReferences: [{ kind, name: owner, uid: owner, controller: true }],
    },
    spec: { containers: [{ name: "main", resources: CPU }], ...spec },
    status: { phase: "Running", conditions: [{ type: "Ready", status: ready }, ...conditions] },
  };
}

function event([kind, name], message, age = 1, reason = "FailedCreate") {
  const involvedObject = { kind, name, uid: name };
  return { metadata: { name }, involvedObject, reason, message, firstTimestamp: ago(age), lastTimestamp: ago(age) };
}

/** Each object's uid is its name. */
function why(given, events = [], pool = { unseen: [] }) {
  const objects = given.map((each) => ({
    ...each,
    metadata: { ...each.metadata, namespace: "shop", uid: each.metadata.name },
  }));
  const view = new NamespaceView({ name: "shop", objects, events, listed: ["pods"], unseen: [], now: NOW });
  return judgeWhy(view, problemsIn(view), pool);
}

const [DB, SET, JOB, OPERATOR] = [["StatefulSet", "db"], ["ReplicaSet", "web"], ["Job", "job"], ["Postgres", "pg"]];
const db = workload(...DB, 3, CPU);
const set = workload(...SET, 1, CPU);
const lease = (hard, used) => cpuQuota(hard, used, "allot.pool", { "allot.dev/pool": "p", "allot.dev/tenant": "p" });
const MAXIMUM = `pods "p" is forbidden: maximum cpu usage per Container is 2, but limit is 4`;
const limited = workload(...SET, 1, { limits: { cpu: "1" } });

const CAUSES = {
  "a controller that has all its pods has recovered, although the quota is full": [
    [cpuQuota("1", "1"), set, pod("a", SET)],
    [event(SET, exceeded(1))],
    [],
  ],
  "the Event of a deleted controller means nothing": [[cpuQuota("0", "0")], [event(SET, exceeded(1))], []],
  "a controller that is about to create its pods has no problem": [[cpuQuota("9", "0"), set], [], []],
  "a refusal whose Events have expired is found by arithmetic": [[cpuQuota("1", "1"), db, pod("db-0", DB)], [], [
    "quota-full",
  ]],
  "an Event from before the newest pod is over": [[cpuQuota("9", "1"), db, pod("db-0", DB, { age: 1 })], [
    event(DB, "no such account", 5),
  ], []],
  "a StatefulSet that waits for an unready pod is not being refused": [
    [cpuQuota("1", "1"), db, pod("db-0", DB, { ready: "False" })],
    [event(DB, exceeded(1))],
    [],
  ],
  "a StatefulSet does not wait for a later pod": [[cpuQuota("1", "1"), db, pod("db-1", DB, { ready: "False" })], [
    event(DB, exceeded(1)),
  ], ["quota-full"]],
  "a Job that has failed wants no pod": [
    [cpuQuota("0", "0"), { ...workload(...JOB, 1, CPU), status: { conditions: [{ type: "Failed", status: "True" }] } }],
    [event(JOB, exceeded(1))],
    [],
  ],
  "the latest Event counts": [[cpuQuota("9", "0"), set], [
    event(SET, "no such account", 1),
    event(SET, exceeded(20), 9),
  ], ["not-quota"]],
  "a quota that is not in the namespace may still refuse": [[set], [event(SET, exceeded(1, "wide"))], ["quota-full"]],
  "a sidecar that sets no request": [
    [cpuQuota("9", "0"), set],
    [event(SET, `pods "p" is forbidden: failed quota: q: must specify requests.cpu for: proxy`)],
    ["missing-requests"],
  ],
  "a sidecar over a LimitRange's maximum": [[limitRange("r", { type: "Container", max: { cpu: "2" } }), limited], [
    event(SET, MAXIMUM),
  ], ["limit-range"]],
  "a maximum that has been raised since": [[limitRange("r", { type: "Container", max: { cpu: "8" } }), limited], [
    event(SET, MAXIMUM),
  ], ["awaiting-retry"]],
  "a priority that needs a quota": [[set], [
    event(SET, "insufficient quota to match these scopes: [{PriorityClass In [x]}]"),
  ], ["quota-required"]],
  "an operator's recent Event": [[cpuQuota("1", "1")], [event(OPERATOR, exceeded(1), 5, "SyncFailed")], ["quota-full"]],
  "an operator's old Event": [[cpuQuota("1", "1")], [event(OPERATOR, exceeded(1), 30)], []],
  "an operator that has created its pod since": [[cpuQuota("1", "1"), pod("a", OPERATOR, { age: 2 })], [
    event(OPERATOR, exceeded(1), 5),
  ], []],
  "a small lease": [[cpuQuota("9", "0"), lease("0", "0"), set], [event(SET, exceeded(1, "allot.pool"))], ["pool"]],
  "a small lease under a ceiling that would refuse too": [[cpuQuota("500m", "0"), lease("0", "0"), set], [
    event(SET, exceeded(1, "allot.pool")),
  ], ["quota-full"]],
  "a pod that waits for its refused claim is not also called unschedulable": [
    [
      cpuQuota("1", "1"),
      set,
      pod("a", SET, {
        spec: { volumes: [{ name: "v", ephemeral: {} }] },
        conditions: [{ type: "PodScheduled", status: "False" }],
      }),
    ],
    [event(["Pod", "a"], exceeded(1), 1, "FailedBinding")],
    ["quota-full"],
  ],
};

for (const [name, [objects, events, expected]] of Object.entries(CAUSES)) {
  Deno.test(`why: ${name}`, () => assert.deepEqual(why(objects, events).problems.map(({ cause }) => cause), expected));
}

Deno.test("why counts what a webhook added to the refused pod", () => {
  const { problems: [problem], raise } = whyJson(why([cpuQuota("1", "0"), set], [event(SET, exceeded("1100m"))]));
  assert.match(problem.message, /asked for 100m requests.cpu more than its template/);
  assert.match(problem.waysOut[0], /from 1 to 900m/);
  assert.equal(raise.quotas[0].needs, "1100m");
});

Deno.test("why raises a quota only for the pods that a Job still needs", () => {
  const job = { ...workload(...JOB, 5, CPU, { spec: { completions: 10 } }), status: { succeeded: 8 } };
  assert.equal(whyJson(why([cpuQuota("1", "1"), job, pod("a", JOB)])).raise.quotas[0].needs, "2");
});

Deno.test("why does not call a pool drained whose Tenant reports room", () => {
  const tenant = { status: { resources: { "requests.cpu": { available: "3" } } } };
  const lock = { spec: { holderIdentity: "w", renewTime: ago(0), leaseDurationSeconds: 15 } };
  const { problems: [problem] } = whyJson(why([lease("0", "0"), set], [], { tenant, lock, unseen: [] }));
  assert.equal(problem.cause, "pool");
  assert.match(problem.message, /reports 3 requests.cpu available\n.*--status-only/);
});

Deno.test("a webhook that speaks of quota is not taken for a quota", () => {
  assert.equal(parseAdmissionError(`admission webhook "a.example.com" denied the request: ${exceeded(1)}`), undefined);
});

Deno.test("no text of an Event reaches the terminal as a control character", () => {
  const answer = why([cpuQuota("1", "1")], [event(["A\x1b[1m", "b\u202e\nforged"], `\r\x07${exceeded(1)}`)]);
  const text = whyText(answer, styleFor(true, false), true);
  assert.match(text, /^A\\u\{1b\}\[1m\/b\\u\{202e\}\\u\{a\}forged: /m);
  assert.doesNotMatch(text.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
});
