import { COLLECTION_STYLE, type Event, EVENT_ID } from "js-yaml";
import { startOf } from "./event_start.ts";

/**
 * The offset of the first key of a block mapping that follows other text on its line. That is not YAML, but js-yaml
 * takes `- "x" key: 2` for an item and then a key of the mapping above the list.
 */
export function strayKeyIn(text: string, events: readonly Event[]): number | undefined {
  /** For each collection that is open, how many keys and values it has had; -1 if it is no block mapping. */
  const counts: number[] = [];
  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      counts.pop();
      continue;
    }
    const isKey = counts.at(-1)! >= 0 && counts[counts.length - 1]!++ % 2 === 0;
    const start = isKey ? startOfKey(event) : -1;
    if (start > 0 && /[^-?: \t]/.test(text.slice(text.lastIndexOf("\n", start - 1) + 1, start))) return start;
    if (event.type === EVENT_ID.SCALAR || event.type === EVENT_ID.ALIAS) continue;
    counts.push(event.type === EVENT_ID.MAPPING && event.style === COLLECTION_STYLE.BLOCK ? 0 : -1);
  }
  return undefined;
}

/** Of a scalar on one line, with its quote, anchor and tag. Negative for anything else. */
function startOfKey(event: Event): number {
  if (event.type !== EVENT_ID.SCALAR || event.valueStart < 0) return -1;
  const starts = [startOf(event), event.anchorStart - 1, event.tagStart];
  return Math.min(...starts.filter((start) => start >= 0));
}
