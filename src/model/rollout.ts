/** How much room a controller needs to replace its pods. `allot fit`, `allot why` and the gate all ask here. */
import { type Batch, type Charge, type ScopedResource, totalOf } from "./charge.ts";
import { max } from "./limit.ts";
import { ONE } from "./quantity.ts";

/** A number of pods, or a percentage of the replicas such as "25%". */
export type PodCount = number | string;

/** Recreate is a strategy with no surge and every pod unavailable, and a StatefulSet has one pod unavailable. */
export interface Strategy {
  readonly maxSurge: PodCount;
  readonly maxUnavailable: PodCount;
}

export interface Rollout {
  readonly kind: string;
  readonly strategy: Strategy;
  readonly replicas: number;
  /** The charges of one new pod. */
  readonly pod: readonly Charge[];
  /** The pods that it replaces. If absent, there are `replicas` of them, and they are like the new ones. */
  readonly from?: OldPods;
}

export interface OldPods extends Batch {
  /** A LimitRange would refuse another pod like these. */
  readonly isBarred?: boolean;
}

/** How much of one limit is left for a workload's pods, including those that it has, once all else is charged. */
export interface Room extends ScopedResource {
  readonly amount: bigint;
}

/** The object in which a controller keeps each version of its template. A rollout makes one more. */
export const REVISIONS: Readonly<Record<string, string>> = {
  Deployment: "replicasets.apps",
  StatefulSet: "controllerrevisions.apps",
  DaemonSet: "controllerrevisions.apps",
};

/** The strategy in pods. A surge rounds up. Unavailability rounds down, except in a DaemonSet. */
export function paceOf(
  { kind, strategy, replicas }: Omit<Rollout, "pod">,
): { readonly surge: number; readonly unavailable: number } {
  const inPods = (count: PodCount, round: (share: number) => number): number =>
    Math.min(replicas, typeof count === "number" ? count : round(parseInt(count) * replicas / 100));
  const surge = inPods(strategy.maxSurge, Math.ceil);
  const unavailable = inPods(strategy.maxUnavailable, kind === "DaemonSet" ? Math.ceil : Math.floor);
  // Kubernetes lets one pod go where rounding would allow no step at all.
  return { surge, unavailable: surge + unavailable === 0 ? 1 : unavailable };
}

/**
 * For each room, the least with which the rollout finishes, however slowly. It is stuck if one room is smaller. With
 * `pods`, it need only get as far as that many new pods.
 */
export function needsToFinish(rollout: Rollout, rooms: readonly Room[], pods: number = rollout.replicas): bigint[] {
  const old = oldPodsOf(rollout, rooms);
  const mustStayUp = rollout.replicas - paceOf(rollout).unavailable;
  // With `made` new pods running, the next one must fit beside the old pods that cannot go yet. That sum is linear
  // between these values of `made`, so it is largest at one of them.
  const corners = [0, mustStayUp - old.count, mustStayUp, pods - 1].filter((made) => made >= 0 && made < pods);
  const staying = corners.map((made) => [made, stayingOf(rollout, rooms, made)] as const);
  return needs(
    rollout,
    rooms,
    (room) =>
      staying.reduce(
        (most, [made, old]) => max(most, totalOf([{ count: made + 1, charges: rollout.pod }, old], room)),
        0n,
      ),
  );
}

/** The old pods that cannot go while only `made` new ones run. */
export function stayingOf(rollout: Rollout, rooms: readonly Room[], made: number): Batch {
  const old = oldPodsOf(rollout, rooms);
  return { ...old, count: Math.min(old.count, Math.max(0, rollout.replicas - paceOf(rollout).unavailable - made)) };
}

/**
 * For each room, the least with which the rollout starts as many pods at once as it may. The old pods that may stop
 * first make room for some of them.
 */
export function needsToSurge(rollout: Rollout, rooms: readonly Room[]): bigint[] {
  const { replicas, pod: charges } = rollout;
  const [old, { surge }] = [stayingOf(rollout, rooms, 0), paceOf(rollout)];
  const atOnce = [{ count: Math.min(replicas, replicas + surge - old.count), charges }, old];
  return needs(rollout, rooms, (room) => totalOf(surge === 0 ? [{ count: replicas, charges }] : atOnce, room));
}

/** A quota refuses only what is charged to it, so a limit that is already exceeded need not be in the way. */
function needs({ kind, pod }: Rollout, rooms: readonly Room[], ofPods: (room: Room) => bigint): bigint[] {
  return rooms.map((room) => {
    if (room.resource === `count/${REVISIONS[kind]}` && room.scope.signature === "") return ONE;
    return totalOf([{ count: 1, charges: pod }], room) === 0n ? 0n : ofPods(room);
  });
}

/** If the replicas change together with the template, a Deployment first scales its old pods, as far as they fit. */
function oldPodsOf({ kind, replicas, pod, from }: Rollout, rooms: readonly Room[]): Batch {
  if (from === undefined) return { count: replicas, charges: pod };
  let fitting = kind === "Deployment" && !from.isBarred ? replicas : 0;
  for (const room of rooms) {
    const each = totalOf([{ ...from, count: 1 }], room);
    if (each > 0n) fitting = Math.min(fitting, Number(room.amount / each));
  }
  return { ...from, count: Math.min(replicas, Math.max(from.count, fitting)) };
}
