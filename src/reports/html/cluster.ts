/** The page's data about one cluster. */
import type { Edit } from "../../gate/change/edits.ts";
import type { Verdict } from "../../gate/judge.ts";
import type { Account } from "../../model/account.ts";
import { isError } from "../../model/finding.ts";
import type { Node } from "../../model/tree.ts";
import { describeEdit, groupEdits, withBothSides } from "../plan.ts";
import { type PageCost, pageCost } from "./cost.ts";
import { type PageDrift, pageDrift } from "./drift.ts";
import { type PageHistory, pageHistory } from "./history.ts";
import { type PageResource, pageResource, unusedOf } from "./resources.ts";
import { sidesInUnit, unitNameOf } from "./units.ts";
import { hourText } from "../../model/time.ts";

interface PageNode {
  readonly name: string;
  /** An index into `nodes`. */
  readonly parent?: number;
  /** Tenants only. A node has a file but no line number, because finding lines would parse every file again. */
  readonly file?: string;
  readonly sharing?: string;
  readonly owners?: readonly string[];
}

interface PageChange {
  readonly tenant?: string;
  readonly namespace: string;
  readonly resource: string;
  readonly unit: string;
  /** Before and after. */
  readonly sides: readonly (number | string)[];
}

/** Edits that differ only in where they apply. The page counts the subjects that are beneath the open node. */
interface PageEdit {
  readonly cause?: string;
  readonly what: string;
  /** An edit to the settings, a policy or a template has one subject, which names no tenant. */
  readonly subjects: readonly Pick<Edit, "tenant" | "namespace">[];
  /** The parent that the subjects leave. The page shows the edit there too. */
  readonly formerParent?: string;
}

export interface PageCluster {
  /** Only in a fleet. */
  readonly name?: string;
  readonly facts: readonly string[];
  readonly hasBase: boolean;
  /** Every node comes after its parent, and a subtree is contiguous. */
  readonly nodes: readonly PageNode[];
  readonly resources: readonly PageResource[];
  /** The resource that the page opens on. */
  readonly firstKey?: string;
  readonly changes: readonly PageChange[];
  readonly edits: readonly PageEdit[];
  readonly drift: PageDrift;
  readonly cost?: PageCost;
  readonly history?: PageHistory;
}

export function pageCluster(verdict: Verdict, chartsOnPage: number): PageCluster {
  const { ledger, changes, edits, comparison, history } = verdict;
  const accounts = [...ledger.accounts.values()];
  const cost = pageCost(verdict);
  return {
    facts: factsOf(verdict),
    hasBase: comparison !== undefined,
    nodes: ledger.tree.nodes.map(pageNode),
    resources: accounts.map((account) => ({
      ...pageResource(account, verdict),
      unused: cost ? undefined : unusedOf(account),
    })),
    firstKey: firstKeyOf(verdict),
    changes: changes.map((change) => {
      const { before, after, ...where } = withBothSides(change, comparison!);
      return { ...where, unit: unitNameOf(where.resource), sides: sidesInUnit(where.resource, before, after) };
    }),
    edits: groupEdits(edits).map((group) => ({
      cause: group[0].cause,
      what: describeEdit(group[0], (text) => text),
      subjects: group.map(({ tenant, namespace }) => ({ tenant, namespace })),
      formerParent: group[0].field === "parent" ? group[0].before : undefined,
    })),
    drift: pageDrift(verdict),
    cost,
    history: history && pageHistory(accounts, history, verdict.now, chartsOnPage),
  };
}

/**
 * The key of the first error, else of the first change, else the key that limits the most namespaces. CPU wins a tie.
 */
function firstKeyOf({ ledger: { tree, accounts }, findings, changes }: Verdict): string | undefined {
  const coverage = (account: Account): number =>
    [...tree.namespaces.values()].filter((node) => account.limit(node) !== null).length * 2 +
    Number(account.key === "requests.cpu");
  const widest = [...accounts.values()].map((account) => ({ key: account.key, coverage: coverage(account) }))
    .sort((a, b) => b.coverage - a.coverage);
  const keys = [...findings.filter(isError), ...changes].map(({ resource }) => resource);
  return keys.find((key) => accounts.has(key ?? "")) ?? widest[0]?.key;
}

function factsOf({ ledger: { usage }, base, isComplete, notes }: Verdict): string[] {
  const times = usage?.stamps.flatMap(({ time }) => time ?? []) ?? [];
  const taken = times.length === 0 ? "" : ` of ${hourText(Math.min(...times))}`;
  return [
    usage === undefined ? "No snapshot was given, so usage is unknown." : `Usage is from a snapshot${taken}.`,
    ...base === undefined ? [] : [`Compared with ${base.ref} (${base.commit.slice(0, 12)}).`],
    ...isComplete ? [] : ["Some declarations have errors, so the figures are partial."],
    ...notes,
  ];
}

function pageNode(node: Node): PageNode {
  const common = { name: node.name, parent: node.parent?.index };
  if (node.kind === "namespace") return common;
  const { owners, place } = node.declared;
  return { ...common, file: place.file, sharing: node.sharing, owners: owners.length === 0 ? undefined : owners };
}
