/** The `allot edit` commands that `fit` prints are run in a shell. `fit` must then pass, and so must the gate. */
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { allotCommand, run } from "../support/allot.ts";
import { document, type Files, Folder, snapshot, tenants } from "../support/folder.ts";
import { deployment, quota, RECREATE, stream } from "./fit_manifests.ts";

const cpu = (amount: number) => ({ "requests.cpu": amount });
const ROOT = { owners: ["@platform"], budget: cpu(20) };
const SHOP = { parent: "acme", owners: ["@shop"], budget: cpu(8) };
const needing = (cores: number) => deployment("web", cores, { cpu: 1 }, RECREATE);

interface Case {
  readonly files: Files;
  readonly manifests: object[];
  readonly flags?: string[];
  /** Without `allot edit set`. */
  readonly commands: string[];
  /** Each is a tenant and its approvers. The team's own business is in brackets. */
  readonly approvals: string[];
}

const CASES: Record<string, Case> = {
  "a budget that the team has room for": {
    files: tenants({ acme: ROOT, shop: { ...SHOP, namespaces: [{ name: "web", budget: cpu(2) }] } }),
    manifests: [needing(3)],
    commands: ["ns/web requests.cpu=3"],
    approvals: ["(shop: @shop @platform)"],
  },
  "a share becomes a budget": {
    files: tenants({ acme: ROOT, shop: { ...SHOP, namespaces: ["web", "jobs"] } }),
    manifests: [needing(6)],
    commands: ["ns/web requests.cpu=6"],
    approvals: ["(shop: @shop @platform)"],
  },
  "a ceiling, and a share that is too small beneath it": {
    files: tenants({ acme: ROOT, shop: { ...SHOP, namespaces: [{ name: "web", ceiling: cpu(2) }, "jobs"] } }),
    manifests: [needing(6)],
    commands: ["ns/web requests.cpu=6 --ceiling", "ns/web requests.cpu=6"],
    approvals: ["(shop: @shop @platform)"],
  },
  "a Profile is overridden, and a grant counts toward the figure": {
    files: {
      "policies/small.yaml": document("Profile", "small", { budget: cpu(1) }),
      ...tenants({
        acme: ROOT,
        shop: {
          ...SHOP,
          namespaces: [{
            name: "web",
            profile: "small",
            grants: [{ add: cpu(1), until: "2999-01-01", reason: "sale" }],
          }],
        },
      }),
    },
    manifests: [needing(4)],
    commands: ["ns/web requests.cpu=3"],
    approvals: ["(shop: @shop @platform)"],
  },
  "a request follows the limit that it is derived from": {
    files: tenants({
      acme: { owners: ["@platform"], budget: { "limits.cpu": 40 }, ratios: { cpu: 2 } },
      shop: { ...SHOP, budget: { "limits.cpu": 16 }, namespaces: [{ name: "web", budget: { "limits.cpu": 4 } }] },
    }),
    manifests: [deployment("web", 3, { cpu: 1 }, RECREATE, { cpu: 2 })],
    commands: ["ns/web limits.cpu=6"],
    approvals: ["(shop: @shop @platform)"],
  },
  "the team is full, so its budget rises first": {
    files: tenants({ acme: ROOT, shop: { ...SHOP, namespaces: [{ name: "web", budget: cpu(8) }] } }),
    manifests: [needing(10)],
    commands: ["tenant/shop requests.cpu=10", "ns/web requests.cpu=10"],
    approvals: ["shop: @platform"],
  },
  "the root is full, so another team gives up unused budget first": {
    files: {
      ...tenants({
        acme: ROOT,
        shop: { ...SHOP, namespaces: [{ name: "web", budget: cpu(8) }] },
        search: { parent: "acme", owners: ["@search"], budget: cpu(12), namespaces: ["index"] },
      }),
      "usage.json": snapshot({ web: cpu(0), index: cpu(3) }),
      "allot.yaml": { snapshot: "usage.json" },
    },
    manifests: [needing(10)],
    commands: ["tenant/search requests.cpu=10", "tenant/shop requests.cpu=10", "ns/web requests.cpu=10"],
    approvals: ["(search: @search @platform)", "shop: @platform"],
  },
  "a neighbour has drained the pool": {
    files: {
      ...tenants({ acme: ROOT, shop: { ...SHOP, sharing: "Shared", namespaces: ["web", "jobs"] } }),
      "usage.json": snapshot({ web: cpu(0), jobs: cpu(7) }),
      "allot.yaml": { snapshot: "usage.json", watcher: true },
    },
    manifests: [needing(3)],
    commands: ["tenant/shop requests.cpu=10"],
    approvals: ["shop: @platform"],
  },
  "two namespaces draw on the same room": {
    files: tenants({ acme: ROOT, shop: { ...SHOP, namespaces: ["web", "jobs"] } }),
    manifests: [needing(6), { ...needing(5), metadata: { name: "worker", namespace: "jobs" } }],
    commands: ["tenant/shop requests.cpu=11", "ns/jobs requests.cpu=5", "ns/web requests.cpu=6"],
    approvals: ["shop: @platform"],
  },
  "a raise would shrink a share that is in use, so the tenant above rises too": {
    files: {
      ...tenants({
        acme: ROOT,
        retail: { parent: "acme", owners: ["@retail"], budget: cpu(12), namespaces: ["tools", "wiki"] },
        shop: { ...SHOP, parent: "retail", budget: cpu(4), namespaces: ["web"] },
      }),
      "usage.json": snapshot({ web: cpu(0), tools: cpu(3), wiki: cpu(0) }),
      "allot.yaml": { snapshot: "usage.json" },
    },
    manifests: [needing(8)],
    commands: ["tenant/retail requests.cpu=14", "tenant/shop requests.cpu=8", "ns/web requests.cpu=8"],
    approvals: ["retail: @platform", "shop: @retail @platform"],
  },
  "a fleet budget is pinned, so that another cluster keeps what it uses": {
    files: {
      ...tenants({
        acme: ROOT,
        shop: { ...SHOP, budget: undefined, fleet: { budget: cpu(16) }, namespaces: ["web", "jobs"] },
      }),
      "allot.yaml": { clusters: { eu: {}, us: { snapshot: "us.json" } } },
      "us.json": snapshot({ web: cpu(4), jobs: cpu(0) }),
    },
    manifests: [needing(6)],
    flags: ["--cluster", "eu"],
    commands: ["tenant/shop requests.cpu=8 --cluster eu", "ns/web requests.cpu=6 --cluster eu"],
    approvals: ["(shop: @shop @platform)"],
  },
  "one cluster of a fleet": {
    files: {
      ...tenants({ acme: ROOT, shop: { ...SHOP, namespaces: [{ name: "web", budget: cpu(8) }] } }),
      "allot.yaml": { clusters: { eu: {}, us: {} } },
    },
    manifests: [needing(10)],
    flags: ["--cluster", "eu"],
    commands: ["tenant/shop requests.cpu=10 --cluster eu", "ns/web requests.cpu=10 --cluster eu"],
    approvals: ["shop: @platform"],
  },
  "a fleet budget follows the namespace": {
    files: {
      ...tenants({
        acme: ROOT,
        shop: { ...SHOP, budget: undefined, fleet: { budget: cpu(12) }, namespaces: [{ name: "web", budget: cpu(4) }] },
      }),
      "allot.yaml": { clusters: { eu: {}, us: {} } },
    },
    manifests: [needing(7)],
    flags: ["--cluster", "eu"],
    commands: ["ns/web requests.cpu=7 --cluster eu"],
    approvals: ["shop: @platform"],
  },
};

