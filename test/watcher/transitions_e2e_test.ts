import assert from "node:assert/strict";
import { QUOTAS, TENANTS } from "../../src/kube/resources.ts";
import { clusterTest } from "../support/control_plane.ts";
import { eventually } from "../support/eventually.ts";
import { Seeded } from "../support/seeded.ts";
import { Stage } from "./stage.ts";
import { Transition, TRANSITIONS } from "./transitions.ts";

const FLAGS = ["--no-leader-elect", "--handover"];

clusterTest("Leased pools while their Tenants change", async (cluster, t) => {
  await using stage = await Stage.install(cluster);
  // No handover ends during the races, however slow the machine is.
  let watcher = await stage.watch([...FLAGS, "1h"]);
  const transitions = [];
  const labelsOf = async (namespace) =>
    (await stage.list(QUOTAS, namespace)).find(({ metadata }) => metadata.name.endsWith(".pool")).metadata.labels;

  for (const [name, plan] of Object.entries(TRANSITIONS)) {
    await t.step(`the total holds while ${name}`, async () => {
      const transition = new Transition(stage, `t${transitions.length}`, plan);
      transitions.push(transition);
      await transition.prepare();
      // A later step needs this namespace to bring a pod along, and its lease cannot grow once it moves.
      if (transition.prefix === "t3") await stage.pods("t3-1", 1);
      const pods = await transition.race(new Seeded(transitions.length), () => watcher.settles(1200));
      assert.ok(pods > 20 && pods <= 40, `${pods} pods of 40`);
    });
  }

  await t.step("a pending handover shows in status, and keeps the former pool's labels", async () => {
    // The last transition deleted every Tenant.
    await stage.apply(transitions.flatMap(({ documents }) => documents));
    for (const name of ["t3-top", "t3-right"]) {
      assert.match((await stage.reaches(name, "Handover", "TreeChanged")).message, /^the pool quota of t3-1 stays/);
    }
    assert.equal((await labelsOf("t3-1"))["allot.dev/pool"], "t3-top");
  });

  await t.step("once the Tenants are unchanged, every lease is handed over and every Tenant is Ready", async () => {
    await watcher.stop("SIGTERM");
    watcher = await stage.watch([...FLAGS, "5s"]);
    await eventually(async () => {
      for (const { metadata, spec, status } of await stage.list(TENANTS)) {
        const types = status.conditions.filter(({ status }) => status === "True").map(({ type }) => type);
        assert.ok(types.includes("Ready") && !types.includes("Handover"), JSON.stringify(status.conditions));
        for (const { name } of spec.namespaces ?? []) {
          assert.equal((await labelsOf(name))["allot.dev/tenant"], metadata.name);
        }
      }
    });
    assert.equal((await labelsOf("t3-1"))["allot.dev/pool"], "t3-right");
  });

  await t.step("a pool that a namespace joined with its pods is Overfull, and stays Ready", async () => {
    const { message } = await stage.reaches("t3-right", "Overfull", "UsageOverLimit");
    assert.match(message, /^pods: [23]\d used, \d+ over the limit of 20$/);
    assert.equal(await watcher.metric('allot_tenant_condition{tenant="t3-right",condition="Overfull"}'), 1);
    await stage.ready("t3-right");
    await stage.empty(["t3-1"]);
    await eventually(async () => {
      assert.deepEqual((await stage.status("t3-right")).conditions.filter(({ type }) => type === "Overfull"), []);
    });
  });

  await t.step("a namespace that left keeps its pool quota until its rendered quota is pruned", async () => {
    await transitions[0].take({ right: { parent: "top", namespaces: [2] } });
    await stage.reaches("t0-top", "Handover", "ReplacementPending");
    await watcher.settles();
    assert.ok(await stage.poolQuota("t0-1"));
    await stage.remove(QUOTAS, "allot", "t0-1");
    await eventually(async () => assert.equal(await stage.poolQuota("t0-1"), undefined));
    await stage.ready("t0-top");
  });

  await t.step("such a pool quota loses the owner that release 0.1.0 gave it", async () => {
    const { apiVersion, kind, metadata: { name, uid } } = await stage.get(TENANTS, "t0-right");
    const ownerReferences = [{ apiVersion, kind, name, uid, controller: true }];
    const old = await stage.patch(QUOTAS, "allot.pool", { metadata: { ownerReferences } }, { namespace: "t0-3" });
    await eventually(async () => {
      const { metadata, spec } = await stage.get(QUOTAS, "allot.pool", "t0-3");
      assert.deepEqual([metadata.ownerReferences, metadata.uid, spec], [undefined, old.metadata.uid, old.spec]);
    });
  });

  await t.step("a pool is not Ready while such a namespace has only its rendered quota", async () => {
    await stage.remove(QUOTAS, "allot.pool", "t0-3");
    assert.match((await stage.reaches("t0-top", "Ready", "PoolQuotaPending")).message, /t0-3$/);
    await stage.remove(QUOTAS, "allot", "t0-3");
    await stage.ready("t0-top");
  });

  await t.step("a namespace that was selected keeps its pool quota until the CRD is back", async () => {
    await stage.kubectl("delete", "crd", "tenants.allot.dev");
    const seen = watcher.entries.length;
    await eventually(() => {
      const times = watcher.entries.slice(seen).filter(({ msg }) => /CRD is missing/.test(msg)).map(({ time }) => time);
      assert.ok(Date.parse(times.at(-1)) - Date.parse(times[0]) > 7000, "the handover time has not passed yet");
    });
    assert.ok(await stage.poolQuota("t2-1"));
    await transitions.at(-1).take("install again");
    await eventually(async () => assert.equal(await stage.poolQuota("t2-1"), undefined));
    assert.ok(await stage.poolQuota("t2-0"));
  });

  await t.step("no watcher logged another error, or took its own write for an edit", () => {
    assert.deepEqual(watcher.repairs, []);
    assert.deepEqual(stage.problems.filter(({ msg }) => !/CRD is missing/.test(msg)), []);
  });
});
