/** Runs the table of permissions in docs/install.md. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { NO_CI, REPOSITORY, web } from "../forge/company.ts";
import { GithubStandIn } from "../forge/github_stand_in.ts";
import { GitlabStandIn } from "../forge/gitlab_stand_in.ts";
import { startPullRecorder } from "../forge/pull_recorder.ts";
import { namespace, quota, stream } from "../import/objects.ts";
import { MAIN, PROJECT, run } from "../support/allot.ts";
import { clusterTest } from "../support/control_plane.ts";
import { Daemon } from "../support/daemon.ts";
import { eventually } from "../support/eventually.ts";
import { Folder, snapshot, tenants } from "../support/folder.ts";
import { onePointReply, serve } from "../support/prometheus.ts";

const TABLE = Deno.readTextFileSync(join(PROJECT, "docs", "install.md")).split("| command | flags |")[1]!.split(
  "\n\n",
)[0]!;
const ROWS = TABLE.split("\n").slice(2).flatMap((line) => {
  const [commands, flags] = line.split("|").slice(1).map((cell) =>
    [...cell.matchAll(/`(.*?)`/g)].map(([, text]) => text!)
  );
  return commands!.map((command, i) => ({ command, flags: flags![0]?.split(" ") ?? [], isFirst: i === 0 }));
});
const REFUSED = /Requires \w+ access|NotCapable/;

const reachesCluster = ({ command }: { command: string }): boolean => /^(snapshot|why|watch)\b/.test(command);

function commandLine(flags: string[], command: string, values: Record<string, string>): string[] {
  const filled = (word: string): string => word.replace(/\$?\b[A-Z_]{3,}\b/g, (name) => values[name] ?? name);
  return ["run", "--quiet", "--no-prompt", ...flags.map(filled), MAIN, ...command.split(" ").map(filled)];
}

Deno.test("every command is in the table", async () => {
  const { createProgram } = await import("../../src/cli/program.ts");
  const program = await createProgram();
  const names = program.createHelp().visibleCommands(program).map((each) => each.name()).filter((name) =>
    name !== "help"
  );
  assert.deepEqual(new Set(ROWS.map(({ command }) => command.split(" ")[0])), new Set(names));
});

Deno.test("each command runs with its flags, and with no fewer", async (t) => {
  for (const { command, flags, isFirst } of ROWS.filter((row) => !reachesCluster(row) && row.command !== "ci")) {
    const attempt = async (given: string[]) => {
      // The expired grant gives a finding with a line, and something for suggest to write.
      const grants = [{ add: { pods: 1 }, until: "2020-01-01" }];
      using repository = new Folder({
        "old/all.yaml": stream(namespace("a"), quota("a/q", { pods: 1 })),
        "old/x.yaml": "[",
        "app.yaml": stream({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "app", namespace: "web" } }),
        "usage.json": snapshot({}, quota("web/allot", { pods: 10 })),
        // A tag takes a file to the strict reader, which is what looks at the environment.
        "tenants/kustomization.yaml": "resources: !!seq []\n",
      });
      using outside = new Folder({ "tmp/.keep": "" });
      await repository.commit(tenants({ acme: { budget: { pods: 9 }, grants, namespaces: ["web"] } }));
      if (command === "cost") repository.write({ "allot.yaml": { prices: { currency: "USD", monthly: { pods: 1 } } } });
      await using forge = startPullRecorder();
      await using prometheus = serve(onePointReply);
      const line = command === "expire" ? `expire --forge gitlab --url ${forge.url} --repository a/b` : command;
      if (/^(publish|expire)/.test(command)) {
        await outside.git("clone", "-q", "--bare", repository.path, "origin.git");
        await repository.git("remote", "add", "origin", outside.at("origin.git"));
      }
      const env = { ...NO_CI, TMPDIR: outside.at("tmp"), GITHUB_STEP_SUMMARY: outside.at("summary.md") };
      const values = {
        $ALLOT: PROJECT,
        $TMPDIR: env.TMPDIR,
        $GITHUB_STEP_SUMMARY: env.GITHUB_STEP_SUMMARY,
        SERVER: new URL(command.startsWith("history") ? prometheus.url : forge.url).host,
        ADDRESS: prometheus.url,
        NAME: "web",
        OUT: "new",
        PATH: "old",
        FILE: "usage.json",
        MANIFESTS: "app.yaml",
        REF: "main",
        BRANCH: "rendered",
        URL: `file://${repository.path}`,
      };
      const outcome = await run(Deno.execPath(), commandLine(given, line, values), { cwd: repository.path, env });
      return { ...outcome, hasSummary: "summary.md" in outside.contents() };
    };
    await t.step(command, async () => {
      const { code, stderr, hasSummary } = await attempt(flags);
      assert.equal(code, 0, stderr);
      for (const flag of isFirst ? flags : []) {
        const fewer = await attempt(flags.filter((other) => other !== flag));
        // What --ignore-env hides is not refused: the summary is just not written.
        if (flag === "--allow-env=GITHUB_STEP_SUMMARY") assert.deepEqual([hasSummary, fewer.hasSummary], [true, false]);
        else assert.match(fewer.stderr, REFUSED, `${command} without ${flag}`);
        assert.doesNotMatch(fewer.stderr, /bug in allot/);
      }
    });
  }
});

Deno.test("ci runs with its flags, and with no fewer", async () => {
  const { flags } = ROWS.find(({ command }) => command === "ci")!;
  for (
    const [name, StandIn, ALLOT_TOKEN] of [["github", GithubStandIn, "ghp_robot"], [
      "gitlab",
      GitlabStandIn,
      "glpat-api",
    ]] as const
  ) {
    await using forge = new StandIn();
    using checkout = await forge.start();
    await forge.open(web(20));
    const command = `ci --forge ${name} --url ${forge.url} --repository ${REPOSITORY} --pull 1`;
    const attempt = (given: string[]) =>
      run(Deno.execPath(), commandLine(given, command, { $ALLOT: PROJECT, SERVER: new URL(forge.url).host }), {
        cwd: checkout.path,
        env: { ...NO_CI, ALLOT_TOKEN },
      });
    assert.match((await attempt(flags)).stderr, /set the status allot of \w+ to pending/);
    for (const flag of name === "gitlab" ? flags : []) {
      assert.match((await attempt(flags.filter((other) => other !== flag))).stderr, REFUSED, `without ${flag}`);
    }
  }
});

clusterTest("snapshot, why and watch run with their flags, and with no fewer", async (cluster, t) => {
  using folder = new Folder();
  const crds = await folder.allot(["install", "--crds"]);
  assert.equal((await cluster.kubectl(["apply", "-f", "-"], { input: crds.stdout })).code, 0);
  const values = {
    $ALLOT: PROJECT,
    $KUBECONFIG: `${cluster.kubeconfig},${cluster.caFile}`,
    SERVER: new URL(cluster.server).host,
  };
  const env = { KUBECONFIG: cluster.kubeconfig };
  const [snapshot, why, watch] = ROWS.filter(reachesCluster);

  await t.step("snapshot", async () => {
    const attempt = (flags: string[]) =>
      run(Deno.execPath(), commandLine(flags, "snapshot", values), { cwd: folder.path, env });
    const { stdout, stderr } = await attempt(snapshot!.flags);
    assert.match(stdout, /"kube-system"/, stderr);
    for (const flag of snapshot!.flags) {
      assert.match(
        (await attempt(snapshot!.flags.filter((other) => other !== flag))).stderr,
        REFUSED,
        `without ${flag}`,
      );
    }
  });

  await t.step("why", async () => {
    const attempt = (flags: string[]) =>
      run(Deno.execPath(), commandLine(flags, "why default", values), { cwd: folder.path, env });
    const { code, stderr } = await attempt(why!.flags);
    assert.equal(code, 0, stderr);
    for (const flag of why!.flags) {
      assert.match((await attempt(why!.flags.filter((other) => other !== flag))).stderr, REFUSED, `without ${flag}`);
    }
  });

  await t.step("watch", async () => {
    const start = (flags: string[], log: string) =>
      new Daemon(Deno.execPath(), commandLine(flags, "watch --lease-namespace default", values), folder.at(log), env);
    for (const [i, flag] of watch!.flags.entries()) {
      await using fewer = start(watch!.flags.filter((other) => other !== flag), `${i}.log`);
      await eventually(() => assert.match(fewer.log, REFUSED, `without ${flag}`));
    }
    await using watcher = start(watch!.flags, "watch.log");
    const tenant = stream({ apiVersion: "allot.dev/v1alpha1", kind: "Tenant", metadata: { name: "acme" }, spec: {} });
    await eventually(async () => {
      await cluster.kubectl(["apply", "-f", "-"], { input: tenant });
      const { stdout } = await cluster.kubectl([
        "get",
        "tenants.allot.dev",
        "acme",
        "-o",
        "jsonpath={.status.observedGeneration}",
      ]);
      assert.equal(stdout, "1", watcher.log);
    });
    assert.doesNotMatch(watcher.log, REFUSED);
  });
});
