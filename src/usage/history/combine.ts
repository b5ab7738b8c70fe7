/** Puts series together into a history, within the limits on its size. */
import { Failure } from "../../failure.ts";
import { LIMITS } from "../../limits.ts";
import { GAP, type History, HOUR, type Series } from "../../model/history.ts";

export type SeriesName = Omit<Series, "peaks">;

/** Equal for two series of a namespace that measure the same thing. */
export function identityOf({ resource, quota, scope }: SeriesName): string {
  return JSON.stringify([resource, quota, scope]);
}

/** Counts what a run holds in memory. Run lengths let a small file stand for a great many values. */
export class HistorySize {
  #series = 0;
  #values = 0;

  /** Call this before making room for a series. Throws a Failure if that would pass a limit. */
  addSeries(hours: number): void {
    if (hours > LIMITS.historyDays * 24) {
      throw new Failure(`a history may cover at most ${LIMITS.historyDays} days: remove its oldest part`);
    }
    this.#series++;
    this.addValues(hours);
  }

  addValues(count: number): void {
    this.#values += count;
    if (this.#series <= LIMITS.historySeries && this.#values <= LIMITS.historyValues) return;
    throw new Failure(
      `the history is too large: a run may have ${LIMITS.historySeries} series, and ${LIMITS.historyValues} hourly ` +
        "values in all of them; use fewer days",
    );
  }
}

/** Fills in a history in any order. Where an hour is given twice, the higher value counts. */
export class HistoryBuilder {
  readonly #namespaces = new Map<string, Map<string, Series>>();

  constructor(readonly start: number, readonly hours: number, private readonly size: HistorySize) {}

  /** The peaks of a series, for the caller to raise. They start as gaps. */
  peaksOf(namespace: string, name: SeriesName): BigInt64Array {
    const all = this.#namespaces.getOrInsertComputed(namespace, () => new Map());
    return all.getOrInsertComputed(identityOf(name), () => {
      this.size.addSeries(this.hours);
      return { ...name, peaks: new BigInt64Array(this.hours).fill(GAP) };
    }).peaks;
  }

  /** Leaves out the series of which nothing is known, and the hours before the first value and after the last. */
  finish(cluster: string | undefined): History {
    let [first, last] = [this.hours, -1];
    const isKnown = (peak: bigint): boolean => peak !== GAP;
    const known = [...this.#namespaces]
      .map(([name, all]) => [name, [...all.values()].filter(({ peaks }) => peaks.some(isKnown))] as const)
      .filter(([, all]) => all.length > 0);
    for (const { peaks } of known.flatMap(([, all]) => all)) {
      [first, last] = [Math.min(first, peaks.findIndex(isKnown)), Math.max(last, peaks.findLastIndex(isKnown))];
    }
    const cut = (series: Series): Series => ({ ...series, peaks: series.peaks.subarray(first, last + 1) });
    const namespaces = new Map(known.map(([name, all]) => [name, all.map(cut)]));
    return { start: this.start + first * HOUR, hours: Math.max(0, last + 1 - first), cluster, namespaces };
  }
}

/** Joins the histories of one cluster, which may overlap or leave hours out. */
export function joinHistories(histories: readonly History[], size: HistorySize): History {
  if (histories.length === 1) return histories[0]!;
  const start = Math.min(...histories.map((each) => each.start));
  const end = Math.max(...histories.map((each) => each.start + each.hours * HOUR));
  const builder = new HistoryBuilder(start, (end - start) / HOUR, size);
  for (const history of histories) {
    const offset = (history.start - start) / HOUR;
    for (const [namespace, all] of history.namespaces) {
      for (const { peaks, ...name } of all) {
        const joined = builder.peaksOf(namespace, name).subarray(offset);
        for (let hour = 0; hour < peaks.length; hour++) if (peaks[hour]! > joined[hour]!) joined[hour] = peaks[hour]!;
      }
    }
  }
  return builder.finish(histories.find(({ cluster }) => cluster !== undefined)?.cluster);
}