async function fit(folder: Folder, manifests: object[], ...flags: string[]) {
  const { code, stdout, stderr } = await folder.allot(["fit", "-", "-n", "web", "--format", "json", ...flags], {
    input: stream(...manifests),
  });
  assert.notEqual(code, 2, stderr);
  return JSON.parse(stdout);
}

async function inShell(commands: string[], cwd: string): Promise<void> {
  const env = { PATH: `${dirname(allotCommand())}:${Deno.env.get("PATH")}` };
  const { code, stdout, stderr } = await run("sh", ["-ec", commands.join("\n")], { cwd, env });
  assert.equal(code, 0, stdout + stderr);
}

function summaryOf(approvals: { tenant: string; owners: string[]; required: boolean }[]): string[] {
  return approvals.map(({ tenant, owners, required }) => {
    const words = `${tenant}: ${owners.join(" ")}`;
    return required ? words : `(${words})`;
  });
}

for (const [title, { files, manifests, flags = [], commands, approvals }] of Object.entries(CASES)) {
  Deno.test(`fit's commands let the manifests in: ${title}`, async () => {
    using folder = new Folder();
    await folder.commit(files);
    const { ok, raise } = await fit(folder, manifests, ...flags);
    assert.equal(ok, false);
    assert.deepEqual(raise.commands, commands.map((each) => `allot edit set ${each}`), raise.obstacle);
    assert.deepEqual(summaryOf(raise.approvals), approvals);

    await inShell(raise.commands, folder.path);
    assert.equal((await fit(folder, manifests, ...flags)).ok, true);
    const gate = await folder.check("--base", "main");
    assert.deepEqual(summaryOf(gate.approvals), approvals);
    const errors = gate.findings.filter(({ severity }: { severity: string }) => severity === "error");
    assert.deepEqual(errors.filter(({ code }: { code: string }) => code !== "needs-approval"), []);
  });
}

