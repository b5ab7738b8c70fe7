/** What a snapshot keeps of the workloads of a real cluster, for users with all, some or few rights. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { CRON_JOBS, JOBS, PODS, QUOTAS } from "../../src/kube/resources.ts";
import { allot, PROJECT } from "../support/allot.ts";
import { clusterTest, WORKLOAD_CONTROLLERS } from "../support/control_plane.ts";
import { eventually } from "../support/eventually.ts";
import { Kubelet } from "../support/kubelet.ts";
import { readYaml } from "../compatibility/corpus.ts";
import { tenant } from "../model/leases/trees.ts";
import { Stage, succeeded } from "../watcher/stage.ts";

const PRIVATE = "do-not-copy";
const metadata = (name, namespace = "shop") => ({ name, namespace, annotations: { note: PRIVATE } });

function template(name, cpu, spec = {}) {
  const container = {
    name: "main",
    image: `registry.example/${PRIVATE}`,
    command: [PRIVATE],
    args: [PRIVATE],
    env: [{ name: "PASSWORD", value: PRIVATE }],
    resources: { requests: { cpu } },
  };
  return {
    metadata: { labels: { app: name, note: PRIVATE }, annotations: { note: PRIVATE } },
    spec: { containers: [container], automountServiceAccountToken: false, ...spec },
  };
}

function replicated(kind, name, replicas, cpu, namespace = "shop") {
  const spec = { replicas, selector: { matchLabels: { app: name } }, template: template(name, cpu) };
  return { apiVersion: "apps/v1", kind, metadata: metadata(name, namespace), spec };
}

const core = (kind, name, rest) => ({ apiVersion: "v1", kind, metadata: metadata(name), ...rest });
const JOB = { template: template("report", "100m", { restartPolicy: "Never" }) };
const WEB = replicated("Deployment", "web", 3, "1");
const DB = replicated("StatefulSet", "db", 2, "1");
const SETTINGS = core("ConfigMap", "settings", { data: { note: PRIVATE } });
const PASSWORD = core("Secret", "password", { stringData: { note: PRIVATE } });
const SHOP = [WEB, DB, SETTINGS, PASSWORD, core("Pod", "debug", { spec: template("debug", "100m").spec }), {
  apiVersion: "batch/v1",
  kind: "CronJob",
  metadata: metadata("report"),
  spec: { schedule: "0 0 29 2 *", jobTemplate: { spec: JOB } },
}];

clusterTest("the workloads in a snapshot", async (cluster, t) => {
  await using stage = await Stage.install(cluster);
  await using _ = new Kubelet(cluster);
  await stage.namespaces(["shop", "other"], { team: "a" });
  const hard = { "requests.cpu": "6100m", "configmaps": "1", "secrets": "1" };
  await stage.apply([...SHOP, replicated("Deployment", "api", 3, "1", "other"), {
    ...SETTINGS,
    metadata: metadata("unlimited", "other"),
  }, {
    apiVersion: "storage.k8s.io/v1",
    kind: "StorageClass",
    metadata: { name: "fast", annotations: { "storageclass.kubernetes.io/is-default-class": "true", "note": PRIVATE } },
    provisioner: "example.com/disk",
    parameters: { note: PRIVATE },
  }]);
  for (const [name, pods] of Object.entries({ shop: 6, other: 3 })) {
    await eventually(async () => assert.equal((await stage.list(PODS, name)).length, pods));
  }
  await stage.create(QUOTAS, { metadata: { name: "own" }, spec: { hard } }, "shop");
  const settled = () =>
    eventually(async () => {
      const { used } = (await stage.get(QUOTAS, "own", "shop")).status;
      assert.deepEqual(used, { "requests.cpu": "5100m", "configmaps": "1", "secrets": "1" });
    });
  await settled();

  const snapshot = (kubeconfig, ...flags) =>
    allot(["snapshot", "--quiet", "--kubeconfig", kubeconfig, ...flags], { cwd: cluster.dir });
  const workloadsIn = (text, namespace) =>
    JSON.parse(text).items.find(({ kind, metadata }) => kind === "Workloads" && metadata.namespace === namespace);
  const fit = async (input, items) => {
    const file = cluster.write("app.json", JSON.stringify({ apiVersion: "v1", kind: "List", items }));
    const { stdout } = await allot(["fit", file, "--snapshot", "-", "--format", "json"], { input, cwd: cluster.dir });
    const { namespaces: [{ workloads }], notCounted } = JSON.parse(stdout);
    const failing = workloads.filter(({ verdict }) => verdict !== "fits").map(({ name }) => name);
    return { failing, gaps: notCounted.map(({ message }) => message).join("\n") };
  };
  /** A ServiceAccount with these rules, in one namespace or in all. */
  const userWith = async (name, rules, namespace) => {
    await stage.kubectl("create", "serviceaccount", name);
    await stage.apply([{ apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: { name }, rules }]);
    const binding = namespace ? ["rolebinding", "-n", namespace] : ["clusterrolebinding"];
    await stage.kubectl("create", ...binding, name, `--clusterrole=${name}`, `--serviceaccount=default:${name}`);
    const kubeconfig = await stage.kubeconfigOf("default", name);
    await eventually(() =>
      stage.kubectl(
        "auth",
        "can-i",
        "list",
        "resourcequotas",
        "-n",
        "shop",
        `--as=system:serviceaccount:default:${name}`,
      )
    );
    return kubeconfig;
  };
  const rulesOf = async (role) => JSON.parse(await stage.kubectl("get", "clusterrole", role, "-o", "json")).rules;
  const viewerRules = await rulesOf("system:aggregate-to-view");
  const whole = succeeded(await snapshot(cluster.kubeconfig));
  const ceiling = { "requests.cpu": "9" };
  const dir = stage.repository([tenant("all", { namespaces: ["shop", "other"].map((name) => ({ name, ceiling })) })]);

  await t.step("have no environment, argument, image, label or annotation", () => {
    const { workloads, objects, counted } = workloadsIn(whole, "shop");
    assert.deepEqual(workloads.map(({ name, replicas, pods }) => [name, replicas, pods[0]?.count]), [
      ["report", 1, undefined],
      ["web", 3, 3],
      ["debug", 1, 1],
      ["db", 2, 2],
    ]);
    assert.deepEqual([objects, counted], [{ "ConfigMap/settings": {} }, ["configmaps"]]);
    assert.deepEqual(workloadsIn(whole, "other").objects, {}, "no quota counts ConfigMaps there");
    assert.doesNotMatch(whole, new RegExp(`${PRIVATE}|password`, "i"));
  });

  await t.step("replace a ConfigMap that exists, and say that a Secret may exist", async () => {
    assert.deepEqual(await fit(whole, [WEB, DB, SETTINGS]), { failing: [], gaps: "" });
    assert.deepEqual(await fit(whole, [{ ...SETTINGS, metadata: metadata("more") }]), { failing: ["more"], gaps: "" });
    assert.match((await fit(whole, [PASSWORD])).gaps, /^a snapshot never names Secrets, .* need no more secrets$/);
  });

  await t.step("are the same after a CronJob has run and a Deployment has been restarted", async () => {
    const { uid } = (await stage.get(CRON_JOBS, "report", "shop")).metadata;
    const ownerReferences = [{ apiVersion: "batch/v1", kind: "CronJob", name: "report", uid, controller: true }];
    await stage.create(JOBS, { metadata: { name: "report-29000000", ownerReferences }, spec: JOB }, "shop");
    const pod = await eventually(async () => {
      const found = (await stage.list(PODS, "shop")).find(({ metadata }) => metadata.labels?.app === "report");
      assert.equal(found?.status.phase, "Running");
      return found.metadata.name;
    });
    await stage.patch(PODS, pod, { status: { phase: "Succeeded" } }, { namespace: "shop", subresource: "/status" });
    await stage.kubectl("rollout", "restart", "deployment/api", "-n", "other");
    await stage.kubectl("rollout", "status", "deployment/api", "-n", "other");
    await settled();
    // Kubernetes charges a finished pod to `count/pods` until it is deleted.
    const relevant = (text) => text.replace(/"time":"[^"]*"|"count\/pods":"\d+"/g, "");
    await eventually(async () =>
      assert.equal(relevant(succeeded(await snapshot(cluster.kubeconfig))), relevant(whole))
    );
  });

  await t.step("are all read with the role that allot install prints", async () => {
    const { stdout, stderr } = await snapshot(await userWith("current", await rulesOf("allot-snapshot")));
    assert.equal(stderr, "");
    assert.deepEqual(workloadsIn(stdout, "shop").workloads, workloadsIn(whole, "shop").workloads);
    assert.match((await fit(stdout, [SETTINGS])).gaps, /^the snapshot does not list configmaps, so those in the/);
  });

  await t.step("are known by their pods with the role of release 0.1.0", async () => {
    const installation = Deno.readTextFileSync(join(PROJECT, "test/compatibility/0.1.0/cluster/installation.yaml"));
    const role = installation.split(/^---$/m).find((each) => /name: allot-snapshot$/m.test(each));
    const { stdout, stderr } = await snapshot(await userWith("old", readYaml(cluster.write("role.yaml", role)).rules));
    assert.equal(stderr.match(/^warning/gm).length, 1);
    assert.match(stderr, /^warning: workloads are only partly known: this user may not list deployments.apps/);
    const { failing, gaps } = await fit(stdout, [WEB, DB]);
    assert.deepEqual(failing, []);
    assert.match(gaps, /lists its pods but not deployments.apps[^]*statefulsets.apps[^]*horizontalpodautoscalers/);
    succeeded(await allot(["check", dir, "--snapshot", "-"], { input: stdout }));
  });

  await t.step("give the right verdict or name a gap, whichever lists are forbidden", async () => {
    const cases = [
      [["statefulsets"], [], /^the snapshot lists its pods but not statefulsets.apps[^\n]*$/],
      [["replicasets", "jobs"], [], /^$/],
      [["pods"], [], /does not list pods/],
      [["limitranges"], [], /could not list limitranges/],
      [["pods", "statefulsets"], ["web", "db"], /does not list statefulsets.apps, so if this one runs already it is/],
    ];
    for (const [forbidden, failing, gaps] of cases) {
      const rules = viewerRules.map((rule) => ({
        ...rule,
        resources: rule.resources.filter((each) => !forbidden.includes(each)),
      })).filter(({ resources }) => resources.length > 0);
      const user = await userWith(`no-${forbidden.join("-")}`, rules, "shop");
      const result = await fit(succeeded(await snapshot(user, "-n", "shop")), [WEB, DB]);
      assert.deepEqual(result.failing, failing, forbidden.join());
      assert.match(result.gaps, gaps);
    }
  });

  const viewer = await userWith("viewer", viewerRules, "shop");
  const { stdout: partial, stderr: warnings } = await snapshot(viewer, "-n", "shop");

  await t.step("are read for one namespace with a viewer's rights, and no warning", async () => {
    assert.equal(warnings, "");
    assert.deepEqual(workloadsIn(partial, "shop"), workloadsIn(whole, "shop"));
    assert.deepEqual(await fit(partial, [WEB, DB, SETTINGS]), { failing: [], gaps: "" });
    const [foreign, missing, stored, all] = [
      await snapshot(viewer, "-n", "shop", "-n", "other"),
      await snapshot(cluster.kubeconfig, "-n", "shpo"),
      await snapshot(viewer, "-n", "shop", "--branch", "snapshots"),
      await snapshot(viewer),
    ];
    assert.deepEqual([foreign, missing, stored, all].map(({ code, stdout }) => code + stdout), ["2", "2", "2", "2"]);
    assert.match(foreign.stderr, /may not list resourcequotas in the namespace other/);
    assert.match(missing.stderr, /the cluster has no namespace shpo/);
    assert.match(stored.stderr, /must not replace the whole one/);
    assert.match(all.stderr, /name them with --namespace/);
  });

  await t.step("of some namespaces say nothing of the others", async () => {
    const byAdmin = succeeded(await snapshot(cluster.kubeconfig, "-n", "shop", "-n", "kube-system"));
    for (const input of [partial, byAdmin]) {
      // Release 0.1.0 takes either of these to mean that every namespace is listed.
      const [{ listed }, ...items] = JSON.parse(input).items;
      assert.deepEqual(listed.filter((name) => !/^nodes$|classes\./.test(name)), []);
      assert.deepEqual(items.filter(({ kind }) => kind === "Namespace"), []);
      const json = async (command) =>
        JSON.parse((await allot([command, dir, "--snapshot", "-", "--format", "json"], { input })).stdout);
      const { findings } = await json("check");
      const codes = findings.filter(({ namespace }) => namespace === "other").map(({ code }) => code);
      assert.ok(codes.includes("usage-unknown") && !codes.includes("namespace-missing"), codes.join());
      const { differences, notCompared } = await json("diff");
      assert.deepEqual(differences.map(({ kind, namespace }) => [kind, namespace]), [["missing", "shop"]]);
      assert.ok(notCompared.some(({ reason, namespaces }) => reason === "namespace-unlisted" && namespaces == "other"));
    }
  });

  await t.step("get no remark from allot import, which says that a partial snapshot is partial", async () => {
    const imported = (input, out) => allot(["import", "-", "--out", join(cluster.dir, out)], { input });
    const [all, some] = [await imported(whole, "all"), await imported(partial, "some")];
    for (const each of [all, some]) {
      assert.doesNotMatch(succeeded(each) + each.stderr, /Workloads|Single|Class\b|Not carried over/);
    }
    assert.doesNotMatch(all.stdout + all.stderr, /partial/);
    assert.match(some.stdout + some.stderr, /this snapshot is partial: it has only the namespace shop/);
  });

  await t.step("name a counted quota, and are read although a counted resource's API is down", async () => {
    await stage.apply([{
      apiVersion: "apiregistration.k8s.io/v1",
      kind: "APIService",
      metadata: { name: "v1.down.example.com" },
      spec: {
        group: "down.example.com",
        version: "v1",
        groupPriorityMinimum: 1,
        versionPriority: 1,
        service: { namespace: "other", name: "absent" },
      },
    }]);
    await eventually(async () => {
      assert.match(await stage.kubectl("get", "apiservice", "v1.down.example.com"), /ServiceNotFound/);
    });
    const hard = { "resourcequotas": "1", "count/things.down.example.com": "1" };
    await stage.create(QUOTAS, { metadata: { name: "counts" }, spec: { hard } }, "other");
    const text = succeeded(await snapshot(cluster.kubeconfig));
    assert.deepEqual(workloadsIn(text, "other").objects, { "ResourceQuota/counts": {} });
    assert.deepEqual(JSON.parse(text).items[0].unlisted, ["things.down.example.com"]);
  });
}, { controllers: WORKLOAD_CONTROLLERS });
