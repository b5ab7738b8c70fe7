/** Counts the false alarms and misses of `runs-out`, beside a least-squares line through the same daily peaks. */
import { linearRegression } from "simple-statistics";
import { dailyPeaksIn } from "../src/model/daily_peaks.ts";
import { GAP } from "../src/model/history.ts";
import { HORIZON_DAYS } from "../src/model/trend.ts";
import { demandOf, GROWING, highestOf, QUIET, warns } from "../test/support/demand_families.ts";
import { Seeded } from "../test/support/seeded.ts";
import { readDemand } from "./demand_file.ts";

const LENGTHS = [14, 28];
const SEEDS = 1000;
/** Windows of real demand start this many days apart, so on every weekday in turn. */
const STRIDE = 5;

interface Forecast {
  readonly isReached: boolean;
  /** By allot, and by least squares. */
  readonly warnings: readonly boolean[];
}

/** The limit is `percent` above the past's peak. */
function forecast(past: BigInt64Array, future: BigInt64Array, percent: number): Forecast {
  const limit = highestOf(past) * BigInt(100 + percent) / 100n;
  const { peaks } = dailyPeaksIn(past, new Uint8Array(past.length).fill(1));
  const { m, b } = linearRegression(peaks.map((peak, day) => [day, peak]));
  const lineWarns = m > 0 && b + m * (peaks.length - 1 + HORIZON_DAYS) > Number(limit);
  return { isReached: highestOf(future) >= limit, warnings: [warns(past, limit), lineWarns] };
}

/** For each rule, the share of these forecasts in which it warned, or in which it did not. */
function shares(forecasts: readonly Forecast[], warned: boolean): string[] {
  return [0, 1].map((rule) => {
    const count = forecasts.filter(({ warnings }) => warnings[rule] === warned).length;
    return forecasts.length === 0 ? "-" : `${(100 * count / forecasts.length).toFixed(1)}%`;
  });
}

function row(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function printFamilies(): void {
  row("Demand", "Error", ...LENGTHS.flatMap((days) => [`allot, ${days} days`, "Least squares"]));
  row("---", "---", ...LENGTHS.flatMap(() => ["--:", "--:"]));
  for (const [name, factors] of Object.entries({ ...QUIET, ...GROWING })) {
    const cells = LENGTHS.flatMap((days) => {
      const all = Array.from({ length: SEEDS }, (_, seed) => {
        const { past, future } = demandOf(factors, new Seeded(seed), days);
        return forecast(past, future, 15);
      });
      return name in QUIET ? shares(all, true) : shares(all.filter(({ isReached }) => isReached), false);
    });
    row(name, name in QUIET ? "false alarms" : "misses", ...cells);
  }
}

/** Every window that has no gap, in its history or in its future. */
function* forecastsOver(hours: BigInt64Array, days: number, percent: number): Generator<Forecast> {
  for (let now = days * 24; now + HORIZON_DAYS * 24 <= hours.length; now += STRIDE * 24) {
    const [past, future] = [hours.subarray(now - days * 24, now), hours.subarray(now, now + HORIZON_DAYS * 24)];
    if (!past.includes(GAP) && !future.includes(GAP) && highestOf(past) > 0n) yield forecast(past, future, percent);
  }
}

/** The rule was chosen with the odd regions of the public demand, in the order of their names, and not the even ones. */
function printDemand(file: string): void {
  const { history, tenants } = readDemand(file);
  const titles = ["False alarms", "Misses", "Warnings that came true"].flatMap((each) => [each, "Least squares"]);
  row("Regions", "Days", "Limit over the peak", "Windows", "Reached", ...titles);
  row("---", ...new Array(10).fill("--:"));
  for (const [parity, half] of ["odd", "even"].entries()) {
    const names = [...tenants.keys()].sort().filter((_, i) => i % 2 === parity).flatMap((name) => tenants.get(name)!);
    for (const [days, percent] of LENGTHS.flatMap((days) => [[days, 20], [days, 50]] as const)) {
      const all = names.flatMap((name) => [...forecastsOver(history.namespaces.get(name)![0]!.peaks, days, percent)]);
      const [reached, spared] = [all.filter((each) => each.isReached), all.filter((each) => !each.isReached)];
      const cameTrue = [0, 1].map((rule) =>
        [reached, all].map((some) => some.filter(({ warnings }) => warnings[rule]).length).join(" of ")
      );
      row(
        half,
        days,
        `${percent}%`,
        all.length,
        reached.length,
        ...shares(spared, true),
        ...shares(reached, false),
        ...cameTrue,
      );
    }
  }
}

printFamilies();
for (const file of Deno.args) {
  console.log();
  printDemand(file);
}
