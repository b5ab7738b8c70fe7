import assert from "node:assert/strict";
import { explain } from "../../src/advice/explain.ts";
import { suggest } from "../../src/advice/suggest.ts";
import { figuresOf } from "../../src/model/ledger.ts";
import { watcherObjects } from "../../src/output/watcher_objects.ts";
import { markdownReport } from "../../src/reports/markdown.ts";
import { document, snapshot, tenants } from "../support/folder.ts";
import { matching, only } from "../support/gate.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { runCount } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { usage as machines } from "./capacity_fixtures.ts";

/** The cluster has 100 pods and allows 300, of which 200 are promised. */
function estate(root = {}, web = {}, data = {}) {
  return tenants({
    cluster: { budget: { pods: 100 }, overcommit: { pods: 3 }, ...root },
    web: { parent: "cluster", budget: { pods: 120 }, namespaces: ["web"], ...web },
    data: { parent: "cluster", budget: { pods: 80 }, namespaces: ["data"], ...data },
  });
}

const using = (pods) => snapshot({ web: { pods: pods - 30 }, data: { pods: 30 } });
const figures = ({ ledger }, name = "cluster") => figuresOf(ledger, ledger.tree.tenants.get(name));
const pods = (amount) => ({ budget: { pods: amount } });

Deno.test("a root's limit is its real amount times the factor, rounded down", async () => {
  const cases = [
    ["pods", 7, 1.5, "10"],
    // As floats, 100 × 1.15 is just under 115.
    ["pods", 100, 1.15, "115"],
    ["requests.cpu", "333m", 1.5, "499m"],
    ["requests.memory", "3Gi", 2.5, "7680Mi"],
    ["requests.memory", "9007199254740993", "1.001", "9016206453995733"],
  ];
  for (const [key, real, factor, limit] of cases) {
    const spec = { budget: { [key]: real }, overcommit: { [key.replace("requests.", "")]: factor }, namespaces: ["a"] };
    const { errors, verdict } = await judgeInMemory(tenants({ cluster: spec }));
    assert.deepEqual(errors, []);
    assert.deepEqual(
      figures(verdict)[key],
      { limit, real: String(real), overcommit: String(factor), promised: "0", used: "0", available: limit },
    );
    assert.equal(verdict.ledger.accounts.get(key).limitText(verdict.ledger.tree.namespaces.get("a")), limit);
  }
});

Deno.test("the factor applies after the profile, grants and ratios, and to its own key alone", async () => {
  const { errors, verdict } = await judgeInMemory({
    "policies/big.yaml": document("Profile", "big", { budget: { "limits.cpu": 80 }, ceiling: { pods: 10 } }),
    ...tenants({
      cluster: {
        profile: "big",
        grants: [{ add: { "limits.cpu": 20, "pods": 5 } }],
        ratios: { cpu: 10 },
        overcommit: { "cpu": 2, "pods": 2, "limits.cpu": 1 },
      },
    }),
  });
  assert.deepEqual(errors, []);
  assert.deepEqual(
    Object.entries(figures(verdict)).map(([key, { limit, real }]) => [key, limit, real]),
    [["limits.cpu", "100", undefined], ["pods", "30", "15"], ["requests.cpu", "20", "10"]],
  );
});

Deno.test("a wrong overcommit is refused at its place", async () => {
  const cases = [
    [{ overcommit: { pods: 0.5 } }, /must be 1 or more, not 0.5/],
    [{ overcommit: { pods: 1.0001 } }, /not a factor.*three decimals/],
    ...["150%", "6x", "2Gi", "1,5", -2].map((pods) => [{ overcommit: { pods } }, /is not a factor/]),
    [{ overcommit: { secrets: 2 } }, /overcommits secrets, but declares no budget or ceiling/],
    [{ overcommit: { pod: 2 } }, /did you mean "pods"/],
    [{ budget: { cpu: 1 }, overcommit: { "cpu": 2, "requests.cpu": 3 } }, /two spellings/],
    [{ overcommit: 2 }, /overcommit/],
  ];
  for (const [spec, message] of cases) {
    const { errors } = await judgeInMemory(tenants({ cluster: { ...pods(10), ...spec } }));
    assert.ok(only(errors, { code: "invalid", file: "tenants/cluster.yaml", message }).line >= 8, String(message));
    assert.equal(errors.length, 1);
  }
  const { errors } = await judgeInMemory(estate({}, { overcommit: { pods: 2 } }));
  only(errors, { code: "invalid", file: "tenants/web.yaml", message: /only a root may overcommit/ });
});

Deno.test("promises are held to the multiplied budget, and the refusal shows both figures", async () => {
  assert.deepEqual((await judgeInMemory(estate({}, pods(220)))).errors, []);
  const { errors } = await judgeInMemory(estate({}, pods(221)), { base: estate() });
  only(errors, { code: "overcommitted", fits: "220", message: /cluster allows 300 \(100 real × 3\)/ });
  const lowered = await judgeInMemory(estate({ overcommit: { pods: 1.5 } }), { base: estate() });
  only(lowered.errors, { code: "overcommitted", message: /would need 200 .*: 134 real, or an overcommit of 2$/ });
});

