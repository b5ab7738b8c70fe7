import { GAP, type History, HOUR, stepOf } from "../../src/model/history.ts";
import { parseQuantity } from "../../src/model/quantity.ts";

type Peaks = readonly (number | string | null)[];

/**
 * A history that ends at `end`, from quantities by namespace and resource. null is a gap. The quota is named `allot`,
 * unless the resource is written as `requests.cpu in QUOTA`.
 */
export function historyOf(written: Record<string, Record<string, Peaks>>, end = Date.UTC(2027, 0, 10)): History {
  const hours = Object.values(Object.values(written)[0])[0].length;
  const seriesOf = ([name, peaks]: [string, Peaks]) => {
    const [resource, quota = "allot"] = name.split(" in ");
    const inSteps = (peak) => peak === null ? GAP : parseQuantity(String(peak)).value / stepOf(resource);
    return { resource, quota, peaks: BigInt64Array.from(peaks, inSteps) };
  };
  const namespaces = Object.entries(written).map(([name, all]) => [name, Object.entries(all).map(seriesOf)] as const);
  return { start: end - hours * HOUR, hours, namespaces: new Map(namespaces) };
}
