/** Waits until a workload has all its pods, or until the cluster's state shows that it will get no further. */
import assert from "node:assert/strict";
import { eventually } from "../../support/eventually.ts";
import { progressOf } from "./progress.ts";
import { refusalOf, type Site, unless } from "./site.ts";

/** The API server's cache of quotas may lag behind a recount, so one refusal is not proof. */
const CONFIRMATIONS = 2;

/** For the stand-in kubelet. A pod with a volume waits for its claim, so `settle` says when it may start. */
export function mayStart(pod, site: Site | undefined): boolean {
  const waits = site?.isHolding || pod.spec.volumes?.some(({ ephemeral }) => ephemeral);
  return !waits || pod.metadata.annotations?.poked !== undefined;
}

/**
 * Returns the server's refusal if the workload is blocked. That is so when the quotas have been counted afresh, its
 * controller has run since and changed nothing, and the server refuses what the controller would create next.
 */
export async function settle(site: Site, object): Promise<string | undefined> {
  let [last, confirmed] = ["", 0];
  return await eventually(async () => {
    const { live, sets, next, isDone, isStale, unready, fingerprint } = await progressOf(site, object);
    if (isDone) return undefined;
    const state = `${site.namespace}: ${object.kind} ${object.metadata.name} has not settled: ${fingerprint}`;
    const isUnchanged = fingerprint === last;
    if (!isUnchanged) [last, confirmed] = [fingerprint, 0];
    const startable = site.isHolding ? [] : unready.filter(({ missing }) => missing.length === 0);
    await Promise.all(startable.map(({ pod }) => site.poke(pod)));
    assert.ok(isUnchanged && !isStale && startable.length === 0, state);

    const refusals = [];
    // Nothing wakes the controller of ephemeral volumes from its backoff, so its claims are created for it.
    for (const claim of unready.flatMap(({ missing }) => missing)) {
      refusals.push(await refusalOf(site.create(claim).catch(unless(409))));
    }
    for (const objects of next) {
      const tries = objects.map((each) => refusalOf(site.create(each, { dryRun: true }).catch(unless(409))));
      refusals.push((await Promise.all(tries)).find(Boolean));
    }
    const isAtRest = refusals.every(Boolean) && (refusals.length > 0 || site.isHolding);
    if (isAtRest && confirmed === CONFIRMATIONS) return refusals.join("; ") || undefined;
    confirmed = isAtRest ? confirmed + 1 : 0;
    if (refusals.some(Boolean)) await site.recount();
    for (const set of sets) if (set.status.replicas < set.spec.replicas) await site.poke(set);
    // A new generation lets the next look tell whether the controller has run.
    const { revisionHistoryLimit } = live.spec;
    await site.poke(live, revisionHistoryLimit && { revisionHistoryLimit: revisionHistoryLimit + 1 });
    assert.fail(state);
  });
}
