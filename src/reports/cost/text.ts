import type { CostInCents } from "../../model/cost.ts";
import { decimalText } from "../../model/money.ts";
import { printable } from "../../text/wording.ts";
import { columns, type Style } from "../style.ts";
import type { CostRow, Statement } from "./statement.ts";

/** In a fleet, each name has a line with its sum, and beneath it one for each of its clusters. */
export function costText({ currency, by, rows, total, notes }: Statement, { colours }: Style): string {
  const fields: (keyof CostInCents)[] = ["charged", "used", "idle", ...total.unknown > 0n ? ["unknown" as const] : []];
  const format = new Intl.NumberFormat("en-US", { style: "currency", currency, minimumFractionDigits: 2 });
  const sumOf = (some: readonly CostInCents[], field: keyof CostInCents): bigint =>
    some.reduce((sum, row) => sum + row[field], 0n);
  const line = (title: string, some: readonly CostInCents[]): string[] => [
    printable(title),
    ...fields.map((field) => format.format(decimalText(sumOf(some, field)) as Intl.StringNumericLiteral)),
  ];
  const clusterLines = (some: readonly CostRow[]): string[][] =>
    some.flatMap((row) => row.cluster === undefined ? [] : [line(`  ${row.cluster}`, [row]).map(colours.dim)]);
  const groups = [...Map.groupBy(rows, ({ name }) => name)].sort(([, a], [, b]) =>
    Number(sumOf(b, "charged") - sumOf(a, "charged"))
  );
  const table = [
    [by, ...fields].map((title) => colours.dim(printable(title.toUpperCase()))),
    ...groups.flatMap(([name, some]) => [line(name, some), ...clusterLines(some)]),
    line("Total a month", [total]).map(colours.bold),
  ];
  return [...columns(table, [1, 2, 3, 4]), ...notes.length > 0 ? ["", ...notes.map(printable)] : [], ""].join("\n");
}
