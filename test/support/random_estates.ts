/** Random repositories that use every field of the schema, and random edits to them. */
import { document } from "./folder.ts";
import type { Seeded } from "./seeded.ts";

/** Some of the entries, in a random order. */
function some(random: Seeded, items: readonly unknown[]) {
  return items.filter(() => random.chance(0.6)).map((item) => [random.next(), item]).sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

/** Some of the keys in a random order, each with one of its values. */
function mapping(random: Seeded, choices: Record<string, readonly unknown[]>) {
  return Object.fromEntries(some(random, Object.entries(choices)).map(([key, values]) => [key, random.pick(values)]));
}

const oneOf = (...values: unknown[]) => (random: Seeded) => structuredClone(random.pick(values));
const someOf = (...values: unknown[]) => (random: Seeded) => structuredClone(some(random, values));
const mappingOf = (choices) => (random: Seeded) => mapping(random, choices);

const WAIVERS = someOf(
  { code: "zero-share", reason: "a" },
  { code: "needs-defaults", reason: "b", until: "2099-01-01" },
  { code: "below-usage", reason: "c", resource: "pods" },
);

/** Each bound is far from the next, so that the API server would accept any choice of them. */
const DEFAULTS = {
  min: { cpu: ["1m", "2m"], memory: ["1Mi", "1048576"] },
  requests: { cpu: ["10m", "20m"], memory: ["16Mi", "32Mi"] },
  limits: { cpu: ["100m", "200m"], memory: ["1Gi", "1073741824", "2Gi"] },
  max: { cpu: [4, 8] },
  maxLimitRequestRatio: { cpu: [50, 60] },
  podMin: { cpu: ["1m", "2m"] },
  podMax: { cpu: [16, 32] },
  podMaxLimitRequestRatio: { cpu: [50, 60] },
  claimMin: { storage: ["1Gi", "2Gi"] },
  claimMax: { storage: ["1Ti", "2Ti"] },
};

const PROFILE = {
  budget: mappingOf({ "pods": [4, 8], "limits.cpu": [4, 6], "memory": ["1Gi", "1073741824"], "pods@batch": [1, 2] }),
  ceiling: mappingOf({ "pods": [40, 80], "memory": ["8Gi", "8589934592"], "pods@terminating": [5, 6] }),
  defaults: (random: Seeded) =>
    Object.fromEntries(
      some(random, Object.entries(DEFAULTS)).slice(0, random.int(0, 3)).map(([field, choices]) => [
        field,
        mapping(random, choices),
      ]),
    ),
};

const MEMBER = {
  ...PROFILE,
  profile: oneOf("one", "two", "small"),
  weight: oneOf(1, 2, 3),
  grants: someOf({ add: { pods: 2 } }, { add: { pods: 3 }, until: "2099-01-01", reason: "launch" }),
  quotaName: oneOf("quota", "compute", "team"),
  formerQuotaNames: someOf("allot", "quota", "old@batch"),
  limitRangeName: oneOf("limits", "bounds", "range"),
  scopedQuotaNames: mappingOf({ batch: ["jobs", "allot-batch"], terminating: ["short"] }),
};

const METADATA = {
  labels: mappingOf({ team: ["a", "b"], tier: ["gold"], zone: ["1"] }),
  annotations: mappingOf({ note: ["x", "y"], link: ["z"] }),
};

/** A random value for each field, by the kind of its document. A tenant's `parent` and `namespaces` are structure. */
const FIELDS = {
  Tenant: {
    ...MEMBER,
    ...METADATA,
    sharing: oneOf("Split", "Shared", "Leased"),
    ratios: mappingOf({ cpu: [1, 2] }),
    overcommit: mappingOf({ pods: [1, 2] }),
    namespaceProfile: oneOf("one", "two"),
    namespaceSelectors: someOf({ matchLabels: { preview: "a" } }, { matchLabels: { preview: "b" } }),
    owners: someOf("@a", "@b", "@c"),
    checks: someOf("own", "max-step"),
    capacity: someOf({ class: "any", percent: 150 }, { class: "metal" }),
    waivers: WAIVERS,
  },
  namespace: MEMBER,
  Profile: PROFILE,
  QuotaScope: {
    scopes: oneOf(["NotBestEffort"], ["NotTerminating"]),
    scopeSelector: oneOf(
      ...["low", "high"].map((value) => ({
        matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: [value] }],
      })),
    ),
  },
  Check: {
    rules: oneOf([{ expression: "true" }], [{ expression: "1 < 2", message: "no" }]),
    params: mappingOf({ most: [1, 2], least: [0] }),
    controllerName: oneOf("finance", "legal"),
  },
  CapacityClass: {
    source: oneOf("Node", "Server"),
    selector: oneOf({ matchLabels: { pool: "a" } }, { matchLabels: { pool: "b" } }),
    qualifiers: someOf({ architecture: "arm64" }, { minAllocatable: { cpu: 8 } }),
  },
  settings: {
    sources: oneOf(["tenants", "policies"], ["policies", "tenants"], ["tenants", "policies/all.yaml"]),
    snapshot: oneOf("a.json", "b.json"),
    history: oneOf("past", "history.json"),
    prices: oneOf(...[1, 2].map((pods) => ({ currency: "USD", monthly: { pods } }))),
    base: oneOf("main", "trunk"),
    output: oneOf("out", "rendered"),
    maxSnapshotAge: oneOf("25h", "7d"),
    cluster: oneOf("prod", "test"),
    shards: oneOf(1, 2, 3),
    resharding: oneOf(true, false),
    createNamespaces: oneOf(true, false),
    watcher: oneOf(true, true, false),
    protectedNamespaces: someOf("kube-*", "vault"),
    severity: mappingOf({ "zero-share": ["off", "error"] }),
    waivers: WAIVERS,
  },
  templates: {
    "extra.yaml.hbs": oneOf(
      configMap("{{tenant.root}} {{tenant.parent}} {{tenant.sharing}} {{#each tenant.owners}}{{this}}{{/each}}"),
      configMap("{{#each tenant.labels}}{{@key}}{{this}}{{/each}} {{#each tenant.annotations}}{{this}}{{/each}}"),
      configMap(
        "{{#if limitRange}}{{#each limitRange.spec.limits}}{{#each this}}{{#each this}}{{@key}}{{/each}}{{/each}}{{/each}}{{/if}}",
      ),
    ),
  },
};