const SMALL = tenants({ acme: ROOT, shop: { ...SHOP, namespaces: [{ name: "web", budget: cpu(2) }] } });

Deno.test("fit gives commands for a clone if the declarations are at a URL", async () => {
  using quotas = new Folder();
  using app = new Folder();
  await quotas.commit(Object.fromEntries(Object.entries(SMALL).map(([file, each]) => [`prod/${file}`, each])));
  const url = `file://${quotas.path}//prod`;
  const { raise } = await fit(app, [needing(3)], "--dir", url);
  assert.deepEqual(raise.commands, ["allot edit set ns/web requests.cpu=3 --dir prod"]);
  assert.match(raise.quotas[0].declaredAt, /^tenants\/shop.yaml:\d+:\d+$/);
  await inShell(raise.commands, quotas.path);
  await quotas.commit();
  assert.equal((await fit(app, [needing(3)], "--dir", url)).ok, true);
});

Deno.test("fit prints no command where none would help", async (t) => {
  const refusal = async (files: Files, cores: number): Promise<string> => {
    using folder = new Folder(files);
    const { code, stdout } = await folder.allot(["fit", "-", "-n", "web"], { input: stream(needing(cores)) });
    assert.equal(code, 1);
    assert.doesNotMatch(stdout, /allot edit/);
    return stdout;
  };
  await t.step("the root has no room", async () => {
    assert.match(await refusal(SMALL, 21), /enough unused requests.cpu under acme, so ask @platform for more capacity/);
  });
  await t.step("the quota is somebody else's", async () => {
    const usage = snapshot({}, quota("web", "helm-made", { "requests.cpu": "1" }));
    const text = await refusal({ ...SMALL, "usage.json": usage, "allot.yaml": { snapshot: "usage.json" } }, 2);
    assert.match(text, /raise the quota helm-made of web: requests.cpu from 1 to 2 \(allot has no declaration of it/);
  });
  await t.step("a Check forbids it", async () => {
    const rule = {
      expression: "quantity(tenant.spec.budget['requests.cpu']).isLessThan(quantity('9'))",
      message: "too big",
    };
    const files = {
      "policies/cap.yaml": document("Check", "cap", { rules: [rule] }),
      ...tenants({ acme: ROOT, shop: { ...SHOP, checks: ["cap"], namespaces: ["web"] } }),
    };
    assert.match(await refusal(files, 10), /there is no command for that: .*check-failed.*too big/);
  });
});
