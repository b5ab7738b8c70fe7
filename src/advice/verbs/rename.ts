import { Failure } from "../../failure.ts";
import { Place } from "../../model/place.ts";
import type { DryRun } from "../dry_run.ts";
import { parseName } from "../node_names.ts";
import { withRenamedFile } from "../tenant_files.ts";
import { requireValidName } from "./add.ts";
import { childrenOf, type EditResult, requireWholeTarget } from "./target.ts";

export function rename(from: DryRun, old: string, text: string): EditResult {
  const { kind, name } = parseName(text);
  if (parseName(old).kind === "namespace" || kind === "namespace") {
    throw new Failure("Kubernetes cannot rename a namespace: add the new one, and remove the old one once it is empty");
  }
  const { tenant } = requireWholeTarget(from, old, "tenant");
  requireValidName(name);
  if (name === tenant.name) return { result: from, notes: [`${name} already has that name`] };
  const taken = from.head.declarations.tenants.get(name);
  if (taken !== undefined) throw new Failure(`a tenant named ${name} is already declared, at ${taken.place}`);
  const edited = from.with([
    { place: Place.rootOf(tenant.place.origin).at("metadata"), fields: { name } },
    ...childrenOf(from, tenant).map(({ fields }) => ({ place: fields, fields: { parent: name } })),
  ]);
  const notes = mentionsOf(from, tenant.name).map((where) => `${where} mentions ${tenant.name}, and is left as it is`);
  return { result: withRenamedFile(edited, tenant, name), notes, renamed: { from: tenant.name, to: name } };
}

/** Only `parent` refers to a tenant for certain. The same word in these may mean anything, so a person must look. */
function mentionsOf({ head }: DryRun, name: string): string[] {
  const { declarations: { checks, tenants }, templates, files } = head;
  const word = new RegExp(`(?<![-\\w.])${name.replaceAll(".", "\\.")}(?![-\\w])`);
  const ownFiles = new Set(files.values().map(({ file }) => file));
  const mentions = (value: unknown): boolean => word.test(JSON.stringify(value));
  return [
    ...checks.values().filter(({ place, rules, params }) =>
      ownFiles.has(place.file) && mentions([rules.map(({ expression }) => expression), params])
    ).map((check) => `the Check ${check.name} (${check.place})`),
    ...tenants.values().filter(({ selectors, labels }) => mentions([selectors, Object.values(labels)]))
      .map(({ name, place }) => `a label or selector of ${name} (${place.file})`),
    ...templates.filter(({ text }) => word.test(text)).map(({ file }) => file),
  ];
}
