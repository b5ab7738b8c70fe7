/** If the rendered bytes differ, the plan says why. The oracle is the output folder, rendered twice and read back. */
import assert from "node:assert/strict";
import { loadAll } from "js-yaml";
import { SETTINGS, SPECS } from "../../src/input/schema/schema.ts";
import { layOut } from "../../src/output/layout.ts";
import { renderManifests } from "../../src/output/render_manifests.ts";
import { markdownReport } from "../../src/reports/markdown.ts";
import { planText } from "../../src/reports/text.ts";
import { judgeInMemory } from "../support/in_memory.ts";
import { EDITS, filesOf, randomEstate } from "../support/random_estates.ts";
import { assertEnough, runs } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";

/** Each file of the output with its real path, by a path that has no shard. */
function outputOf(ledger, repository) {
  const { manifests, error } = renderManifests(ledger, repository);
  assert.equal(error?.message, undefined);
  const files = [...layOut(manifests, repository.settings.shards)].map(([path, { text }]) => [
    path.replace(/^shard-\d+\/(?=namespaces)/, ""),
    { path, text },
  ]);
  return new Map(files);
}

const DEFAULTS_FIELDS = {
  Container: { defaultRequest: "requests", default: "limits", min: "min", max: "max" },
  Pod: { min: "podMin", max: "podMax", maxLimitRequestRatio: "podMaxLimitRequestRatio" },
  PersistentVolumeClaim: { min: "claimMin", max: "claimMax" },
};

/** What a namespace's file holds: every limit, default and name, as "field=value". */
function factsOf(text = "") {
  const objects = loadAll(text).filter(Boolean);
  // The quota's copies under its former names follow it.
  const main = objects.find(({ kind, spec }) => kind === "ResourceQuota" && !spec.scopeSelector);
  const facts = objects.flatMap(({ kind, metadata, spec }) => {
    if (kind === "ResourceQuota") {
      const limits = Object.entries(spec.hard).map(([resource, value]) => `${resource}=${value}`);
      return spec === main?.spec ? [...limits, `quotaName=${metadata.name}`] : limits;
    }
    if (kind !== "LimitRange") return [];
    const defaults = spec.limits.flatMap(({ type, ...fields }) =>
      Object.entries(fields).flatMap(([field, amounts]) =>
        Object.entries(amounts).map(([resource, value]) =>
          `defaults.${DEFAULTS_FIELDS[type][field] ?? field}.${resource}=${value}`
        )
      )
    );
    return [...defaults, `limitRangeName=${metadata.name}`];
  });
  return new Set(facts);
}

/** The same facts, as the plan states them for one side. */
function statedFacts(entries, side: "before" | "after") {
  return new Set(
    entries.map((entry) => `${(entry.resource ?? entry.field).replace(/^hard\.|@.*/g, "")}=${entry[side]}`),
  );
}

function assertNamespaceExplained(namespace: string, old, fresh, { changes, edits }): void {
  const own = [...changes, ...edits].filter((entry) => entry.namespace === namespace);
  if (own.some(({ kind }) => kind === "added" || kind === "removed")) return;
  const [was, is] = [factsOf(old?.text), factsOf(fresh?.text)];
  // An object that only one side has brings its name with it, and the plan need not state that name.
  const hasName = (facts, field: string): boolean => [...facts].some((fact) => fact.startsWith(`${field}=`));
  const loneNames = ["quotaName", "limitRangeName"].filter((field) => hasName(was, field) !== hasName(is, field));
  for (const [side, facts] of [["before", was.difference(is)], ["after", is.difference(was)]]) {
    const stated = statedFacts(own, side);
    const unstated = [...facts].filter((fact) => !stated.has(fact) && !loneNames.includes(fact.split("=")[0]));
    assert.deepEqual(unstated, [], `the plan lacks these values of ${namespace} ${side} the change`);
  }
  // Only these edits reach a namespace without naming it, and each leaves its own mark on the file.
  const differs = (read): boolean => read(old ?? { text: "" }) !== read(fresh ?? { text: "" });
  const explainsFromAbove = ({ kind, field, cause, after }): boolean =>
    (kind === "renamed" && fresh?.text.includes(`allot.dev/tenant: ${after}\n`)) ||
    (field === "shards" && old?.text === fresh?.text) ||
    (field === "createNamespaces" && differs(({ text }) => text.includes("kind: Namespace"))) ||
    (/^QuotaScope/.test(cause) && differs(({ text }) => String(text.match(/scopeSelector:(\n {4}.*)+/g))));
  assert.ok(own.length > 0 || edits.some(explainsFromAbove), `nothing explains the namespace ${namespace}`);
}

