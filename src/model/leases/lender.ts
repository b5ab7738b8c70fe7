import type { Ledger } from "../ledger.ts";
import { max } from "../limit.ts";
import { subtreeOf, type TenantNode } from "../tree.ts";
import type { Borrower, Holdings, Position } from "./borrower.ts";
import { History, type Standing } from "./history.ts";
import { reachOf, type Step, Stepper } from "./steps.ts";
import { openRooms, planTargets } from "./targets.ts";

/** A namespace that cannot be given a quota is held by nothing, so the rest of its pool gains nothing by waiting. */
const MAX_REFUSALS = 3;

export interface Plan {
  readonly steps: readonly Step[];
  /** By namespace: what it asks for beyond its lease. */
  readonly unmet: ReadonlyMap<string, Holdings>;
  /** The leases add up to more than a limit, and usage does not account for it. */
  readonly overlent: boolean;
  /** Time alone may bring further steps. */
  readonly waiting: boolean;
}

/** `refused`: the write certainly did not happen. `unknown`: it may have, or may yet. */
export type Outcome = "done" | "refused" | "unknown";

/**
 * Plans the leases of pools for one term of leadership. The pool quotas are its ledger. The caller must see to two
 * things: that a pool is not planned again before each step of its last plan has an outcome and each quota written is
 * known as written; and that a `claim` is sent only after leadership was confirmed, later than its quota was read.
 */
export class Lender {
  readonly #histories = new Map<string, History>();
  /** Quotas that a write with an unknown outcome may still change. A new claim rules that out. */
  readonly #doubted = new Set<string>();
  /** How often the creation of each missing quota was refused. */
  readonly #refusals = new Map<string, number>();

  constructor(readonly term: string, private readonly settleMs: number) {}

  /** `now` is in milliseconds, on any clock that does not jump. */
  plan(ledger: Ledger, root: TenantNode, borrowers: readonly Borrower[], now: number): Plan {
    const standings = borrowers.map((borrower) => this.#historyOf(borrower).read(borrower, now));
    const isClaimed = ({ node, quotas }: Standing, name: string): boolean => {
      const [id, quota] = [`${node.name}/${name}`, quotas.get(name)];
      if (quota === undefined) return (this.#refusals.get(id) ?? 0) >= MAX_REFUSALS;
      this.#refusals.delete(id);
      return quota.term === this.term && !this.#doubted.has(id);
    };
    const reach = openRooms(ledger, root, standings, reachOf);
    return {
      steps: new Stepper(standings, planTargets(ledger, root, standings), reach, isClaimed).steps(),
      unmet: new Map(standings.map((standing) => [standing.node.name, unmetOf(standing)])),
      overlent: isOverlent(ledger, root, standings),
      waiting: borrowers.some((borrower) => this.#historyOf(borrower).isWaiting(now)),
    };
  }

  report({ action, standing, quota }: Step, outcome: Outcome): void {
    const id = `${standing.node.name}/${quota}`;
    if (outcome === "unknown") this.#doubted.add(id);
    else if (outcome === "done" && action === "claim") this.#doubted.delete(id);
    else if (outcome === "refused" && action === "create") this.#refusals.set(id, (this.#refusals.get(id) ?? 0) + 1);
  }

  /** Forgets the namespaces that are in no Leased pool any more. */
  retain(namespaces: ReadonlySet<string>): void {
    for (const known of [this.#histories, this.#doubted, this.#refusals]) {
      for (const id of known.keys()) if (!namespaces.has(id.split("/")[0]!)) known.delete(id);
    }
  }

  #historyOf({ node: { name } }: Borrower): History {
    if (!this.#histories.has(name)) this.#histories.set(name, new History(this.settleMs));
    return this.#histories.get(name)!;
  }
}

/** A full namespace is known to lack only one more object. */
function unmetOf({ wants, guesses, positions, open }: Standing): Holdings {
  const unmet = new Map<string, bigint>();
  for (const [key, { spec = 0n, used }] of open ? positions : []) {
    const refused = wants.reduce((sum, { unit, count }) => sum + (unit.get(key) ?? 0n) * count, 0n);
    const asked = guesses.reduce((most, { unit }) => max(most, unit.get(key) ?? 0n), refused);
    if (asked > 0n && used + asked > spec) unmet.set(key, used + asked - max(spec, used));
  }
  return unmet;
}

/** Objects that are being deleted look uncharged for a moment, so those are left out: readiness must not flicker. */
function isOverlent(ledger: Ledger, root: TenantNode, standings: readonly Standing[]): boolean {
  const lentTo = (position: Position, standing: Standing): bigint =>
    reachOf({ ...position, used: position.charged ?? position.used, uncharged: 0n }, standing);
  const used = openRooms(ledger, root, standings, ({ used }) => used);
  return [...openRooms(ledger, root, standings, lentTo)].some(([key, lent]) =>
    subtreeOf(ledger.tree, root).some((node) => {
      const limit = lent.account.limit(node);
      return limit !== null && lent.load(node) > max(limit, used.get(key)!.load(node));
    })
  );
}
