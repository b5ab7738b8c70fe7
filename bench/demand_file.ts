/** Reads a CSV file of hourly demand, plain or gzipped, as a history. A region is a tenant, and a type its namespace. */
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { GAP, type History, HOUR } from "../src/model/history.ts";

/** Demand is read as cores. */
export const DEMAND_KEY = "requests.cpu";

const COLUMNS = ["USAGE_HOUR", "REGION_NUM", "INSTANCE_TYPE", "NORM_USAGE"];

export interface Demand {
  /** Each namespace has one series, of `DEMAND_KEY`. An hour without a row is a gap. */
  readonly history: History;
  /** The names of each tenant's namespaces, such as `region-2` with `region-2-a`. */
  readonly tenants: ReadonlyMap<string, readonly string[]>;
}

export function readDemand(file: string): Demand {
  const bytes = Deno.readFileSync(file);
  const [header = [], ...records] = parse(file.endsWith(".gz") ? gunzipSync(bytes) : bytes, {
    bom: true,
    skip_empty_lines: true,
  });
  const columns = COLUMNS.map((name) => header.indexOf(name));
  if (columns.includes(-1) || records.length === 0) throw new Error(`${file} needs rows of ${COLUMNS.join(", ")}`);
  const rows = records.map((record, i) => {
    const [hour, region, type, usage] = columns.map((column) => record[column]!);
    const [time, cores] = [Date.parse(`${hour!.replace(" ", "T").replace(/Z$/, "")}Z`), Number(usage || NaN)];
    if (time % HOUR !== 0 || !(cores >= 0)) throw new Error(`${file}: row ${i + 1} needs a whole hour and an amount`);
    const tenant = `region-${region}`.toLowerCase();
    return { tenant, namespace: `${tenant}-${type}`.toLowerCase(), time, amount: BigInt(Math.round(cores * 1000)) };
  });
  const start = rows.reduce((first, { time }) => Math.min(first, time), Infinity);
  const hours = (rows.reduce((last, { time }) => Math.max(last, time), start) - start) / HOUR + 1;
  const namespaces = new Map<string, [{ resource: string; peaks: BigInt64Array }]>();
  const tenants = new Map<string, string[]>();
  for (const { tenant, namespace, time, amount } of rows) {
    const [{ peaks }] = namespaces.getOrInsertComputed(namespace, () => {
      tenants.getOrInsert(tenant, []).push(namespace);
      return [{ resource: DEMAND_KEY, peaks: new BigInt64Array(hours).fill(GAP) }];
    });
    const hour = (time - start) / HOUR;
    if (amount > peaks[hour]!) peaks[hour] = amount;
  }
  return { history: { start, hours, namespaces }, tenants };
}