function configMap(text: string): string {
  return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: about\n  namespace: {{yaml namespace}}\n" +
    `data:\n  text: "${text}"\n`;
}

function draw(random: Seeded, kind: string, probability: number) {
  const fields = Object.entries(FIELDS[kind]).filter(() => random.chance(probability));
  return Object.fromEntries(fields.map(([field, make]) => [field, make(random)]));
}

/** The fields of every document, by kind and name. Some estates are invalid, such as one with a grant but no budget. */
export function randomEstate(random: Seeded) {
  const member = (kind: string) => withGrantable(draw(random, kind, 0.2));
  const tenants = random.times(1, 4, (i) => {
    const namespaces = random.times(i === 0 ? 1 : 0, 2, (n) => ({ name: `n${i}-${n}`, ...member("namespace") }));
    const { namespaceSelectors, ...fields } = member("Tenant");
    // Most roots have limits and defaults, so that most namespaces have objects for an edit to change.
    const usual = i === 0 && random.chance(0.8) && {
      budget: { "pods": 40, "pods@batch": 20 },
      defaults: { max: { cpu: 4 } },
    };
    const pool = namespaceSelectors && { namespaceSelectors, sharing: "Shared" };
    return [`t${i}`, {
      ...usual,
      ...fields,
      ...pool,
      ...(i > 0 && { parent: `t${random.int(0, i - 1)}` }),
      namespaces,
    }];
  });
  return {
    Tenant: Object.fromEntries(tenants),
    Profile: { one: draw(random, "Profile", 0.6), two: draw(random, "Profile", 0.6) },
    QuotaScope: { batch: { scopes: ["NotBestEffort"], ...draw(random, "QuotaScope", 0.5) } },
    Check: { own: random.pick([{ rules: [{ expression: "true" }] }, { controllerName: "audit" }]) },
    CapacityClass: { metal: draw(random, "CapacityClass", 0.3) },
    settings: draw(random, "settings", 0.3),
    templates: draw(random, "templates", 0.25),
  };
}

/** A grant needs a budget or a ceiling to add to. */
function withGrantable(fields) {
  return fields.grants === undefined ? fields : { ...fields, ceiling: { pods: 90, ...fields.ceiling } };
}

