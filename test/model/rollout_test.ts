import assert from "node:assert/strict";
import { needsToFinish, needsToSurge, paceOf } from "../../src/model/rollout.ts";
import { UNSCOPED } from "../../src/model/scope.ts";

const DEFAULT = { maxSurge: "25%", maxUnavailable: "25%" };
const podOf = (cpu: number) => [{ amounts: new Map([["requests.cpu", BigInt(cpu)]]) }];
const roomOf = (amount: number, resource = "requests.cpu") => [{ resource, scope: UNSCOPED, amount: BigInt(amount) }];

Deno.test("a surge rounds up, and unavailability rounds down except in a DaemonSet", () => {
  const pace = (kind, replicas, strategy) => Object.values(paceOf({ kind, replicas, strategy }));
  assert.deepEqual(pace("Deployment", 3, DEFAULT), [1, 0]);
  assert.deepEqual(pace("Deployment", 4, DEFAULT), [1, 1]);
  assert.deepEqual(pace("Deployment", 9, DEFAULT), [3, 2]);
  assert.deepEqual(pace("Deployment", 3, { maxSurge: 0, maxUnavailable: "10%" }), [0, 1]);
  assert.deepEqual(pace("Deployment", 2, { maxSurge: 5, maxUnavailable: 0 }), [2, 0]);
  assert.deepEqual(pace("DaemonSet", 11, { maxSurge: 0, maxUnavailable: "10%" }), [0, 2]);
});

Deno.test("three pods need room for a fourth, and four need no more than they have", () => {
  const rollout = (replicas) => ({ kind: "Deployment", strategy: DEFAULT, replicas, pod: podOf(1000) });
  assert.deepEqual(needsToFinish(rollout(3), roomOf(3800)), [4000n]);
  assert.deepEqual(needsToFinish(rollout(4), roomOf(4000)), [4000n]);
  assert.deepEqual(needsToSurge(rollout(4), roomOf(4000)), [5000n]);
  assert.deepEqual(needsToFinish(rollout(3), roomOf(0, "requests.memory")), [0n]);
  assert.deepEqual(needsToFinish(rollout(3), roomOf(0, "count/replicasets.apps")), [1000n]);
});

/** Moves one pod at a time, as long as any move is allowed. */
function finishes({ replicas, surge, unavailable, fresh, old, oldCount, room }) {
  for (let made = 0; made < replicas;) {
    if (made + oldCount < replicas + surge && (made + 1) * fresh + oldCount * old <= room) made++;
    else if (oldCount > 0 && made + oldCount > replicas - unavailable) oldCount--;
    else return false;
  }
  return true;
}

Deno.test("the least room to finish is the least with which a pod-by-pod simulation finishes", () => {
  for (const replicas of [1, 2, 3, 5, 8]) {
    for (const [surge, unavailable] of [[1, 0], [3, 0], [0, 1], [2, 2], [0, 8]]) {
      for (const [fresh, old] of [[3, 3], [2, 7], [7, 2], [4, 0]]) {
        for (let oldCount = 0; oldCount <= replicas; oldCount++) {
          const strategy = { maxSurge: surge, maxUnavailable: unavailable };
          const from = { count: oldCount, charges: podOf(old) };
          const room = Number(
            needsToFinish({ kind: "DaemonSet", strategy, replicas, pod: podOf(fresh), from }, roomOf(0)),
          );
          const state = { replicas, surge, unavailable, fresh, old, oldCount };
          assert.ok(finishes({ ...state, room }), JSON.stringify(state));
          assert.ok(!finishes({ ...state, room: room - 1 }), JSON.stringify(state));
        }
      }
    }
  }
});
