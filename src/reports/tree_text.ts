import { eachCluster } from "../gate/fleet/each_cluster.ts";
import { type AnyVerdict, isFleetVerdict } from "../gate/fleet/judge_fleet.ts";
import type { Verdict } from "../gate/judge.ts";
import type { Account } from "../model/account.ts";
import { classesOf } from "../model/capacity.ts";
import { historyFiguresOf } from "../model/history_figures.ts";
import { formatAmount } from "../model/key.ts";
import { figuresOf, type Ledger } from "../model/ledger.ts";
import { type Limit, min, remainder } from "../model/limit.ts";
import { factorText, overcommitOf } from "../model/overcommit.ts";
import type { Node } from "../model/tree.ts";
import { fleetBudgetRows, fleetBudgetsOf } from "./fleet_budgets.ts";
import { historyCells } from "./history_text.ts";
import { columns, type Style } from "./style.ts";

const BAR_WIDTH = 20n;

export interface TreeView {
  /** Canonical keys. All by default. */
  readonly keys?: readonly string[];
  readonly showsNamespaces: boolean;
}

/** A fleet has a table of its fleet budgets, and then one for each cluster. */
export function treeText(verdict: AnyVerdict, view: TreeView, style: Style): string {
  const hasHistory = eachCluster(verdict).some(([, { history }]) => history !== undefined);
  if (!isFleetVerdict(verdict)) return hierarchyText(verdict, hasHistory, view, style);
  const { bold, dim } = style.colours;
  const rows = fleetBudgetsOf(verdict).flatMap((each) => fleetBudgetRows(each, view.keys));
  const titles = ["TENANT", "RESOURCE", "CLUSTER", "BUDGET", "USED"].map(dim);
  return [
    ...rows.length === 0 ? [] : [[bold("Fleet budgets"), ...columns([titles, ...rows], [3, 4]), ""].join("\n")],
    ...verdict.clusters.entries().map(([name, each]) =>
      `${bold(`Cluster ${name}`)}\n${hierarchyText(each, hasHistory, view, style)}`
    ),
  ].join("\n");
}

/** The hierarchy as a table with one row for each limit of each node. On a terminal, each row also has a usage bar. */
function hierarchyText({ ledger, history, now }: Verdict, hasHistory: boolean, view: TreeView, style: Style): string {
  const { colours } = style;
  const pastTitles = hasHistory ? ["PEAK", "TREND", "RUNS OUT"] : [];
  const rows = [["NAME", "RESOURCE", "LIMIT", "PROMISED", "USED", "AVAILABLE", ...pastTitles].map(colours.dim)];
  const isShown = (node: Node): boolean => view.showsNamespaces || node.kind === "tenant";
  /** For each node, the vertical lines to draw to the left of its members. */
  const margins: string[] = [];
  for (const node of ledger.tree.nodes.filter(isShown)) {
    const above = node.parent === undefined ? "" : margins[node.parent.index]!;
    const isLast = node.parent?.members.findLast(isShown) === node;
    const margin = margins[node.index] = node.parent === undefined ? "" : above + (isLast ? "   " : "│  ");
    const title = colours.dim(node.parent === undefined ? "" : above + (isLast ? "└─ " : "├─ ")) + titleOf(node, style);
    const beneath = colours.dim(margin + (node.kind === "tenant" && node.members.some(isShown) ? "│" : ""));
    const figures = Object.entries(figuresOf(ledger, node)).filter(([key]) => view.keys?.includes(key) ?? true);
    if (figures.length === 0) rows.push([title, colours.dim("no limits")]);
    figures.forEach(([key, { limit = "-", promised = "", used, available = "-" }], i) => {
      const account = ledger.accounts.get(key)!;
      const known = account.isKnown(node) ? used : account.used(node) === 0n ? "?" : `${used}+?`;
      const bar = style.isTerminal ? [barOf(account.limit(node), account.used(node), account.load(node), style)] : [];
      const past = hasHistory ? historyCells(history ? historyFiguresOf(account, history, node, now) : {}) : [];
      rows.push([i === 0 ? title : beneath, key, limit, promised, known, available, ...past, ...bar]);
      if (overcommitOf(node, key) === undefined) return;
      rows.push([beneath, ...realRow(account, node, known, style).toSpliced(5, 0, ...past.map(() => ""))]);
    });
  }
  const legend = style.isTerminal ? [colours.dim("█ used  ▒ reserved  ░ free  ? not in the snapshot")] : [];
  return [
    ...columns(rows, [2, 3, 4, 5, ...hasHistory ? [6, 7] : []]),
    ...legend,
    ...classLines(ledger, view, style),
    "",
  ].join("\n");
}

function classLines(ledger: Ledger, view: TreeView, { colours }: Style): string[] {
  const rows = (classesOf(ledger) ?? []).flatMap(({ name, machinesAvailable, machinesInUse, capacity, available }) => {
    const title = [
      colours.bold(name),
      String(machinesAvailable.length + machinesInUse.length),
      String(machinesInUse.length),
    ];
    const keys = Object.keys(capacity).filter((key) => (view.keys ?? ledger.tree.keys).includes(key));
    return keys.length === 0
      ? [title]
      : keys.map((key, i) => [...i === 0 ? title : ["", "", ""], key, capacity[key]!, available[key]!]);
  });
  const titles = ["CLASS", "MACHINES", "IN USE", "RESOURCE", "CAPACITY", "AVAILABLE"].map(colours.dim);
  return rows.length === 0 ? [] : ["", ...columns([titles, ...rows], [1, 2, 4, 5])];
}

function titleOf(node: Node, { colours }: Style): string {
  if (node.kind === "namespace") return `ns/${node.name}${node.selected ? colours.dim(" (selected)") : ""}`;
  return colours.bold(node.name) + (node.sharing === "Split" ? "" : colours.dim(` (${node.sharing})`));
}

/** The row beneath an overcommitted limit: what the root really has, and how much of that is not in use. */
function realRow(account: Account, root: Node, usedText: string, style: Style): string[] {
  const { real, factor } = overcommitOf(root, account.key)!;
  const used = account.used(root);
  const left = formatAmount(account.key, remainder(real.value, used));
  const bar = style.isTerminal ? [barOf(real.value, used, used, style)] : [];
  return [`  real (overcommit ${factorText(factor)})`, real.text, "", usedText, left, ...bar];
}

function barOf(limit: Limit, usage: bigint, load: bigint, { colours }: Style): string {
  if (limit === null || limit === 0n) return "";
  const cells = (amount: bigint): number => Number(min((amount * BAR_WIDTH + limit / 2n) / limit, BAR_WIDTH));
  const [used, held] = [cells(usage), cells(load)];
  const percent = usage * 100n / limit;
  const paint = percent >= 100n ? colours.red : percent >= 90n ? colours.yellow : colours.green;
  return `${paint("█".repeat(used))}${"▒".repeat(held - used)}${
    colours.dim("░".repeat(Number(BAR_WIDTH) - held))
  } ${percent}%`;
}
