/** Adds a history up over a tree. A tenant's peak is the peak of its namespaces' sum, not the sum of their peaks. */
import type { Account } from "./account.ts";
import { type DailyPeaks, dailyPeaksIn } from "./daily_peaks.ts";
import { GAP, type History, HOUR, type Series, stepOf } from "./history.ts";
import { resourceOf, scopeOf } from "./key.ts";
import { POOL_SUFFIX } from "./names.ts";
import { scopeFor } from "./scope.ts";
import { type NamespaceNode, type Node, quotaNamesFor, subtreeOf, type Tree } from "./tree.ts";

/** A snapshot that is minutes early or late can fall in another hour, so the time between two varies by up to two. */
const LATENESS = 2;

/** One node's usage of one resource. Both arrays have an entry for each hour of the history. */
export interface Timeline {
  /** In multiples of `stepOf(key)`. In an hour that is not whole, the node used at least this much. */
  readonly amounts: BigInt64Array;
  /** 1 if every namespace at or under the node is known in that hour. */
  readonly isWhole: Uint8Array;
}

export interface Peak {
  readonly amount: bigint;
  /** The start of the last hour in which it was reached. */
  readonly time: number;
  /** How many hours are whole. If there are few, the true peak may have been much higher. */
  readonly wholeHours: number;
  /** How much time those hours stand for: see `coveredHoursOf`. */
  readonly coveredHours: number;
}

/** Yields every node at or under `top`, or of the whole tree, with members before their tenant. */
export function* timelinesOf(account: Account, history: History, top?: Node): Generator<[Node, Timeline]> {
  const nodes = top === undefined ? account.tree.nodes : subtreeOf(account.tree, top);
  // Only the ancestors of the present node have a sum here, so memory does not grow with the size of the tree.
  const sums = new Map<Node, Timeline>();
  for (const node of nodes.toReversed()) {
    const timeline = node.kind === "namespace"
      ? ownTimeline(account, history, node)
      : sums.get(node) ?? unused(history);
    sums.delete(node);
    if (node !== top && node.parent) add(sums.getOrInsertComputed(node.parent, () => unused(history)), timeline);
    yield [node, timeline];
  }
}

export function timelineOf(account: Account, history: History, node: Node): Timeline {
  return timelinesOf(account, history, node).find(([each]) => each === node)![1];
}

/** Undefined if the history has nothing about the node. The first call for a key computes the peak of every node. */
export function peakOf(account: Account, history: History, node: Node): Peak | undefined {
  return digestsOf(account, history)[node.index]!.peak;
}

export function dailyPeaksOf(account: Account, history: History, node: Node): DailyPeaks {
  return digestsOf(account, history)[node.index]!.daily;
}

/** What is kept of a timeline. */
interface TimelineDigest {
  readonly peak: Peak | undefined;
  readonly daily: DailyPeaks;
}

interface DigestCache {
  readonly byTree: WeakMap<Tree, Map<string, readonly TimelineDigest[]>>;
  /** By all that the sums depend on. That includes no amount, so a base, its head and any trial of a budget share them. */
  readonly byShape: Map<string, readonly TimelineDigest[]>;
}

const caches = new WeakMap<History, DigestCache>();

/** By `Node.index`. */
function digestsOf(account: Account, history: History): readonly TimelineDigest[] {
  const { tree, key } = account;
  const { byTree, byShape } = caches.getOrInsertComputed(
    history,
    () => ({ byTree: new WeakMap(), byShape: new Map() }),
  );
  return byTree.getOrInsertComputed(tree, () => new Map()).getOrInsertComputed(key, () => {
    const sourcesOf = (node: Node): string =>
      node.kind === "tenant" ? "" : `${node.name} ${seriesIndexesOf(account, history, node)}`;
    const shape = [key, ...tree.nodes.map((node) => `${node.parent?.index} ${sourcesOf(node)}`)].join("\n");
    return byShape.getOrInsertComputed(shape, () =>
      timelinesOf(account, history).map(([, timeline]) => ({
        peak: peakIn(timeline, key, history.start),
        daily: dailyPeaksIn(timeline.amounts, timeline.isWhole),
      })).toArray().reverse());
  });
}

