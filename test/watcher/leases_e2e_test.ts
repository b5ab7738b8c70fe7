import assert from "node:assert/strict";
import { EVENTS, LIMIT_RANGES, PODS, QUOTAS, REPLICA_SETS, VOLUME_CLAIMS } from "../../src/kube/resources.ts";
import { clusterTest } from "../support/control_plane.ts";
import { eventually } from "../support/eventually.ts";
import { Burster, SHAPES } from "./bursts.ts";
import { Stage } from "./stage.ts";
import { tenant } from "../model/leases/trees.ts";

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

clusterTest("Leased pools", async (cluster, t) => {
  await using stage = await Stage.install(cluster);
  const watcher = await stage.watch(["--handover", "1s"]);
  const runs = (namespace, count) =>
    eventually(async () => assert.equal((await stage.list(PODS, namespace)).length, count));
  /** A namespace with no pool quota gives undefined, and one whose quota is not counted yet gives NaN. */
  const leases = (names) =>
    Promise.all(names.map((name) => stage.poolQuota(name).then((hard) => hard && Number(hard.pods))));
  const leased = (names, expected) => eventually(async () => assert.deepEqual(await leases(names), expected));
  const bursters = Object.entries(SHAPES).map(([name, shape]) => new Burster(stage, name, "Leased", shape));
  await Promise.all(bursters.map((burster) => burster.prepare()));

  await t.step("a Deployment gets 80 pods from an idle pool, and the other namespaces keep some headroom", async () => {
    const { namespaces } = bursters[0];
    await leased(namespaces, namespaces.map(() => 10));
    await stage.deployment("pods-3", 80);
    await runs("pods-3", 80);
    await watcher.settles(3000);
    const after = await leases(namespaces);
    assert.deepEqual([sum(after), Math.min(...after) > 0], [100, true], String(after));
  });

  await t.step("demand that does not fit shows in status and metrics", async () => {
    await stage.deployment("pods-4", 35);
    await runs("pods-4", 20);
    await eventually(async () => {
      const expected = {
        name: "pods-4",
        phase: "Active",
        used: { pods: "20" },
        lease: { pods: "20" },
        unmet: { pods: "15" },
      };
      assert.deepEqual((await stage.status("pods")).namespaces[4], expected);
    });
    const labels = '{tenant="pods",namespace="pods-4",resource="pods"}';
    assert.deepEqual([
      await watcher.metric(`allot_namespace_lease${labels}`),
      await watcher.metric(`allot_namespace_unmet${labels}`),
    ], [20, 15]);
    await stage.empty(["pods-3", "pods-4"]);
  });

  await t.step("a pod larger than an even share is admitted, even if a LimitRange sets its size", async () => {
    const limits = [{ type: "Container", defaultRequest: { memory: "30Gi" } }];
    await stage.create(LIMIT_RANGES, { metadata: { name: "defaults" }, spec: { limits } }, "compute-0");
    await stage.deployment("compute-0", 1, { cpu: "15" });
    await runs("compute-0", 1);
    await stage.remove(LIMIT_RANGES, "defaults", "compute-0");
    await stage.empty(["compute-0"]);
  });

  await t.step("a FailedCreate Event is enough to raise a lease", async () => {
    const pod = {
      metadata: { name: "big" },
      spec: { containers: [{ name: "main", image: "none", resources: { requests: { cpu: "1", memory: "35Gi" } } }] },
    };
    const refusal = await stage.create(PODS, pod, "compute-1").then(assert.fail, ({ message }) => message);
    const involvedObject = { apiVersion: "batch/v1", kind: "Job", name: "job", namespace: "compute-1", uid: "job" };
    const event = {
      metadata: { name: "refused" },
      involvedObject,
      reason: "FailedCreate",
      message: `Error creating: ${refusal}`,
    };
    await stage.create(EVENTS, event, "compute-1");
    pod.metadata.ownerReferences = [{ apiVersion: "batch/v1", kind: "Job", name: "job", uid: "job", controller: true }];
    await eventually(() => stage.create(PODS, pod, "compute-1"));
    await stage.empty(["compute-1"]);
    await eventually(async () => {
      const { name, lease, unmet } = (await stage.status("compute")).namespaces[1];
      assert.deepEqual([name, Object.keys(lease), unmet], [
        "compute-1",
        ["requests.cpu", "requests.memory"],
        undefined,
      ]);
    });
  });

  await t.step("a Deployment that another quota refuses loses its extra lease", async () => {
    await stage.create(QUOTAS, { metadata: { name: "foreign" }, spec: { hard: { cpu: "5" } } }, "compute-2");
    await stage.deployment("compute-2", 5, { cpu: "4", memory: "1Gi" });
    await runs("compute-2", 1);
    await watcher.settles();
    await eventually(async () => {
      // A controller's own Events are rate-limited and may come minutes later, so the test creates the Event itself.
      const [{ metadata: { name, uid } }] = await stage.list(REPLICA_SETS, "compute-2");
      const involvedObject = { kind: "ReplicaSet", name, uid, namespace: "compute-2" };
      const message = "Error creating: exceeded quota: foreign, requested: cpu=4, used: cpu=4, limited: cpu=5";
      await stage.create(EVENTS, {
        metadata: { generateName: "late-" },
        involvedObject,
        reason: "FailedCreate",
        message,
      }, "compute-2");
      assert.match((await stage.poolQuota("compute-3"))["requests.cpu"], /^[1-9]/);
    });
    await stage.empty(["compute-2"]);
    await stage.remove(QUOTAS, "foreign", "compute-2");
  });

  await t.step("scoped keys and storage are leased, also to a selected namespace", async () => {
    await stage.namespaces(["mixed-a", "mixed-b"], { team: "mixed" });
    const budget = { "pods@best-effort": 6, "storage": "10Gi" };
    await stage.deploy([
      tenant("mixed", { sharing: "Leased", budget, namespaceSelectors: [{ matchLabels: { team: "mixed" } }] }),
    ]);
    await stage.ready("mixed");
    await stage.deployment("mixed-a", 8);
    await runs("mixed-a", 6);
    const claim = {
      metadata: { generateName: "data-" },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "3Gi" } } },
    };
    for (let i = 0; i < 3; i++) await eventually(() => stage.create(VOLUME_CLAIMS, claim, "mixed-b"));
    await watcher.settles();
    await assert.rejects(stage.create(VOLUME_CLAIMS, claim, "mixed-b"), /exceeded quota: allot.pool/);
    assert.deepEqual([await stage.tryPod("mixed-b"), await stage.tryPod("mixed-b", { cpu: "1" })], [false, true]);
  });

  const names = ["a", "b", "c"];
  const live = (sharing, pods, namespaces = names) => [tenant("live", { sharing, budget: { pods }, namespaces })];

  await t.step("a live tenant goes from Split to Shared to Leased", async () => {
    await stage.namespaces([...names, "d"]);
    await stage.deploy(live("Split", 30));
    await stage.pods("a", 6);
    await stage.deploy(live("Shared", 30));
    await leased(names, [30, 24, 24]);
    await stage.deploy(live("Leased", 30));
    await stage.ready("live");
    assert.ok(sum(await leases(names)) <= 30);
    await leased(names, [14, 8, 8]);
  });

  await t.step(
    "a new namespace gets a lease, and a lowered pool is not Ready until its leases fit",
    async () => {
      await stage.deploy(live("Leased", 30, [...names, "d"]));
      await leased([...names, "d"], [12, 6, 6, 6]);
      await cluster.stop("kube-controller-manager");
      await stage.deploy(live("Leased", 10, [...names, "d"]));
      await stage.reaches("live", "Ready", "Overlent");
      await cluster.start();
      await stage.ready("live");
      assert.ok(sum(await leases([...names, "d"])) <= 10);
      await leased([...names, "d"], [7, 1, 1, 1]);
    },
  );

  await t.step("when usage exceeds the limit, every lease is cut to its usage", async () => {
    await stage.deploy(live("Leased", 4, [...names, "d"]));
    await leased([...names, "d"], [6, 0, 0, 0]);
    await stage.ready("live");
    assert.equal(
      (await stage.reaches("live", "Overfull", "UsageOverLimit")).message,
      "pods: 6 used, 2 over the limit of 4",
    );
    await stage.deploy(live("Leased", 30));
    await stage.remove(QUOTAS, "allot", "d");
    await leased([...names, "d"], [14, 8, 8, undefined]);
  });

  await t.step("a quota that has a wrong count, or was left sealed, is repaired", async () => {
    const status = { namespace: "a", subresource: "/status" };
    for (const pods of ["2", "9"]) {
      await stage.patch(QUOTAS, "allot.pool", { status: { used: { pods } } }, status);
      await eventually(async () => assert.equal((await stage.get(QUOTAS, "allot.pool", "a")).status.used.pods, "6"));
      await watcher.settles();
    }
    const before = await leases(names);
    assert.equal(sum(before), 30);
    await stage.patch(QUOTAS, "allot.pool", {
      metadata: { annotations: { "allot.dev/sealed": "true" } },
      status: { hard: { pods: "6" } },
    }, status);
    await leased(names, before);
  });

  await t.step("a lease that is edited or deleted is restored, and only then is a repair logged", async () => {
    assert.deepEqual(watcher.repairs, []);
    await stage.patch(QUOTAS, "allot.pool", { spec: { hard: { pods: "99" } } }, { namespace: "b" });
    await eventually(() => assert.deepEqual(watcher.repairs, [["b/allot.pool", "edited"]]));
    await stage.remove(QUOTAS, "allot.pool", "c");
    await eventually(() => assert.deepEqual(watcher.repairs.slice(1), [["c/allot.pool", "deleted"]]));
    await eventually(async () => assert.equal(sum(await leases(names)), 30));
  });

  await t.step("a namespace that cannot be given a pool quota does not block the others", async () => {
    await stage.create(QUOTAS, { metadata: { name: "allot.pool" } }, "d");
    await stage.deploy(live("Leased", 30, [...names, "d"]));
    await stage.reaches("live", "Ready", "PoolQuotaPending");
    await stage.deployment("b", 20);
    await runs("b", 20);
    await stage.empty(["b"]);
    await stage.deploy(live("Leased", 30));
    await eventually(async () => assert.equal(sum(await leases(names)), 30));
  });

  await t.step(
    "after a change to Split, pool quotas are deleted only once the rendered ones are enforced",
    async () => {
      const manifests = await stage.render(live("Split", 30));
      // A transfer that the change interrupts would stay half done.
      await watcher.settles(3000);
      await stage.apply(manifests.filter(({ kind }) => kind === "Tenant"));
      await watcher.settles();
      assert.equal(sum(await leases(names)), 30);
      await stage.apply(manifests);
      await leased(names, [undefined, undefined, undefined]);
      assert.deepEqual(stage.problems, []);
    },
  );
});
