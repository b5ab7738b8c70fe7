/** What a verb of `allot edit` acts on, and what it returns. */
import { Failure } from "../../failure.ts";
import type { Member, Tenant } from "../../model/declarations.ts";
import type { Remedy } from "../../model/finding.ts";
import { parseName, unknownName } from "../node_names.ts";
import type { Node } from "../../model/tree.ts";
import { listOf } from "../../text/wording.ts";
import type { DryRun } from "../dry_run.ts";
import { clustersOf } from "../fleet_layout.ts";

export interface Target {
  readonly kind: Node["kind"];
  readonly declared: Member;
  /** The tenant itself, or the one that lists the namespace. */
  readonly tenant: Tenant;
  /** One for each cluster that edits are for. Empty if an error keeps it out of the tree, which an edit may repair. */
  readonly nodes: readonly Node[];
  /** As messages name it. */
  readonly label: string;
}

export interface EditResult {
  /** It has no edited files if everything was as asked already. */
  readonly result: DryRun;
  /** What the user should know, and the plan does not show. */
  readonly notes: readonly string[];
  /** Set if the edit is one number. A remedy for that number replaces the edit, and so works without it. */
  readonly only?: Omit<Remedy, "value">;
  readonly renamed?: { readonly from: string; readonly to: string };
}

/** Every tenant and namespace that is declared with this name, in whichever cluster. */
export function targetsNamed({ head, verdicts }: DryRun, name: string): Target[] {
  const { tenants } = head.declarations;
  const trees = verdicts.map(({ ledger }) => ledger.tree);
  const own = tenants.get(name);
  const nodes = trees.flatMap((tree) => tree.tenants.get(name) ?? []);
  const targets: Target[] = own === undefined
    ? []
    : [{ kind: "tenant", declared: own, tenant: own, nodes, label: name }];
  for (const tenant of tenants.values()) {
    for (const declared of tenant.namespaces.filter((each) => each.name === name)) {
      const nodes = trees.flatMap((tree) => tree.namespaces.get(name) ?? [])
        .filter((node) => node.declared.place === declared.place);
      targets.push({ kind: "namespace", declared, tenant, nodes, label: `namespace ${name}` });
    }
  }
  return targets;
}

/** Whether it is in the cluster that edits are for. */
export function isInScope({ head, cluster }: DryRun, { declared }: Target): boolean {
  return cluster === undefined || clustersOf(head, declared).includes(cluster);
}

/** Throws a Failure unless the text names exactly one declaration. `only` is its kind if the text gives none. */
export function requireTarget(from: DryRun, text: string, only?: Node["kind"]): Target {
  const { kind = only, name } = parseName(text);
  if (only !== undefined && kind !== only) throw new Failure(`${text} is not a ${only}`);
  const named = targetsNamed(from, name).filter((each) => (kind ?? each.kind) === each.kind);
  const [target, other] = named.filter((each) => isInScope(from, each));
  const where = ({ declared }: Target): string[] => clustersOf(from.head, declared);
  if (target === undefined && named.length > 0) {
    throw new Failure(`${named[0]!.label} is not in ${from.cluster}, only in ${listOf(named.flatMap(where))}`);
  }
  if (target === undefined) throw undeclared(from, kind, name);
  if (other === undefined) return target;
  if (target.kind !== other.kind) {
    throw new Failure(`${name} is both a tenant and a namespace: write tenant/${name} or ns/${name}`);
  }
  const isApart = where(target).length > 0 && !where(target).some((cluster) => where(other).includes(cluster));
  throw new Failure(
    `${target.label} is declared twice, at ${target.declared.place} and ${other.declared.place}: ` +
      (isApart ? "choose one with --cluster" : "remove one by hand"),
  );
}

/** For a verb that changes the tree, which is the same in every cluster. `--cluster` must not seem to narrow it. */
export function requireWholeTarget(from: DryRun, text: string, only?: Node["kind"]): Target {
  const target = requireTarget(from, text, only);
  const others = clustersOf(from.head, target.declared).filter((name) => name !== from.cluster);
  if (from.cluster === undefined || others.length === 0) return target;
  throw new Failure(
    `${target.label} is also in ${listOf(others)}, and this edit would apply there too: ` +
      `leave out --cluster, or change its clusters by hand at ${target.declared.place}`,
  );
}

export function requireFleetTenant(from: DryRun, text: string): Tenant {
  if (from.head.projection === undefined) throw new Failure("--fleet is given, but allot.yaml declares no clusters");
  return requireTarget(from, text, "tenant").tenant;
}

function undeclared({ verdicts, head, errors }: DryRun, kind: Node["kind"] | undefined, name: string): Failure {
  const trees = verdicts.map(({ ledger }) => ledger.tree);
  const [selected] = kind === "tenant" ? [] : trees.flatMap((tree) => tree.namespaces.get(name) ?? []);
  if (selected !== undefined) {
    const { name: parent } = selected.parent;
    return new Failure(
      `namespace ${name} is selected by ${parent} and not declared: first run allot edit add ns/${name} --to ${parent}`,
    );
  }
  const { message } = unknownName(trees, kind, name);
  const isEmpty = trees.every(({ nodes }) => nodes.length === 0);
  const unreadable = head.hasUnreadableDocuments || isEmpty ? errors[0] : undefined;
  return new Failure(unreadable ? `${message}\n${unreadable.place}: ${unreadable.message}` : message);
}

/** A tenant and those above it, nearest first. It reads the declarations, so it also works outside the tree. */
export function lineageOf({ head }: DryRun, name: string | undefined): Tenant[] {
  const { tenants } = head.declarations;
  const lineage = new Set<Tenant>();
  for (let at = tenants.get(name ?? ""); at && !lineage.has(at); at = tenants.get(at.parent?.name ?? "")) {
    lineage.add(at);
  }
  return [...lineage];
}

export function childrenOf({ head }: DryRun, { name }: Tenant): Tenant[] {
  return [...head.declarations.tenants.values()].filter(({ parent }) => parent?.name === name);
}
