import assert from "node:assert/strict";
import { dailyPeaksIn } from "../../src/model/daily_peaks.ts";
import { HOUR } from "../../src/model/history.ts";
import { DAY } from "../../src/model/time.ts";
import { runsOutAt, trendIn } from "../../src/model/trend.ts";
import { demandOf, GROWING, highestOf, QUIET, warns } from "../support/demand_families.ts";
import { Seeded } from "../support/seeded.ts";

/** `amountAt` gives millicores by day and hour, or null for a gap. */
function trendOver(days: number, amountAt: (day: number, hour: number) => number | null) {
  const hours = Array.from({ length: days * 24 }, (_, i) => amountAt(Math.floor(i / 24), i % 24));
  const amounts = BigInt64Array.from(hours, (amount) => BigInt(Math.round(amount ?? 0)));
  return trendIn(dailyPeaksIn(amounts, Uint8Array.from(hours, (amount) => +(amount !== null))), "requests.cpu", 0);
}

const range = (length: number) => Array.from({ length }, (_, i) => i);
const weekly = (first: number, day: number) => (day + first) % 7 < 2 ? 0.6 : 1;
const growing = (day: number) => 1000 + 100 * day;

Deno.test("a line is found exactly, and followed from the clock", () => {
  const trend = trendOver(14, growing);
  assert.deepEqual(trend, { perWeek: 700n, level: 2300n, time: 14 * DAY, days: 14 });
  assert.equal(runsOutAt(trend, 3300n, 14 * DAY), 24 * DAY);
  assert.equal(runsOutAt(trend, 5299n, 14 * DAY), 44 * DAY - 0.24 * HOUR);
  assert.equal(runsOutAt(trend, 5400n, 14 * DAY), undefined);
  assert.equal(runsOutAt(trend, 5400n, 16 * DAY), 45 * DAY);
  assert.equal(runsOutAt(trend, 5400n, 45 * DAY), undefined, "a history that ended a month ago predicts nothing");
  assert.equal(runsOutAt(trend, null, 14 * DAY), undefined);
});

Deno.test("falling demand has a trend, and never runs out", () => {
  const trend = trendOver(14, (day) => 5000 - 100 * day);
  assert.equal(trend.perWeek, -700n);
  assert.equal(runsOutAt(trend, 1000n, 14 * DAY), undefined);
});

Deno.test("a weekly cycle, a step and a spike are no trend, on whichever day they fall", () => {
  for (const days of [14, 17, 30]) {
    for (const first of range(7)) {
      assert.equal(trendOver(days, (day) => 1000 * weekly(first, day)).perWeek, 0n);
      for (const at of range(days)) {
        const cases = {
          step: (day) => (day < at ? 1000 : 2000) * weekly(first, day),
          smallStep: (day) => (day < at ? 0 : 100) + 1000 * weekly(first, day),
          spike: (day) => (day === at ? 5000 : 1000) * weekly(first, day),
          ...first === 0 && { plainStep: (day) => day < at ? 1000 : 2000 },
        };
        for (const [name, amountAt] of Object.entries(cases)) {
          assert.equal(trendOver(days, amountAt).perWeek, 0n, `${name} on day ${at} of ${days}, weekday ${first}`);
        }
      }
    }
  }
});

Deno.test("growth is seen through a weekly cycle and past a spike, at the level of the busy days", () => {
  for (const first of range(7)) {
    assert.deepEqual(trendOver(14, (day) => growing(day) * weekly(first, day)), trendOver(14, growing));
    assert.deepEqual(trendOver(14, (day) => growing(day) * (day === 2 * first ? 3 : 1)), trendOver(14, growing));
  }
});

Deno.test("growth that stopped two weeks ago is no trend, and older days than four weeks do not count", () => {
  assert.equal(trendOver(28, (day) => growing(Math.min(day, 14))).perWeek, 0n);
  assert.equal(trendOver(90, (day) => day < 60 ? 50_000 : growing(day)).perWeek, 700n);
});

Deno.test("one snapshot a day is enough, also if some are an hour late", () => {
  const trend = trendOver(14, (day, hour) => hour === 3 + (day % 3 === 0 ? 1 : 0) ? growing(day) : null);
  assert.deepEqual([trend.perWeek, trend.days], [700n, 14]);
});

Deno.test("the trend of a short or gappy history is unknown", () => {
  assert.equal(trendOver(12, growing), undefined);
  assert.equal(trendOver(14, () => null), undefined);
  assert.equal(trendOver(14, (day) => day % 3 === 1 ? null : growing(day)), undefined);
  assert.equal(trendOver(14, (day) => day === 4 ? null : growing(day)).perWeek, 700n);
  // Only the nights of the first week are known. Taken as whole days, they would look like less demand.
  assert.equal(trendOver(14, (day, hour) => hour < 6 ? growing(day) : day < 7 ? null : 9000), undefined);
});

/** In what percentage of 500 seeded histories a limit of 15% over the peak raises a warning. */
function warningsIn(factors, days: number): number {
  return range(500).filter((seed) => {
    const { past } = demandOf(factors, new Seeded(seed), days);
    return warns(past, highestOf(past) * 115n / 100n);
  }).length / 5;
}

for (const [name, factors] of Object.entries(QUIET)) {
  Deno.test(`runs-out is quiet on demand that is ${name}`, () => {
    // In two weeks, a step on one weekly cycle can have the very shape of growth on another.
    assert.ok(warningsIn(factors, 14) <= (/step and/.test(name) ? 5 : 2));
    assert.equal(warningsIn(factors, 28), 0);
  });
}

Deno.test("runs-out catches steady growth under noise and weekends", () => {
  for (const name of ["growth, with 3% noise", "growth and weekends, with 3% noise"]) {
    assert.ok(warningsIn(GROWING[name], 14) >= 85, name);
    assert.ok(warningsIn(GROWING[name], 28) >= 98, name);
  }
});
