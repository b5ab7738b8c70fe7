import { Failure } from "../../failure.ts";
import { API_VERSION } from "../../model/kinds.ts";
import { isDnsLabel } from "../../model/names.ts";
import type { Labels } from "../../model/selector.ts";
import { defined } from "../../text/value.ts";
import type { DryRun } from "../dry_run.ts";
import { parseName } from "../node_names.ts";
import { withNewTenant } from "../tenant_files.ts";
import { childrenOf, type EditResult, isInScope, requireTarget, targetsNamed } from "./target.ts";

/** What a new member starts with, since a Check may refuse one that has nothing. */
export interface NewMember {
  readonly to: string;
  readonly profile?: string;
  readonly owners?: readonly string[];
  readonly labels?: Labels;
}

export function add(from: DryRun, text: string, { to, profile, owners, labels }: NewMember): EditResult {
  const { kind, name } = parseName(text);
  requireValidName(name);
  if (kind === undefined) throw new Failure(`say what to add: ns/${name} or tenant/${name}`);
  if (kind === "namespace" && (owners ?? labels)) throw new Failure("--owner and --label are for tenants only");
  const { tenant: parent } = requireTarget(from, to, "tenant");
  const clusters = from.cluster === undefined ? undefined : [from.cluster];
  const named = targetsNamed(from, name).filter((each) => each.kind === kind);
  // Another tenant may have a namespace of this name in other clusters.
  const existing = named.find((each) => isInScope(from, each)) ??
    named.find(({ tenant }) => kind === "tenant" || tenant === parent);
  if (existing !== undefined) {
    const { label, tenant, declared } = existing;
    if ((kind === "tenant" ? tenant.parent?.name : tenant.name) !== parent.name) {
      throw new Failure(`${label} is already declared, at ${declared.place}: allot edit move moves it`);
    }
    const hasAll = (profile ?? declared.profile?.name) === declared.profile?.name &&
      (owners ?? []).every((owner) => tenant.owners.includes(owner)) &&
      Object.entries(labels ?? {}).every(([key, value]) => tenant.labels[key] === value);
    if (!hasAll) throw new Failure(`${label} is already declared with other values, at ${declared.place}`);
    if (isInScope(from, existing)) return { result: from, notes: [`${label} is already in ${parent.name}`] };
    return { result: from.with([{ place: declared.fields.at("clusters"), item: { value: from.cluster } }]), notes: [] };
  }
  if (kind === "namespace") {
    const value = (profile ?? clusters) === undefined ? name : defined({ name, clusters, profile });
    return { result: from.with([{ place: parent.fields.at("namespaces"), item: { value } }]), notes: [] };
  }
  const [metadata, spec] = [defined({ name, labels }), defined({ parent: parent.name, clusters, profile, owners })];
  const document = { apiVersion: API_VERSION, kind: "Tenant", metadata, spec };
  return { result: withNewTenant(from, name, document, parent, childrenOf(from, parent)), notes: [] };
}

export function requireValidName(name: string): void {
  if (isDnsLabel(name)) return;
  throw new Failure(
    `${JSON.stringify(name)} is not a valid name: use at most 63 lower-case letters, digits and hyphens, ` +
      "and start and end with a letter or a digit",
  );
}
