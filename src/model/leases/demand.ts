import { type Limit, max, min } from "../limit.ts";
import type { NamespaceNode, Node, TenantNode } from "../tree.ts";
import type { Holdings, Want } from "./borrower.ts";
import type { Room } from "./room.ts";

/** Shares are compared as whole numbers of this fraction of a limit. */
const RESOLUTION = 1n << 40n;
/** A turn takes at most one part in this many of a fair share, so that large demands take few turns and stay fair. */
const TURNS = 8n;

/** A want that is being served. */
export interface Request {
  readonly node: NamespaceNode;
  readonly unit: Holdings;
  /** The namespace's usage with all that it was granted so far. Its requests share this. */
  readonly need: Map<string, bigint>;
  left: bigint;
}

export function requestFor(node: NamespaceNode, need: Map<string, bigint>, { unit, count }: Want): Request {
  return { node, need, unit: new Map([...unit].filter(([key, size]) => size > 0n && need.has(key))), left: count };
}

/** How many more of the request's objects fit, in every key at once. */
export function countThatFits(rooms: ReadonlyMap<string, Room>, { node, unit, need }: Request): bigint {
  let count: Limit = null;
  for (const [key, size] of unit) {
    const room = rooms.get(key)!;
    count = min((room.load(node) - need.get(key)! + (room.free(node) ?? 0n)) / size, count);
  }
  return count ?? 0n;
}

/**
 * Grants whole objects, each time to the request that has borrowed least for its weight at every level of the tree. It
 * stops only when no object that is asked for fits.
 */
export function serve(rooms: ReadonlyMap<string, Room>, root: TenantNode, requests: readonly Request[]): void {
  const waiting = new Set(requests);
  const weights = requests.reduce((sum, { node }) => sum + BigInt(node.weight), 0n);
  const queue = new Queue(root, requests);
  while (waiting.size > 0) {
    const request = queue.next((member) => shareOf(rooms, member));
    const { node, unit, need } = request;
    const fits = countThatFits(rooms, request);
    const count = min(waiting.size === 1 ? fits : max(min(fits, 1n), fits / weights / TURNS), request.left);
    for (const [key, size] of unit) {
      need.set(key, need.get(key)! + count * size);
      rooms.get(key)!.growTo(node, need.get(key)!);
    }
    request.left -= count;
    if (request.left > 0n && count < fits) continue;
    waiting.delete(request);
    queue.remove(request);
  }
}

/** What the member holds beyond its budget, in the key where that is the greatest part of its parent's limit. */
function shareOf(rooms: ReadonlyMap<string, Room>, member: Node): bigint {
  let share = 0n;
  for (const room of rooms.values()) {
    const limit = room.limit(member.parent!);
    if (limit) share = max(share, (room.load(member) - room.account.budget(member)) * RESOLUTION / limit);
  }
  return share / BigInt(member.weight);
}

/** The requests, filed along the paths that lead to them. */
class Queue {
  readonly #members = new Map<Node, Set<Node>>();
  readonly #requests: Map<Node, Request[]>;
  /** A share changes only on the path of the last turn. */
  readonly #shares = new Map<Node, bigint>();

  constructor(private readonly root: TenantNode, requests: readonly Request[]) {
    this.#requests = Map.groupBy(requests, ({ node }): Node => node);
    for (let node of this.#requests.keys()) {
      for (; node !== root; node = node.parent!) {
        this.#members.set(node.parent!, (this.#members.get(node.parent!) ?? new Set<Node>()).add(node));
      }
    }
  }

  next(measure: (member: Node) => bigint): Request {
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

  remove(request: Request): void {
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
