/** Files as people really save them give the same result as the clean file, and common mistakes get a clear message. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { parse, stringify } from "yaml";
import { asJson, asYaml } from "../../src/output/print.ts";
import { STRICT_LENGTH } from "../../src/text/strict_yaml.ts";
import { treeJson } from "../../src/reports/json.ts";
import { snapshot } from "../support/folder.ts";
import { only, runGate } from "../support/gate.ts";

const TENANT = `apiVersion: allot.dev/v1alpha1
kind: Tenant
metadata:
  name: team
spec:
  budget:
    cpu: 1.50
    pods: 10
    storage: 9007199254740993
  grants:
    - add: { pods: 2 }
      until: 2027-01-31
  namespaces:
    - name: a
      ceiling: { pods: 3 }
    - name: b
      ceiling: { pods: 3 }
`;
const SETTINGS = "createNamespaces: true\n";
const USAGE = snapshot({ a: { pods: "1" }, b: { pods: "2" } });
const YAML_USAGE = stringify(JSON.parse(USAGE));

async function resultOf(files, usage = USAGE) {
  const { verdict, errors } = await runGate({ "allot.yaml": SETTINGS, ...files }, { usage, destination: "stream" });
  assert.deepEqual(errors, []);
  return [asYaml(verdict.manifests), treeJson(verdict)];
}
const clean = () => resultOf({ "tenants/team.yaml": TENANT });

Deno.test("bare numbers are read from their text", async () => {
  const [, { tenants: [{ resources }] }] = await clean();
  assert.deepEqual(Object.values(resources).map(({ limit }) => limit), ["12", "1500m", "9007199254740993"]);
});

// The cases below compare with the clean result, so they notice an unread file only if that file affects it.
Deno.test("the clean result depends on the settings and on the snapshot", async () => {
  const [manifests, tree] = await clean();
  assert.match(manifests, /^kind: Namespace$/m);
  assert.deepEqual(tree.namespaces.map(({ resources }) => resources.pods.used), ["1", "2"]);
});

const ENCODINGS = {
  "CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "CR": (text) => text.replaceAll("\n", "\r"),
  "a BOM": (text) => `\ufeff${text}`,
  "UTF-16 from PowerShell": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16, big-endian": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "UTF-16 with no BOM": (text) => Buffer.from(text, "utf16le"),
  "no last line break": (text) => text.trimEnd(),
  "blank lines and trailing spaces": (text) => `\n\n${text.replaceAll("\n", "  \n")}\n\n`,
};
for (const [name, save] of Object.entries(ENCODINGS)) {
  Deno.test(`declarations, settings and snapshots with ${name}`, async () => {
    for (const usage of [USAGE, YAML_USAGE]) {
      assert.deepEqual(
        await resultOf({ "tenants/team.yaml": save(TENANT), "allot.yaml": save(SETTINGS) }, save(usage)),
        await clean(),
      );
    }
  });
}

const indented = (text) => text.replace(/^(?=.)/gm, "  ").replace(/^ /, "-");
const DECLARATIONS = {
  "accents in comments and paths": { "tenants/équipe/paiements é.yaml": `# café ☕\n${TENANT}` },
  "a comment in Windows-1252": { "tenants/team.yaml": Buffer.from(`# café\n${TENANT}`, "latin1") },
  "empty documents": { "tenants/team.yaml": `---\n# nothing\n---\n${TENANT}...\n---\n`, "tenants/empty.yaml": "" },
  "a directive": { "tenants/team.yaml": `%YAML 1.1\n---\n${TENANT}` },
  "anchors and merge keys": {
    "tenants/team.yaml": TENANT.replace("- name: a", "- &first\n      name: a").replace(/b\n.*/, "b\n      <<: *first"),
  },
  "kind: List": { "tenants/team.yaml": `apiVersion: v1\nkind: List\nitems:\n${indented(TENANT)}` },
  "what the server adds": {
    "tenants/team.yaml": `${
      TENANT.replace(
        "  name: team",
        "  name: team\n  uid: x\n  creationTimestamp: null\n  managedFields: [{manager: kubectl}]",
      )
    }status: {a: 1}\n`,
  },
  "quoted numbers and dates": { "tenants/team.yaml": TENANT.replace(/: ([\d.-]+)$/gm, ': "$1"') },
  "tags": { "tenants/team.yaml": TENANT.replace("pods: 10", "pods: !!int 10").replace("cpu: 1.50", "cpu: !!str 1.50") },
  "a list with every item commented out": { "tenants/team.yaml": `${TENANT}  owners:\n  # - someone\n` },
  "an upper-case extension": { "tenants/TEAM.YAML": TENANT },
  "JSON with tabs": { "tenants/team.json": JSON.stringify(parse(TENANT, { schema: "failsafe" }), null, "\t") },
  "editors' backups": Object.fromEntries(
    [
      "team.yaml",
      "team.yaml~",
      "team.yaml.bak",
      "team.yaml.orig",
      ".team.yaml.swp",
      ".#team.yaml",
      "#team.yaml#",
      "._team.yaml",
      "team_BASE_4182.yaml",
      ".history/team_20270101093000.yaml",
      "team~",
    ]
      .map((name) => [`tenants/${name}`, TENANT]),
  ),
  "notes and other tools' policies beside them": {
    "tenants/team.yaml": TENANT,
    "tenants/OWNERS": "approvers: [payments]\n",
    "tenants/notes.txt": "each file starts with apiVersion: allot.dev/v1alpha1\n",
    "tenants/README.md": TENANT,
    "policy/data.yaml": "allowed: [a]\n",
  },
  "other groups' documents": {
    "tenants/team.yaml":
      `${TENANT}---\napiVersion: capsule.clastix.io/v1beta2\nkind: Tenant\nmetadata: {name: team}\nspec: {owners: []}\n`,
    "tenants/kustomization.yaml": "resources: [team.yaml]\n",
  },
};
for (const [name, files] of Object.entries(DECLARATIONS)) {
  Deno.test(`declarations with ${name}`, async () => assert.deepEqual(await resultOf(files), await clean()));
}

