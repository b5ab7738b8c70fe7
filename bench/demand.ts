/** Prints breaches beside idle capacity for rules that size a limit by its history: `deno task bench:demand FILE`. */
import { roundedUp } from "../src/model/rounding.ts";
import { backTest, DEFAULT_HEADROOM, scoreOf, sizeFor, type SizingOutcome } from "../src/model/sizing.ts";
import type { SizingRule } from "../src/model/sizing.ts";
import type { Timeline } from "../src/model/timeline.ts";
import { DEMAND_KEY, readDemand } from "./demand_file.ts";
import { CANDIDATES, PLAIN_RULES } from "./demand_rules.ts";

const WEEK = 7 * 24;

const [file] = Deno.args;
if (file === undefined) {
  console.error("usage: deno task bench:demand FILE\ndocs/history.md describes the file");
  Deno.exit(2);
}
const { history, tenants } = readDemand(file);
const regions = [...tenants.keys()].sort();
const peakPlus = (headroom: number): SizingRule => (peak) => sizeFor(DEMAND_KEY, peak, headroom);

/** Types come and go over the years, so a tenant's hour is the sum of the rows that it has, and a gap without any. */
function sumOf(namespaces: readonly string[]): Timeline {
  const [amounts, isWhole] = [new BigInt64Array(history.hours), new Uint8Array(history.hours)];
  for (const name of namespaces) {
    history.namespaces.get(name)![0]!.peaks.forEach((amount, hour) => {
      if (amount >= 0n) [amounts[hour], isWhole[hour]] = [amounts[hour]! + amount, 1];
    });
  }
  return { amounts, isWhole };
}

function namespacesIn(names: readonly string[]): Timeline[] {
  return names.flatMap((region) => tenants.get(region)!.map((name) => sumOf([name])));
}

/** Each week is tried with the limit that the two weeks before it give. */
function weeksOf(timelines: readonly Timeline[], rule: SizingRule): SizingOutcome[] {
  const splits = Array.from({ length: Math.floor(history.hours / WEEK) - 2 }, (_, i) => (i + 2) * WEEK);
  return timelines.flatMap((timeline) =>
    splits.flatMap((split) =>
      backTest(timeline, DEMAND_KEY, { start: split - 2 * WEEK, split, end: split + WEEK }, rule) ?? []
    )
  );
}

const percent = (value: number): string => Number.isNaN(value) ? "-" : `${value.toFixed(1)}%`;
const rateOf = (weeks: readonly SizingOutcome[]): number => 100 * scoreOf(weeks).breached / weeks.length;

function printTable(title: string, columns: readonly string[], rows: readonly (readonly string[])[]): void {
  const lines = [columns, columns.map((_, i) => i === 0 ? "---" : "--:"), ...rows];
  console.log(`${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}

const rules: [string, SizingRule][] = [
  ...PLAIN_RULES,
  ["the peak, plus 20%", peakPlus(20)],
  [`the peak, plus ${DEFAULT_HEADROOM}% (the default)`, peakPlus(DEFAULT_HEADROOM)],
  ["the peak, plus 100%", peakPlus(100)],
];
for (
  const [what, all] of Object.entries({ Namespaces: namespacesIn(regions), Tenants: [...tenants.values()].map(sumOf) })
) {
  const results = rules.map(([name, rule]) => [name, weeksOf(all, rule)] as const);
  printTable(
    `${what}: ${results[0]![1].length} weeks, each sized on the 14 days before it`,
    ["rule", "weeks with a breach", "idle"],
    results.map(([name, weeks]) => [name, percent(rateOf(weeks)), percent(scoreOf(weeks).idlePercent)]),
  );
}

// Each half of the regions tunes a candidate for the other half, so no week is tried with a factor that has seen it.
const halves = [regions.slice(0, regions.length >> 1), regions.slice(regions.length >> 1)].map(namespacesIn);
const heldOut = (candidate: (factor: number) => SizingRule): SizingOutcome[] =>
  halves.flatMap((tuning, i) => {
    const ruleFor = (factor: number): SizingRule => (peak, earlier) =>
      roundedUp(DEMAND_KEY, candidate(factor)(peak, earlier));
    const target = rateOf(weeksOf(tuning, peakPlus(DEFAULT_HEADROOM)));
    let [low, high] = [0, 32];
    while (high - low > 0.01) {
      const middle = (low + high) / 2;
      if (rateOf(weeksOf(tuning, ruleFor(middle))) <= target) high = middle;
      else low = middle;
    }
    return weeksOf(halves[1 - i]!, ruleFor(high));
  });

if (regions.length > 1) {
  const standard = halves.toReversed().flatMap((half) => weeksOf(half, peakPlus(DEFAULT_HEADROOM)));
  const large = standard.map(({ limit }) => Number(limit)).sort((a, b) => b - a)[Math.floor(standard.length / 5)]!;
  const results = [
    ["the default", standard] as const,
    ...CANDIDATES.map(([name, each]) => [name, heldOut(each)] as const),
  ];
  printTable(
    "Other rules for namespaces: k is tuned to the default's breaches on half of the tenants, and tried on the rest",
    ["rule", "weeks with a breach", "in the largest fifth", "idle", "idle in the average limit"],
    results.map(([name, weeks]) => [
      name,
      ...[
        rateOf(weeks),
        rateOf(weeks.filter((_, i) => standard[i]!.limit >= large)),
        scoreOf(weeks).idlePercent,
        weeks.reduce((sum, week) => sum + scoreOf([week]).idlePercent, 0) / weeks.length,
      ].map(percent),
    ]),
  );
}
