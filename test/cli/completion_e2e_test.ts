import assert from "node:assert/strict";
import { allotCommand, run } from "../support/allot.ts";
import { Folder, tenants } from "../support/folder.ts";
import { program, testWith } from "../support/programs.ts";

const FILES = tenants({ payments: { budget: { pods: 1 }, namespaces: ["payments-prod"] } });

Deno.test("completion knows commands, flags, choices and names, and leaves paths to the shell", async () => {
  using folder = new Folder(FILES);
  const cases: Record<string, string> = {
    "re": "report render :4",
    "comp": "completion :4",
    "check --no": "--no-snapshot --now --no-history --no-base :4",
    "check --format g": "github gitlab :4",
    "suggest --only f": "fit full :4",
    "schema s": "settings :4",
    "explain --now 2027-01-01 pay": "payments payments-prod :4",
    "explain payments ": "pods :4",
    "edit re": "rename remove :4",
    "edit set ns/": "ns/payments-prod :4",
    "edit set payments pods=1 p": "pods= :6",
    "edit set payments pods = 1": ":4",
    "edit add t": "tenant/ :6",
    "edit add ns/x --to pay": "payments :4",
    "edit add ns/x --profile s": "small :4",
    "edit rename ": "tenant/payments :4",
    "edit move x --w": "--with-budget :4",
    "edit remove --dir ": ":0",
    "fit ": ":0",
    "fit app.yaml --format m": "markdown :4",
    "fit app.yaml -n pay": "payments-prod :4",
    "fit app.yaml --namespace ": "payments-prod :4",
    "import --name ": ":4",
    "check ": ":0",
    "import a b": ":0",
    "render --out ": ":0",
    "check --base ": ":4",
  };
  for (const [line, expected] of Object.entries(cases)) {
    const { stdout } = await folder.allot(["complete", "--", ...line.split(" ")]);
    assert.equal(stdout.trim().split("\n").map((each) => each.split("\t")[0]).join(" "), expected, line);
  }
});

testWith(["bash"], "bash completes with the script alone", async () => {
  using folder = new Folder({
    ...FILES,
    "bin/allot": `#!/bin/sh\nexec "${allotCommand()}" "$@"\n`,
  });
  Deno.chmodSync(folder.at("bin/allot"), 0o755);
  const script = `PATH="$PWD/bin:$PATH"; source <(allot completion bash); source <(allot completion bash)
    COMP_WORDS=(allot explain payments-); COMP_CWORD=2; __allot_complete; echo "\${COMPREPLY[@]}"; complete -p allot`;
  const { stdout, stderr } = await run(program("bash"), ["--norc", "-c", script], { cwd: folder.path });
  assert.equal(stdout, "payments-prod\ncomplete -F __allot_complete allot\n", stderr);
  assert.doesNotMatch(stderr, /readonly|not found/);
});

testWith(["bash"], "bash completes an edit in another folder, although it splits words at =", async () => {
  using folder = new Folder({
    ...tenants({ web: { budget: { cpu: 1 }, namespaces: ["web"] } }, "prod/tenants"),
    "bin/allot": `#!/bin/sh\nexec "${allotCommand()}" "$@"\n`,
  });
  Deno.chmodSync(folder.at("bin/allot"), 0o755);
  const script = `PATH="$PWD/bin:$PATH"; source <(allot completion bash)
    tab() { COMP_WORDS=(allot "$@"); COMP_CWORD=$#; __allot_complete; echo "\${COMPREPLY[@]}"; }
    tab edit g; tab edit set --dir prod ""; tab edit set --dir = prod ns/web pods = 1 c`;
  const { stdout, stderr } = await run(program("bash"), ["--norc", "-c", script], { cwd: folder.path });
  assert.equal(stdout, "grant\nweb tenant/web ns/web\ncpu=\n", stderr);
});