const [first, second] = [snapshot({ a: { pods: "1" } }), snapshot({ b: { pods: 2 } })];
const { items } = JSON.parse(USAGE);
const SNAPSHOTS = {
  "two JSON outputs": `${first}\n${second}\n`,
  "two JSON outputs, each with a BOM": `\ufeff${first}\n\ufeff${second}\n`,
  "two YAML outputs": stringify(JSON.parse(first)) + stringify(JSON.parse(second)),
  "JSON and then YAML": `${first}\n${stringify(JSON.parse(second))}`,
  "YAML, JSON and YAML again": `${stringify(JSON.parse(first))}${second}\n---\n${stringify(JSON.parse(first))}`,
  "JSON among YAML documents": `---\n${first}\n---\n# nodes\n${stringify(JSON.parse(second))}`,
  "the same output twice": `${USAGE}\n${USAGE}`,
  "YAML documents": items.map((item) => `---\n${stringify(item)}`).join(""),
  "one object to a line": items.map((item) => JSON.stringify(item)).join("\n"),
  "a bare array": JSON.stringify(items),
  "the server's own list": JSON.stringify({
    kind: "ResourceQuotaList",
    apiVersion: "v1",
    items: items.map(({ metadata, status }) => ({ metadata, status })),
  }),
};
for (const [name, usage] of Object.entries(SNAPSHOTS)) {
  Deno.test(`a snapshot that is ${name}`, async () =>
    assert.deepEqual(await resultOf({ "tenants/team.yaml": TENANT }, usage), await clean()));
}

