import { type Labels, matches, type Selector } from "./selector.ts";

/** Finds the selectors that match some labels, without trying those that need a label which is not there. */
export class SelectorIndex<Entry extends { readonly selector: Selector }> {
  /** Positions in `entries`, in order, by what they need: `key=value`, a bare key, or "" for nothing. */
  readonly #byNeed = new Map<string, number[]>();

  constructor(private readonly entries: readonly Entry[]) {
    const needs = entries.map(({ selector }) => needsOf(selector));
    const counts = new Map<string, number>();
    for (const need of needs.flat(2)) counts.set(need, (counts.get(need) ?? 0) + 1);
    const shared = (choices: readonly string[]): number => choices.reduce((sum, each) => sum + counts.get(each)!, 0);
    needs.forEach((all, position) => {
      // Many selectors may share `env: prod`, so each is filed under its rarest need.
      const [rarest = [""]] = all.toSorted((a, b) => shared(a) - shared(b));
      for (const need of new Set(rarest)) {
        if (this.#byNeed.has(need)) this.#byNeed.get(need)!.push(position);
        else this.#byNeed.set(need, [position]);
      }
    });
  }

  /** In the order in which they were given. */
  *matching(labels: Labels): Generator<Entry> {
    const offers = new Set(["", ...Object.entries(labels).flatMap(([key, value]) => [key, `${key}=${value}`])]);
    const lists = [...offers].map((offer) => this.#byNeed.get(offer)).filter((list) => list !== undefined);
    for (const position of lists.length === 1 ? lists[0]! : new Set(lists.flat().sort((a, b) => a - b))) {
      const entry = this.entries[position]!;
      if (matches(entry.selector, labels)) yield entry;
    }
  }
}

/** Labels match only if they offer one choice from each list. */
function needsOf({ matchLabels = {}, matchExpressions = [] }: Selector): string[][] {
  return [
    ...Object.entries(matchLabels).map(([key, value]) => [`${key}=${value}`]),
    ...matchExpressions.flatMap(({ key, operator, values = [] }) =>
      operator === "In" ? [values.map((value) => `${key}=${value}`)] : operator === "Exists" ? [[key]] : []
    ),
  ];
}
