import type { Amount } from "./declared.ts";
import { formatAmount, unitOf } from "./key.ts";
import { isUnder, type Limit, max, min, plus, tighter } from "./limit.ts";
import { split } from "./split.ts";
import type { Node, TenantNode, Tree } from "./tree.ts";

/** A budget to try in place of the one that a node declares. */
export interface Trial {
  readonly node: Node;
  readonly budget: bigint;
}

/**
 * How one resource is divided over a tree. It knows nothing of usage, so what is rendered from it depends on the
 * declarations alone. docs/model.md defines the terms.
 */
export class Allocation {
  readonly #budget: bigint[];
  readonly #cap: Limit[];
  readonly #declaredCap: (Amount | undefined)[];
  readonly #promised: bigint[];
  readonly #want: Limit[];
  readonly #limit: Limit[];

  constructor(readonly tree: Tree, readonly key: string, trial?: Trial) {
    const { nodes } = tree;
    this.#budget = new Array<bigint>(nodes.length).fill(0n);
    this.#promised = this.#budget.slice();
    this.#cap = this.#budget.slice();
    this.#want = this.#budget.slice();
    this.#declaredCap = new Array(nodes.length).fill(undefined);
    for (let i = nodes.length - 1; i >= 0; i--) this.#gather(nodes[i]!, trial);
    this.#limit = this.#cap.slice();
    const unit = unitOf(key);
    for (const tenant of tree.tenants.values()) this.#divide(tenant, unit);
  }

  /** 0 when it declares none. */
  budget(node: Node): bigint {
    return this.#budget[node.index]!;
  }

  /** Its ceiling, else its budget if it declares one, else unlimited. */
  cap(node: Node): Limit {
    return this.#cap[node.index] as Limit;
  }

  /** What must be kept for a tenant's members. */
  promised(node: Node): bigint {
    return this.#promised[node.index]!;
  }

  /** What must be kept for the node. */
  floor(node: Node): bigint {
    return max(this.budget(node), this.promised(node));
  }

  /** The most that the node could put to use. */
  want(node: Node): Limit {
    return this.#want[node.index] as Limit;
  }

  /** For a namespace, the rendered `spec.hard`. */
  limit(node: Node): Limit {
    return this.#limit[node.index] as Limit;
  }

  /** What a tenant has not promised. */
  spare(node: Node): Limit {
    const limit = this.limit(node);
    return limit === null ? null : max(0n, limit - this.promised(node));
  }

  /** What usage is judged against. */
  bound(node: Node): Limit {
    return isUnder(this.limit(node), this.want(node)) ? this.limit(node) : this.cap(node);
  }

  /** By how much a tenant's promises exceed its budget, or its ceiling where it has no budget. */
  overcommitment(node: Node): bigint {
    const promised = this.promised(node);
    if (promised <= this.budget(node)) return 0n;
    const room = node.budget.has(this.key) || this.budget(node) > 0n ? this.budget(node) : this.cap(node);
    return room === null ? 0n : max(0n, promised - room);
  }

  /** The declaration behind `cap`. */
  declaredCap(node: Node): Amount | undefined {
    return this.#declaredCap[node.index];
  }

  /** The canonical limit. A declared value that reaches the node whole keeps its notation: 1024 is not 1Ki. */
  limitText(node: Node): string | undefined {
    const limit = this.limit(node);
    if (limit === null) return undefined;
    for (let at: Node | undefined = node; at !== undefined && this.limit(at) === limit; at = at.parent) {
      if (this.cap(at) === limit) return this.declaredCap(at)?.text ?? formatAmount(this.key, limit);
    }
    return formatAmount(this.key, limit);
  }

  /** Upward. On entry, the node's `promised` and `want` hold the sums over its members. */
  #gather(node: Node, trial: Trial | undefined): void {
    const { index, parent } = node;
    const declared = node.budget.get(this.key);
    const ceiling = node.ceiling.get(this.key);
    const budget = trial?.node === node ? trial.budget : declared?.value;
    const cap = ceiling?.value ?? budget ?? null;
    this.#declaredCap[index] = ceiling ?? declared;
    this.#budget[index] = budget ?? 0n;
    this.#cap[index] = cap;
    const floor = this.floor(node);
    const open = node.kind === "namespace" || node.declared.selectors.length > 0;
    const wanted = open ? cap : tighter(cap, this.want(node));
    const want = wanted === null ? null : max(floor, wanted);
    this.#want[index] = want;
    if (parent === undefined) return;
    this.#promised[parent.index] = plus(this.promised(parent), floor);
    const others = this.want(parent);
    this.#want[parent.index] = want === null || others === null ? null : plus(others, want);
  }

  /** Downward. Under an unlimited tenant, every member keeps its cap as its limit. */
  #divide(tenant: TenantNode, unit: bigint): void {
    const spare = this.spare(tenant);
    if (spare === null) return;
    if (tenant.sharing !== "Split") {
      for (const member of tenant.members) {
        this.#limit[member.index] = min(this.floor(member) + spare, this.cap(member));
      }
      return;
    }
    const hungry: Node[] = [];
    for (const member of tenant.members) {
      this.#limit[member.index] = this.floor(member);
      if (isUnder(this.floor(member), this.want(member))) hungry.push(member);
    }
    const roomOf = (member: Node): Limit => {
      const want = this.want(member);
      return want === null ? null : want - this.floor(member);
    };
    // Most tenants have one member to take their spare, or none.
    if (hungry.length === 1) {
      this.#limit[hungry[0]!.index] = min(plus(this.floor(hungry[0]!), spare), this.want(hungry[0]!));
    }
    if (hungry.length <= 1) return;
    const takers = hungry.map((member) => ({ weight: BigInt(member.weight), room: roomOf(member) }));
    split(spare, unit, takers).forEach((part, i) => this.#limit[hungry[i]!.index]! += part);
  }
}
