import { Allocation, type Trial } from "./allocation.ts";
import { columnsOf, observationsOf } from "./columns.ts";
import { resourceOf } from "./key.ts";
import { type Limit, max, min, plus, remainder } from "./limit.ts";
import { scopeFor, usageKey } from "./scope.ts";
import type { Node, Tree } from "./tree.ts";
import type { Usage } from "./usage.ts";

/** By node. */
interface Charges {
  readonly used: bigint[];
  readonly load: bigint[];
  readonly known: Uint8Array;
}

/** The most that a node could hold: its claim and what its parent has free, within its own limit. */
export function liveOf(claim: bigint, free: Limit, limit: Limit): Limit {
  return free === null ? limit : min(claim + free, limit);
}

/** One resource's allocation, with usage set against it. Unknown usage counts as zero. */
export class Account extends Allocation {
  /** The name of this resource in `ObservedNamespace.used`. */
  readonly usageKey: string;
  /** Worked out on first use. Of a base, mostly the limits alone are asked for. */
  #charges: Charges | undefined;
  #live: Limit[] | undefined;

  constructor(tree: Tree, key: string, readonly usage: Usage | undefined, trials?: readonly Trial[]) {
    super(tree, key, trials);
    this.usageKey = usageKey(resourceOf(key), scopeFor(key, tree.declarations.scopes));
  }

  /** The account as it would be with these values declared. */
  with(trials: readonly Trial[]): Account {
    return new Account(this.tree, this.key, this.usage, trials);
  }

  /** The usage of the namespaces at or under the node. */
  used(node: Node): bigint {
    return (this.#charges ?? this.#charge()).used[node.index]!;
  }

  /** Whether every namespace at or under the node has reported its usage, or is known not to exist. */
  isKnown(node: Node): boolean {
    return (this.#charges ?? this.#charge()).known[node.index] === 1;
  }

  /** A namespace's usage; for a tenant, the sum of its members' claims. */
  load(node: Node): bigint {
    return (this.#charges ?? this.#charge()).load[node.index]!;
  }

  /** Reserved or used, whichever is more. */
  claim(node: Node): bigint {
    return max(this.budget(node), this.load(node));
  }

  /** The most that the node could hold now, given what its neighbours claim. */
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

  /** Neither used nor reserved. */
  available(node: Node): Limit {
    const live = this.live(node);
    return live === null ? null : remainder(live, this.load(node));
  }

  /** By how much usage exceeds the bound. */
  overuse(node: Node): bigint {
    return this.#over(node, this.used(node));
  }

  /** By how much usage and unspent reservations together exceed the bound. */
  overload(node: Node): bigint {
    return this.#over(node, this.load(node));
  }

  #over(node: Node, amount: bigint): bigint {
    const bound = this.bound(node);
    return bound === null ? 0n : remainder(amount, bound);
  }

  #charge(): Charges {
    const { nodes } = this.tree;
    const used = new Array<bigint>(nodes.length).fill(0n);
    const { load, known } = this.#charges = { used, load: used.slice(), known: new Uint8Array(nodes.length).fill(1) };
    const { parents } = columnsOf(this.tree);
    const observations = observationsOf(this.tree, this.usage);
    const isListed = this.usage?.listsNamespaces === true;
    for (let i = nodes.length - 1; i >= 0; i--) {
      const node = nodes[i]!;
      const observed = observations[i];
      const amount = observed?.used.get(this.usageKey);
      if (amount !== undefined) used[i] = load[i] = amount;
      else if (observed !== undefined || (!isListed && node.kind === "namespace")) known[i] = 0;
      const parent = parents[i]!;
      if (parent < 0) continue;
      used[parent] = plus(used[parent]!, used[i]!);
      load[parent] = plus(load[parent]!, this.claim(node));
      known[parent]! &= known[i]!;
    }
    return this.#charges;
  }
}
