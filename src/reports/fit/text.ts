/** What `allot fit` prints: the verdict, then the arithmetic, then the ways out. */
import type { Fit } from "../../fit/fit.ts";
import { isFailing, type Judgement } from "../../fit/judge_namespace.ts";
import { messageLines } from "../../fit/message.ts";
import { waysOutOf } from "../../fit/ways_out.ts";
import { objectId } from "../../model/workload.ts";
import { printable } from "../../text/wording.ts";
import { columns, type Style } from "../style.ts";
import {
  failingIn,
  FIGURES,
  gapSentences,
  headlineOf,
  LEGEND,
  type NamespaceOutline,
  type Outline,
  outlineOf,
  raiseTitle,
  SHOWN,
} from "./outline.ts";
import { raiseLines } from "./raise.ts";

const ALL = "--all lists them";

export function fitText(fit: Fit, style: Style, all: boolean): string {
  const { bold, dim, red, yellow, green } = style.colours;
  const most = all ? Infinity : SHOWN;
  const [{ verdict, reason }, outline] = [headlineOf(fit), outlineOf(fit, most)];
  const paint = !fit.ok ? red : verdict === "Fits" ? green : yellow;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [bold(title), ...lines.map((line) => `  ${printable(line)}`)];
  const first = (lines: readonly string[]): readonly string[] =>
    lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more; ${ALL}`] : lines;
  const blocks = [
    [`${bold(paint(verdict))}: ${reason}`],
    ...outline.namespaces.flatMap((each) => namespaceBlocks(each, style)),
    outline.hidden ? [`${outline.hidden}; ${ALL}`] : [],
    outline.namespaces.some(({ rows }) => rows.length > 0) ? LEGEND.split("; ").map((line) => dim(`  ${line}`)) : [],
    section("Ways out", waysOut(fit, outline, most)),
    section("Not counted", first(gapSentences(fit.gaps, all ? Infinity : 3))),
    first(fit.notes).map(printable),
  ];
  return `${blocks.filter(({ length }) => length > 0).map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function namespaceBlocks({ name, shown, hidden, rows }: NamespaceOutline, style: Style): string[][] {
  const { bold, dim } = style.colours;
  const titles = ["resource", ...FIGURES].map((title) => dim(title.toUpperCase()));
  const table = columns([titles, ...rows.map((row) => row.map(printable))], [1, 2, 3, 4]);
  return [
    [
      bold(`namespace ${printable(name)}`),
      ...shown.flatMap((each) => workloadLines(each, style)),
      ...hidden ? [`  ${hidden}; ${ALL}`] : [],
    ],
    (rows.length === 0 ? ["no quota limits this namespace"] : table).map((line) => `  ${line}`),
  ];
}

function workloadLines(judgement: Judgement, { colours: { dim, red, yellow, green } }: Style): string[] {
  const { verdict, needs: { demand } } = judgement;
  const [headline, ...arithmetic] = messageLines(judgement).map(printable);
  const paint = isFailing(judgement) ? red : verdict === "fits" ? green : yellow;
  const start = `  ${paint(verdict.padEnd(7))}  ${printable(objectId(demand))}`;
  if (verdict === "fits") return [`${start}: ${headline}`];
  const indented = [headline, ...arithmetic].map((line) => `${" ".repeat(11)}${line}`);
  return [`${start} ${dim(`(${printable(String(demand.place))})`)}`, ...indented];
}

function waysOut(fit: Fit, outline: Outline, most: number): string[] {
  const { raise } = fit;
  const own = failingIn(outline).flatMap(([title, judgement]) => {
    const ways = waysOutOf(judgement).map(({ message }, i) => `  ${i > 0 ? "or " : ""}${message}`);
    return ways.length === 0 ? [] : [`change ${title}:`, ...ways];
  });
  if (raise === undefined) return own;
  return [...own, `${raiseTitle(fit, own.length > 0)}:`, ...raiseLines(raise, most).map((line) => `  ${line}`)];
}
