import type { Account } from "../../model/account.ts";
import type { Ledger } from "../../model/ledger.ts";
import { ancestorsOf, type NamespaceNode, type Node, type TenantNode } from "../../model/tree.ts";
import { findUntouched } from "./untouched.ts";

/** Pairs each node and account of the head with its counterpart in the base. Both ledgers use the same snapshot. */
export class Comparison {
  readonly #before: (Node | undefined)[];
  readonly #after: (Node | undefined)[];
  readonly #accountsBefore: ReadonlyMap<string, Account>;
  readonly #accountsAfter: ReadonlyMap<string, Account>;
  #untouched: readonly boolean[] | undefined;

  constructor(readonly head: Ledger, readonly base: Ledger) {
    this.#accountsBefore = byUsageKey(base);
    this.#accountsAfter = byUsageKey(head);
    if (head === base) {
      this.#before = this.#after = [...head.tree.nodes];
      return;
    }
    this.#before = new Array(head.tree.nodes.length).fill(undefined);
    this.#after = new Array(base.tree.nodes.length).fill(undefined);
    // Members are paired before their tenant, because a renamed tenant is recognised by its members.
    for (const node of head.tree.nodes.toReversed()) {
      const old = node.kind === "namespace"
        ? base.tree.namespaces.get(node.name)
        : base.tree.tenants.get(node.name) ?? this.#renamedFrom(node);
      this.#before[node.index] = old;
      if (old !== undefined) this.#after[old.index] = node;
    }
  }

  /** What a node of the head was in the base. */
  before<Kind extends Node>(node: Kind): Kind | undefined {
    return this.#before[node.index] as Kind | undefined;
  }

  /** What a node of the base is in the head. */
  after<Kind extends Node>(node: Kind): Kind | undefined {
    return this.#after[node.index] as Kind | undefined;
  }

  /** False only for a node of the head that has all of the base's values and limits, as have its ancestors. */
  mayDiffer(node: Node): boolean {
    this.#untouched ??= findUntouched(this.head, this.base, (each) => this.before(each));
    return !this.#untouched[node.index];
  }

  /** The head's namespaces that may differ from the base's, in the order of the tree. */
  touchedNamespaces(): NamespaceNode[] {
    return [...this.head.tree.namespaces.values()].filter((node) => this.mayDiffer(node));
  }

  /** Whether a node of the head had another parent in the base. */
  hasMoved(node: Node): boolean {
    const old = this.before(node);
    if (old === undefined) return false;
    if (node.parent === undefined || old.parent === undefined) return node.parent !== old.parent;
    return this.before(node.parent) !== old.parent;
  }

  /** The base's version of the nearest tenant above a node of the head that the base has too. */
  oldTenantAbove(node: Node): TenantNode | undefined {
    return ancestorsOf(node).map((tenant) => this.before(tenant)).find((old) => old !== undefined);
  }

  /** The base's account of the same resource, even if its scope had another name there. */
  accountBefore(account: Account): Account | undefined {
    return sameResource(account, this.base, this.#accountsBefore);
  }

  accountAfter(account: Account): Account | undefined {
    return sameResource(account, this.head, this.#accountsAfter);
  }

  /** Reads a figure from the base's counterparts of an account and a node. Returns undefined if either has none. */
  figureBefore<Figure>(
    account: Account,
    node: Node,
    read: (account: Account, node: Node) => Figure,
  ): Figure | undefined {
    const [oldAccount, oldNode] = [this.accountBefore(account), this.before(node)];
    return oldAccount && oldNode && read(oldAccount, oldNode);
  }

  /**
   * Detects a rename: of the tenants that the change removes, returns the one that had most of this tenant's members.
   */
  #renamedFrom(tenant: TenantNode): TenantNode | undefined {
    const votes = new Map<TenantNode, number>();
    let best: TenantNode | undefined;
    for (const member of tenant.members) {
      const oldParent = this.before(member)?.parent;
      if (oldParent === undefined || this.head.tree.tenants.has(oldParent.name) || this.after(oldParent)) continue;
      votes.set(oldParent, (votes.get(oldParent) ?? 0) + 1);
      if (best === undefined || votes.get(oldParent)! > votes.get(best)!) best = oldParent;
    }
    return best;
  }
}

function byUsageKey({ accounts }: Ledger): Map<string, Account> {
  return new Map([...accounts.values()].map((account) => [account.usageKey, account]));
}

function sameResource(
  { key, usageKey }: Account,
  other: Ledger,
  byUsage: ReadonlyMap<string, Account>,
): Account | undefined {
  const named = other.accounts.get(key);
  return named?.usageKey === usageKey ? named : byUsage.get(usageKey);
}
