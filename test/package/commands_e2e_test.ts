/**
 * Runs every command, flag and choice through the installed package. A bundled library can fail where the source does
 * not, and only when something calls it.
 */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { withDeclarationOptions } from "../../src/cli/options.ts";
import { createProgram } from "../../src/cli/program.ts";
import { NO_CI } from "../forge/company.ts";
import { allotCommand, PROJECT, run } from "../support/allot.ts";
import { clusterTest } from "../support/control_plane.ts";
import { Daemon, freePorts } from "../support/daemon.ts";
import { eventually } from "../support/eventually.ts";
import { Folder } from "../support/folder.ts";
import { onePointReply, serve } from "../support/prometheus.ts";
import { Remote } from "../support/remote.ts";

const SHOP = join(PROJECT, "fixtures", "shop.yaml");

/** Shell lines, each with what it must print. They run in a clone of the example company, and must exit with 0. */
const WITHOUT_CLUSTER = {
  "allot --version": /^\d+\.\d+\.\d+\n$/,
  "allot render --format yaml --all": /^kind: ResourceQuota$/m,
  "allot render --format json --no-snapshot --no-base": /"kind": "ResourceQuota"/,
  "allot render --out ../rendered --allow-removal": /\d+ files written/,
  "allot render --ref main --root . --now 2027-01-01 --snapshot - < usage.json": /^kind: ResourceQuota$/m,
  "allot check --format text --base main --author me --approved-by me --verdict absent=Ready":
    /no Check has that name[^]*passed/,
  "allot check --format json file://$PWD": /"ok": true/,
  "allot check --format markdown": /^#+ .*passed/m,
  "allot check --format github --no-snapshot": /^::warning /m,
  "allot check --format gitlab --no-snapshot": /"check_name": "usage-unknown"/,
  "allot check --format sarif": /"version": "2.1.0"/,
  [`allot check '${join(PROJECT, "fixtures", "fleet")}' --cluster eu-1`]: /passed/,
  "allot tree --format text --resource pods --no-namespaces": /payments +pods/,
  "allot tree --format json": /"name": "payments"/,
  "allot cost --format text": /^payments +\$[\d,]+\.\d\d /m,
  "allot cost --by cost-center --format csv": /^'2100,\d+\.\d\d,/m,
  "allot cost --by namespace --format json": /"name": "payments-prod"/,
  "allot explain payments requests.cpu --format text": /payments/,
  "allot explain payments --format json": /"payments"/,
  "allot suggest --format text --only idle --only full --idle 40 --full 95 --headroom 30": /^Idle:/m,
  "allot suggest --format json --only fit --only expired --write --now 2031-01-01 && git diff && git checkout .":
    /^-.*until/m,
  "allot diff --format text --all || test $? = 1": /difference/,
  "allot diff --format json || test $? = 1": /"differences": /,
  "allot edit set payments cpu=50 --ceiling --dry-run --force --all --dir .": /^would write /m,
  "allot edit grant payments cpu=1 --until 2099-01-31 --reason launch --dry-run": /new grant of 1/,
  "allot edit add tenant/qa --to acme --profile small --owner me --label cost-center=1 --dry-run --force":
    /^would create /m,
  "allot edit move search --to data --with-budget --dry-run --force": /moved from tenant engineering/,
  [`allot edit set payments cpu=99 --fleet --dry-run --dir '${join(PROJECT, "fixtures", "fleet")}'`]: /^would write /m,
  [
    `allot edit grant payments cpu=1 --fleet --until 2099-01-31 --reason launch --dry-run --dir '${
      join(PROJECT, "fixtures", "fleet")
    }'`
  ]: /^would write /m,
  "allot edit rename tenant/search discovery --dry-run": /renamed from search/,
  "allot edit remove wiki --dry-run --force": /removed from tenant helpdesk/,
  [`allot fit '${SHOP}' --namespace payments-prod --format text --all --dir .`]: /^Fits/,
  [`allot fit '${SHOP}' -n payments-prod --format json --strict || test $? = 1`]: /"verdict": "fits"/,
  [`allot fit - -n payments-dev --format markdown < '${SHOP}' || test $? = 1`]:
    /^## Will not roll out[^]*^allot edit set /m,
  "allot report --out ../report.html && cat ../report.html": /<!doctype html>/i,
  "allot report --out - --base main --author me --approved-by me --verdict absent=Ready": /no Check has that name/,
  "allot publish --branch rendered --path prod --allow-removal --dry-run": /would write kustomization.yaml/,
  "allot publish --branch rendered && git ls-remote origin": /refs\/heads\/rendered/,
  "allot publish --branch rendered --snapshot-branch snapshots --override outage": /no snapshot of this[^]*overrode 0/,
  "allot install --namespace x --image x:1 --replicas 1 --status-only --count jobs.batch --protected-namespace y":
    /^kind: Deployment$/m,
  "allot install --crds": /^kind: CustomResourceDefinition$/m,
  "allot install --argocd": /resource.customizations.health/,
  "allot install --alerts": /- alert: /,
  "allot init ../a --ci all --delivery all --url https://example.com/a.git --main trunk --branch out": /gitlab-ci/,
  "allot init ../b --ci github --delivery flux --shards 2 --package allot.tgz": /\.github\/workflows/,
  "allot init ../c --ci gitlab --delivery argocd --image x:1": /argocd/,
  "allot init ../e --ci gitea --snapshot-branch usage": /\.gitea\/workflows/,
  "allot init ../d --ci none --delivery none": /allot.yaml/,
  "allot import usage.json --format text --out ../imported --group-by kubernetes.io/metadata.name --budgets 10 --name org --all":
    /^imported /m,
  "allot import usage.json --dry-run --capacity --owners kubernetes.io/metadata.name --root-owner @me":
    /the Nodes hold/,
  "allot import ../rendered --format json --dry-run --strict": /"written": false/,
  "allot import --cluster a=usage.json --cluster b=usage.json ../rendered --dry-run": /^imported 2 clusters/m,
  "allot schema documents": /"Tenant"/,
  "allot schema settings": /"protectedNamespaces"/,
  "allot completion bash": /complete -F/,
  "allot completion zsh": /#compdef allot/,
  "allot completion fish": /complete -c allot/,
  "allot complete -- explain pay": /^payments\b/m,
};

