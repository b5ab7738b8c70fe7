import { createHash } from "node:crypto";

const LONGEST = 63;

/** A DNS label for any text. Where letters or the end are lost, a hash keeps different texts apart. */
export function slugOf(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss");
  const slug = plain.replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  if (slug !== "" && slug.length <= LONGEST && !/[^\P{L}a-z]/u.test(plain)) return slug;
  const hash = createHash("sha256").update(plain).digest("hex").slice(0, 6);
  return `${slug.slice(0, LONGEST - hash.length - 1).replace(/-$/, "") || "x"}-${hash}`;
}

/** Hands out names, none twice. */
export class Names {
  readonly #taken: Set<string>;

  constructor(taken: Iterable<string> = []) {
    this.#taken = new Set(taken);
  }

  /** The first wish that is free, else the last one with a number. */
  take(...wishes: string[]): string {
    let name = wishes.map(slugOf).find((wish) => !this.#taken.has(wish));
    for (let n = 2; name === undefined || this.#taken.has(name); n++) name = slugOf(`${wishes.at(-1)}-${n}`);
    this.#taken.add(name);
    return name;
  }
}

/** The value that occurs most often; of several, the first. */
export function commonest<Value>(values: Iterable<Value>): Value | undefined {
  const groups = [...Map.groupBy(values, (value) => value)];
  return groups.sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}
