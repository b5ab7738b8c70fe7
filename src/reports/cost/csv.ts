import { stringify } from "csv-stringify/sync";
import { costJson } from "./json.ts";
import type { Statement } from "./statement.ts";

/** A spreadsheet reads dates in its user's language. */
const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "tr"];
const TRUTH_VALUE = /^(true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|waar|onwaar)$/i;

/** There is no row for the total, so that the sum of a column is the total. */
export function costCsv(statement: Statement): string {
  const { rows, total } = costJson(statement);
  const columns = ["name", "charged", "used", "idle"];
  if (rows.some(({ cluster }) => cluster)) columns.push("cluster");
  if (total.unknown !== undefined) columns.push("unknown");
  const months = monthNames();
  const asText = (name: string): string => staysText(name, months) ? name : `'${name}`;
  const records = rows.map((row) => ({ ...row, name: asText(row.name), cluster: row.cluster && asText(row.cluster) }));
  // Some spreadsheets also split a line at a semicolon or a tab.
  return stringify(records, { header: true, columns, quoted_match: /[;\t]/ });
}

/** Whatever does not start with a letter may be a formula or a number. Quotes do not prevent that; an apostrophe does. */
function staysText(name: string, months: readonly string[]): boolean {
  if (!/^\(?\p{L}/u.test(name) || TRUTH_VALUE.test(name)) return false;
  const word = /^(\p{L}{3,})[-./ ]*\d[-./,: \d]*$/u.exec(name)?.[1]?.toLowerCase();
  return word === undefined || !months.some((month) => month.startsWith(word));
}

function monthNames(): string[] {
  return LANGUAGES.flatMap((language) =>
    (["long", "short"] as const).flatMap((month) => {
      const format = new Intl.DateTimeFormat(language, { month, timeZone: "UTC" });
      return Array.from({ length: 12 }, (_, i) => format.format(Date.UTC(2027, i)).toLowerCase());
    })
  );
}