/** Each case has the text to replace, its replacement, and the line and message of the expected finding. */
const MISTAKES = {
  "a tab": ["    pods", "\tpods", 8, /tab.*use spaces/],
  "a non-breaking space": ["kind: ", "kind:\u00a0", 2, /non-breaking space/],
  "a Markdown fence": [/^/, "```yaml\n", 1, /Markdown fence/],
  "16GB": ["9007199254740993", "16GB", 9, /write 16Gi/],
  "16 Gi": ["9007199254740993", "16 Gi", 9, /write 16Gi/],
  "1,5": ["1.50", "1,5", 7, /write 1.5/],
  "1,5 in braces": ["{ pods: 2 }", "{ cpu: 1,5 }", 11, /comma.*1\.5/],
  "a leading zero": ["pods: 10", "pods: 010", 8, /octal: write 10/],
  "hexadecimal": ["pods: 10", "pods: 0x10", 8, /not a quantity/],
  "an empty value": ["pods: 10", "pods:", 8, /is empty/],
  "an empty parent": ["spec:", "spec:\n  parent:", 6, /parent is empty/],
  "half a pod": ["pods: 10", "pods: 1.5", 8, /whole number/],
  "split for Split": ["spec:", "spec:\n  sharing: split", 6, /did you mean "Split"/],
  "a key twice": ["pods: 10", "pods: 10\n    pods: 11", 9, /"pods" is given twice/],
  "a key in two spellings": ["pods: 10", "pods: 10\n    requests.cpu: 2", 9, /two spellings/],
  "a key that the server refuses": ["cpu: 1.50", "request.cpu: 1", 7, /did you mean "requests.cpu"/],
  "a key that its scope cannot hold": ["cpu: 1.50", "cpu@best-effort: 1", 7, /BestEffort scope allows only pods/],
  "a misspelt field": ["  grants:", "  grnats:", 10, /did you mean "grants"/],
  "a field outside spec": ["spec:", "parent: x\nspec:", 5, /belongs directly under spec/],
  "a name in capitals": ["name: a", "name: Alpha", 14, /lower-case/],
  "a name where a list belongs": ["spec:", "spec:\n  owners: me", 6, /write \["me"\]/],
  "a field after a list's item": ["spec:", 'spec:\n  owners:\n  - "me" weight: 2', 7, /not valid YAML|indentation/],
  "an unquoted @": ["spec:", "spec:\n  owners: [@me]", 6, /quotes/],
  "a day that does not exist": ["2027-01-31", "2027-02-30", 12, /not a date/],
  "a ceiling under its budget": ["spec:", "spec:\n  ceiling: { cpu: 1 }", 6, /under its budget/],
  "a grant of what is not declared": ["{ pods: 2 }", "{ secrets: 2 }", 11, /declares no budget/],
  "an empty selector": ["spec:", "spec:\n  sharing: Shared\n  namespaceSelectors: [{}]", 7, /every namespace/],
  "a default request over its limit": [
    "spec:",
    "spec:\n  defaults: { requests: { cpu: 2 }, limits: { cpu: 1 } }",
    6,
    /more than/,
  ],
  "a waiver with no reason": ["spec:", "spec:\n  waivers: [{ code: expired }]", 6, /reason is missing/],
  "a waiver of an unwaivable code": ["spec:", "spec:\n  waivers: [{ code: cycle, reason: x }]", 6, /cannot be waived/],
  "conflict markers": [
    "    pods: 10",
    "<<<<<<< HEAD\n    pods: 10\n=======\n    pods: 11\n>>>>>>> other",
    8,
    /conflict markers/,
  ],
  "a misspelt apiVersion": ["allot.dev/v1alpha1", "alot.dev/v1alpha1", 1, /must be allot.dev\/v1alpha1/],
  "a group beneath ours": [
    /allot.dev([^]*)spec:[^]*/,
    "quota.allot.dev$1spec: {profile: small}",
    1,
    /must be allot.dev/,
  ],
  "another version": ["v1alpha1", "v1", 1, /must be allot.dev\/v1alpha1/],
  "apiVersion: v1": ["allot.dev/v1alpha1", "v1", 1, /must be allot.dev\/v1alpha1/],
  "apiversion": ["apiVersion", "apiversion", 1, /did you mean "apiVersion"/],
  "no apiVersion": ["apiVersion: allot.dev/v1alpha1\n", "", 1, /apiVersion is missing/],
  "a misspelt kind": ["Tenant", "Tennant", 2, /did you mean "Tenant"/],
  "no kind": ["kind: Tenant\n", "", 1, /kind is missing/],
  "no name": ["  name: team", "  labels: {}", 3, /name is missing/],
  "two tenants with no --- between them": [/$/, TENANT, 18, /given twice.*---/],
  "an extra --- that cuts a field off": ["  namespaces:", "---\n  namespaces:", 14, /remove the --- or/],
  "a List's item with no dash": [
    TENANT,
    `apiVersion: v1\nkind: List\nitems:\n${TENANT.replace(/^(?=.)/gm, "  ")}`,
    3,
    /under items would not be read/,
  ],
  "a List of a misspelt kind": [
    TENANT,
    `apiVersion: v1\nkind: list\nitems: [${JSON.stringify(parse(TENANT))}]`,
    3,
    /make this a List: set kind: List/,
  ],
  "until inside a reason": ["      until:", "      reason: >\n        launch\n        until:", 12, /never expires/],
  "two owners with a comma": ["spec:", "spec:\n  owners:\n    - ann, bo", 7, /each owner in its own list item/],
  "two owners with a space": ["spec:", 'spec:\n  owners: ["@ann @bo"]', 6, /each owner in its own list item/],
  "an owner indented too far": [
    "spec:",
    "spec:\n  owners:\n    - ann\n      - bo",
    7,
    /"ann - bo" would be read as one/,
  ],
  "a waiver's namespace inside its reason": [
    "spec:",
    "spec:\n  waivers:\n    - code: expired\n      reason: >\n        launch\n        namespace: a",
    8,
    /namespace is read as part of the reason/,
  ],
  "a point between thousands": ["pods: 10", "pods: 10.000", 8, /would be read as 10, not 10000/],
  "a comma between thousands": ["pods: 10", "pods: 10,000", 8, /write 10000$/],
  "an abbreviated key": ["cpu: 1.50", "requests.mem: 1Gi", 7, /did you mean "requests.memory"/],
  "two merge keys": ["pods: 10", "<<: {pods: 10}\n    <<: {pods: 12}", 9, /"<<" is given twice/],
  "a line separator that ends a comment": ["    pods: 10", "    # more\u2028    pods: 10", 8, /U\+2028/],
  "four dashes between documents": ["spec:", "----\nspec:", 5, /exactly three dashes/],
  "a comment as in JavaScript": ["spec:", "// ours\nspec:", 5, /does not start a comment/],
  "a Git LFS pointer": [
    TENANT,
    "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
    1,
    /Git LFS pointer/,
  ],
};
for (const [name, [from, to, line, message]] of Object.entries(MISTAKES)) {
  Deno.test(`a mistake is reported at its line: ${name}`, async () => {
    const { errors } = await runGate({
      "tenants/team.yaml": `# one\n---\n${TENANT.replace(from, to)}`.slice(name.includes("LFS") ? 10 : 0),
    });
    only(errors, { code: "invalid", file: "tenants/team.yaml", line: name.includes("LFS") ? line : line + 2, message });
    assert.equal(errors.length, 1, JSON.stringify(errors));
  });
}

