import { type Account, liveOf } from "../account.ts";
import { unitOf } from "../key.ts";
import { type Limit, max, min, remainder } from "../limit.ts";
import { split } from "../split.ts";
import { type NamespaceNode, type Node, subtreeOf, type TenantNode } from "../tree.ts";

/**
 * One resource of one pool, with what its namespaces hold in the place of usage. It answers as an Account would, and
 * can be changed in steps that each cost the depth of the tree.
 */
export class Room {
  readonly #nodes: readonly Node[];
  readonly #load: bigint[];

  /** A namespace always holds at least its budget. */
  constructor(readonly account: Account, readonly root: TenantNode, held: (node: NamespaceNode) => bigint) {
    this.#nodes = subtreeOf(account.tree, root);
    this.#load = this.#nodes.map(() => 0n);
    for (const node of this.#nodes) {
      if (node.kind === "namespace") this.#load[this.#at(node)] = max(held(node), account.budget(node));
    }
    for (const node of this.#nodes.slice(1).reverse()) this.#load[this.#at(node.parent!)]! += this.#claim(node);
  }

  load(node: Node): bigint {
    return this.#load[this.#at(node)]!;
  }

  /** The root gets only what the neighbours outside the pool leave it. */
  limit(node: Node): Limit {
    return node === this.root ? this.account.live(node) : this.account.limit(node);
  }

  /** By how much the node could grow. */
  free(node: Node): Limit {
    let free: Limit = null;
    for (const each of this.#path(node).reverse()) free = this.#within(each, free);
    return free;
  }

  /** Whether the node or one above it holds more than its limit. */
  isOver(node: Node): boolean {
    return this.#path(node).some((each) => this.load(each) > min(this.load(each), this.limit(each)));
  }

  /** Lets a namespace hold `amount`, or as much of it as fits. It never shrinks. */
  growTo(node: NamespaceNode, amount: bigint): void {
    if (amount <= this.load(node)) return;
    let growth = min(amount - this.load(node), this.free(node));
    for (const each of this.#path(node)) {
      const before = this.#claim(each);
      this.#load[this.#at(each)]! += growth;
      growth = this.#claim(each) - before;
    }
  }

  /** What each taker would get if all that is free were handed out by weight, level by level. */
  spread(takers: ReadonlySet<Node>): Map<Node, bigint> {
    const takes = new Map<Node, bigint>();
    for (const node of this.#nodes.toReversed()) {
      const own = this.#within(node, null);
      const beneath = node.kind === "tenant" ? takes.get(node) ?? 0n : takers.has(node) ? own ?? 0n : 0n;
      takes.set(node, remainder(min(beneath, own), this.#unspent(node)));
      if (node !== this.root) takes.set(node.parent!, (takes.get(node.parent!) ?? 0n) + takes.get(node)!);
    }
    const parts = new Map<Node, bigint>();
    for (const node of this.#nodes) {
      if (node.kind === "namespace") continue;
      const spare = this.#within(node, parts.get(node) ?? null);
      if (spare === null) continue;
      const members = node.members.map((member) => ({ weight: BigInt(member.weight), room: takes.get(member)! }));
      split(spare, unitOf(this.account.key), members).forEach((part, i) => parts.set(node.members[i]!, part));
    }
    return parts;
  }

  /** How much the node could grow if its parent could spare `offered`. */
  #within(node: Node, offered: Limit): Limit {
    const live = liveOf(this.#claim(node), offered, this.limit(node));
    return live === null ? null : remainder(live, this.load(node));
  }

  #claim(node: Node): bigint {
    return max(this.account.budget(node), this.load(node));
  }

  #unspent(node: Node): bigint {
    return this.#claim(node) - this.load(node);
  }

  /** From the node up to the root. */
  #path(node: Node): Node[] {
    const path = [node];
    while (node !== this.root) path.push(node = node.parent!);
    return path;
  }

  #at(node: Node): number {
    return node.index - this.root.index;
  }
}