function assertWatcherObjectExplained(folder: string, name: string, { changes, edits }): void {
  const explains = ({ kind, tenant, field, before, cause }): boolean =>
    field === "watcher" ||
    (folder === "tenants" ? tenant === name || (kind === "renamed" && before === name) : cause?.endsWith(` ${name}`));
  assert.ok([...changes, ...edits].some(explains), `nothing explains the watcher's ${folder}/${name}`);
}

Deno.test("the random edits cover every field of the schema and the settings", () => {
  const schemas = { ...SPECS, namespace: SPECS.Tenant.properties.namespaces.items, settings: SETTINGS };
  const fields = Object.entries(schemas).flatMap(([kind, { properties }]) =>
    Object.keys(properties).map((field) => `${kind}.${field}`)
  );
  assert.ok(fields.includes("namespace.quotaName"));
  assert.deepEqual(fields.filter((field) => !(field in EDITS)), []);
});

Deno.test("if the rendered bytes differ, the plan says why, for each namespace and each watcher object", async () => {
  const names = Object.keys(EDITS);
  const { seed, numRuns } = runs(5 * names.length);
  const seen = { same: 0, namespaces: 0, watcherObjects: 0 };
  for (let run = 0; run < numRuns; run++) {
    const random = new Seeded(seed + run);
    const estate = randomEstate(random);
    const baseFiles = filesOf(estate);
    const applied = [names[run % names.length], ...random.chance(0.2) ? [random.pick(names)] : []];
    for (const name of applied) if (Object.keys(estate.Tenant).length > 0) EDITS[name](estate, random);
    const deleted = Object.fromEntries(Object.keys(baseFiles).map((path) => [path, null]));
    const { verdict } = await judgeInMemory({ ...deleted, ...filesOf(estate) }, { base: baseFiles });
    const { comparison, inputs } = verdict;
    // One of the two estates is invalid, so it has no output.
    if (comparison === undefined) continue;

    const [base, head] = [outputOf(comparison.base, inputs.base.repository), outputOf(comparison.head, inputs.head)];
    const differing = [...new Set([...base.keys(), ...head.keys()])]
      .filter((path) => JSON.stringify(base.get(path)) !== JSON.stringify(head.get(path)));
    const [text, markdown] = [planText(verdict, true), markdownReport(verdict, "")];
    try {
      assert.equal(text.startsWith("Nothing changes"), markdown.includes("nothing changes"));
      if (text.startsWith("Nothing changes")) {
        assert.deepEqual(differing, []);
        seen.same++;
      }
      assert.doesNotMatch(text, /undefined|NaN|\[object/);
      for (const path of differing) {
        const [, folder, name] = /([a-z]+)\/([^/]+)\.yaml$/.exec(path) ?? [];
        if (name === undefined || name === "kustomization") continue;
        seen[folder === "namespaces" ? "namespaces" : "watcherObjects"]++;
        if (folder !== "namespaces") assertWatcherObjectExplained(folder, name, verdict);
        else assertNamespaceExplained(name, base.get(path), head.get(path), verdict);
      }
    } catch (error) {
      throw new Error(`run ${run} edits ${applied.join(" and ")}, and its plan is:\n${text}`, { cause: error });
    }
  }
  for (const [what, count] of Object.entries(seen)) assertEnough(count > numRuns / 20, `only ${count} ${what}`);
});
