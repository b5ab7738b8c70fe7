/** Random edits to an estate. Each changes it in place. The result may be invalid, or the same as before. */
import { documentSchema, SETTINGS } from "../../../src/input/schema/schema.ts";
import { KINDS } from "../../../src/model/kinds.ts";
import { document } from "../../support/folder.ts";
import type { Seeded } from "../../support/seeded.ts";
import { amountAt, chainOf, DATES, FOREIGN_NAME, KEYS, ofKind, subtreeOf, tenantNamed } from "./estate.ts";

const SCHEMAS = {
  ...Object.fromEntries(KINDS.map((kind) => {
    const { metadata, spec } = documentSchema(kind).properties;
    return [kind, { properties: { metadata, spec } }];
  })),
  Settings: SETTINGS,
};

const isListOfMappings = ({ items }) => items?.properties !== undefined;

function fieldsOf(schema, path) {
  const { properties } = isListOfMappings(schema) ? schema.items : schema;
  if (properties === undefined) return [path];
  return Object.entries(properties).flatMap(([name, each]) => fieldsOf(each, `${path}.${name}`));
}

/** Every field of the schema that has no named fields within it, such as `Tenant.spec.grants.until`. */
export const FIELDS = Object.entries(SCHEMAS).flatMap(([kind, schema]) => fieldsOf(schema, kind));

// A value is drawn by a function of `{ random, estate, depth, old }`, where `old` is the field's value so far.
const oneOf = (...values) => ({ random }) => structuredClone(random.pick(values));
const within = (prefix, values) =>
  Object.fromEntries(Object.entries(values).map(([field, value]) => [`${prefix}.${field}`, value]));

/** Sets or removes one entry of a mapping. */
const entry = (keys, value) => (context) => {
  const key = context.random.pick([...keys, ...Object.keys(context.old ?? {})]);
  const { [key]: old, ...rest } = context.old ?? {};
  return old !== undefined && context.random.chance(0.25) ? rest : { ...rest, [key]: value({ ...context, old }) };
};

const amount = ({ random, depth, old }) =>
  old !== undefined && random.chance(0.7) ? Math.max(0, old + random.int(-4, 4)) : amountAt(random, depth);
const cpu = (...values) => entry(["cpu"], oneOf(...values));
const storage = entry(["storage"], oneOf("1Gi", "3Gi", "9Gi"));
const tenantName = ({ random, estate }) => random.pick(ofKind(estate, "Tenant")).metadata.name;
const namespaceName = ({ random, estate }) => `${tenantName({ random, estate })}-0`;
const profileName = oneOf("tiny", "bounded");
const objectName = oneOf("mine", FOREIGN_NAME);
const text = oneOf("one", "another");

const PROFILE = {
  budget: entry(KEYS, amount),
  ceiling: entry(KEYS, (context) => amount(context) * (context.old === undefined ? 2 : 1)),
  ...within("defaults", {
    requests: cpu("10m", "15m"),
    limits: cpu("20m", "30m"),
    min: cpu("1m", "9m"),
    max: cpu("100m", "450m", "900m"),
    maxLimitRequestRatio: cpu(2, 8),
    podMin: cpu("1m", "9m"),
    podMax: cpu("800m", "950m"),
    podMaxLimitRequestRatio: cpu(2, 8),
    claimMin: storage,
    claimMax: storage,
  }),
};
const MEMBER = {
  ...PROFILE,
  profile: profileName,
  weight: oneOf(1, 2, 5),
  ...within("grants", { add: entry(KEYS, oneOf(1, 4, 12)), until: oneOf(...DATES), reason: text }),
  quotaName: objectName,
  formerQuotaNames: oneOf(["allot"], [FOREIGN_NAME], [`${FOREIGN_NAME}@batch`], []),
  limitRangeName: objectName,
  scopedQuotaNames: entry(["batch"], oneOf("mine-batch", FOREIGN_NAME)),
};
const WAIVER = {
  code: oneOf("check-failed", "check-pending", "exceeds-capacity", "needs-approval", "limit-removed", "needs-watcher"),
  namespace: namespaceName,
  resource: oneOf(...KEYS),
  until: oneOf(...DATES),
  reason: text,
};
const SELECTOR = {
  matchLabels: entry(["team"], oneOf("a", "b", "ops")),
  ...within("matchExpressions", {
    key: oneOf("team", "tier"),
    operator: oneOf("In", "NotIn", "Exists"),
    values: oneOf(["a"], ["a", "ops"]),
  }),
};
const METADATA = { name: oneOf("renamed"), labels: entry(["cost", "tier"], text), annotations: entry(["note"], text) };

