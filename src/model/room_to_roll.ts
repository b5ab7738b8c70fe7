/** Which of the workloads that run in a namespace can still roll out under its limits. */
import type { Account } from "./account.ts";
import { type ScopedResource, totalOf } from "./charge.ts";
import { resourceOf } from "./key.ts";
import { isUnder, type Limit, max } from "./limit.ts";
import { needsToFinish } from "./rollout.ts";
import { scopeFor } from "./scope.ts";
import type { Node, TenantNode, Tree } from "./tree.ts";
import type { Running, RunningWorkload } from "./workload.ts";

/** What a namespace must be allowed of one key, for one of its workloads to finish a rollout. */
export interface RolloutNeed {
  readonly workload: RunningWorkload;
  /** `own` and what the rest of the namespace uses. */
  readonly total: bigint;
  /** The most that the rollout has to hold at once. */
  readonly own: bigint;
}

/** The most that a namespace can use: its limit, or in a pool what its neighbours leave of that. */
export function roomOf(account: Account, node: Node): Limit {
  const pool = poolsAbove(account.tree).get(node);
  return pool !== undefined && account.limit(pool) !== null ? account.live(node) : account.limit(node);
}

/** The needs that a room of `before` meets and the node's room in `account` does not, the largest first. */
export function blockedNeeds(account: Account, node: Node, before: Limit): readonly RolloutNeed[] {
  if (node.kind === "tenant" || account.usage?.runningIn === undefined) return [];
  const room = roomOf(account, node);
  // Workloads are decoded on demand, so this comparison must come first.
  if (!isUnder(room, before)) return [];
  return rolloutNeedsIn(account, node).filter(({ total }) => isUnder(room, total) && !isUnder(before, total));
}

/** Whether a trial leaves a workload of the node stuck that can roll out in `reference`. */
export function blocksRollout(trial: Account, reference: Account, node: Node): boolean {
  return trial.usage?.runningIn !== undefined && blockedNeeds(trial, node, roomOf(reference, node)).length > 0;
}

/** A namespace in which a trial leaves a workload stuck that can roll out in `reference`, which it was made from. */
export function blockedBy(trial: Account, reference: Account): Node | undefined {
  if (trial.usage?.runningIn === undefined) return undefined;
  return [...trial.revised, ...pooledIn(trial)].find((node) => blocksRollout(trial, reference, node));
}

/** The namespaces whose room for rollouts a trial can change without revising their limit. */
export function pooledIn({ usage, tree }: Account): readonly Node[] {
  return usage?.runningIn === undefined ? [] : [...poolsAbove(tree).keys()].filter(({ kind }) => kind === "namespace");
}

export function titleOf({ workload: { kind, name } }: RolloutNeed): string {
  return `${kind} ${name}`;
}

const needs = new WeakMap<Running, Map<string, readonly RolloutNeed[]>>();

/** The largest first. Empty for a tenant, and where the snapshot does not say what runs. */
export function rolloutNeedsIn({ usage, usageKey, key, tree }: Account, node: Node): readonly RolloutNeed[] {
  const running = node.kind === "namespace" ? usage?.runningIn?.(node.name) : undefined;
  if (running === undefined) return [];
  return needs.getOrInsertComputed(running, () => new Map()).getOrInsertComputed(usageKey, () => {
    const scoped = { resource: resourceOf(key), scope: scopeFor(key, tree.declarations.scopes) };
    const workloads = [...running.workloads.values()];
    const held = workloads.map(({ pods }) => totalOf(pods, scoped));
    const reported = usage!.namespaces.get(node.name)?.used.get(usageKey) ?? 0n;
    const used = max(reported, held.reduce((sum, each) => sum + each, 0n));
    return workloads.flatMap((workload, i) => {
      const own = needOf(workload, scoped);
      return own === 0n ? [] : [{ workload, own, total: used - held[i]! + own }];
    }).sort((a, b) => Number(b.total - a.total));
  });
}

function needOf({ kind, strategy, replicas, pod, pods }: RunningWorkload, scoped: ScopedResource): bigint {
  if (strategy === undefined || replicas === 0) return 0n;
  const rooms = [{ ...scoped, amount: 0n }];
  const [later] = needsToFinish({ kind, strategy, replicas, pod }, rooms);
  // Its pods may be larger than its next ones, if the defaults have changed. Pods of several sizes are being replaced.
  const [first] = pods.length === 1 ? needsToFinish({ kind, strategy, replicas, pod, from: pods[0] }, rooms) : [0n];
  return max(first!, later!);
}

const pools = new WeakMap<Tree, ReadonlyMap<Node, TenantNode>>();

/** For each node that has one, the nearest tenant above it that is Shared or Leased. */
function poolsAbove(tree: Tree): ReadonlyMap<Node, TenantNode> {
  return pools.getOrInsertComputed(tree, () => {
    const nearest = new Map<Node, TenantNode>();
    for (const node of tree.nodes) {
      const { parent } = node;
      const pool = parent && (parent.sharing === "Split" ? nearest.get(parent) : parent);
      if (pool !== undefined) nearest.set(node, pool);
    }
    return nearest;
  });
}
