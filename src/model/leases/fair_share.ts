import { type Limit, max, min } from "../limit.ts";
import type { NamespaceNode, Node, TenantNode } from "../tree.ts";
import type { AmountsByKey, PendingObjects } from "./borrower.ts";
import type { PoolAccount } from "./pool_account.ts";

/** Shares are fixed-point fractions of a limit, with this denominator. */
const RESOLUTION = 1n << 40n;
/** One turn grants at most this fraction (1/8) of a fair share. Large demands then need few turns and stay fair. */
const TURNS_PER_SHARE = 8n;

/** A demand that is being allocated. `left` is the number of objects not yet granted. */
export interface PendingDemand {
  readonly node: NamespaceNode;
  readonly unit: AmountsByKey;
  /** The namespace's usage plus everything granted to it so far. All its demands share this map. */
  readonly need: Map<string, bigint>;
  left: bigint;
}

export function pendingDemandOf(
  node: NamespaceNode,
  need: Map<string, bigint>,
  { unit, count }: PendingObjects,
): PendingDemand {
  return { node, need, unit: new Map([...unit].filter(([key, size]) => size > 0n && need.has(key))), left: count };
}

/** Returns how many more of the demand's objects fit in all keys at once. */
export function countThatFits(accounts: ReadonlyMap<string, PoolAccount>, { node, unit, need }: PendingDemand): bigint {
  let count: Limit = null;
  for (const [key, size] of unit) {
    const account = accounts.get(key)!;
    count = min((account.load(node) - need.get(key)! + (account.free(node) ?? 0n)) / size, count);
  }
  return count ?? 0n;
}

/**
 * Grants whole objects in turns, until no requested object fits. Each turn walks down the tree and picks, at every
 * level, the member that has borrowed the least relative to its weight.
 */
export function allocateFairly(
  accounts: ReadonlyMap<string, PoolAccount>,
  root: TenantNode,
  requests: readonly PendingDemand[],
): void {
  const waiting = new Set(requests);
  const weights = requests.reduce((sum, { node }) => sum + BigInt(node.weight), 0n);
  const queue = new FairQueue(root, requests);
  while (waiting.size > 0) {
    const request = queue.next((member) => shareOf(accounts, member));
    const { node, unit, need } = request;
    const fits = countThatFits(accounts, request);
    const count = min(waiting.size === 1 ? fits : max(min(fits, 1n), fits / weights / TURNS_PER_SHARE), request.left);
    for (const [key, size] of unit) {
      need.set(key, need.get(key)! + count * size);
      accounts.get(key)!.growTo(node, need.get(key)!);
    }
    request.left -= count;
    if (request.left > 0n && count < fits) continue;
    waiting.delete(request);
    queue.remove(request);
  }
}

/**
 * Returns the member's dominant share, divided by its weight. The dominant share is what the member holds beyond its
 * budget, as a fraction of its parent's limit, in the key where that fraction is largest.
 */
function shareOf(accounts: ReadonlyMap<string, PoolAccount>, member: Node): bigint {
  let share = 0n;
  for (const account of accounts.values()) {
    const limit = account.limit(member.parent!);
    if (limit) share = max(share, (account.load(member) - account.base.budget(member)) * RESOLUTION / limit);
  }
  return share / BigInt(member.weight);
}

/** The pending demands, indexed by the tree paths that lead to their namespaces. */
class FairQueue {
  readonly #members = new Map<Node, Set<Node>>();
  readonly #requests: Map<Node, PendingDemand[]>;
  /** A cache. A turn changes only the shares on its own path, so only those are dropped. */
  readonly #shares = new Map<Node, bigint>();

  constructor(private readonly root: TenantNode, requests: readonly PendingDemand[]) {
    this.#requests = Map.groupBy(requests, ({ node }): Node => node);
    for (let node of this.#requests.keys()) {
      for (; node !== root; node = node.parent!) {
        this.#members.set(node.parent!, (this.#members.get(node.parent!) ?? new Set<Node>()).add(node));
      }
    }
  }

  next(measure: (member: Node) => bigint): PendingDemand {
    let node: Node = this.root;
    while (node.kind === "tenant") {
      let least: bigint | undefined;
      for (const member of this.#members.get(node)!) {
        const share: bigint = this.#shares.get(member) ?? measure(member);
        this.#shares.set(member, share);
        if (least === undefined || share < least) [node, least] = [member, share];
      }
      this.#shares.delete(node);
    }
    return this.#requests.get(node)![0]!;
  }

  remove(request: PendingDemand): void {
    const own = this.#requests.get(request.node)!;
    own.splice(own.indexOf(request), 1);
    let empty = own.length === 0;
    for (let node: Node = request.node; empty && node !== this.root; node = node.parent!) {
      const siblings = this.#members.get(node.parent!)!;
      siblings.delete(node);
      empty = siblings.size === 0;
    }
  }
}
