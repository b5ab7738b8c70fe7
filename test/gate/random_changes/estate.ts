/** Random estates as plain documents, and the way to load one without a disk. */
import { MemoryStore } from "../../../src/input/files/memory_store.ts";
import { Source } from "../../../src/input/files/source.ts";
import { loadRepository } from "../../../src/input/repository.ts";
import { document } from "../../support/folder.ts";
import type { Seeded } from "../../support/seeded.ts";

export const KEYS = ["pods", "requests.cpu", "limits.cpu", "pods@batch"];
export const NOW = Date.UTC(2027, 0, 10);
/** The first has passed. A grant stays in force until it is removed. */
export const DATES = ["2026-06-01", "2027-06-01", "2028-06-01"];
/** Namespaces that exist in the cluster, and that no base declares by name. */
export const UNDECLARED = { monitoring: { team: "ops" }, "preview-1": { team: "a" }, "preview-2": { team: "b" } };
/** The name of a ResourceQuota and a LimitRange that somebody else keeps in every namespace. */
export const FOREIGN_NAME = "legacy";

export const ofKind = (estate, kind) => estate.documents.filter((each) => each.kind === kind);
export const tenantNamed = (estate, name) => ofKind(estate, "Tenant").find(({ metadata }) => metadata.name === name);

/** A tenant and its ancestors, nearest first. An edit may have made a cycle. */
export function chainOf(estate, tenant) {
  const chain = new Set();
  for (let each = tenant; each && !chain.has(each); each = tenantNamed(estate, each.spec.parent)) chain.add(each);
  return [...chain];
}

export const subtreeOf = (estate, top) =>
  ofKind(estate, "Tenant").filter((each) => chainOf(estate, each).includes(top));

/** Amounts shrink with depth, so that most trees are not overcommitted. A namespace has depth Infinity. */
export const amountAt = (random: Seeded, depth) => random.int(4, 8) * ([600, 80, 12, 3][depth] ?? 1);

function memberFields(random: Seeded, depth, budgetChance) {
  const amounts = (chance, factor) =>
    Object.fromEntries(KEYS.filter(() => random.chance(chance)).map((key) => [key, amountAt(random, depth) * factor]));
  const [budget, ceiling] = [amounts(budgetChance, 1), amounts(0.25, 2)];
  const granted = Object.keys({ ...budget, ...ceiling });
  const grant = () => ({
    add: { [random.pick(granted)]: random.int(1, 9) },
    until: random.pick([...DATES, undefined]),
  });
  const defaults = () => ({
    limits: { cpu: "20m" },
    ...random.pick([
      { max: { cpu: `${random.int(2, 8)}00m` } },
      { max: { cpu: "500m" }, podMax: { cpu: "900m" }, claimMax: { storage: "5Gi" } },
      { maxLimitRequestRatio: { cpu: 4 }, podMaxLimitRequestRatio: { cpu: 4 } },
      { min: { cpu: "5m" }, podMin: { cpu: "5m" }, claimMin: { storage: "2Gi" } },
    ]),
  });
  return {
    budget,
    ceiling,
    ...(granted.length > 0 && random.chance(0.35) && { grants: random.times(1, 2, grant) }),
    ...(random.chance(0.2) && { weight: random.int(1, 4) }),
    ...(random.chance(depth === 0 ? 0.7 : 0.12) && { defaults: random.chance(0.1) ? {} : defaults() }),
    ...(random.chance(0.08) && depth > 1 && { profile: random.pick(["tiny", "bounded"]) }),
  };
}

