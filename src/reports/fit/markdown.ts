/** The answer of `allot fit` as a comment on an application's pull request. */
import type { Fit } from "../../fit/fit.ts";
import type { Judgement } from "../../fit/judge_namespace.ts";
import { messageLines } from "../../fit/message.ts";
import { waysOutOf } from "../../fit/ways_out.ts";
import { objectId } from "../../model/workload.ts";
import { countOf, printable } from "../../text/wording.ts";
import { code, fenced, joinWithin, section } from "../markdown_text.ts";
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
import { raiseWords } from "./raise.ts";

/** In characters. They add up to less than the 65,536 that GitHub allows a comment. */
const SECTION_LENGTHS = {
  namespaces: 30_000,
  ways: 10_000,
  quotas: 3_000,
  commands: 8_000,
  consequences: 2_000,
  gaps: 6_000,
  notes: 2_000,
};
const LISTER = "allot fit --all";

export function fitMarkdown(fit: Fit, all: boolean): string {
  const [{ verdict, reason }, outline] = [headlineOf(fit), outlineOf(fit, all ? Infinity : SHOWN)];
  const ways = waysOut(fit, outline);
  const gaps = gapSentences(fit.gaps, 3).map((each) => `- ${code(each)}`);
  const parts = [
    "<!-- allot fit -->",
    `## ${verdict}`,
    `${sentence(reason)}`,
    within(outline.namespaces.flatMap(namespacePieces), SECTION_LENGTHS.namespaces, "\n\n"),
    outline.hidden && sentence(outline.hidden),
    outline.namespaces.some(({ rows }) => rows.length > 0) && `<sub>${sentence(LEGEND)}</sub>`,
    ...ways.length > 0 ? ["### Ways out", ...ways] : [],
    gaps.length > 0 && `### Not counted\n\n${within(gaps, SECTION_LENGTHS.gaps, "\n")}`,
    within(fit.notes.map((note) => `> ${code(note)}`), SECTION_LENGTHS.notes, "\n\n"),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function within(pieces: readonly string[], maxLength: number, separator: string): string {
  return joinWithin(pieces, maxLength, separator, 0, LISTER);
}

function sentence(words: string): string {
  return `${words[0]!.toUpperCase()}${words.slice(1)}.`;
}

function namespacePieces({ name, shown, hidden, rows }: NamespaceOutline): string[] {
  const fitting = shown.filter(({ verdict }) => verdict === "fits")
    .map((each) => `- ${code(objectId(each.needs.demand))}: ${messageLines(each)[0]}`);
  const lines = rows.map(([key, ...figures]) =>
    `| ${code(key!).replaceAll("|", "\\|")} | ${figures.map((each) => each.replace("~", "≈")).join(" | ")} |`
  );
  const head = `| resource | ${FIGURES.join(" | ")} |\n| --- |${" --: |".repeat(FIGURES.length)}`;
  return [
    `### Namespace ${code(name)}`,
    ...shown.filter(({ verdict }) => verdict !== "fits").map(workloadPiece),
    section(`${countOf(fitting.length, "workload")} with room`, within(fitting, 8_000, "\n")),
    hidden && sentence(hidden),
    rows.length === 0 ? "No quota limits this namespace." : `${head}\n${within(lines, 5_000, "\n")}`,
  ].filter(Boolean);
}

/** Only the first line of a message is free of users' text. */
function workloadPiece(judgement: Judgement): string {
  const { verdict, needs: { demand } } = judgement;
  const [headline, ...arithmetic] = messageLines(judgement);
  const details = [...arithmetic, `at ${demand.place}`].map(printable).join("\n");
  return `**${verdict}** ${code(objectId(demand))}: ${headline}\n\n${fenced(details)}`;
}

function waysOut(fit: Fit, outline: Outline): string[] {
  const own = failingIn(outline).flatMap(([title, judgement]) => {
    const ways = waysOutOf(judgement).map(({ message }, i) => `- ${i > 0 ? "or " : ""}${code(message)}`);
    return ways.length === 0 ? [] : `Change ${code(title)}:\n\n${ways.join("\n")}`;
  });
  const parts = own.length === 0 ? [] : [within(own, SECTION_LENGTHS.ways, "\n\n")];
  if (fit.raise === undefined) return parts;
  const { quotas, lead, commands, consequences } = raiseWords(fit.raise, true);
  const bullets = (lines: readonly string[], maxLength: number): string =>
    within(lines.map((each) => `- ${code(each)}`), maxLength, "\n");
  const script = commands.join("\n");
  return [
    ...parts,
    sentence(raiseTitle(fit, own.length > 0)).replace(/\.$/, ":"),
    bullets(quotas, SECTION_LENGTHS.quotas),
    lead === undefined ? "" : commands.length === 0 ? fenced(printable(lead)) : sentence(lead).slice(0, -1),
    // Half a command must never be run.
    script.length > SECTION_LENGTHS.commands
      ? "The commands are too long for a comment; `allot fit` prints them."
      : script && fenced(script, "sh", SECTION_LENGTHS.commands),
    bullets(consequences, SECTION_LENGTHS.consequences),
  ];
}