Deno.test("mistakes in the settings, and no tenants at all, are errors", async () => {
  const cases = [
    [{ "allot.yaml": "shard: 2\n" }, /did you mean "shards"/],
    [{ "allot.yaml": "protectedNamespaces:\n  - argocd\n    - kube-*\n" }, /one namespace's name.*argocd - kube/],
    [{ "allot.yaml": "protectedNamespaces:\n  - kube-*, argocd\n" }, /one namespace's name/],
    [{ "allot.yaml": "watcher: yes\n" }, /true or false/],
    [{ "allot.yaml": "maxSnapshotAge: 3 fortnights\n" }, /not a duration/],
    [{ "allot.yaml": "sources: [tenants, tenents]\n" }, /tenents does not exist/],
    [{ "tenants/other.ymal": TENANT }, /other.ymal is not read/],
    [{ "tenants/other.yaml.txt": TENANT }, /other.yaml.txt is not read/],
    [{ "tenants/other": TENANT }, /other is not read: rename/],
    [{ "tenants/other.txt": TENANT }, /other.txt is not read/],
    [{ "tenants/other,yaml": TENANT }, /other,yaml is not read/],
    [{ "tenants/other.jsonc": JSON.stringify(parse(TENANT), null, 2) }, /other.jsonc is not read/],
    [{ "tenant/other.yaml": TENANT }, /other.yaml is not read: move it to tenants/],
    [{ "policy/deep/other.yaml": TENANT }, /other.yaml is not read: move it to policies/],
    [{ "other.yaml": TENANT }, /^other.yaml is not read: move it to a folder that is read/],
    [{ "other.json": JSON.stringify(parse(TENANT)), "allot.yaml": "sources: [tenants]\n" }, /^other.json is not read/],
    [{ "tenants/allot.yaml": "shards: 2\n" }, /one folder up/],
    [{ "allot.yaml.txt": "shards: 2\n" }, /rename this file/],
    [{ "allot.yaml": "output: ~/out\n" }, /does not expand ~/],
    [{ "allot.yml": "shards: 2\n" }, /rename this file/],
    [{ "tenants/team.yaml": "# nothing\n" }, /no Tenant is declared/],
  ];
  for (const [files, message] of cases) {
    only((await runGate({ "tenants/team.yaml": TENANT, ...files })).errors, { code: "invalid", message });
  }
});

Deno.test("output, snapshots and other tools' files may lie beside allot.yaml", async () => {
  const files = { "tenants/team.yaml": TENANT, "allot.yaml": "watcher: true\n" };
  const { verdict } = await runGate(files, { destination: "stream" });
  assert.match(asYaml(verdict.manifests), /^kind: Tenant$/m);
  const healthChecks = [{ apiVersion: "allot.dev/v1alpha1", kind: "Tenant", name: "team" }];
  const { errors } = await runGate({
    ...files,
    "out.yaml": asYaml(verdict.manifests),
    "out.json": asJson(verdict.manifests),
    "usage.json": snapshot({}, { apiVersion: "allot.dev/v1alpha1", kind: "Snapshot" }, parse(TENANT)),
    "flux.yaml": { apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", spec: { healthChecks } },
    "team.BACKUP.1234.yaml": TENANT,
  });
  assert.deepEqual(errors, []);
});

Deno.test("sources may choose one of the files beside allot.yaml", async () => {
  const { errors } = await runGate({ "allot.yaml": "sources: [a.yaml]\n", "a.yaml": TENANT, "b.yaml": TENANT });
  assert.deepEqual(errors, []);
});

const BAD_SNAPSHOTS = {
  "empty": ["\n", /is empty/],
  "kubectl's table": [
    "NAMESPACE   NAME    REQUEST      LIMIT   AGE\na           allot   pods: 1/3            4d\n",
    /kubectl's table.*-o json/,
  ],
  "kubectl's error": [
    'Error from server (Forbidden): resourcequotas is forbidden: User "x" cannot list\n',
    /message from kubectl.*Forbidden/,
  ],
  "followed by kubectl's error": [
    `${USAGE}\nError from server (Forbidden): nodes is forbidden\n`,
    /message from kubectl.*Forbidden/,
  ],
  "the server's refusal": ['{"kind":"Status","message":"Unauthorized"}', /refused the request/],
  "two outputs on one line": ['{"kind":"List","items":[]}'.repeat(2), /:1:27: .*put a line break/],
  "pasted with its prompt": [`$ kubectl get quota -A -o yaml\n${YAML_USAGE}`, /:1:1: .*shell's prompt/],
  "JSON cut short": [USAGE.slice(0, 300), /cut short/],
  "YAML cut short": [YAML_USAGE.slice(0, YAML_USAGE.lastIndexOf("  - apiVersion")), /cut short/],
  "YAML cut in its last line": [YAML_USAGE.slice(0, -3), /cut short/],
  "YAML cut inside a quantity": [YAML_USAGE.slice(0, YAML_USAGE.lastIndexOf('"')), /cut short/],
  "one quota cut after a key": [
    "kind: ResourceQuota\nmetadata: {namespace: a}\nstatus:\n  used:\n    pods",
    /cut short/,
  ],
  "JSON cut short, and then YAML": [`${USAGE.slice(0, USAGE.lastIndexOf("]"))}\n${YAML_USAGE}`, /cut short/],
  "YAML cut short, and then JSON": [YAML_USAGE.slice(0, YAML_USAGE.lastIndexOf("  - apiVersion")) + USAGE, /cut short/],
  "wrong in YAML that follows JSON": ['{"kind":"List","items":[]}\napiVersion: v1\n\titems: []\n', /:3:1: .*tab/],
  "wrong in JSON that follows YAML": [
    'apiVersion: v1\nkind: List\nitems: []\n{"kind" "List"}',
    /:4:9: .*not valid JSON/,
  ],
  "a Git LFS pointer": ["version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", /Git LFS pointer/],
  "of other objects": ['{"kind":"List","items":[{"kind":"Pod"}]}', /holds a Pod, but no ResourceQuota/],
  "wrong in a quantity": [USAGE.replace('"1"', '"one"'), /ResourceQuota a\/allot, pods/],
};
for (const [name, [usage, message]] of Object.entries(BAD_SNAPSHOTS)) {
  Deno.test(`a snapshot that is ${name} is refused`, () =>
    assert.rejects(runGate({ "tenants/team.yaml": TENANT }, { usage }), { name: "Failure", message }));
}

Deno.test("a document too long for the strict parser gives the same output and the same errors", async () => {
  const long = `${TENANT}${"# a line of comment\n".repeat(STRICT_LENGTH / 16)}`;
  const quotasOf = async (text) =>
    asYaml((await runGate({ "tenants/t.yaml": text }, { destination: "stream" })).verdict.manifests);
  assert.equal(await quotasOf(long), await quotasOf(TENANT));
  const { errors } = await runGate({
    "tenants/t.yaml": long.replace("  grants:", '  owners:\n  - "x" weight: 2\n  grants:'),
  });
  only(errors, { code: "invalid", line: 11, column: 9, message: /start a new line before this key/ });
  const escaped = await runGate({ "tenants/t.yaml": long.replace("pods: 10", 'pods: "1\\\n\n      0"') });
  only(escaped.errors, { code: "invalid", line: 8, column: 13, message: /parsers disagree/ });
  for (
    const mistake of ["    pods: 10\n    pods: 11", "\tpods: 10", "    pods: {a: 1,000}", "    <<: {}\n    <<: {}"]
  ) {
    const findingsOf = async (text) =>
      (await runGate({ "tenants/t.yaml": text.replace("    pods: 10", mistake) })).errors;
    const expected = await findingsOf(TENANT);
    assert.notEqual(expected.length, 0, mistake);
    assert.deepEqual(await findingsOf(long), expected);
  }
});

Deno.test("other tools' files, and their references to a Tenant, are ignored", async () => {
  const owner = { apiVersion: "allot.dev/v1alpha1", kind: "Tenant", name: "team" };
  const { ok } = await runGate({
    "tenants/team.yaml": `${TENANT}---\n${stringify({ apiVersion: "example.com/v1", kind: "Link", targets: [owner] })}`,
    "tenants/kustomization.yaml": "resources: [team.yaml]\n",
  });
  assert.ok(ok);
});