/** `start` is the time of the timeline's first hour. */
export function peakIn({ amounts, isWhole }: Timeline, key: string, start: number): Peak | undefined {
  let [highest, wholeHours] = [0, 0];
  for (let hour = 0; hour < amounts.length; hour++) {
    if (amounts[hour]! >= amounts[highest]!) highest = hour;
    wholeHours += isWhole[hour]!;
  }
  const amount = (amounts[highest] ?? 0n) * stepOf(key);
  if (amount === 0n && wholeHours === 0) return undefined;
  const coveredHours = wholeHours === amounts.length ? wholeHours : coveredHoursOf(isWhole);
  return { amount, time: start + highest * HOUR, wholeHours, coveredHours };
}

/**
 * A whole hour stands for the time until the next one, but for no longer than its neighbours do, and for at most a day.
 * So seven daily snapshots cover a week, and an outage in an hourly history covers nothing.
 */
function coveredHoursOf(isWhole: Uint8Array): number {
  const distances: number[] = [];
  for (let hour = isWhole.indexOf(1), next; (next = isWhole.indexOf(1, hour + 1)) >= 0; hour = next) {
    distances.push(next - hour);
  }
  if (distances.length === 0) return Number(isWhole.includes(1));
  const mostAfter = (distance: number): number => distance === 1 ? 1 : Math.min(distance, 24) + LATENESS;
  const covered = distances.map((distance, i) =>
    Math.min(distance, mostAfter(Math.max(distances[i - 1] ?? 1, distances[i + 1] ?? 1)))
  );
  return covered.reduce((sum, hours) => sum + hours, mostAfter(covered.at(-1)!));
}

function unused({ hours }: History): Timeline {
  return { amounts: new BigInt64Array(hours), isWhole: new Uint8Array(hours).fill(1) };
}

function add({ amounts, isWhole }: Timeline, member: Timeline): void {
  for (let hour = 0; hour < amounts.length; hour++) {
    amounts[hour] = BigInt.asIntN(64, amounts[hour]! + member.amounts[hour]!);
    isWhole[hour]! &= member.isWhole[hour]!;
  }
}

/** All quotas with the same scope count the same objects, so usage is their maximum. */
function ownTimeline(account: Account, history: History, node: NamespaceNode): Timeline {
  const indexes = seriesIndexesOf(account, history, node);
  if (indexes === undefined) return unused(history);
  const [amounts, isWhole] = [new BigInt64Array(history.hours), new Uint8Array(history.hours)];
  for (const index of indexes) {
    const { peaks } = history.namespaces.get(node.name)![index]!;
    for (let hour = 0; hour < peaks.length; hour++) {
      const amount = peaks[hour]!;
      if (amount !== GAP) isWhole[hour] = 1;
      if (amount > amounts[hour]!) amounts[hour] = amount;
    }
  }
  return { amounts, isWhole };
}

/** Which of the namespace's series are about the account's key. Undefined if it is known not to exist. */
function seriesIndexesOf(account: Account, history: History, node: NamespaceNode): number[] | undefined {
  const all = history.namespaces.get(node.name);
  const { usage } = account;
  if (all === undefined) return usage?.listsNamespaces && !usage.namespaces.has(node.name) ? undefined : [];
  return all.map((series, i) => isOfKey(series, account, node) ? i : -1).filter((i) => i >= 0);
}

/**
 * A quota's scope is taken from the series, else from the snapshot, else from the declarations. A quota that none of
 * them knows is taken to have no scope.
 */
function isOfKey({ resource, quota, scope }: Series, { key, tree, usage }: Account, node: NamespaceNode): boolean {
  if (resource !== resourceOf(key)) return false;
  const signatureOf = (each: string | undefined): string => scopeFor(each ?? "", tree.declarations.scopes).signature;
  const isRenderedFor = (each: string): boolean =>
    scopeOf(each) !== undefined &&
    quotaNamesFor(node, each).some((name) => quota === name || quota === name + POOL_SUFFIX);
  const observed = usage?.namespaces.get(node.name)?.quotas.find(({ name }) => name === quota);
  return (scope ?? observed?.scope.signature ?? signatureOf(tree.keys.find(isRenderedFor))) === signatureOf(key);
}