function holdersOf(estate, kind: string) {
  if (kind === "namespace") return Object.values(estate.Tenant).flatMap(({ namespaces }) => namespaces);
  return kind === "settings" || kind === "templates" ? [estate[kind]] : Object.values(estate[kind]);
}

function reversed(value) {
  if (Array.isArray(value)) return value.toReversed();
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, reversed(part)]).reverse());
}

/** Sets, removes or reorders one field of one document. */
function fieldEdit(kind: string, field: string) {
  return (estate, random: Seeded) => {
    const holders = holdersOf(estate, kind);
    const having = holders.filter((holder) => field in holder);
    const holder = random.pick(having.length > 0 && random.chance(0.7) ? having : holders) ?? {};
    if (field in holder && random.chance(0.2)) delete holder[field];
    else if (typeof holder[field] === "object" && random.chance(0.4)) holder[field] = reversed(holder[field]);
    else holder[field] = FIELDS[kind][field](random);
  };
}

const tenantName = (estate, random: Seeded) => random.pick(Object.keys(estate.Tenant));
const tenant = (estate, random: Seeded) => estate.Tenant[tenantName(estate, random)];

/** Edits by name. Each changes the estate in place, and may leave it as it was. */
export const EDITS = {
  ...Object.fromEntries(
    Object.entries(FIELDS).flatMap(([kind, fields]) =>
      Object.keys(fields).map((field) => [`${kind}.${field}`, fieldEdit(kind, field)])
    ),
  ),
  "Tenant.parent": (estate, random) => {
    tenant(estate, random).parent = random.chance(0.2) ? undefined : tenantName(estate, random);
  },
  "Tenant.namespaces": (estate, random) => {
    const { namespaces } = tenant(estate, random);
    if (random.chance(0.5)) namespaces.pop();
    else namespaces.push({ name: "fresh" });
  },
  "namespace.name": (estate, random) => {
    (random.pick(holdersOf(estate, "namespace")) ?? {}).name = "other";
  },
  "move a namespace": (estate, random) => {
    const moved = tenant(estate, random).namespaces.splice(0, 1);
    tenant(estate, random).namespaces.push(...moved);
  },
  "add a tenant": (estate, random) => {
    estate.Tenant.added = { parent: tenantName(estate, random), namespaces: [], ...draw(random, "Tenant", 0.2) };
  },
  "remove a tenant": (estate, random) => {
    delete estate.Tenant[tenantName(estate, random)];
  },
  "rename a tenant": (estate, random) => {
    const name = tenantName(estate, random);
    estate.Tenant[`${name}-renamed`] = estate.Tenant[name];
    delete estate.Tenant[name];
    for (const each of Object.values(estate.Tenant)) if (each.parent === name) each.parent = `${name}-renamed`;
  },
  "repeat an inherited value": (estate, random) => {
    const child = tenant(estate, random);
    const field = random.pick(["defaults", "checks", "quotaName", "scopedQuotaNames", "sharing"]);
    child[field] ??= estate.Tenant[child.parent]?.[field];
  },
  "respell every amount": (estate) => {
    const text = JSON.stringify(estate.Tenant).replaceAll('"1Gi"', '"1073741824"').replaceAll('"8Gi"', '"8589934592"');
    estate.Tenant = JSON.parse(text);
  },
  "declare a built-in policy again": (estate) => {
    estate.QuotaScope["best-effort"] = { scopes: ["BestEffort"] };
  },
};

/** The text of each file, by its path. */
export function filesOf({ settings, templates, Tenant, ...policies }): Record<string, string> {
  const policyDocuments = Object.entries(policies).flatMap(([kind, specs]) =>
    Object.entries(specs).map(([name, spec]) => JSON.stringify(document(kind, name, spec)))
  );
  return Object.fromEntries([
    ["allot.yaml", JSON.stringify(settings)],
    ["policies/all.yaml", policyDocuments.join("\n---\n")],
    ...Object.entries(templates).map(([name, text]) => [`templates/${name}`, text]),
    ...Object.entries(Tenant).map(([name, { labels, annotations, ...spec }]) => [
      `tenants/${name}.yaml`,
      JSON.stringify(document("Tenant", name, spec, { labels, annotations })),
    ]),
  ]);
}