/** The pull request is closed, which needs one request of each client. test/forge/ has the rest. */
const ON_FORGES = Object.fromEntries(["github", "gitlab", "gitea"].flatMap((forge) => [[
  `allot ci --forge ${forge} --url $FORGE --repository a/b --pull 1 --verdict a=Ready --code-quality ../quality.json`,
  /^#1 is closed/,
], [
  `allot expire --forge ${forge} --url $FORGE --repository a/b --target main --now 2020-01-01`,
  /^nothing to remove/,
]]));

/** test/usage/history/ has a real Prometheus. */
const WITH_PROMETHEUS = {
  "allot history --prometheus $PROMETHEUS --days 1 --out ../h.json --cluster c --now 2027-01-01 --timeout 1m":
    /1 namespace written/,
  "allot history --prometheus $PROMETHEUS --selector a=b --header 'A: b'": /"kind":"History"/,
  "allot history --prometheus $PROMETHEUS --token-file absent --ca-file absent || test $? = 2": /cannot read absent/,
  "allot check --history ../h.json --now 2027-02-01": /The history ends at 2027-01-01/,
  "allot tree --no-history": /payments/,
};

const SNAPSHOTS = {
  "allot snapshot --quiet --timeout 1m": /"kube-system"/,
  "allot snapshot --out ../now.json --kubeconfig $KUBECONFIG --context test --cluster c --key pods && cat ../now.json":
    /items written[^]*"kube-system"/,
  "allot snapshot --namespace default -n kube-public": /"namespaces":\["default","kube-public"\]/,
  "allot snapshot --branch snapshots": /snapshots:usage.json: \d+ items written/,
  "allot why default --format text --all --kubeconfig $KUBECONFIG --context test --timeout 1m --lease-namespace x":
    /^default: no quota, pool or LimitRange is refusing anything/,
  [`allot why --namespace default --format json --dir '${join(PROJECT, "fixtures", "fleet")}' --cluster eu-1`]:
    /the declarations do not have the namespace default/,
};

/** These run until they get a signal. */
const RENDER_WATCH = "allot render --watch";
const watchAt = (level) =>
  `allot watch --log-level ${level} --kubeconfig $KUBECONFIG --context test --listen 127.0.0.1:$PORT ` + {
    debug: "--lease-namespace default --lease-duration 5s --settle 1s --handover 5m",
    info: "--no-leader-elect --status-only",
    warn: "--no-leader-elect --protected-namespace kube-*",
    error: "--no-leader-elect",
  }[level];
const WATCHES = ["debug", "info", "warn", "error"].map(watchAt);

const withAllot = (env = {}) => ({ ...env, PATH: `${join(allotCommand(), "..")}:${Deno.env.get("PATH")}` });

