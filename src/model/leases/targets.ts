import type { Ledger } from "../ledger.ts";
import { min } from "../limit.ts";
import type { Node, TenantNode } from "../tree.ts";
import type { Position, Want } from "./borrower.ts";
import { countThatFits, type Request, requestFor, serve } from "./demand.ts";
import type { Standing } from "./history.ts";
import { Room } from "./room.ts";

/** A Room for each key of the pool. */
export function openRooms(
  { accounts }: Ledger,
  root: TenantNode,
  standings: readonly Standing[],
  held: (position: Position, standing: Standing) => bigint,
): Map<string, Room> {
  const byNode = new Map<Node, Standing>(standings.map((standing) => [standing.node, standing]));
  const keys = new Set(standings.flatMap(({ keys }) => keys));
  const roomFor = (key: string): Room =>
    new Room(accounts.get(key)!, root, (node) => {
      const position = byNode.get(node)?.positions.get(key);
      return position === undefined ? 0n : held(position, byNode.get(node)!);
    });
  return new Map([...keys].map((key) => [key, roomFor(key)]));
}

/**
 * What each namespace should hold, as its load in the rooms returned. Capacity goes in turn to budgets and usage, to
 * objects known to be refused, to leases that are being used just now, to full namespaces, and to headroom. Leases that
 * are at their targets give the same targets again, so a quiet pool causes no writes.
 */
export function planTargets(ledger: Ledger, root: TenantNode, standings: readonly Standing[]): Map<string, Room> {
  const rooms = openRooms(ledger, root, standings, ({ used }) => used);
  const open = standings.filter(({ open }) => open);
  const needs = new Map(open.map((each) => [each, new Map([...each.positions].map(([key, { used }]) => [key, used]))]));
  const requests = (of: (standing: Standing) => readonly Want[]): Request[] =>
    open.flatMap((each) => of(each).map((want) => requestFor(each.node, needs.get(each)!, want)));

  serve(rooms, root, requests(({ wants }) => wants));
  for (const { node, positions } of open.filter(isBusy)) {
    for (const [key, position] of positions) rooms.get(key)!.growTo(node, leaseOf(position));
  }
  // A guess takes at most half of what is left, so that one wrong guess leaves the others some headroom.
  const guesses = requests(({ wants, guesses }) => wants.length > 0 ? guesses.filter(besides(wants)) : guesses);
  for (const guess of guesses) guess.left = min(guess.left, (countThatFits(rooms, guess) + 1n) / 2n);
  serve(rooms, root, guesses);
  for (const [key, room] of rooms) addHeadroom(room, open.filter((each) => !isBusy(each) && each.positions.has(key)));
  return rooms;
}

function isBusy({ motion, fresh }: Standing): boolean {
  return motion === "moving" || fresh;
}

/** There is no need to guess at what refusals have told. */
function besides(wants: readonly Want[]): (guess: Want) => boolean {
  return ({ unit }) => !wants.some((want) => [...unit.keys()].some((key) => want.unit.has(key)));
}

function leaseOf({ spec = 0n, uncharged }: Position): bigint {
  return spec + uncharged;
}

/** Moves as little as it can: only a namespace under half of its share is topped up, at the cost of the richest. */
function addHeadroom(room: Room, standings: readonly Standing[]): void {
  const shares = room.spread(new Set(standings.map(({ node }) => node)));
  const rows = standings.map(({ node, positions }) => {
    const [base, share] = [room.load(node), shares.get(node) ?? 0n];
    const lease = leaseOf(positions.get(room.account.key)!);
    return { node, lease, fair: base + share, short: 2n * (lease - base) < share };
  });
  for (const { node, lease, fair, short } of rows) room.growTo(node, short ? fair : min(lease, fair));
  rows.sort((a, b) => Number(a.lease - a.fair - (b.lease - b.fair)));
  for (const { node, lease } of rows) room.growTo(node, lease);
  for (const { node, fair } of rows) room.growTo(node, fair);
}
