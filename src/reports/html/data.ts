/** The data of the HTML report. Every figure is computed here, and the page's script only sorts and lays them out. */
import { type AnyVerdict, type FleetVerdict, isFleetVerdict } from "../../gate/fleet/judge_fleet.ts";
import type { Verdict } from "../../gate/judge.ts";
import { NEARLY_FULL_PERCENT } from "../../model/overcommit.ts";
import { listOf } from "../../text/wording.ts";
import { costLines } from "../cost/plan.ts";
import { fleetBudgetsOf } from "../fleet_budgets.ts";
import { findingCounts } from "../groups.ts";
import { type Status, statusOf, statusText } from "../status.ts";
import { type PageCluster, pageCluster } from "./cluster.ts";
import { type PageFindingGroup, pageFindings } from "./findings.ts";
import { quantityInUnit } from "./units.ts";

const PAYERS_NAMED = 3;

/** A tenant's fleet budget for one resource, or one cluster's share of it. */
interface PageFleetBudget {
  readonly tenant: string;
  readonly key: string;
  /** Absent for the whole fleet. */
  readonly cluster?: string;
  readonly budget: number | string;
  readonly used: number | string;
  readonly partial?: boolean;
  readonly pinned?: boolean;
}

/** In a fleet, the verdict and the findings are those of the whole fleet, whichever cluster is open. */
interface PageData {
  readonly title: string;
  readonly status: Status;
  readonly statusText: string;
  readonly counts: string;
  /** Says that approvals are needed, if the verdict was reached without asking for them. */
  readonly unasked?: string;
  /** What the change costs. */
  readonly costLines: readonly string[];
  readonly nearlyFullPercent: number;
  readonly findings: readonly PageFindingGroup[];
  /** Outside a fleet, there is one. */
  readonly clusters: readonly PageCluster[];
  readonly fleetBudgets: readonly PageFleetBudget[];
}

/** `dir` is DIR from the top of the repository. */
export function pageData(verdict: AnyVerdict, dir: string): PageData {
  const isFleet = isFleetVerdict(verdict);
  const clusters: [string | undefined, Verdict][] = isFleet
    ? [...verdict.clusters].map(([name, own]) => [name, { ...own, edits: [...verdict.edits, ...own.edits] }])
    : [[undefined, verdict]];
  const charts = clusters.reduce((sum, [, { ledger }]) => sum + ledger.tree.nodes.length * ledger.accounts.size, 0);
  return {
    title: isFleet ? "Fleet" : titleOf(verdict),
    status: statusOf(verdict),
    statusText: statusText(verdict),
    counts: findingCounts(verdict.findings, verdict.waived.length),
    unasked: unaskedApprovals(verdict),
    costLines: costLines(verdict, String, PAYERS_NAMED),
    nearlyFullPercent: Number(NEARLY_FULL_PERCENT),
    findings: pageFindings(verdict, dir),
    clusters: clusters.map(([name, own]) => ({ name, ...pageCluster(own, charts) })),
    fleetBudgets: isFleet && verdict.isComplete ? pageFleetBudgets(verdict) : [],
  };
}

function titleOf({ settings, ledger: { tree } }: Verdict): string {
  return settings.cluster ?? (tree.roots.length === 1 ? tree.roots[0]!.name : "All tenants");
}

function unaskedApprovals({ approvals, inputs }: AnyVerdict): string | undefined {
  const needed = approvals.filter(({ required }) => required);
  if (inputs.review !== undefined || needed.length === 0) return undefined;
  const owners = new Set(needed.map(({ owners }) => listOf(owners, 2, "or") || "an owner"));
  return `The change needs approval from ${listOf([...owners])}, which this verdict does not wait for.`;
}

function pageFleetBudgets(fleet: FleetVerdict): PageFleetBudget[] {
  return fleetBudgetsOf(fleet).flatMap(({ tenant, resources }) =>
    Object.entries(resources).flatMap(([key, { clusters, ...total }]) =>
      [total, ...Object.entries(clusters).map(([cluster, own]) => ({ cluster, ...own }))].map((row) => (
        { ...row, tenant, key, budget: quantityInUnit(key, row.budget), used: quantityInUnit(key, row.used) }
      ))
    )
  );
}