/** How to draw a value for each of `FIELDS`. */
export const VALUES = {
  ...Object.assign({}, ...KINDS.map((kind) => within(`${kind}.metadata`, METADATA))),
  ...within("Tenant.spec", {
    parent: tenantName,
    ...MEMBER,
    sharing: oneOf("Split", "Shared", "Leased"),
    ...within("ratios", { "cpu": oneOf(1, 2, 4), "memory": oneOf(1, 2), "ephemeral-storage": oneOf(1, 2) }),
    overcommit: entry(KEYS, oneOf(1, 1.5, 3)),
    namespaceProfile: profileName,
    ...within("namespaces", { name: oneOf("fresh", "monitoring", "preview-1"), ...MEMBER }),
    ...within("namespaceSelectors", SELECTOR),
    owners: oneOf([], ["@team"], ["@team", "@friend"]),
    checks: oneOf([], ["labelled"], ["finance"], ["labelled", "finance"]),
    ...within("capacity", {
      class: oneOf("metal", "any"),
      percent: oneOf(50, 100),
      resources: oneOf(["pods"], ["requests.cpu"]),
    }),
    ...within("waivers", WAIVER),
  }),
  ...within("Profile.spec", PROFILE),
  ...within("QuotaScope.spec", {
    scopes: oneOf(["Terminating"], ["NotBestEffort"]),
    ...within("scopeSelector.matchExpressions", {
      scopeName: oneOf("PriorityClass", "Terminating"),
      operator: oneOf("In", "NotIn", "Exists"),
      values: oneOf(["high"], ["low", "high"]),
    }),
  }),
  ...within("Check.spec", {
    ...within("rules", { expression: oneOf("true"), message: text, messageExpression: oneOf('"no"') }),
    params: entry(["label"], oneOf("cost", "tier")),
    controllerName: oneOf("team.example.com"),
  }),
  ...within("CapacityClass.spec", {
    source: oneOf("Node", "Server"),
    ...within("selector", SELECTOR),
    ...within("qualifiers", {
      architecture: oneOf("arm64"),
      minAllocatable: cpu(2, 4),
      ...within("selector", SELECTOR),
      hardware: oneOf({ system: { manufacturer: "acme" } }),
    }),
  }),
  ...within("Settings", {
    sources: oneOf(["tenants"]),
    snapshot: oneOf("usage.json"),
    history: oneOf("history.json"),
    base: oneOf("HEAD"),
    output: oneOf("out"),
    maxSnapshotAge: oneOf("900d"),
    cluster: text,
    shards: oneOf(2, 3),
    resharding: oneOf(true),
    createNamespaces: oneOf(true),
    watcher: oneOf(true, false),
    protectedNamespaces: oneOf([], ["argocd"]),
    severity: entry(["needs-approval", "check-failed", "limit-removed"], oneOf("off", "warning")),
    ...within("waivers", WAIVER),
    "prices.currency": oneOf("USD", "EUR"),
    "prices.monthly": entry(KEYS, oneOf(0, 23)),
  }),
};

/** Mostly the team's own tenant, or one below it, because few edits elsewhere can pass. */
function someTenant(random: Seeded, estate, team) {
  const top = tenantNamed(estate, team);
  if (top === undefined || random.chance(0.15)) return random.pick(ofKind(estate, "Tenant"));
  return random.chance(0.4) ? top : random.pick(subtreeOf(estate, top));
}

/** Sets a field of some document. Now and then it removes or empties the field, or something that holds it. */
export function editField(random: Seeded, estate, team, field) {
  const [kind, ...steps] = field.split(".");
  let holder = kind === "Settings"
    ? estate.settings
    : kind === "Tenant"
    ? someTenant(random, estate, team)
    : random.pick(ofKind(estate, kind));
  const depth = kind === "Tenant" && steps[1] !== "namespaces" ? chainOf(estate, holder).length - 1 : Infinity;
  const draw = (path, old) => VALUES[path]({ random, estate, depth, old });
  // Fields that are invalid without another field.
  if (field === "Settings.prices.monthly") holder.prices ??= { currency: "USD" };
  if (field.endsWith("qualifiers.hardware")) holder.spec.source = "Server";
  if (steps[1] === "namespaceSelectors" && random.chance(0.3)) holder.spec.sharing = "Shared";
  let [schema, path] = [SCHEMAS[kind], kind];
  for (const step of steps) {
    [schema, path] = [schema.properties[step], `${path}.${step}`];
    const isRemovable = holder[step] !== undefined && !["metadata", "spec", "namespaces", "name"].includes(step);
    if (isRemovable && random.chance(0.15)) return void delete holder[step];
    if (step === "defaults" && random.chance(0.15)) return void (holder[step] = {});
    if (path === field) return void (holder[step] = draw(path, holder[step]));
    if (!isListOfMappings(schema)) {
      holder = holder[step] ??= {};
      continue;
    }
    schema = schema.items;
    const items = holder[step] ??= [];
    if (items.length > 0 && random.chance(0.8)) holder = random.pick(items);
    else {
      const names = [...schema.required ?? [], ...step === "matchExpressions" && random.chance(0.6) ? ["values"] : []];
      items.push(holder = Object.fromEntries(names.map((name) => [name, draw(`${path}.${name}`)])));
    }
  }
}

