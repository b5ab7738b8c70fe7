export const DAY = 24 * 60 * 60 * 1000;
const SYNTAX = /^(\d{4}-\d\d-\d\d)(?:[T ]((?:[01]\d|2[0-3]):\d\d:\d\d(?:\.\d{1,9})?) ?(Z|[+-]\d\d:\d\d))?$/i;

/**
 * Parses RFC 3339, or a date, which stands for the start or the end of that day in UTC. Returns milliseconds since the
 * epoch, or undefined if the text is invalid.
 */
export function parseTime(text: string, edge: "start" | "end"): number | undefined {
  const [, date, clock, zone] = SYNTAX.exec(text) ?? [];
  const midnight = Date.parse(`${date}T00:00:00Z`);
  // Date.parse reads 30 February as 2 March.
  if (Number.isNaN(midnight) || !new Date(midnight).toISOString().startsWith(date!)) return undefined;
  if (clock === undefined) return edge === "start" ? midnight : midnight + DAY - 1;
  const time = Date.parse(`${date}T${clock}${zone!.toUpperCase()}`);
  return Number.isNaN(time) ? undefined : time;
}

/** Such as 2027-01-09, in UTC. */
export function dateText(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** Such as 2027-01-09T14:00:00Z: RFC 3339, to the second. */
export function timeText(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+/, "");
}

/** Such as 2027-01-09 14:00 UTC. */
export function hourText(time: number): string {
  return `${dateText(time)} ${new Date(time).toISOString().slice(11, 16)} UTC`;
}