Deno.test("nearly-full begins above 90% of the real amount, and only with a factor", async () => {
  const found = async (files, used) =>
    matching((await judgeInMemory(files, { usage: using(used) })).findings, { code: "nearly-full" });
  assert.deepEqual(await found(estate(), 90), []);
  only(await found(estate(), 91), { severity: "warning", tenant: "cluster", resource: "pods", excess: "1" });
  assert.deepEqual(await found(estate({ ...pods(200), overcommit: { pods: 1 } }, {}, pods(80)), 140), []);
});

Deno.test("nearly-full refuses a change that promises more of that key, and no other", async (t) => {
  const open = { budget: undefined };
  const capped = (amount) => ({ ...open, ceiling: { pods: amount } });
  const cases = {
    "a larger budget": [estate(), estate({}, pods(121)), "error"],
    "a grant": [estate(), estate({}, { grants: [{ add: { pods: 1 }, until: "2027-02-01" }] }), "error"],
    "a larger ceiling": [estate({}, capped(100)), estate({}, capped(101)), "error"],
    "a new namespace that takes the spare": [estate(), estate({ namespaces: ["new"] }), "error"],
    "a larger factor": [estate(), estate({ overcommit: { pods: 3.5 } }), "error"],
    "a larger budget beside an open member": [estate({}, open), estate({}, open, pods(81)), "error"],
    "another key": [estate(), estate({}, { ceiling: { secrets: 5 } }), "inherited"],
    "a new namespace within a budget": [estate(), estate({}, { namespaces: ["web", "new"] }), "inherited"],
    "budget that moves": [estate(), estate({}, pods(130), pods(70)), "inherited"],
    "a lower factor": [estate(), estate({ overcommit: { pods: 2 } }), "inherited"],
    "more machines, shared by an open member": [estate({}, open), estate(pods(102), open), "inherited"],
    "fewer machines": [estate(), estate(pods(99)), "warning"],
    "the first root budget": [estate({ budget: undefined, overcommit: undefined }), estate(), "warning"],
    "an honest budget for the same limit": [estate({ ...pods(300), overcommit: undefined }), estate(), "warning"],
  };
  for (const [name, [base, head, wanted]] of Object.entries(cases)) {
    await t.step(name, async () => {
      const { findings } = await judgeInMemory(head, { base, usage: using(95) });
      const { severity, inherited } = only(findings, { code: "nearly-full" });
      assert.equal(inherited ? "inherited" : severity, wanted);
    });
  }
});

Deno.test("every figure that is said to pass does pass while the root is nearly full", async () => {
  const usage = using(95);
  const { errors } = await judgeInMemory(estate({}, pods(250), pods(70)), { base: estate(), usage });
  only(errors, { code: "nearly-full", fits: "130", file: "tenants/web.yaml" });
  only(errors, { code: "overcommitted", fits: "130", message: /while cluster is nearly full/ });
  assert.deepEqual((await judgeInMemory(estate({}, pods(130), pods(70)), { base: estate(), usage })).errors, []);

  const { verdict } = await judgeInMemory(estate(), { usage });
  const { most, beyond, levels } = explain(verdict, verdict.ledger.tree.tenants.get("web")).resources.pods;
  assert.deepEqual([most, beyond], ["120", "promise more while cluster is nearly full"]);
  assert.deepEqual([levels[0].limit, levels[0].budget.real, levels[0].budget.overcommit], ["300", "100", "3"]);
});

Deno.test("a refusal's command lowers what the change promised, and raises nothing while the root is nearly full", async () => {
  const remedies = async (head, code, used) => {
    const { verdict } = await judgeInMemory(head, { base: estate(), usage: using(used) });
    return verdict.findings.find((each) => each.code === code).remedy().map(({ name, value }) => [name, value]);
  };
  assert.deepEqual(await remedies(estate({}, pods(125)), "nearly-full", 95), [["web", 120_000n]]);
  const tight = estate({}, pods(50), pods(150));
  assert.deepEqual(await remedies(tight, "below-usage", 85), [["web", 55_000n]]);
  assert.deepEqual(await remedies(tight, "below-usage", 95), []);
});

