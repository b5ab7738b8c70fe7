import { GAP, type History, HOUR, stepOf } from "../../model/history.ts";
import { resourceOf, scopeOf } from "../../model/key.ts";
import { min } from "../../model/limit.ts";
import type { Usage } from "../../model/usage.ts";
import { HistoryBuilder, HistorySize, type SeriesName } from "./combine.ts";
import { LARGEST_PEAK } from "./peaks_text.ts";

/**
 * Makes a history from the snapshots of one cluster, and keeps only their amounts. Whatever no snapshot of an hour
 * shows is a gap, so a partial snapshot says nothing of other namespaces.
 */
export class Samples {
  readonly #series: { readonly namespace: string; readonly name: SeriesName }[] = [];
  /** By namespace and usage key, the position in `#series`. */
  readonly #positions = new Map<string, Map<string, number>>();
  /** By the start of the hour, the amount of each series that had been seen by then. */
  readonly #amounts = new Map<number, BigInt64Array>();
  /** `#amounts` has a row for each hour, where a history has one for each series. */
  readonly #size = new HistorySize();

  add(usage: Usage, time: number): void {
    const found = [...usage.namespaces.values()].flatMap(({ name, used }) =>
      [...used].map(([key, amount]) => [this.#positionOf(name, key), amount / stepOf(key)] as const)
    );
    const hour = Math.floor(time / HOUR) * HOUR;
    const earlier = this.#amounts.get(hour) ?? [];
    this.#size.addValues(this.#series.length - earlier.length);
    const amounts = new BigInt64Array(this.#series.length).fill(GAP);
    amounts.set(earlier);
    for (const [at, amount] of found) if (amount > amounts[at]!) amounts[at] = min(amount, LARGEST_PEAK);
    this.#amounts.set(hour, amounts);
  }

  finish(cluster: string | undefined, size: HistorySize): History {
    const times = [...this.#amounts.keys()].sort((a, b) => a - b);
    const builder = new HistoryBuilder(times[0]!, (times.at(-1)! - times[0]!) / HOUR + 1, size);
    const rows = this.#series.map(({ namespace, name }) => builder.peaksOf(namespace, name));
    for (const [time, amounts] of this.#amounts) {
      const hour = (time - builder.start) / HOUR;
      for (let at = 0; at < amounts.length; at++) rows[at]![hour] = amounts[at]!;
    }
    return builder.finish(cluster);
  }

  #positionOf(namespace: string, key: string): number {
    return this.#positions.getOrInsertComputed(namespace, () => new Map()).getOrInsertComputed(
      key,
      () => this.#series.push({ namespace, name: { resource: resourceOf(key), scope: scopeOf(key) ?? "" } }) - 1,
    );
  }
}
