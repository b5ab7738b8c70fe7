/** Says where a verdict rests on a resource that the snapshot did not list. */
import { AUTOSCALERS, LIMIT_RANGES, nameOf, PODS, QUOTAS, SECRETS } from "../kube/resources.ts";
import type { Stamp } from "../model/usage.ts";
import { objectId } from "../model/workload.ts";
import { apiResourceFor } from "../usage/charges/quota_evaluators.ts";
import { controllerOf } from "../usage/workloads/controllers.ts";
import type { Surroundings } from "./demand.ts";
import type { Judgement } from "./judge_namespace.ts";
import type { InputManifest } from "./manifest.ts";
import type { NamespaceRules } from "./rules.ts";

/** For a workload, what is not known of the one that it may replace. */
export function* unlistedForWorkload({ object }: InputManifest, around: Surroundings): Generator<string> {
  const [{ running }, controller] = [around, controllerOf(object)];
  if (running === undefined || controller === undefined) return;
  const name = nameOf(controller.resource);
  const exists = running.workloads.has(objectId({ kind: object.kind, name: object.metadata.name }));
  const [hasKind, hasPods] = [running.listed.has(name), running.listed.has(PODS.plural)];
  if (!hasKind && !hasPods && !exists) {
    yield `the snapshot does not list ${name}, so if this one runs already it is counted twice`;
  } else if (exists && !hasKind) {
    yield `the snapshot lists its pods but not ${name}, so a container that a webhook adds to them is not counted`;
  } else if (exists && !hasPods) {
    yield "the snapshot does not list pods, so those that it has are taken to be as its present template says";
  }
}

/** The rules of the namespace that `allot snapshot` asked for and was not given. */
export function* unlistedRules(namespace: string, stamps: readonly Stamp[]): Generator<string> {
  const own = stamps.filter(({ namespaces }) => namespaces?.includes(namespace) ?? true);
  const consequences = [
    [QUOTAS, "a quota that the declarations lack is not counted"],
    [LIMIT_RANGES, "defaults and bounds that the declarations lack are not applied"],
    [AUTOSCALERS, "only those in the manifests are counted"],
  ] as const;
  for (const [resource, consequence] of consequences) {
    const name = nameOf(resource);
    if (own.length > 0 && own.every(({ unlisted }) => unlisted?.includes(name))) {
      yield `the snapshot could not list ${name}, so ${consequence}`;
    }
  }
}

/** What a pool has available depends on the usage of all its members. */
export function* unlistedNeighbours({ limits }: NamespaceRules): Generator<string> {
  const pools = limits.flatMap(({ bounds }) => bounds).flatMap(({ pool, declared }) => {
    const tenant = pool === undefined ? undefined : declared?.account.tree.tenants.get(pool);
    return tenant !== undefined && declared!.account.usage && !declared!.account.isKnown(tenant) ? [tenant.name] : [];
  });
  for (const pool of new Set(pools)) {
    yield `the snapshot does not show all the usage in the pool of ${pool}, so less may be available there`;
  }
}

/** An object that is not known to exist is counted as new. That matters only if it leaves a limit short. */
export function* unlistedObjects(judgements: readonly Judgement[], { running }: Surroundings): Generator<string> {
  const short = judgements.filter(({ verdict }) => verdict === "refused").flatMap(({ shortfalls }) => shortfalls);
  for (const { key, resource, used } of new Set(short.map(({ limit }) => limit))) {
    const name = apiResourceFor(resource);
    if (running === undefined || !used || name === PODS.plural || running.listed.has(name)) continue;
    const cause = name === SECRETS.plural ? "a snapshot never names Secrets" : `the snapshot does not list ${name}`;
    yield `${cause}, so those in the manifests are counted as new; any that exist already need no more ${key}`;
  }
}
