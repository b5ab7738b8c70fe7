/** `allot fit` as an application team meets it. test/fit/ has the arithmetic. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { marked } from "marked";
import { allot, allotCommand, PROJECT, run } from "../support/allot.ts";
import { clusterTest } from "../support/control_plane.ts";
import { eventually } from "../support/eventually.ts";
import { type Files, Folder, snapshot, tenants } from "../support/folder.ts";
import { program, testWith } from "../support/programs.ts";
import { deployment, quota, stream } from "./fit_manifests.ts";

const MANUAL = Deno.readTextFileSync(join(PROJECT, "docs", "workloads.md"));
const WEB = deployment("web", 2, { cpu: 1 });
const many = (count: number) => Array.from({ length: count }, (_, i) => deployment(`app-${i}`, 1, { cpu: 1 }));
const withCpu = (cores: number, ...others: object[]): Files => ({
  "usage.json": snapshot({}, quota("shop", "team", { "requests.cpu": `${cores}` }), ...others),
});
const IN_SHOP = ["-n", "shop", "--snapshot", "usage.json"];

async function fit(files: Files, input: string | object[], ...flags: string[]) {
  using folder = new Folder(files);
  const text = typeof input === "string" ? input : stream(...input);
  return await folder.allot(["fit", "-", ...IN_SHOP, ...flags], { input: text });
}

function shell(script: string, cwd: string, env = {}, programs: string[] = []) {
  const PATH = [allotCommand(), ...programs.map(program)].map(dirname).concat(Deno.env.get("PATH")!).join(":");
  return run("sh", ["-c", script], { cwd, env: { ...env, PATH } });
}

Deno.test("the example in the manual is what fit prints", async () => {
  const [, command, printed] = /```text\n\$ allot (fit .*?)\n(.*?)```/s.exec(MANUAL)!;
  const { code, stdout } = await allot(command!.split(" "), { cwd: PROJECT });
  assert.deepEqual({ code, stdout }, { code: 1, stdout: printed });
});

Deno.test("the headline is a bare Fits only if nothing qualifies it", async () => {
  const operator = { apiVersion: "postgresql.cnpg.io/v1", kind: "Cluster", metadata: { name: "db" } };
  const scaler = {
    apiVersion: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "web" },
    spec: { scaleTargetRef: { kind: "Deployment", name: "web" }, maxReplicas: 9 },
  };
  const cases: [cores: number, object[], string[], number, RegExp][] = [
    [3, [WEB], ["--strict"], 0, /^Fits: 1 workload fits\n/],
    [3, [WEB, scaler], [], 0, /^Fits, with little room: 1 workload is capped\n[^]*stops at 3 of 9 pods/],
    [2, [WEB], [], 1, /^Will not roll out: 1 workload is stuck\n/],
    [1, [WEB], [], 1, /^Will not run: 1 workload is refused\n/],
    [3, [WEB, operator], [], 0, /^Fits as far as allot can tell: .*1 thing could not be counted\n[^]*Cluster\/db/],
    [3, [WEB, operator], ["--strict"], 1, /^Not certain to fit: /],
    [3, [WEB, operator], ["--strict", "--format", "json"], 1, /^{\n +"ok": false/],
    [3, [WEB, operator], ["--format", "markdown"], 0, /^## Fits as far as allot can tell$[^]*### Not counted/m],
    [3, many(2), [], 0, /the peak does not fit: it needs 4 requests.cpu \(there is room for 3\)/],
    [
      3,
      [{ ...WEB, metadata: { name: "web", namespace: "default" } }],
      [],
      0,
      /^Fits as far[^]*give it --namespace shop/,
    ],
  ];
  for (const [cores, manifests, flags, exit, expected] of cases) {
    const { code, stdout, stderr } = await fit(withCpu(cores, quota("default", "none", {})), manifests, ...flags);
    assert.match(stdout, expected, stderr);
    assert.equal(code, exit, stdout);
  }
});

Deno.test("a snapshot that is old, or was not asked for quotas, qualifies the answer", async () => {
  const stamp = {
    apiVersion: "allot.dev/v1alpha1",
    kind: "Snapshot",
    metadata: { name: "x" },
    time: "2027-01-01T00:00:00Z",
  };
  const at = async (now: string, files: Files = {}) =>
    (await fit({ ...withCpu(3, stamp), ...files }, [WEB], "--now", now)).stdout;
  assert.doesNotMatch(await at("2027-01-01T12:00:00Z"), /stale/);
  assert.match(await at("2027-01-03"), /^Fits as far[^]*stale: it was taken at 2027-01-01T00:00:00Z/);
  const strict = { "allot.yaml": { maxSnapshotAge: "1h" }, ...tenants({ shop: { namespaces: ["shop"] } }) };
  assert.match(await at("2027-01-01T12:00:00Z", strict), /stale/);
  const dump = snapshot({}, { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } });
  assert.match((await fit({ "usage.json": dump }, [WEB])).stdout, /^Fits as far[^]*has no ResourceQuota/);
});

Deno.test("a thousand workloads stay readable, and within a comment", async () => {
  const manifests = [...many(999), deployment("huge", 1, { cpu: 5000 })];
  const { stdout } = await fit(withCpu(1000), manifests);
  assert.match(
    stdout,
    /^Will not run: 1 workload is refused and 999 fit\n[^]*Deployment\/huge[^]*999 more workloads fit/,
  );
  assert.ok(stdout.split("\n").length < 40, stdout);
  assert.equal((await fit(withCpu(1000), manifests, "--all")).stdout.match(/^ {2}fits /gm)!.length, 999);

  const long = many(1000).map((each, i) => ({ ...each, metadata: { name: `${i}`.padEnd(253, "x") } }));
  const { stdout: comment } = await fit(withCpu(0), long, "--all", "--format", "markdown");
  assert.ok(comment.length < 65_536, `${comment.length}`);
  assert.match(comment, /more are left out; `allot fit --all`[^]*### Ways out[^]*from 0 to 1001/);
});

Deno.test("names stay text in a terminal and in a comment", async () => {
  const name = "\x1b[2J\n# @team ``` <img src=x> [a](//b) |";
  const evil = deployment(name, 2, { cpu: 1 });
  evil.spec.template.spec.containers[0]!.name = name;
  const manifests = [evil, deployment(`${name}2`, 0, {}), { apiVersion: name, kind: name, metadata: { name } }];
  const files = { "usage.json": snapshot({}, quota("shop", name, { "requests.cpu": "1" })) };
  const { stdout } = await fit(files, manifests);
  assert.match(stdout, /\\u\{1b}\[2J\\u\{a}# @team/);
  assert.ok(!stdout.includes("\x1b") && !/^\s*# @team/m.test(stdout), stdout);

  const html = await marked((await fit(files, manifests, "--format", "markdown")).stdout);
  assert.match(html, /@team/);
  assert.doesNotMatch(html.replace(/<code[^>]*>[^<]*<\/code>/g, ""), /@team|<img|<a /);
});

Deno.test("files, folders, Lists and JSON give the same answer", async () => {
  const api = deployment("api", 1, { cpu: 2 });
  using folder = new Folder({
    ...withCpu(4),
    "both.yaml": `# nothing\n---\n${stream(api, WEB)}---\n`,
    "list.json": JSON.stringify({ apiVersion: "v1", kind: "List", items: [api, WEB] }),
    "windows.yaml": new Uint8Array(
      new Uint16Array([0xfeff, ...new TextEncoder().encode(stream(api, WEB).replaceAll("\n", "\r\n"))]).buffer,
    ),
    "k8s/api.json": JSON.stringify(api),
    "k8s/web/web.yml": stream(WEB),
    "k8s/README.md": "# Manifests",
  });
  const answer = async (...paths: string[]) =>
    JSON.parse((await folder.allot(["fit", ...paths, ...IN_SHOP, "--format", "json"])).stdout);
  const expected = await answer("both.yaml");
  assert.deepEqual(expected.namespaces[0].resources, {
    "requests.cpu": { limit: "4", others: "0", steady: "4", peak: "7" },
  });
  for (const paths of ["list.json", "windows.yaml", "k8s", "k8s/api.json k8s/web"]) {
    assert.deepEqual(await answer(...paths.split(" ")), expected, paths);
  }
});

testWith(["helm", "kustomize"], "helm and kustomize pipe in, and what they have not rendered is named", async () => {
  using folder = new Folder({
    ...withCpu(4),
    "base/web.yaml": stream(WEB),
    "base/kustomization.yaml": { resources: ["web.yaml"], namespace: "shop", replicas: [{ name: "web", count: 5 }] },
  });
  const says = async (line: string, expected: RegExp): Promise<void> => {
    const script = `exec 2>&1; ${line} ${IN_SHOP.join(" ")}`;
    assert.match((await shell(script, folder.path, {}, ["helm", "kustomize"])).stdout, expected, line);
  };
  await run(program("helm"), ["create", "chart"], { cwd: folder.path });
  const helm = "helm template a chart --set replicaCount=3";
  await says(`${helm} --set resources.limits.cpu=1 | allot fit -`, /^Fits: [^]*requests.cpu +4 +0 +3 +4\n/);
  await says(`${helm} | allot fit -`, /^Will not run[^]*set requests.cpu of container chart/);
  await says("kustomize build base | allot fit -", /room for 4 of its 5 pods/);
  await says("allot fit base", /base is a kustomization.*\n +kustomize build base \| allot fit -/);
  await says("allot fit chart", /chart is a Helm chart.*\n +helm template chart \| allot fit -/);
  await says("allot fit chart/templates", /deployment.yaml is a Helm template, which must be rendered first/);
  await says("allot fit chart/templates/hpa.yaml", /hpa.yaml is a Helm template/);
  await says("allot fit chart/values.yaml", /values.yaml:\d+:1: this is not a Kubernetes object/);
  await says("helm template a ./absent | allot fit -", /no manifests in standard input\n.*look at its errors/);
});

Deno.test("what cannot be judged names its cause", async () => {
  const alerts = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" }, data: { a: "x\n{{ if .Labels }}\n" } };
  const withPod = (containers: object[]) => stream(deployment("web", 1, {}, { template: { spec: { containers } } }));
  const ranges = Array.from({ length: 1500 }, (_, i) => ({
    apiVersion: "v1",
    kind: "LimitRange",
    metadata: { name: `range-${i}` },
    spec: { limits: [{ type: "Container", max: { cpu: 1 } }] },
  }));
  const [web, flags] = [stream(WEB), `- ${IN_SHOP.join(" ")}`];
  const cases: [input: string, flags: string, RegExp][] = [
    [web, "- --snapshot usage.json", /standard input:1:1: Deployment\/web has no metadata.namespace: give --namespace/],
    [web, "- -n shpo --snapshot usage.json", /"shpo" is not in the snapshot; did you mean "shop"/],
    [web, "- -n shop", /no quotas to compare with: give a snapshot/],
    [web, "- -n shop --snapshot -", /cannot hold both/],
    [web, `${flags} --cluster eu`, /--cluster needs the declarations: give --dir/],
    [web, "absent.yaml --snapshot usage.json", /no file or folder absent.yaml/],
    ["# nothing\n---\n", flags, /no manifests in standard input/],
    [stream(alerts, deployment("web", 1, { cpu: "1 core" })), flags, /^allot: standard input:\d+:\d+: "1 core"/],
    [web.replace("replicas: 2", "replicas: ${COUNT}"), flags, /:6:13: spec.replicas must be a whole number/],
    [web.replace("Deployment", "deployment"), flags, /:2:7: apps\/v1 has no such kind; did you mean "Deployment"/],
    [web.replace("requests:", "request:"), flags, /unknown field "request".*did you mean "requests"/],
    [withPod(Array.from({ length: 201 }, () => ({ name: "a" }))), flags, /containers is too long: .* 200 entries/],
    [stream(deployment("x".repeat(1001), 1, {})), flags, /name is too long: .* 1000 characters/],
    [stream(...ranges), flags, /allot judges at most 2000000 such pairs/],
  ];
  using folder = new Folder(withCpu(4));
  for (const [input, line, expected] of cases) {
    const { code, stdout, stderr } = await folder.allot(["fit", ...line.split(" ")], { input });
    assert.match(stderr, expected);
    assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
  }
});

Deno.test("a folder named tenants counts only if it holds declarations", async () => {
  const values = {
    "tenants/acme.yaml": "name: acme\nbudget: 5\n",
    "tenants/list.json": "[",
    "tenants/b.yml": stream(WEB),
  };
  assert.match((await fit({ ...withCpu(3), ...values }, [WEB])).stdout, /^Fits: /);
  const declared = tenants({ shop: { budget: { pods: 1 }, namespaces: ["shop"] } });
  assert.match((await fit({ ...withCpu(3), ...declared }, [WEB])).stdout, /^Will not run[^]*needs 2 pods/);
  const broken = await fit({ ...withCpu(3), ...declared, "tenants/x.yaml": "[" }, [WEB]);
  assert.match(broken.stderr, /the declarations have errors.*\ntenants\/x.yaml:/);
});

clusterTest("the manual's first commands work on a cluster that has never seen allot", async (cluster) => {
  using folder = new Folder({ "app.yaml": stream(WEB) });
  const { status: _, ...team } = quota("shop", "team", { "requests.cpu": "2" });
  const input = stream({ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } }, team);
  assert.equal((await cluster.kubectl(["apply", "-f", "-"], { input })).code, 0);
  await eventually(async () => assert.match((await cluster.kubectl(["get", "quota", "-n", "shop"])).stdout, /0\/2/));
  const lines = MANUAL.match(/^(allot snapshot|kubectl get) .*\| allot fit app.yaml .*$/gm)!;
  assert.equal(lines.length, 2);
  for (const line of lines) {
    const { code, stdout, stderr } = await shell(line, folder.path, { KUBECONFIG: cluster.kubeconfig }, ["kubectl"]);
    assert.match(
      stdout,
      /^Will not roll out: 1 workload is stuck\n[^]*quota team of shop: requests.cpu from 2 to 3/,
      stderr,
    );
    assert.equal(code, 1);
  }
});