/** Clones the example company into `company/` of a folder, so that `..` is the test's own too. */
async function cloneCompany(folder, remote) {
  const seed = await remote.start({});
  cpSync(join(PROJECT, "fixtures", "company"), seed.path, { recursive: true });
  await remote.merge(seed, {});
  await folder.git("clone", "-q", remote.remote.path, "company");
  return folder.at("company");
}

async function runLines(t, lines, env) {
  using folder = new Folder();
  using remote = new Remote();
  const cwd = await cloneCompany(folder, remote);
  for (const [line, expected] of Object.entries(lines)) {
    await t.step(line, async () => {
      const { code, stdout } = await run("sh", ["-c", `exec 2>&1; ${line}`], { cwd, env: withAllot(env) });
      assert.equal(code, 0, stdout);
      assert.match(stdout, expected);
    });
  }
}

Deno.test("the lines below use every command, flag and choice", async () => {
  const lines = [
    ...Object.keys({ ...WITHOUT_CLUSTER, ...ON_FORGES, ...WITH_PROMETHEUS, ...SNAPSHOTS }),
    RENDER_WATCH,
    ...WATCHES,
  ];
  const shared = withDeclarationOptions(new Command()).options.map(({ long }) => long);
  const unused = (await createProgram()).commands.flatMap((command) => {
    const own = lines.filter((line) => line.startsWith(`allot ${command.name()} `));
    const uses = (phrase) => (shared.includes(phrase) ? lines : own).some((line) => `${line} `.includes(` ${phrase} `));
    return [
      command.name(),
      ...command.registeredArguments.flatMap(({ argChoices = [] }) => argChoices),
      ...command.commands.map((verb) => verb.name()),
      ...[command, ...command.commands].flatMap(({ options }) => options).flatMap(({ long, argChoices }) =>
        argChoices?.map((each) => `${long} ${each}`) ?? long
      ),
    ].filter((phrase) => !uses(phrase)).map((phrase) => `${command.name()}: ${phrase}`);
  });
  assert.deepEqual(unused, []);
});

Deno.test("the installed package, without a cluster", (t) => runLines(t, WITHOUT_CLUSTER));

Deno.test("the installed package, with a forge", async (t) => {
  const closed = () => Response.json({ number: 1, state: "closed", head: {}, base: {} });
  await using forge = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, closed);
  await runLines(t, ON_FORGES, { ...NO_CI, FORGE: `http://127.0.0.1:${forge.addr.port}` });
});

Deno.test("the installed package, with a history", async (t) => {
  await using prometheus = serve(onePointReply);
  await runLines(t, WITH_PROMETHEUS, { PROMETHEUS: prometheus.url });
});

Deno.test("the installed render --watch runs until its launcher gets a signal", async () => {
  using folder = new Folder();
  const line = `cd '${join(PROJECT, "fixtures", "company")}' && exec ${RENDER_WATCH}`;
  const watching = new Daemon("sh", ["-c", line], folder.at("log"), withAllot());
  await eventually(() => assert.match(watching.log, /watching for changes/)).finally(() => watching.stop("SIGTERM"));
  assert.equal(await watching.exited, 143);
});

clusterTest("the installed package, with a cluster", async (cluster, t) => {
  await runLines(t, SNAPSHOTS, { KUBECONFIG: cluster.kubeconfig });

  const crds = await run(allotCommand(), ["install", "--crds"]);
  assert.equal((await cluster.kubectl(["apply", "-f", "-"], { input: crds.stdout })).code, 0);
  assert.equal((await cluster.kubectl(["wait", "--for=condition=Established", "crd", "--all"])).code, 0);
  for (const [i, line] of WATCHES.entries()) {
    await t.step(line, async () => {
      const [port] = freePorts(1);
      const env = withAllot({ KUBECONFIG: cluster.kubeconfig, PORT: `${port}` });
      const watcher = new Daemon("sh", ["-c", `exec ${line}`], join(cluster.dir, `watcher-${i}.log`), env);
      const get = async (path) => {
        const response = await fetch(`http://127.0.0.1:${port}${path}`);
        return `${response.status} ${await response.text()}`;
      };
      await eventually(async () => {
        assert.match(await get("/readyz"), /^200 /, watcher.log);
        assert.match(await get("/metrics"), /^allot_leader 1$/m);
      }).finally(() => watcher.stop("SIGTERM"));
      assert.equal(await watcher.exited, 0, watcher.log);
    });
  }
});
