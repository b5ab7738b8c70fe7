/**
 * The peaks of a series as text: whole multiples of a unit, with `-` for a gap and `*N` after a value that lasts N
 * hours. `3*2 - 5` is 3, 3, a gap and 5.
 */
import { GAP } from "../../model/history.ts";

export const LARGEST_PEAK = 2n ** 63n - 1n;

const [SPACE, STAR, DASH, ZERO] = [..." *-0"].map((character) => character.charCodeAt(0)) as number[];
/** A double holds any number of this many digits exactly. */
const EXACT_DIGITS = 15;

/** The greatest common divisor of the peaks, or undefined if all are zero or gaps. */
export function commonUnitOf(peaks: BigInt64Array): bigint | undefined {
  let unit = 0n;
  for (let hour = 0; hour < peaks.length && unit !== 1n; hour++) {
    for (let other = peaks[hour]!; other > 0n;) [unit, other] = [other, unit % other];
  }
  return unit === 0n ? undefined : unit;
}

export function formatPeaks(peaks: BigInt64Array, unit: bigint): string {
  const runs: string[] = [];
  for (let start = 0, end = 0; start < peaks.length; start = end) {
    const peak = peaks[start]!;
    while (peaks[end] === peak) end++;
    runs.push(`${peak === GAP ? "-" : peak / unit}${end - start > 1 ? `*${end - start}` : ""}`);
  }
  return runs.join(" ");
}

/** Returns the reason if the text is not the peaks of that many hours. It runs for every hour, so it makes no strings. */
export function parsePeaks(text: string, unit: bigint, hours: number): BigInt64Array | string {
  const peaks = new BigInt64Array(hours);
  const most = LARGEST_PEAK / unit;
  let [at, hour] = [0, 0];
  const readNumber = (): number => {
    const from = at;
    let number = 0;
    for (let digit; at < text.length && (digit = text.charCodeAt(at) - ZERO!) >= 0 && digit <= 9; at++) {
      number = number * 10 + digit;
    }
    return at === from ? NaN : number;
  };
  for (; at < text.length; at++) {
    const from = at;
    let [peak, length] = [GAP, 1];
    if (text.charCodeAt(at) === DASH) at++;
    else {
      const number = readNumber();
      if (!(number < 1e19)) return notAPeak(text, from);
      peak = at - from > EXACT_DIGITS ? BigInt(text.slice(from, at)) : BigInt(number);
      if (peak > most) return notAPeak(text, from);
      peak *= unit;
    }
    if (text.charCodeAt(at) === STAR) {
      at++;
      length = readNumber();
    }
    if (!(length > 0) || (at < text.length && text.charCodeAt(at) !== SPACE)) return notAPeak(text, from);
    if (hour + length > hours) return `its peaks cover more than the history's ${hours} hours`;
    for (const end = hour + length; hour < end; hour++) peaks[hour] = peak;
  }
  return hour === hours ? peaks : `its peaks cover ${hour} hours, but the history has ${hours}`;
}

function notAPeak(text: string, from: number): string {
  const word = text.slice(from, from + 30).split(" ")[0];
  return `${JSON.stringify(word)} in its peaks is not a value such as 12, 12*3 or -, or is too large`;
}
