// @ts-types="@types/ms"
import ms, { type StringValue } from "ms";

/**
 * Parses a positive duration such as `7d` or Go's `1h30m` into milliseconds. Returns undefined if it has no unit, or
 * has an upper-case one, because `M` could mean minutes or months.
 */
export function parseDuration(text: string): number | undefined {
  const parts = text.match(/\d{1,16}(\.\d{1,16})? ?[a-z]{1,12}/g) ?? [];
  const total = parts.reduce((sum, part) => sum + ms(part as StringValue), 0);
  return total > 0 && parts.join("").replaceAll(" ", "") === text.replaceAll(" ", "") ? total : undefined;
}

const UNITS = [["d", 86_400_000], ["h", 3_600_000], ["m", 60_000], ["s", 1000]] as const;

/** Writes milliseconds in the largest unit that divides them. `ms` would round, and show 25h as 1d. */
export function formatDuration(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => milliseconds % each === 0) ?? ["ms", 1];
  return `${milliseconds / size}${unit}`;
}

/** A time that has passed, rounded to its largest unit. A clock that runs behind another gives 0s. */
export function formatAge(milliseconds: number): string {
  return milliseconds < 1000 ? "0s" : ms(milliseconds);
}
