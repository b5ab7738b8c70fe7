/**
 * Building blocks for Markdown. Users' text is always put inside code, where it cannot become a link, a mention, an
 * image or HTML.
 */
import { printable } from "../text/wording.ts";

const MAX_INLINE = 300;
const MAX_FENCED = 2000;

export function code(text: string): string {
  const line = printable(clipped(text.replaceAll("\n", " "), MAX_INLINE));
  const ticks = fenceFor(line, 1);
  const gap = ticks.length > 1 ? " " : "";
  return `${ticks}${gap}${line}${gap}${ticks}`;
}

export function fenced(text: string, language: string = "text", most: number = MAX_FENCED): string {
  const lines = clipped(text, most).split("\n").map(printable).join("\n");
  const fence = fenceFor(lines, 3);
  return `${fence}${language}\n${lines}\n${fence}`;
}

function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}

/** More backticks than any run in the text. */
function fenceFor(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));
}

/** Joins as many whole pieces as fit, and says how many did not. `omitted` counts those that the caller left out. */
export function joinWithin(
  pieces: readonly string[],
  maxLength: number,
  separator: string,
  omitted: number = 0,
  lister: string = "allot check --all",
): string {
  let count = 0;
  for (; count < pieces.length && (maxLength -= pieces[count]!.length + separator.length) >= 0; count++);
  const left = pieces.length - count + omitted;
  const more = left > 0 ? `\n\n${left} more are left out; \`${lister}\` lists them.` : "";
  return pieces.slice(0, count).join(separator) + more;
}

/** Returns "" if there are no rows. The columns after the second hold figures, and are aligned right. */
export function table(
  title: string,
  titles: readonly string[],
  rows: readonly (readonly string[])[],
  maxLength: number,
): string {
  if (rows.length === 0) return "";
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  const rule = line(titles.map((_, i) => i < 2 ? "---" : "--:"));
  return `### ${title}\n\n${line(titles)}\n${rule}\n${joinWithin(rows.map(line), maxLength, "\n")}`;
}

/** A collapsed section. Returns "" if the body is empty. */
export function section(title: string, body: string): string {
  return body === "" ? "" : `<details>\n<summary>${title}</summary>\n\n${body}\n\n</details>`;
}