/** `team` names a tenant below the root, which `@team` owns. With `isBudgeted` it has a budget for every key. */
export function randomEstate(random: Seeded, isBudgeted) {
  const hasPools = random.chance(0.4);
  const count = random.int(3, 6);
  const team = `t${random.int(1, Math.min(count - 1, 2))}`;
  const depths = [];
  const tenants = Array.from({ length: count }, (_, i) => {
    const name = `t${i}`;
    const parent = random.pick(depths.flatMap((depth, j) => depth < 3 ? [j] : []));
    const depth = depths[i] = i === 0 ? 0 : depths[parent] + 1;
    const sharing = hasPools && random.chance(0.3) ? random.pick(["Split", "Shared", "Leased"]) : undefined;
    const namespace = (n) => ({ name: `${name}-${n}`, ...memberFields(random, Infinity, random.pick([0, 0.3, 0.9])) });
    const waiver = { code: random.pick(["check-failed", "below-usage"]), until: DATES[1], reason: "for now" };
    return document("Tenant", name, {
      parent: i === 0 ? undefined : `t${parent}`,
      ...memberFields(random, depth, name === team && isBudgeted ? 1 : random.pick([0, 0.5, 1])),
      owners: name === team ? ["@team"] : i === 0 || random.chance(0.7) ? [`@${name}`] : [],
      sharing,
      namespaces: random.times(i === 0 ? 0 : 1, 2, namespace),
      ...(/Shared|Leased/.test(sharing) && random.chance(0.5) &&
        { namespaceSelectors: [{ matchLabels: { team: random.pick(["a", "b"]) } }] }),
      ...(random.chance(0.12) && { ratios: { cpu: random.int(1, 2) } }),
      ...(random.chance(0.12) && { namespaceProfile: random.pick(["tiny", "bounded"]) }),
      ...(random.chance(0.3) && { checks: [random.pick(["labelled", "finance"])] }),
      ...(random.chance(0.15) && { capacity: [{ class: "metal", percent: 80, resources: ["pods"] }] }),
      ...(random.chance(0.15) && { waivers: [waiver] }),
    }, { labels: { cost: "1" } });
  });
  const policies = [
    document("Profile", "tiny", { budget: { pods: 2 } }),
    document("Profile", "bounded", {
      ceiling: { pods: 30 },
      defaults: { limits: { cpu: "20m" }, max: { cpu: "400m" } },
    }),
    document("QuotaScope", "batch", {
      scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: ["low"] }] },
    }),
    document("QuotaScope", "unused", { scopes: ["Terminating"] }),
    document("Check", "labelled", {
      params: { label: "cost" },
      rules: [{ expression: "params.label in tenant.metadata.labels" }],
    }),
    document("Check", "finance", { controllerName: "finance.example.com" }),
    document("CapacityClass", "metal", { selector: { matchLabels: { pool: "metal" } } }),
  ];
  // A change that fails for unusable defaults would say nothing about approvals.
  const settings = { watcher: hasPools || random.chance(0.5), severity: { "unusable-defaults": "off" } };
  return { team, estate: copyOf({ settings, documents: [...tenants, ...policies], templates: {} }) };
}

/** Also drops the fields that are undefined. */
export const copyOf = (estate) => JSON.parse(JSON.stringify(estate));

/** A cluster with ample machines, in which the base's namespaces exist and nothing runs. */
export function snapshotOf(estate) {
  const declared = ofKind(estate, "Tenant").flatMap(({ spec }) => spec.namespaces.map(({ name }) => [name, {}]));
  const object = (kind, metadata, rest) => ({ apiVersion: "v1", kind, metadata, ...rest });
  const batch = ofKind(estate, "QuotaScope")[0].spec;
  const items = [...declared, ...Object.entries(UNDECLARED)].flatMap(([namespace, labels]) => [
    object("Namespace", { name: namespace, labels }, { status: { phase: "Active" } }),
    object("ResourceQuota", { name: FOREIGN_NAME, namespace }, {
      status: { used: { "pods": "0", "requests.cpu": "0", "limits.cpu": "0" } },
    }),
    object("ResourceQuota", { name: "other", namespace }, { spec: batch, status: { used: { pods: "0" } } }),
    object("LimitRange", { name: FOREIGN_NAME, namespace }, { spec: { limits: [] } }),
  ]);
  const machine = object("Node", { name: "big", labels: { pool: "metal" } }, {
    status: { allocatable: { pods: "1M", cpu: "900k" }, conditions: [{ type: "Ready", status: "True" }] },
  });
  return JSON.stringify({ apiVersion: "v1", kind: "List", items: [...items, machine] });
}

/** Each document has a file. As in a real run, one that is the same in `earlier` is shared with it. */
export function loadEstate({ settings, documents, templates }, earlier?) {
  const files = new Map([["allot.yaml", JSON.stringify(settings)], ...Object.entries(templates)]);
  for (const document of documents) {
    let stem = `tenants/${document.kind}-${document.metadata.name}`;
    while (files.has(`${stem}.json`)) stem += "+";
    files.set(`${stem}.json`, JSON.stringify(document));
  }
  const isUnchanged = (path) => earlier.files.get(path).text === files.get(path);
  return loadRepository(new Source(new MemoryStore(files), ""), earlier && { repository: earlier, isUnchanged });
}
