import { isCpuOrMemory, resourceOf, scopeOf, unitOf } from "../key.ts";
import { max } from "../limit.ts";
import { type Borrower, type Position, positionOf, type Want } from "./borrower.ts";

/** In multiples of the settling time: how long usage that the objects do not explain is taken to be on its way. */
const IN_FLIGHT = 5;
/** How long a namespace has to use what it was lent because it was full. */
const GRACE = 5;
/** How long a namespace that is never still is waited for. */
const PATIENCE = 8;

/** A borrower, with what only its past can tell. */
export interface Standing extends Borrower {
  readonly positions: ReadonlyMap<string, Position>;
  /**
   * `still`: nothing was admitted lately, so a recount would miss nothing. `restless`: it has been moving for too long,
   * and must be sealed to come to rest. `churning`: the same, but with deletions, each of which makes Kubernetes
   * recount and so lifts a seal; an edit then adds no risk.
   */
  readonly motion: "still" | "moving" | "restless" | "churning";
  /** Lately raised because it was full. */
  readonly fresh: boolean;
  /** Its quota and its objects disagree, and no edit has made Kubernetes recount since. */
  readonly miscounted: boolean;
  /** Where it filled its own lease: as many again of its largest object. A refused bare pod leaves no other trace. */
  readonly guesses: readonly Want[];
}

/** One namespace's recent past. None of it is needed for safety: a new leader waits, and learns it again. */
export class History {
  #last: ReadonlyMap<string, Position> = new Map();
  #movedAt = -Infinity;
  #movingSince = -Infinity;
  #fellAt = -Infinity;
  #raisedAt = -Infinity;
  #recounted = false;
  #wasStill = true;
  /** The groups of keys that it filled by growing. One that was cut to its usage asks for nothing. */
  readonly #pressed = new Set<string>();

  constructor(private readonly settleMs: number) {}

  read(borrower: Borrower, now: number): Standing {
    const positions = new Map(borrower.keys.map((key) => [key, positionOf(borrower, key)]));
    const grown = new Set([...positions].filter(([key, position]) => this.#note(key, position, now)).map(groupOf));
    this.#last = positions;
    const all = [...positions.values()];
    const unexplained = all.some(({ counted, used }) => counted !== undefined && counted.total < used);
    const still = now - this.#movedAt >= this.settleMs * (unexplained ? IN_FLIGHT : 1);
    if (this.#wasStill) this.#movingSince = now;
    this.#wasStill = still;
    return {
      ...borrower,
      positions,
      motion: still ? "still" : this.#unrest(now),
      fresh: now - this.#raisedAt < this.settleMs * GRACE,
      miscounted: !this.#recounted && (unexplained || all.some(({ uncharged }) => uncharged > 0n)),
      guesses: this.#guess(positions, grown),
    };
  }

  /** Whether time alone may yet change its standing. */
  isWaiting(now: number): boolean {
    return !this.#wasStill || now - this.#raisedAt < this.settleMs * GRACE;
  }

  #unrest(now: number): Standing["motion"] {
    const patience = this.settleMs * PATIENCE;
    if (now - this.#movingSince < patience) return "moving";
    return now - this.#fellAt < patience ? "churning" : "restless";
  }

  /** Returns whether usage grew. */
  #note(key: string, position: Position, now: number): boolean {
    const last = this.#last.get(key);
    const [total, before] = [position.counted?.total, last?.counted?.total];
    if (position.spec !== last?.spec) this.#recounted = last?.spec !== undefined;
    if ((position.spec ?? 0n) > (last?.spec ?? 0n) && this.#pressed.has(groupOf([key]))) this.#raisedAt = now;
    // A new quota's first count is no movement if the objects had said as much.
    if (last !== undefined && total === before && (position.charged ?? total) === (last.charged ?? before)) {
      return false;
    }
    this.#movedAt = now;
    this.#recounted = false;
    if (last !== undefined && (total ?? position.used) < (before ?? last.used)) this.#fellAt = now;
    return position.used > (last?.used ?? 0n) || (total ?? 0n) > (before ?? 0n);
  }

  #guess(positions: ReadonlyMap<string, Position>, grown: ReadonlySet<string>): Want[] {
    const guesses: Want[] = [];
    for (const [group, entries] of Map.groupBy(positions, groupOf)) {
      const sized = entries.map(([key, position]) => ({ key, ...position, size: sizeOf(key, position) }))
        .filter(({ size }) => size > 0n);
      const full = sized.some(({ spec, charged = 0n, size }) => spec !== undefined && spec - charged < size);
      if (!full) this.#pressed.delete(group);
      else if (grown.has(group)) this.#pressed.add(group);
      if (!this.#pressed.has(group)) continue;
      const count = sized.reduce((most, { used, size }) => max(most, used / size), 1n);
      guesses.push({ unit: new Map(sized.map(({ key, size }) => [key, size])), count });
    }
    return guesses;
  }
}

/** Every pod needs these keys at once. Any other key stands alone. */
function groupOf([key]: readonly [key: string, ...unknown[]]): string {
  const resource = resourceOf(key);
  return isCpuOrMemory(resource) || resource === "pods" || resource === "count/pods" ? `@${scopeOf(key) ?? ""}` : key;
}

function sizeOf(key: string, { counted }: Position): bigint {
  return counted?.largest ?? unitOf(key);
}