Deno.test("on random trees, nearly-full refuses no decrease, and its largest budget is exact", async () => {
  const count = runCount(150);
  let refusals = 0;
  for (let seed = 0; seed < count; seed++) {
    const random = new Seeded(seed);
    const someAmounts = (most) =>
      random.pick([pods(most), { ceiling: { pods: most } }, { ...pods(most >> 1), ceiling: { pods: most } }, {}]);
    const sharing = random.pick(["Split", "Split", "Shared"]);
    const [web, data] = [someAmounts(random.int(60, 100)), someAmounts(random.int(60, 100))];
    const withOwn = (amount) =>
      estate({ sharing }, { budget: undefined, ...web, namespaces: ["web", { name: "own", ...pods(amount) }] }, {
        budget: undefined,
        ...data,
      });
    const refusal = async (amount) => {
      const { errors } = await judgeInMemory(withOwn(amount), { base: withOwn(10), usage: using(92) });
      return matching(errors, { code: "nearly-full" })[0];
    };
    assert.equal(await refusal(random.int(0, 10)), undefined, `seed ${seed}`);
    const { fits } = await refusal(random.int(11, 25)) ?? {};
    if (fits === undefined) continue;
    refusals++;
    assert.equal(await refusal(Number(fits)), undefined, `seed ${seed}`);
    assert.notEqual(await refusal(Number(fits) + 1), undefined, `seed ${seed}`);
  }
  assert.ok(refusals > count * 2 / 15, `${refusals} refusals`);
});

Deno.test("suggest writes a root's real amount, and never makes up for a lower factor with machines", async () => {
  const advise = async (head, usage) => {
    const { verdict } = await judgeInMemory(head, { base: estate(), usage });
    return suggest(verdict, { kinds: ["fit", "full"], applied: ["fit"], idle: 20, full: 90 });
  };
  const busy = snapshot({ web: { pods: 120 }, data: { pods: 80 } });
  const restored = await advise(estate(pods(50)), busy);
  assert.match(restored.result.files.get("tenants/cluster.yaml").text, /pods: 67\n/);
  assert.deepEqual(restored.result.errors, []);
  assert.equal((await advise(estate({ overcommit: { pods: 1.5 } }), busy)).result.files.size, 0);
  only((await advise(estate(), using(95))).suggestions, { tenant: "cluster", message: /95 of its 100 real pods/ });
});

Deno.test("a root draws its real amount on a class, and a tenant beneath it draws its whole limit", async () => {
  const onAny = { capacity: [{ class: "any" }] };
  const judged = async (cpu, child = {}) => {
    const files = tenants({
      cluster: { budget: { cpu }, overcommit: { cpu: 4 }, ...onAny },
      web: { parent: "cluster", budget: { cpu: 30 }, ...child },
    });
    return matching((await judgeInMemory(files, { usage: machines })).errors, { code: "exceeds-capacity" });
  };
  assert.deepEqual(await judged(24), []);
  only(await judged(25), { tenant: "cluster", excess: "1", fits: "24", message: /largest real limit/ });
  only(await judged(24, onAny), { tenant: "web", excess: "6", fits: "24" });
});

Deno.test("a higher factor is a change to the gate, and a lower one is the root's own business", async () => {
  const owned = (root) => estate({ owners: ["@platform"], ...root }, { owners: ["@web"] });
  const approvals = async (head, base = owned()) => {
    const { verdict } = await judgeInMemory(head, { base });
    return verdict.approvals.filter(({ required }) => required)
      .map(({ tenant = "gate", owners, reasons }) => `${tenant} ${owners}: ${reasons.map(({ what }) => what)}`);
  };
  assert.deepEqual(await approvals(owned({ ...pods(50), overcommit: { pods: 6 } })), [
    "gate @platform: raises the pods overcommit of cluster from 3 to 6",
  ]);
  assert.deepEqual(await approvals(owned(), owned({ ...pods(300), overcommit: undefined })), [
    "gate @platform: raises the pods overcommit of cluster from 1 to 3",
  ]);
  assert.deepEqual(await approvals(owned({ ...pods(300), overcommit: undefined })), [
    "cluster @platform: raises the pods that it really has from 100 to 300",
  ]);
  assert.deepEqual(await approvals(owned({ overcommit: { pods: 2.5 } })), []);
});

Deno.test("the plan lists the real budget and the factor apart, and the comment shows both figures", async () => {
  const { verdict } = await judgeInMemory(estate({ ...pods(200), overcommit: { pods: 1.5 } }), { base: estate() });
  assert.deepEqual(
    verdict.edits.map(({ field, before, after }) => [field, before, after]),
    [["budget.pods", "100", "200"], ["overcommit.pods", "3", "1.5"]],
  );
  assert.equal(verdict.changeClass, "structure");
  assert.match(markdownReport(verdict, ""), /300 \(100 real × 3\) → \*\*300 \(200 real × 1\.5\)\*\*/);
});

Deno.test("Checks and the rendered Tenant have the real budget and the factor", async () => {
  const expression = "tenant.spec.overcommit.size() == 0 || tenant.spec.budget.pods + tenant.spec.overcommit.pods + " +
    'resources.pods.real + resources.pods.limit == "100" + "3" + "100" + "300"';
  const files = {
    ...estate({ checks: ["both"] }),
    "policies/both.yaml": document("Check", "both", { rules: [{ expression }] }),
  };
  const { errors, verdict } = await judgeInMemory(files);
  assert.deepEqual(errors, []);
  const objects = watcherObjects(verdict.ledger.tree);
  const again = await judgeInMemory(Object.fromEntries(objects.map((each, i) => [`tenants/${i}.yaml`, each])));
  assert.deepEqual(figures(again.verdict), figures(verdict));
});
