/** Applies a set to the real control plane, and reports what happens in the words of `allot fit`. */
import assert from "node:assert/strict";
import { eventually } from "../../support/eventually.ts";
import { isReady, versionOf } from "./progress.ts";
import { settle } from "./settle.ts";
import { amountOf, RECOUNT_KEY, refusalOf, type Site } from "./site.ts";
import { takeTurn } from "./turns.ts";

const ROLLS = /^(Deployment|StatefulSet|DaemonSet)$/;
const MAKES_PODS = /^(Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|Pod)$/;
const VERDICTS = ["refused", "stuck", "capped", "slow", "fits"];

/** What runs before the manifests came before the limits too, so all of it is admitted. */
export async function prepare(site: Site, { limitRange, quotas, before }) {
  await eventually(async () => assert.ok(await site.get({ kind: "ServiceAccount", metadata: { name: "default" } })));
  const stored = limitRange && await site.create(limitRange);
  if (stored) await dropBounds(site, stored);
  for (const object of before) await eventually(async () => assert.equal(await run(site, object), undefined));
  if (stored) await site.patch(stored, { spec: stored.spec });
  for (const quota of quotas) await site.create(quota);
  await site.recount();
}

async function dropBounds(site: Site, limitRange) {
  const [{ type, default: limits, defaultRequest }] = (await site.get(limitRange)).spec.limits;
  await site.patch(limitRange, { spec: { limits: [{ type, default: limits, defaultRequest }] } });
}

/** Returns the verdict of each workload by its name, with the server's words. */
export async function observe(site: Site, { before, workloads, autoscalers }) {
  const seen = new Map();
  const isBlocked = ({ metadata }) => seen.get(metadata.name)?.verdict === "blocked";
  for (const object of workloads) seen.set(object.metadata.name, await rollOut(site, object));
  // A second version may have given room back, so what is blocked tries again until nothing moves.
  const mayFree = workloads.length > 1 && workloads.some(({ metadata }) => before.some(isNamed(metadata.name)));
  for (let last; mayFree && workloads.some(isBlocked) && last !== (last = await site.usage());) {
    for (const object of workloads.filter(isBlocked)) seen.set(object.metadata.name, await rollOut(site, object));
  }
  for (const object of workloads) {
    const { name } = object.metadata;
    if (isBlocked(object)) seen.set(name, await keepingRoom(site, () => helpThrough(site, object, seen.get(name))));
    else if (ROLLS.test(object.kind)) {
      const autoscaler = autoscalers.find(isNamed(name));
      const found = [
        seen.get(name),
        autoscaler && await keepingRoom(site, () => scaleUp(site, object, autoscaler.spec.maxReplicas)),
        await keepingRoom(site, () => restart(site, object)),
      ];
      seen.set(name, VERDICTS.map((verdict) => found.find((each) => each?.verdict === verdict)).find(Boolean));
    }
  }
  return seen;
}

const isNamed = (name) => ({ metadata }) => metadata.name === name;

/** Moves the limits by as much as an experiment moves the usage, so that the next one finds the same room. */
async function keepingRoom(site: Site, experiment) {
  const before = await site.recount();
  const found = await experiment();
  if (found.verdict === "fits" || found.verdict === "slow") return found;
  for (const [i, quota] of (await site.recount()).entries()) {
    const hard = Object.entries(quota.status.used).filter(([key]) => key !== RECOUNT_KEY).map(([key, used]) => {
      const moved = amountOf(quota.spec.hard[key]) + amountOf(used) - amountOf(before[i].status.used[key]);
      return [key, `${moved > 0n ? moved : 0n}m`];
    });
    await site.patch(quota, { spec: { hard: Object.fromEntries(hard) } });
  }
  return found;
}

/** The old pods of a workload, and a Deployment's old ReplicaSets. */
async function leftoversOf(site: Site, { kind, metadata: { name }, spec }, of = "Pod") {
  if (!ROLLS.test(kind) || (of === "ReplicaSet" && kind !== "Deployment")) return [];
  return (await site.list(of, name)).filter((each) =>
    versionOf(each.spec.template ?? each) !== versionOf(spec.template)
  );
}

/** A rollout is slow if something is refused before any new pod is ready, and it finishes all the same. */
async function rollOut(site: Site, object) {
  await takeTurn(site, object);
  const claims = await site.list("PersistentVolumeClaim", object.metadata.name);
  if (object.kind === "CronJob") await endRun(site, object);
  const isHeld = site.isHolding = object.kind !== "StatefulSet" && (await leftoversOf(site, object)).length > 0;
  const quotas = await site.list("ResourceQuota");
  const atFirst = await run(site, object) ?? (isHeld ? await overshootSince(site, quotas) : undefined);
  site.isHolding = false;
  const refusal = isHeld ? await settle(site, object) : atFirst;
  if (refusal !== undefined) {
    await tidyUp(site, object, claims);
    return { verdict: "blocked", refusal };
  }
  for (const set of await leftoversOf(site, object, "ReplicaSet")) await site.remove(set);
  return { verdict: atFirst?.includes("exceeded quota") ? "slow" : "fits", refusal: atFirst };
}

/** The recount after a pod stops can overtake an admission. Kubernetes then lets in a pod that it should refuse. */
async function overshootSince(site: Site, before): Promise<string | undefined> {
  const over = (await site.recount()).find(({ status: { hard, used } }, i) =>
    Object.keys(used).some((key) =>
      amountOf(used[key]) > amountOf(hard[key]) && amountOf(used[key]) > amountOf(before[i].status.used[key])
    )
  );
  return over && `exceeded quota: ${over.metadata.name}, with no refusal`;
}

