/**
 * What a change does to a fleet beyond what its clusters show. A higher fleet budget that no cluster wants yet changes
 * none of them, but the tenant can fill it later as its own business.
 */
import { fleetBudgetAt } from "../../fleet/budgets.ts";
import type { Repository } from "../../input/repository.ts";
import { SETTINGS_FILE } from "../../input/settings.ts";
import { buildTree } from "../../model/build_tree.ts";
import { NO_AMOUNTS, type Tenant } from "../../model/declarations.ts";
import type { Tree } from "../../model/tree.ts";
import { listOf } from "../../text/wording.ts";
import { horizonsOfGrants } from "../change/amounts.ts";
import type { ChangeClass } from "../change/change_class.ts";
import type { Edit } from "../change/edits.ts";
import { isSame } from "../change/equality.ts";
import { ownersAbove, ownersAtOrAbove, topOwners } from "../change/owners.ts";
import type { Requirement } from "../change/requirement.ts";
import { valueDifferences } from "../change/values.ts";
import { bareTenant } from "./cluster_inputs.ts";

export interface FleetChange {
  readonly edits: readonly Edit[];
  readonly requirements: readonly Requirement[];
  /** The class of each part of the change. */
  readonly classes: readonly ChangeClass[];
}

const NO_TERMS = { budget: NO_AMOUNTS, grants: [], failover: false };
/** Each cluster shows a difference in these as one in its own settings. */
const SHOWN_BY_CLUSTER = new Set(["shards", "resharding", "createNamespaces", "watcher", "snapshots", "prices"]);

/** `base` may be a repository of one cluster. */
export function fleetChangeOf(head: Repository, base: Repository): FleetChange {
  let built: Tree | undefined;
  const tree = (): Tree => built ??= treeOfOwners(base);
  const edits = clusterEdits(head, base);
  const classes: ChangeClass[] = edits.length > 0 ? ["structure"] : [];
  const requirements: Requirement[] = edits.length === 0 ? [] : [{
    what: "changes the setting clusters",
    place: head.settings.place.at("clusters"),
    owners: topOwners(tree()),
  }];
  for (const tenant of head.declarations.tenants.values()) {
    const old = base.declarations.tenants.get(tenant.name);
    if (old !== undefined && old.parent === undefined) requirements.push(...widerRoot(tenant, tree, head, base));
    const own = old?.fleet === tenant.fleet ? [] : termEdits(tenant, old);
    if (own.length === 0) continue;
    edits.push(...own);
    const node = tree().tenants.get(tenant.name);
    // Each cluster asks for the approval of a new tenant.
    if (old === undefined || node === undefined) continue;
    const loosenings = [...looseningsOf(tenant, old)];
    const subject = { tenant: tenant.name, place: tenant.fields.at("fleet") };
    requirements.push(
      ...loosenings.map((what) => ({ ...subject, what, owners: ownersAbove(node) })),
      { ...subject, what: "edits its fleet terms", owners: ownersAtOrAbove(node), isOwnBusiness: true },
    );
    const isFailover = own.some(({ field }) => field === "fleet.failover");
    classes.push(isFailover ? "structure" : loosenings.length > 0 ? "increase" : "decrease");
  }
  return { edits, requirements, classes };
}

/** The tenants of all clusters, with nothing but their parents and owners. Most changes do not need it. */
function treeOfOwners({ declarations }: Repository): Tree {
  const tenants = new Map(declarations.tenants.values().map((tenant) => [tenant.name, bareTenant(tenant)]));
  return buildTree({ ...declarations, tenants }, { protectedNamespaces: [] }).tree;
}

function clusterEdits({ settings: { clusters: is } }: Repository, { settings: { clusters: was } }: Repository): Edit[] {
  if (isSame(was, is)) return [];
  return [...new Set([...was?.keys() ?? [], ...is!.keys()])].flatMap((name): Edit[] => {
    const [old, fresh] = [was?.get(name), is!.get(name)];
    const common = { field: "clusters", cause: SETTINGS_FILE };
    if (old === undefined) return [{ ...common, kind: "other", after: name }];
    if (fresh === undefined) return [{ ...common, kind: "other", before: name }];
    return valueDifferences(["clusters", name], old, fresh).filter(({ path }) => !SHOWN_BY_CLUSTER.has(path[2]!))
      .map(({ path, before, after }) => ({ ...common, kind: "other", field: path.join("."), before, after }));
  });
}

function termEdits({ name, fleet = NO_TERMS }: Tenant, old: Tenant | undefined): Edit[] {
  const was = old?.fleet ?? NO_TERMS;
  return Object.keys(fleet).flatMap((field) =>
    valueDifferences([field], Reflect.get(was, field), Reflect.get(fleet, field))
  )
    .map(({ path, before, after }) => ({
      kind: path[0] === "grants" ? "grant" : "other",
      tenant: name,
      field: `fleet.${path.join(".")}`,
      before,
      after,
    }));
}

/** Compares the fleet budget now, after each date on which a grant expires, and without any grant. */
function* looseningsOf(tenant: Tenant, old: Tenant): Generator<string> {
  if (old.fleet === undefined) return;
  if (old.fleet.failover && !tenant.fleet?.failover) yield "stops requiring room to fail over";
  const horizons = horizonsOfGrants([...old.fleet.grants, ...tenant.fleet?.grants ?? []]);
  for (const key of old.fleet.budget.keys()) {
    for (const { time, when } of horizons) {
      const [was, is] = [fleetBudgetAt(old, time).get(key)!, fleetBudgetAt(tenant, time).get(key)];
      if (is !== undefined && is.value <= was.value) continue;
      yield `raises its fleet budget of ${key} from ${was.text} to ${is?.text ?? "unlimited"}${when}`;
      break;
    }
  }
}

/** Any other tenant that enters a cluster is new there, which its parent's owners must approve. */
function widerRoot(root: Tenant, baseTree: () => Tree, head: Repository, base: Repository): Requirement[] {
  const isIn = ({ projection }: Repository, cluster: string): boolean | undefined =>
    projection?.clusters.get(cluster)?.tenants.has(root.name);
  const entered = [...head.settings.clusters!.keys()].filter((name) => isIn(head, name) && isIn(base, name) === false);
  if (entered.length === 0) return [];
  const what = `places it in ${listOf(entered)}`;
  const owners = ownersAbove(baseTree().tenants.get(root.name)!);
  return [{ tenant: root.name, what, place: root.fields.at("clusters"), owners }];
}
