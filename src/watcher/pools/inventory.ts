import type { Quota } from "../../kube/objects.ts";
import { type Handovers, type Loan, planHandovers } from "../../model/leases/handover.ts";
import { type Placement, placementsOf, type Pool, poolsOf } from "../../model/pools.ts";
import type { Node, Tree } from "../../model/tree.ts";
import type { ClusterState } from "../cluster_state.ts";
import type { LeaderContext } from "../context.ts";
import { findHeldNodes } from "./held_pools.ts";
import { isPoolQuota, loanOf } from "./marks.ts";
import { PoolQuota } from "./pool_quota.ts";
import { isReplaced } from "./replacement.ts";

export interface StoredLoan extends Loan {
  readonly object: Quota;
}

interface Layout {
  readonly pools: readonly Pool[];
  /** By namespace. */
  readonly placements: ReadonlyMap<string, Placement>;
}

/** The pool quotas that exist, matched with those that should. */
export interface PoolInventory extends Layout, Handovers<StoredLoan> {
  readonly loans: readonly StoredLoan[];
  /** By namespace, for the members of all pools. */
  readonly poolQuotas: ReadonlyMap<string, readonly PoolQuota[]>;
  /** See `findHeldNodes`. */
  readonly held: ReadonlyMap<Node, string>;
}

/** Takes the inventory of each pass. Between two passes few quotas change, so what was read from the others is kept. */
export class InventoryReader {
  readonly #layouts = new WeakMap<Tree, Layout>();
  readonly #loans = new WeakMap<Quota, StoredLoan>();
  readonly #poolQuotas = new WeakMap<Quota, PoolQuota>();
  /** The namespaces that had no pending handover in the last pass, and the revision of the declarations then. */
  #last = { revision: -1, settled: new Set<string>() };

  constructor(private readonly context: LeaderContext) {}

  read(cluster: ClusterState): PoolInventory {
    const { caches, handoverMs } = this.context;
    const { tree } = cluster.ledger;
    const { pools, placements } = this.#layouts.getOrInsertComputed(tree, () => layoutOf(cluster));
    const loans = [...caches.quotas.items.values()].filter(isPoolQuota)
      .map((object) => this.#loans.getOrInsertComputed(object, () => ({ ...loanOf(object), object })));
    const { nodes: held, isHeld } = findHeldNodes(cluster, loans);
    const [revision, last] = [caches.declarationRevision, this.#last];
    const { pending, obsolete } = planHandovers<StoredLoan>(tree, loans, {
      placements,
      isHeld,
      // If no declaration has changed, the namespace moved because its own labels did, and nothing more will follow.
      isComplete: (name) => caches.unchangedMs >= handoverMs || (last.revision === revision && last.settled.has(name)),
      isReplaced: ({ namespace, object }) =>
        isReplaced(cluster, object, this.#poolQuotasOf(cluster, placements.get(namespace), new Set())),
    });
    this.#last = { revision, settled: new Set(loans.map(({ namespace }) => namespace)) };
    for (const { namespace } of pending.keys()) this.#last.settled.delete(namespace);
    const moving = new Set([...pending.keys()].map(({ object }) => object));
    const poolQuotas = new Map<string, readonly PoolQuota[]>();
    for (const [name, place] of placements) poolQuotas.set(name, this.#poolQuotasOf(cluster, place, moving));
    return { pools, placements, loans, poolQuotas, held, pending, obsolete };
  }

  #poolQuotasOf(
    { ledger, quotas }: ClusterState,
    place: Placement | undefined,
    moving: ReadonlySet<Quota>,
  ): PoolQuota[] {
    if (place === undefined) return [];
    const { node } = place.member;
    return [...place.member.keysByQuota.keys()].map((name) => {
      const existing = quotas.get(node.name)?.find((quota) => quota.metadata.name === name && isPoolQuota(quota));
      if (existing === undefined) return new PoolQuota(ledger.tree, place, name, undefined, false);
      const known = this.#poolQuotas.get(existing);
      if (known?.node === node && known.moving === moving.has(existing)) return known;
      const poolQuota = new PoolQuota(ledger.tree, place, name, existing, moving.has(existing));
      this.#poolQuotas.set(existing, poolQuota);
      return poolQuota;
    });
  }
}

function layoutOf({ ledger }: ClusterState): Layout {
  const pools = poolsOf(ledger);
  return { pools, placements: placementsOf(pools) };
}