/** A CronJob's next run takes the place of the last. */
async function endRun(site: Site, { metadata }) {
  await site.remove({ kind: "Job", metadata });
  await eventually(async () => {
    for (const kind of ["Pod", "PersistentVolumeClaim"]) assert.deepEqual(await site.list(kind, metadata.name), []);
  });
}

/** Removes half-made replicas: pods that lack a claim, and new claims that lack a pod. Which there are is a race. */
async function tidyUp(site: Site, { metadata: { name } }, earlierClaims) {
  await takeTurn(site, { metadata: { name: "nobody" } });
  for (const pod of await site.list("Pod", name)) if (!isReady(pod)) await site.remove(pod);
  await eventually(async () => {
    const pods = await site.list("Pod", name);
    const isUsed = ({ metadata }) =>
      pods.some(({ spec, metadata: { uid } }) =>
        metadata.ownerReferences?.[0].uid === uid ||
        spec.volumes?.some((volume) => volume.persistentVolumeClaim?.claimName === metadata.name)
      );
    const spare = (await site.list("PersistentVolumeClaim", name)).filter((claim) =>
      !isUsed(claim) && (claim.metadata.ownerReferences || !earlierClaims.some(isNamed(claim.metadata.name)))
    );
    for (const claim of spare) await site.remove(claim);
    assert.deepEqual([...spare, ...pods.filter((pod) => !isReady(pod))], []);
  });
}

/** If a blocked workload gets all its pods once the old ones are out of the way, only its rollout was at fault. */
async function helpThrough(site: Site, object, { refusal }) {
  const old = [...await leftoversOf(site, object, "ReplicaSet"), ...await leftoversOf(site, object)];
  if (old.length === 0) return { verdict: "refused", refusal };
  for (const each of old) await site.remove(each);
  await takeTurn(site, object);
  const again = await settle(site, object);
  return again === undefined ? { verdict: "stuck", refusal } : { verdict: "refused", refusal: again };
}

/** The next rollout of a workload that runs. It counts as refused only if no amount of room would help. */
async function restart(site: Site, object) {
  const restarted = structuredClone(object);
  restarted.spec.template.metadata.annotations.version = "restarted";
  const found = await rollOut(site, restarted);
  if (found.verdict !== "blocked") return found;
  return { ...found, verdict: /failed quota|usage per|ratio per|is invalid/.test(found.refusal) ? "refused" : "stuck" };
}

/** Does what an autoscaler would do under load, and undoes it. */
async function scaleUp(site: Site, object, replicas: number) {
  await takeTurn(site, object);
  const claims = (await site.list("PersistentVolumeClaim")).map(({ metadata }) => metadata.uid);
  await site.patch(object, { spec: { replicas } });
  const refusal = await settle(site, object);
  await site.patch(object, { spec: { replicas: object.spec.replicas ?? 1 } });
  assert.equal(await settle(site, object), undefined);
  for (const claim of await site.list("PersistentVolumeClaim")) {
    if (!claims.includes(claim.metadata.uid) && !claim.metadata.ownerReferences) await site.remove(claim);
  }
  await settle(site, object);
  return { verdict: refusal ? "capped" : "fits", refusal };
}

/** Applies an object, starts one run if it is a CronJob, and returns the refusal that blocks it, if one does. */
async function run(site: Site, object): Promise<string | undefined> {
  let refusal = await refusalOf(apply(site, object));
  if (refusal !== undefined) refusal = await site.recount().then(() => refusalOf(apply(site, object)));
  if (refusal !== undefined) return refusal;
  if (object.kind !== "CronJob") return MAKES_PODS.test(object.kind) ? settle(site, object) : undefined;
  const { apiVersion, kind, metadata: { name, uid } } = await site.get(object);
  const metadata = { name, ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] };
  return run(site, { apiVersion, kind: "Job", metadata, spec: object.spec.jobTemplate.spec });
}

async function apply(site: Site, object) {
  if (await site.get(object) === undefined) return site.create(object);
  if (/Deployment|Set$|Controller|Service/.test(object.kind)) {
    await site.patch(object, [{ op: "replace", path: "/spec", value: object.spec }]);
  } else await site.patch(object, {});
}

/**
 * Returns the quotas, as Kubernetes counts them once every workload runs. For that, blocked workloads are let in by
 * lifting the limits. Returns undefined if a pod is invalid, which no limit changes.
 */
export async function finalQuotas(site: Site, { limitRange, quotas, workloads }, seen) {
  if ([...seen.values()].some(({ verdict }) => verdict === "refused" || verdict === "stuck")) {
    for (const quota of quotas) await site.remove(quota);
    await takeTurn(site, undefined);
    if (limitRange) await dropBounds(site, limitRange);
    for (const object of workloads) {
      const refusal = await eventually(async () => {
        const refusal = await run(site, object);
        assert.doesNotMatch(refusal ?? "", /forbidden/);
        return refusal;
      });
      if (refusal !== undefined) return undefined;
      for (const set of await leftoversOf(site, object, "ReplicaSet")) await site.remove(set);
    }
    for (const quota of quotas) await site.create(quota);
  }
  for (let last; last !== (last = await site.usage()););
  return site.list("ResourceQuota");
}
