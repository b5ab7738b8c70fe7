import { Allocation, type Revision, type Trial } from "./allocation.ts";
import { columnsOf, observationsOf } from "./columns.ts";
import { resourceOf } from "./key.ts";
import { type Limit, max, min, plus, remainder } from "./limit.ts";
import { NEARLY_FULL_PERCENT, overcommitOf, timesFactor } from "./overcommit.ts";
import { ONE } from "./quantity.ts";
import { scopeFor, usageKey } from "./scope.ts";
import type { Node, Tree } from "./tree.ts";
import { isPartial, type Usage } from "./usage.ts";

/** Each array is indexed by `Node.index`. */
interface Charges {
  readonly used: bigint[];
  readonly load: bigint[];
  readonly known: Uint8Array;
}

/** What a node holds: reserved or used, whichever is more. */
export function claimOf(budget: bigint, load: bigint): bigint {
  return max(budget, load);
}

/** A node's `live` limit: its claim plus what its parent has available, capped at its own limit. */
export function liveOf(claim: bigint, free: Limit, limit: Limit): Limit {
  return free === null ? limit : min(claim + free, limit);
}

/** One resource's allocation together with its usage. Unknown usage counts as zero. */
export class Account extends Allocation {
  /** The name of this resource in `ObservedNamespace.used`. */
  readonly usageKey: string;
  /** Computed on first use, because most callers need only the limits of the base's accounts. */
  #charges: Charges | undefined;
  #live: Limit[] | undefined;

  constructor(tree: Tree, key: string, readonly usage: Usage | undefined, revision?: Revision<Account>) {
    super(tree, key, revision);
    if (revision !== undefined) this.#charges = this.#reviseCharges(revision.earlier);
    this.usageKey = usageKey(resourceOf(key), scopeFor(key, tree.declarations.scopes));
  }

  /** Returns the account as it would be if these values were declared, on top of its own trials. */
  with(trials: readonly Trial[]): Account {
    return new Account(this.tree, this.key, this.usage, { earlier: this, trials });
  }

  /** The usage of the namespaces at or under the node. */
  used(node: Node): bigint {
    return (this.#charges ?? this.#computeCharges()).used[node.index]!;
  }

  /** Whether every namespace at or under the node has reported its usage, or is known not to exist. */
  isKnown(node: Node): boolean {
    return (this.#charges ?? this.#computeCharges()).known[node.index] === 1;
  }

  /** A namespace's usage; for a tenant, the sum of its members' claims. */
  load(node: Node): bigint {
    return (this.#charges ?? this.#computeCharges()).load[node.index]!;
  }

  /** The node's budget or its load, whichever is larger. */
  claim(node: Node): bigint {
    return claimOf(this.budget(node), this.load(node));
  }

  /** The most that the node could use now, given what the other nodes claim. */
  live(node: Node): Limit {
    if (this.#live === undefined) {
      this.#live = [];
      for (const each of this.tree.nodes) {
        const free = each.parent === undefined ? null : this.available(each.parent);
        this.#live.push(liveOf(this.claim(each), free, this.limit(each)));
      }
    }
    return this.#live[node.index] as Limit;
  }

  /** The part of the node's `live` limit that is neither used nor reserved. */
  available(node: Node): Limit {
    const live = this.live(node);
    return live === null ? null : remainder(live, this.load(node));
  }

  /** By how much usage exceeds the bound. */
  overuse(node: Node): bigint {
    return this.#excessOverBound(node, this.used(node));
  }

  /** By how much usage and unspent reservations together exceed the bound. */
  overload(node: Node): bigint {
    return this.#excessOverBound(node, this.load(node));
  }

  /** By how much an overcommitted root's usage exceeds the mark above which it is nearly full. 0 for any other node. */
  overNearlyFull(node: Node): bigint {
    const real = overcommitOf(node, this.key)?.real.value;
    if (real === undefined) return 0n;
    return remainder(this.used(node), timesFactor(this.key, real, NEARLY_FULL_PERCENT * ONE / 100n));
  }

  /** The bound, or what an overcommitted root really has. A history is held against this. */
  realBound(node: Node): Limit {
    return overcommitOf(node, this.key)?.real.value ?? this.bound(node);
  }

  #excessOverBound(node: Node, amount: bigint): bigint {
    const bound = this.bound(node);
    return bound === null ? 0n : remainder(amount, bound);
  }

  /** Trials change no usage, and the load of no tenant but their nodes' ancestors. */
  #reviseCharges(earlier: Account): Charges {
    const charges = earlier.#charges ?? earlier.#computeCharges();
    const { load } = this.#charges = { ...charges, load: charges.load.slice() };
    for (const node of this.revised.toReversed()) {
      if (node.parent !== undefined) load[node.parent.index]! += this.claim(node) - earlier.claim(node);
    }
    return this.#charges;
  }

  #computeCharges(): Charges {
    const { nodes } = this.tree;
    const used = new Array<bigint>(nodes.length).fill(0n);
    const { load, known } = this.#charges = { used, load: used.slice(), known: new Uint8Array(nodes.length).fill(1) };
    const { parents } = columnsOf(this.tree);
    const observations = observationsOf(this.tree, this.usage);
    const isListed = this.usage?.listsNamespaces === true;
    const hidesSelected = isPartial(this.usage);
    for (let i = nodes.length - 1; i >= 0; i--) {
      const node = nodes[i]!;
      const observed = observations[i];
      const amount = observed?.used.get(this.usageKey);
      if (amount !== undefined) used[i] = load[i] = amount;
      else if (observed !== undefined || (!isListed && node.kind === "namespace")) known[i] = 0;
      else if (hidesSelected && node.kind === "tenant" && node.declared.selectors.length > 0) known[i] = 0;
      const parent = parents[i]!;
      if (parent < 0) continue;
      used[parent] = plus(used[parent]!, used[i]!);
      load[parent] = plus(load[parent]!, this.claim(node));
      known[parent]! &= known[i]!;
    }
    return this.#charges;
  }
}
