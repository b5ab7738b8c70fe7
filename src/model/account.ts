import { Allocation, type Trial } from "./allocation.ts";
import { resourceOf } from "./key.ts";
import { type Limit, max, min, plus } from "./limit.ts";
import { scopeFor, usageKey } from "./scope.ts";
import type { Node, Tree } from "./tree.ts";
import type { Usage } from "./usage.ts";

/** One resource's allocation, with usage set against it. Unknown usage counts as zero. */
export class Account extends Allocation {
  /** The name of this resource in `ObservedNamespace.used`. */
  readonly usageKey: string;
  readonly #used: bigint[];
  readonly #load: bigint[];
  readonly #known: Uint8Array;
  #live: Limit[] | undefined;

  constructor(tree: Tree, key: string, readonly usage: Usage | undefined, trial?: Trial) {
    super(tree, key, trial);
    const { nodes } = tree;
    this.usageKey = usageKey(resourceOf(key), scopeFor(key, tree.declarations.scopes));
    this.#used = new Array<bigint>(nodes.length).fill(0n);
    this.#load = this.#used.slice();
    this.#known = new Uint8Array(nodes.length).fill(1);
    for (let i = nodes.length - 1; i >= 0; i--) this.#charge(nodes[i]!);
  }

  /** The usage of the namespaces at or under the node. */
  used(node: Node): bigint {
    return this.#used[node.index]!;
  }

  /** Whether every namespace at or under the node has reported its usage, or is known not to exist. */
  isKnown(node: Node): boolean {
    return this.#known[node.index] === 1;
  }

  /** A namespace's usage; for a tenant, the sum of its members' claims. */
  load(node: Node): bigint {
    return this.#load[node.index]!;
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
        this.#live.push(free === null ? this.limit(each) : min(this.claim(each) + free, this.limit(each)));
      }
    }
    return this.#live[node.index] as Limit;
  }

  /** Neither used nor reserved. */
  available(node: Node): Limit {
    const live = this.live(node);
    return live === null ? null : max(0n, live - this.load(node));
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
    return bound === null || amount <= bound ? 0n : amount - bound;
  }

  #charge(node: Node): void {
    const { index, parent } = node;
    if (node.kind === "namespace") {
      const observed = this.usage?.namespaces.get(node.name);
      const used = observed?.used.get(this.usageKey);
      if (used !== undefined) this.#used[index] = this.#load[index] = used;
      else if (observed !== undefined || !this.usage?.listsNamespaces) this.#known[index] = 0;
    }
    if (parent === undefined) return;
    this.#used[parent.index] = plus(this.used(parent), this.used(node));
    this.#load[parent.index] = plus(this.load(parent), this.claim(node));
    this.#known[parent.index]! &= this.#known[index]!;
  }
}