const unusedName = (random: Seeded) => `new-${random.int(0, 9999)}`;
const takeNamespace = (random: Seeded, { spec: { namespaces } }) =>
  namespaces.splice(random.int(0, namespaces.length - 1), 1);

/** Edits that only divide what a tenant has. `pick` returns a tenant, and `top` is the one whose budget is divided. */
export const DIVISIONS = {
  "set a member's budget, ceiling or weight"(random: Seeded, estate, pick, top) {
    const tenant = pick();
    const isNamespace = tenant === top || random.chance(0.5);
    const member = (isNamespace ? random.pick(tenant.spec.namespaces) : tenant.spec) ?? {};
    const field = random.pick(["budget", "ceiling", "weight"]);
    const depth = isNamespace ? Infinity : chainOf(estate, tenant).length - 1;
    member[field] = MEMBER[field]({ random, depth, old: member[field] });
  },
  "add a namespace"(random: Seeded, _estate, pick) {
    const budget = random.chance(0.5) ? undefined : PROFILE.budget({ random, depth: Infinity });
    pick().spec.namespaces.push({ name: unusedName(random), budget });
  },
  "add a tenant"(random: Seeded, estate, pick) {
    const parent = pick();
    const budget = random.chance(0.5) ? undefined : PROFILE.budget({ random, depth: chainOf(estate, parent).length });
    const namespaces = random.chance(0.5) ? takeNamespace(random, parent) : [{ name: unusedName(random) }];
    const spec = { parent: parent.metadata.name, budget, namespaces };
    estate.documents.push(document("Tenant", unusedName(random), spec, { labels: { cost: "1" } }));
  },
  "move a namespace"(random: Seeded, _estate, pick) {
    pick().spec.namespaces.push(...takeNamespace(random, pick()));
  },
};

/** Edits that change several fields at once, or none of the schema's. */
const RESTRUCTURINGS = {
  ...DIVISIONS,
  "turn a grant into budget"(random: Seeded, _estate, pick) {
    const { spec } = pick();
    const member = random.pick([spec, spec, ...spec.namespaces]);
    for (const [key, added] of Object.entries(member.grants?.pop()?.add ?? {})) {
      for (const amounts of [member.budget, member.ceiling]) if (amounts?.[key] !== undefined) amounts[key] += added;
    }
  },
  "remove a namespace"(random: Seeded, _estate, pick) {
    takeNamespace(random, pick());
  },
  "merge a tenant into its parent"(_random, estate, pick) {
    const tenant = pick();
    const parent = tenantNamed(estate, tenant.spec.parent);
    if (parent === undefined || parent === tenant) return;
    parent.spec.namespaces.push(...tenant.spec.namespaces);
    estate.documents.splice(estate.documents.indexOf(tenant), 1);
    reparent(estate, tenant.metadata.name, parent.metadata.name);
  },
  "rename a tenant"(random: Seeded, estate, pick) {
    const { metadata } = pick();
    const name = unusedName(random);
    reparent(estate, metadata.name, name);
    metadata.name = name;
  },
  "put a new tenant above a tenant"(random: Seeded, estate, pick) {
    const [{ spec }, name] = [pick(), unusedName(random)];
    const above = { parent: spec.parent, owners: ["@team"], namespaces: [] };
    estate.documents.push(document("Tenant", name, above, { labels: { cost: "1" } }));
    spec.parent = name;
  },
  "add a template"(_random, estate) {
    estate.templates["templates/note.yaml.hbs"] =
      "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: note\n  namespace: {{yaml namespace}}\n";
  },
};

function reparent(estate, from, to) {
  for (const { spec } of ofKind(estate, "Tenant")) if (spec.parent === from) spec.parent = to;
}

const TENANT_FIELDS = FIELDS.filter((field) => field.startsWith("Tenant."));
const CAPACITY_FIELDS = FIELDS.filter((field) =>
  /budget|ceiling|weight|grants|sharing|ratios.cpu|rofile$|\.max$/.test(field)
);

/** Makes one edit of any kind, and returns its name. */
export function editAnything(random: Seeded, estate, team) {
  if (random.chance(0.35)) {
    const name = random.pick(Object.keys(RESTRUCTURINGS));
    RESTRUCTURINGS[name](random, estate, () => someTenant(random, estate, team));
    return name;
  }
  const field = random.pick(random.pick([TENANT_FIELDS, CAPACITY_FIELDS]));
  editField(random, estate, team, field);
  return field;
}
