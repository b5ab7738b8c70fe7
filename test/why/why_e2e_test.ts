/** Each cause on a real control plane, asked by a user who has only the role `view` in that one namespace. */
import assert from "node:assert/strict";
import { CRON_JOBS, EVENTS, PODS, QUOTAS } from "../../src/kube/resources.ts";
import { allot, allotCommand, run } from "../support/allot.ts";
import { clusterTest, WORKLOAD_CONTROLLERS } from "../support/control_plane.ts";
import { eventually } from "../support/eventually.ts";
import { Kubelet } from "../support/kubelet.ts";
import { Stage, succeeded } from "../watcher/stage.ts";
import { claimTemplate, limitRange, quota, tenant, workload } from "./objects.ts";
import { Viewer } from "./viewer.ts";

const controllers = [...WORKLOAD_CONTROLLERS, "clusterrole-aggregation"];
const CPU = { requests: { cpu: "1" } };

clusterTest("allot why, as a namespace's viewer", async (cluster, t) => {
  await using stage = await Stage.install(cluster);
  await using kubelet = new Kubelet(cluster, { starts: ({ metadata }) => !metadata.labels?.app?.startsWith("idle") });
  const open = (name, rules, labels) => Viewer.open(stage, name, rules, labels);

  // First, so that Kubernetes' recount after five minutes cannot fall into it.
  await t.step("a quota that has not counted yet", async () => {
    const viewer = await open("uncounted", [quota("fresh", { pods: "5" })]);
    await stage.patch(QUOTAS, "fresh", { status: { used: null } }, { namespace: "uncounted", subresource: "/status" });
    await viewer.apply(workload("Deployment", "web", 1, CPU));
    const { problems: [problem] } = await viewer.sees({ web: "quota-uncounted" });
    assert.match(problem.clusterSays, /status unknown for quota: fresh/);
  });

  await t.step("a full quota: what uses it, where it is declared, and an edit that lets the pod in", async () => {
    const documents = [
      tenant("org", { owners: ["@platform"], budget: { "requests.cpu": 20 } }),
      tenant("team", { parent: "org", owners: ["@team"], budget: { "requests.cpu": 3 }, namespaces: ["full"] }),
    ];
    const viewer = await open("full");
    await stage.deploy(documents);
    await viewer.quotasCounted();
    await viewer.runs(1, workload("Deployment", "cache", 1, { requests: { cpu: "500m" } }));
    await viewer.apply(workload("Deployment", "web", 3, CPU));
    const { ok, problems: [problem], resources, raise, notSeen } = await viewer.sees({ web: "quota-full" }, 3);
    assert.deepEqual(
      [ok, problem.kind, problem.missingPods, problem.quota, problem.tenant, problem.resource, notSeen],
      [false, "Deployment", 1, "allot", "team", "requests.cpu", []],
    );
    const [set] = JSON.parse(await stage.kubectl("get", "rs", "-n", "full", "-l", "app=web", "-o", "json")).items;
    assert.equal(problem.since, set.status.conditions[0].lastTransitionTime);
    assert.match(problem.clusterSays, /exceeded quota: allot, requested: requests.cpu=1,/);
    assert.deepEqual(resources["requests.cpu"].usedBy.map(({ name, amount }) => [name, amount]), [["web", "2"], [
      "cache",
      "500m",
    ]]);
    assert.deepEqual(raise.quotas.map(({ needs, needsToRollOut }) => [needs, needsToRollOut]), [["3500m", "4500m"]]);

    const dir = stage.repository(documents);
    const declared = await viewer.json("--dir", dir);
    assert.match(declared.problems[0].declaredAt, /^tenants\/all.yaml:4:\d+$/);
    assert.deepEqual(declared.raise.approvals.filter((each) => each.required).map((each) => each.owners), [[
      "@platform",
    ]]);
    const { stdout } = await viewer.run("--dir", dir);
    assert.match(stdout, /^full: 1 workload is being refused\n[^]*^ +allot edit set [^]*@platform must approve/m);
    for (const command of declared.raise.commands) {
      succeeded(await run("sh", ["-c", command.replace("allot", allotCommand())]));
    }
    assert.match(
      (await viewer.json("--dir", dir)).notes[0],
      /give 3500m requests.cpu, .* has 3: they have not been applied/,
    );

    await stage.apply(succeeded(await allot(["render", dir])));
    await eventually(async () => assert.ok((await viewer.json()).ok));
    await stage.kubectl("annotate", "rs", "-n", "full", "-l", "app=web", "retry=now");
    const after = await viewer.sees({}, 4);
    assert.ok((await stage.list(EVENTS, "full")).some(({ reason }) => reason === "FailedCreate"));
    assert.match(
      after.notes.join("\n"),
      /Deployment\/web is not being refused now, but its next rollout cannot finish/,
    );
  });

  await t.step("no room to surge under a foreign quota, and the strategy that it offers rolls", async () => {
    const viewer = await open("surge", [quota("legacy", { cpu: "2" })]);
    await viewer.runs(2, workload("Deployment", "web", 2, CPU));
    await stage.kubectl("set", "image", "-n", "surge", "deployment/web", "main=next");
    const { problems: [problem], raise } = await viewer.sees({ web: "no-room-to-surge" });
    assert.deepEqual([problem.quota, problem.tenant, raise.quotas[0].needs], ["legacy", null, "3"]);
    assert.match(problem.message, /^its rollout cannot finish/);
    assert.match((await viewer.run()).stdout, /the quota legacy is not managed by allot/);
    assert.match(problem.waysOut.join("\n"), /maxSurge: 0, maxUnavailable: 1/);
    const patch = { spec: { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } } } };
    await stage.kubectl("patch", "-n", "surge", "deployment/web", "-p", JSON.stringify(patch));
    await stage.kubectl("rollout", "status", "-n", "surge", "deployment/web", "--timeout=120s");
    await viewer.sees({});
  });

  await t.step("missing requests", async () => {
    const viewer = await open("unset", [quota("compute", { "requests.memory": "1Gi" })]);
    await viewer.apply(workload("Deployment", "web", 1, CPU));
    const { problems: [problem], raise } = await viewer.sees({ web: "missing-requests" });
    assert.deepEqual([problem.quota, problem.waysOut, raise], [
      "compute",
      ["set requests.memory of container main"],
      null,
    ]);
  });

  await t.step("a LimitRange's maximum and its default limit, with the line that declares each", async () => {
    const viewer = await open("bounds");
    const dir = stage.repository([]);
    const file = ["apiVersion: allot.dev/v1alpha1", "kind: Tenant", "metadata: { name: bounded }", "spec:"];
    file.push("  namespaces: [bounds]", "  defaults:", "    limits: { cpu: 500m }", "    max: { cpu: 2 }");
    Deno.writeTextFileSync(`${dir}/tenants/all.yaml`, file.join("\n").replace(/allot.dev\S+/, tenant("").apiVersion));
    await stage.apply(succeeded(await allot(["render", dir])));
    await viewer.apply(workload("Deployment", "big", 1, { limits: { cpu: "3" } }), workload("Job", "over", 1, CPU));
    await viewer.sees({ big: "limit-range", over: "limit-range" });
    const { problems } = await viewer.json("--dir", dir);
    assert.deepEqual(
      problems.map((each) => [each.limitRange, each.tenant, each.declaredAt.split(":")[1], each.waysOut]),
      [
        ["allot", "bounded", "8", ["set limits.cpu and requests.cpu of container main to at most 2"]],
        ["allot", "bounded", "7", [
          "set limits.cpu of container main to at least 1, or lower its request to 500m; " +
          "delete the Job first, because Kubernetes refuses that change to one that exists",
        ]],
      ],
    );
  });

  await t.step("every kind of controller, and claims", async () => {
    const hard = { "requests.cpu": "500m", "requests.storage": "1Gi", "count/jobs.batch": "1" };
    const viewer = await open("kinds", [
      quota("compute", hard),
      limitRange("claims", { type: "PersistentVolumeClaim", max: { storage: "5Gi" } }),
    ]);
    await kubelet.addNode("node");
    const small = { requests: { cpu: "10m" } };
    const scratch = {
      volumes: [{ name: "tmp", ephemeral: { volumeClaimTemplate: { spec: claimTemplate("2Gi").spec } } }],
    };
    await viewer.apply(
      ...["DaemonSet", "Job", "ReplicationController", "StatefulSet"].map((kind) =>
        workload(kind, kind.toLowerCase(), 1, CPU)
      ),
      workload("StatefulSet", "db", 1, small, { spec: { volumeClaimTemplates: [claimTemplate("2Gi")] } }),
      workload("StatefulSet", "huge", 1, small, { spec: { volumeClaimTemplates: [claimTemplate("9Gi")] } }),
      workload("Deployment", "idle-scratch", 1, small, { pod: scratch }),
      workload("CronJob", "nightly", 1, small),
    );
    // A run that was missed starts at once.
    const status = { lastScheduleTime: new Date(Date.now() - 120_000).toISOString() };
    await stage.patch(CRON_JOBS, "nightly", { status }, { namespace: "kinds", subresource: "/status" });
    const full = ["daemonset", "job", "replicationcontroller", "statefulset", "db", "idle-scratch", "nightly"];
    const { problems } = await viewer.sees({
      ...Object.fromEntries(full.map((name) => [name, "quota-full"])),
      huge: "limit-range",
    });
    const keys = ["db", "idle-scratch", "nightly"].map((name) => problems.find((each) => each.name === name).resource);
    assert.deepEqual(keys, ["requests.storage", "requests.storage", "count/jobs.batch"]);

    await stage.kubectl("delete", "-n", "kinds", "daemonset,replicationcontroller,deployment", "--all");
    await stage.kubectl("scale", "-n", "kinds", "statefulset", "--all", "--replicas=0");
    await stage.kubectl("patch", "-n", "kinds", "cronjob/nightly", "job/job", "-p", '{"spec":{"suspend":true}}');
    await viewer.sees({});
  });

  await t.step("a Deployment that may not create its ReplicaSet", async () => {
    const viewer = await open("sets", [quota("objects", { "count/replicasets.apps": "0" })]);
    await viewer.apply(workload("Deployment", "web", 1, CPU));
    const { raise } = await viewer.sees({ web: "quota-full" });
    assert.deepEqual(raise.quotas.map(({ resource, needs }) => [resource, needs]), [["count/replicasets.apps", "1"]]);
  });

  await t.step("where quota is not the cause, it quotes the cluster and exits with 0", async () => {
    const viewer = await open("other", [quota("roomy", { pods: "50" })], {
      "pod-security.kubernetes.io/enforce": "baseline",
    });
    // A webhook that is reached over loopback, and gives no answer.
    await stage.apply([{
      apiVersion: "admissionregistration.k8s.io/v1",
      kind: "ValidatingWebhookConfiguration",
      metadata: { name: "policy" },
      webhooks: [{
        name: "policy.example.com",
        clientConfig: { url: `${cluster.server}/absent` },
        objectSelector: { matchLabels: { app: "hooked" } },
        rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }],
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
      }],
    }]);
    await eventually(async () => {
      const tried = await cluster.kubectl([
        "run",
        "probe",
        "-n",
        "other",
        "--image=none",
        "-l",
        "app=hooked",
        "--dry-run=server",
      ]);
      assert.match(tried.stderr, /webhook/);
    });
    await viewer.runs(1, workload("Deployment", "idle", 1, CPU));
    // The control plane has no scheduler, so this writes what one would.
    const [{ metadata: { name } }] = await stage.list(PODS, "other");
    const message = "0/3 nodes are available:\n\x1b[2J3 Insufficient cpu.";
    const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable", message }];
    await stage.patch(PODS, name, { status: { conditions } }, { namespace: "other", subresource: "/status" });
    await viewer.apply(
      workload("Deployment", "account", 1, CPU, { pod: { serviceAccountName: "absent" } }),
      workload("Deployment", "hooked", 1, CPU),
      workload("StatefulSet", "host", 1, CPU, { pod: { hostNetwork: true } }),
    );
    const { ok, problems } = await viewer.sees(
      Object.fromEntries(["account", "hooked", "idle", "host"].map((each) => [each, "not-quota"])),
    );
    assert.ok(ok);
    const expected = [
      /serviceaccount "absent" not found/,
      /webhook "policy.example.com"/,
      /Insufficient cpu/,
      /violates PodSecurity/,
    ];
    expected.forEach((pattern, i) => assert.match(problems[i].clusterSays, pattern));
    const { stdout } = await viewer.run();
    assert.match(stdout, /^other: no quota, pool or LimitRange is refusing anything, but 4 workloads are waiting$/m);
    assert.ok(stdout.includes("available:\\u{a}\\u{1b}[2J3"), stdout);
  });

  await t.step("the namespace is by default the context's, and one that cannot be read is exit 2", async () => {
    const { kubeconfig } = await open("empty");
    const failure = async (...args) => {
      const { code, stdout, stderr } = await allot(["why", ...args]);
      assert.deepEqual([code, stdout], [2, ""]);
      return stderr;
    };
    assert.match(await failure("--kubeconfig", kubeconfig), /context has no namespace/);
    assert.match(await failure("full", "--kubeconfig", kubeconfig), /may not list resourcequotas, [^]*role view/);
    assert.match(await failure("absent", "--kubeconfig", cluster.kubeconfig), /has no namespace "absent"/);
    const config = JSON.parse(Deno.readTextFileSync(kubeconfig));
    config.contexts[0].context.namespace = "empty";
    Deno.writeTextFileSync(kubeconfig, JSON.stringify(config));
    assert.match(
      succeeded(await allot(["why", "--kubeconfig", kubeconfig])),
      /^empty: no quota, [^]*empty has no quota/,
    );
  });

  for (const sharing of ["Leased", "Shared"]) {
    await t.step(`a ${sharing} pool that a neighbour has drained, and then one whose watcher is down`, async () => {
      const [pool, own, neighbour] = ["pool", "own", "neighbour"].map((name) => `${sharing.toLowerCase()}-${name}`);
      const [viewer, other] = [await open(own), await open(neighbour)];
      const documents = [
        tenant(`${pool}-org`, { budget: { pods: 9 } }),
        tenant(pool, { parent: `${pool}-org`, sharing, budget: { pods: 4 }, namespaces: [own, neighbour] }),
      ];
      await stage.deploy(documents);
      const watcher = await stage.watch(["--lease-duration", "10s"]);
      await stage.ready(pool);
      await other.runs(4, workload("Deployment", "greedy", 4, CPU));
      await eventually(async () => assert.equal((await stage.poolQuota(own)).pods, "0"));
      await viewer.apply(workload("Deployment", "web", 1, CPU));

      const alone = await viewer.sees({ web: "pool" });
      assert.deepEqual([alone.problems[0].quota, alone.problems[0].tenant], ["allot.pool", pool]);
      assert.match(alone.problems[0].message, /drained the pool or the watcher is down, which could not be checked/);
      assert.doesNotMatch(JSON.stringify(alone), new RegExp(neighbour));
      assert.deepEqual(alone.notSeen.map(({ right }) => right), [
        `get the Tenant ${pool}`,
        "list resourcequotas in all namespaces",
        "get the Lease allot-watcher in allot-system",
      ]);

      await viewer.grant(["get", "tenants.allot.dev"], ["list", "resourcequotas"], ["get", "leases"]);
      await eventually(async () => assert.deepEqual((await viewer.json()).notSeen, []));
      const { problems: [drained] } = await viewer.sees({ web: "pool-drained" });
      assert.match(drained.message, new RegExp(`0 pods available\n.*${neighbour} uses 4`));
      const { raise, problems: [declared] } = await viewer.json("--dir", stage.repository(documents));
      assert.match(declared.declaredAt, /^tenants\/all.yaml:4:/);
      // The repository has no snapshot, so only the neighbours' live usage shows that the pool must grow.
      assert.match(raise.commands.join(), new RegExp(`^allot edit set tenant/${pool} .?pods=5`), raise.obstacle);

      // A watcher that is killed leaves its Lease to expire. One that is stopped gives it up.
      await watcher.stop(sharing === "Leased" ? "SIGKILL" : "SIGTERM");
      await stage.empty([neighbour]);
      const down = await viewer.sees({ web: "watcher-down" });
      assert.match(down.problems[0].message, sharing === "Leased" ? /last renewed at 20/ : /nobody holds its Lease/);
      assert.equal(down.raise, null);
      await stage.empty([own]);
    });
  }

  await t.step(
    "with no controllers, an edit is not enforced, nothing retries, and a new quota has no status",
    async () => {
      const viewer = await open("new");
      const late = await open("late", [quota("tight", { pods: "0" })]);
      await late.apply(workload("Deployment", "web", 1, CPU));
      await late.sees({ web: "quota-full" });
      await cluster.stop("kube-controller-manager");
      const hard = { pods: "5" };
      await late.apply(quota("tight", hard));
      assert.match((await late.sees({ web: "quota-full" })).notes.join(), /its earlier limits are still enforced/);
      await stage.patch(QUOTAS, "tight", { status: { hard } }, { namespace: "late", subresource: "/status" });
      assert.ok((await late.sees({ web: "awaiting-retry" })).ok);

      await viewer.apply(quota("fresh", { pods: "0" }));
      assert.match((await viewer.sees({})).notes.join(), /the quota fresh has no status yet, so it limits nothing/);
      assert.ok(await stage.tryPod("new", {}, {}));
    },
  );
}, { controllers });
