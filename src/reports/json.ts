/** The JSON that commands print. Its fields are public: they may be added to, and never changed. */
import { type ClustersJson, clustersJson } from "../gate/fleet/each_cluster.ts";
import type { ChangeClass } from "../gate/change/change_class.ts";
import type { Change } from "../gate/change/changes.ts";
import type { Edit } from "../gate/change/edits.ts";
import { type AnyVerdict, type FleetVerdict, isFleetVerdict } from "../gate/fleet/judge_fleet.ts";
import type { Verdict } from "../gate/judge.ts";
import { classesOf, type ClassFigures } from "../model/capacity.ts";
import type { Code, Finding, Severity } from "../model/finding.ts";
import { type HistoryFigures, historyFiguresOf } from "../model/history_figures.ts";
import { formatAmount } from "../model/key.ts";
import { type Figures, figuresOf } from "../model/ledger.ts";
import { namespacesOf, type Node } from "../model/tree.ts";
import { type CostChangeJson, costChangeJson } from "./cost/json.ts";
import { type FleetBudget, fleetBudgetsOf } from "./fleet_budgets.ts";
import { comparedClusters } from "./fleet_plan.ts";

/** In a fleet, each row says which cluster it is about. A row that is about the whole fleet does not. */
export type InCluster<Row> = Row & { readonly cluster?: string };

export interface FindingJson extends ClustersJson {
  readonly code: Code;
  readonly severity: Severity;
  readonly message: string;
  /** Relative to DIR. */
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly tenant?: string;
  readonly namespace?: string;
  readonly resource?: string;
  readonly excess?: string;
  /** The largest budget that would pass. */
  readonly fits?: string;
  readonly inherited?: boolean;
}

export interface ApprovalJson extends ClustersJson {
  readonly tenant?: string;
  readonly reasons: readonly string[];
  /** The approval of any one of these owners is enough. */
  readonly owners: readonly string[];
  readonly required: boolean;
  readonly approvedBy?: string;
}

export interface CheckJson {
  readonly ok: boolean;
  readonly findings: readonly FindingJson[];
  readonly changes: readonly InCluster<Change>[];
  /** Every other difference from the base. */
  readonly edits: readonly InCluster<Edit>[];
  /** Absent without a base, and without prices. */
  readonly cost?: CostChangeJson;
  /** How routine the change is. Absent without a base. */
  readonly change?: ChangeClass;
  readonly approvals?: readonly ApprovalJson[];
  readonly waived?: readonly (FindingJson & { readonly reason: string })[];
  readonly base?: string;
  readonly notes?: readonly string[];
}

export function findingJson(finding: Finding): FindingJson {
  const { code, severity, message, place, tenant, namespace, resource, excess, fits, inherited, clusters } = finding;
  const amount = (value: bigint | undefined): string | undefined =>
    value === undefined ? undefined : formatAmount(resource ?? "", value);
  const where = { file: place?.file, ...place?.position, tenant, namespace, resource, ...clustersJson(clusters) };
  return { code, severity, message, ...where, excess: amount(excess), fits: amount(fits), inherited };
}

export function checkJson(verdict: AnyVerdict): CheckJson {
  const { ok, findings, changeClass, waived, base, notes } = verdict;
  const { changes, edits } = isFleetVerdict(verdict) ? fleetPlanJson(verdict) : verdict;
  const approvals: FleetVerdict["approvals"] = verdict.approvals;
  return {
    ok,
    findings: findings.map(findingJson),
    changes,
    edits,
    cost: costChangeJson(verdict),
    change: changeClass,
    approvals: approvals.length === 0 ? undefined : approvals.map(({ reasons, clusters, ...approval }) => ({
      ...approval,
      ...clustersJson(clusters),
      reasons: reasons.map(({ what }) => what),
    })),
    waived: waived.length === 0
      ? undefined
      : waived.map(({ finding, waiver }) => ({ ...findingJson(finding), reason: waiver.reason })),
    base: base?.commit,
    notes: notes.length === 0 ? undefined : notes,
  };
}

function fleetPlanJson(verdict: FleetVerdict): Pick<CheckJson, "changes" | "edits"> {
  const compared = comparedClusters(verdict);
  return {
    changes: compared.flatMap(([cluster, { changes }]) => changes.map((change) => ({ cluster, ...change }))),
    edits: verdict.edits.concat(
      compared.flatMap(([cluster, { edits }]) => edits.map((edit) => ({ cluster, ...edit }))),
    ),
  };
}

export interface TenantJson {
  readonly name: string;
  readonly parent?: string;
  readonly sharing: string;
  readonly namespaces: readonly string[];
  readonly resources: Readonly<Record<string, Figures & HistoryFigures>>;
}

export interface NamespaceJson {
  readonly name: string;
  readonly tenant: string;
  readonly selected?: boolean;
  readonly resources: Readonly<Record<string, Figures & HistoryFigures>>;
}

export interface TreeJson {
  readonly tenants: readonly InCluster<TenantJson>[];
  readonly namespaces: readonly InCluster<NamespaceJson>[];
  /** Absent if the snapshot has no machines. */
  readonly classes?: readonly InCluster<ClassFigures & { readonly name: string }>[];
  /** Only in a fleet. */
  readonly fleet?: readonly FleetBudget[];
}

export function treeJson(verdict: AnyVerdict): TreeJson {
  if (!isFleetVerdict(verdict)) return clusterTreeJson(verdict);
  const trees = [...verdict.clusters].map(([cluster, each]) => [cluster, clusterTreeJson(each)] as const);
  const rows = <Row>(pick: (tree: TreeJson) => readonly Row[] | undefined): InCluster<Row>[] =>
    trees.flatMap(([cluster, tree]) => pick(tree)?.map((row) => ({ cluster, ...row })) ?? []);
  return {
    tenants: rows(({ tenants }) => tenants),
    namespaces: rows(({ namespaces }) => namespaces),
    classes: trees.some(([, { classes }]) => classes) ? rows(({ classes }) => classes) : undefined,
    fleet: fleetBudgetsOf(verdict),
  };
}

function clusterTreeJson({ ledger, history, now }: Verdict): TreeJson {
  const resourcesOf = (node: Node): TenantJson["resources"] => {
    const figures = figuresOf(ledger, node);
    if (history === undefined) return figures;
    for (const [key, own] of Object.entries(figures)) {
      figures[key] = { ...own, ...historyFiguresOf(ledger.accounts.get(key)!, history, node, now) };
    }
    return figures;
  };
  const { tenants, namespaces } = ledger.tree;
  return {
    tenants: [...tenants.values()].map((tenant) => ({
      name: tenant.name,
      parent: tenant.parent?.name,
      sharing: tenant.sharing,
      namespaces: namespacesOf(tenant).map(({ name }) => name),
      resources: resourcesOf(tenant),
    })),
    namespaces: [...namespaces.values()].map((node) => ({
      name: node.name,
      tenant: node.parent.name,
      selected: node.selected || undefined,
      resources: resourcesOf(node),
    })),
    classes: classesOf(ledger),
  };
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
