import { type Measure, measureOf, unitOf } from "./key.ts";
import { MEBI, ONE, parseQuantity } from "./quantity.ts";

const STEPS: Readonly<Record<Measure, readonly bigint[]>> = {
  cpu: [ONE, 100n, 10n, 1n],
  bytes: [1024n * MEBI, 64n * MEBI, MEBI, ONE],
  count: [ONE],
};

/**
 * Rounds a proposed amount up to a figure that a person would pick. It adds at most a tenth, except that counts go up
 * to the next whole number and huge pages to the next whole page.
 */
export function roundedUp(key: string, value: bigint): bigint {
  const step = stepFor(key, value);
  return (value + step - 1n) / step * step;
}

/** Rounds an amount down, in the same steps as `roundedUp`. */
export function roundedDown(key: string, value: bigint): bigint {
  return value - value % stepFor(key, value);
}

/** Rounds up to a whole number of the key's units: a millicore, 1Mi or one object. */
export function inWholeUnits(key: string, value: bigint): bigint {
  const unit = unitOf(key);
  return (value + unit - 1n) / unit * unit;
}

/** The least that a person would reserve of a resource: 1 CPU, 1Gi, or 1 of anything else. */
export function smallestRoundAmount(key: string): bigint {
  return roundedUp(key, STEPS[measureOf(key)][0]!);
}

function stepFor(key: string, value: bigint): bigint {
  const steps = STEPS[measureOf(key)];
  const page = parseQuantity(/hugepages-([^@]+)/.exec(key)?.[1] ?? "");
  return typeof page !== "string" && page.value > 0n
    ? page.value
    : steps.find((each) => each * 10n <= value) ?? steps.at(-1)!;
}
