// Reads the cells that src/reports/html/resources.ts describes.
import { data } from "./estate.js";

export const FIGURES = ["limit", "used", "reserved", "available"];
const NO_CELL = [null, 0, 0, null, 0, null];
const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });

/** A word such as "new" stays as it is. */
export function numberText(value) {
  return typeof value === "number" ? NUMBER.format(value) : value;
}

export function amountText(value, { unit }) {
  return `${numberText(value)} ${unit}`.trim();
}

/** Such as "requests.cpu, in cores". */
export function resourceTitle({ key, unit }) {
  return unit ? `${key}, in ${unit}` : key;
}

export function figuresOf(node, resource) {
  const [limit, used, reserved, available, known, percent, before] = resource?.cells[node.index] || NO_CELL;
  const isKnown = known !== 0;
  const isOver = limit !== null && used > limit;
  return {
    limit,
    used,
    reserved,
    available: isKnown ? available : null,
    percent: isKnown || used > 0 ? percent : null,
    real: resource?.real[node.index],
    isKnown,
    mayHaveLess: known === 2,
    isOver,
    isNearlyFull: isOver || percent >= data.nearlyFullPercent,
    before,
  };
}

export function usedText(used, isKnown) {
  return isKnown ? numberText(used) : used === 0 ? "unknown" : `≥ ${numberText(used)}`;
}

/** A figure that rests on unknown usage is given as a bound, or not at all. */
export function textsOf({ limit, used, reserved, available, percent, real, isKnown, mayHaveLess, isOver }) {
  const atMost = (value, isBound) => `${isBound && value > 0 ? "≤ " : ""}${numberText(value)}`;
  return {
    limit: numberText(limit ?? "unlimited"),
    real: numberText(real?.amount),
    used: usedText(used, isKnown),
    reserved: atMost(reserved, !isKnown),
    available: !isKnown ? "unknown" : available === null ? "unlimited" : atMost(available, mayHaveLess),
    percent: percent === null ? isOver ? "over" : "" : `${isKnown ? "" : "≥ "}${numberText(percent)}%`,
  };
}

/** For sorting. Any usage of a limit of 0 is fuller than every percentage. */
export function fullnessOf({ percent, isOver }) {
  return percent ?? (isOver ? Number.MAX_VALUE : -1);
}
