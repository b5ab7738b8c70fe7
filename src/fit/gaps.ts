/** Names what a verdict could not take into account, so that nothing is silently counted as nothing. */
import { DAEMON_SETS } from "../kube/resources.ts";
import { DEVICE_CLASS, STORAGE_CLASS } from "../model/key.ts";
import type { Ledger } from "../model/ledger.ts";
import { usageKey } from "../model/scope.ts";
import type { Place } from "../model/place.ts";
import type { ObservedNamespace, Stamp, Usage } from "../model/usage.ts";
import { objectId } from "../model/workload.ts";
import { listOf } from "../text/wording.ts";
import { controllerOf, scalingOf } from "../usage/workloads/controllers.ts";
import type { Surroundings } from "./demand.ts";
import type { Judgement, ResourceFigures } from "./judge_namespace.ts";
import { makesNoPods } from "./kinds.ts";
import type { InputManifest } from "./manifest.ts";
import { notAppliedText } from "./message.ts";
import { enforcedLimitsOf, type NamespaceRules } from "./rules.ts";
import { unlistedForWorkload, unlistedNeighbours, unlistedObjects, unlistedRules } from "./unlisted.ts";
import { DAY, timeText } from "../model/time.ts";

export interface Gap {
  readonly namespace?: string;
  /** `kind`, `name` and `place` are present if it is about one manifest. */
  readonly kind?: string;
  readonly name?: string;
  readonly place?: Place;
  readonly message: string;
}

interface Context {
  readonly namespace: string;
  readonly manifests: readonly InputManifest[];
  readonly rules: NamespaceRules;
  readonly around: Surroundings;
  readonly isNew: boolean;
  readonly hasSnapshot: boolean;
  readonly stamps: readonly Stamp[];
  readonly judgements: readonly Judgement[];
  readonly resources: readonly ResourceFigures[];
  readonly observed: ObservedNamespace | undefined;
}

export function gapsIn(context: Context): Gap[] {
  const { namespace, manifests } = context;
  const workloads = new Set(manifests.map(({ object }) => objectId({ kind: object.kind, name: object.metadata.name })));
  return [
    ...manifests.flatMap((manifest) => [...gapsOfManifest(manifest, workloads, context)]),
    ...(context.isNew ? [] : manifests).flatMap((each) =>
      [...unlistedForWorkload(each, context.around)].map((message) => about(each, message))
    ),
    ...[
      ...gapsOfNamespace(context),
      ...notApplied(context),
      ...unlistedRules(namespace, context.stamps),
      ...unlistedNeighbours(context.rules),
      ...unlistedObjects(context.judgements, context.around),
    ].map((message) => ({ message })),
  ].map((gap) => ({ namespace, ...gap }));
}

/** The verdict goes by the declarations. Until they are applied, the cluster may allow less than the manifests need. */
function notApplied({ resources, observed }: Context): string[] {
  const enforced = observed === undefined ? [] : enforcedLimitsOf(observed);
  const live = new Map(enforced.map(({ resource, scope, bounds }) => [usageKey(resource, scope), bounds]));
  return resources.flatMap(({ limit: { key, resource, scope, bounds }, others, peak }) => {
    const declared = bounds.find(({ declared, pool }) => declared && pool === undefined);
    const quota = live.get(usageKey(resource, scope))?.find(({ quota }) => quota === declared?.quota);
    const matters = quota !== undefined && quota.amount < declared!.amount && quota.amount < others + peak;
    return matters ? notAppliedText(key, declared!.amount, quota) : [];
  });
}

/** Where allot.yaml sets no `maxSnapshotAge`, a snapshot is stale after a day. */
export function staleSnapshot(usage: Usage | undefined, now: number = 0, maxAge: number = Infinity): Gap[] {
  const time = Math.min(...usage?.stamps.map(({ time = Infinity }) => time) ?? []);
  if (now - time <= (maxAge === Infinity ? DAY : maxAge)) return [];
  const taken = timeText(time);
  return [{ message: `the snapshot is stale: it was taken at ${taken}, and what has changed since is not counted` }];
}

/** A List from kubectl does not say what was asked for, so it may lack quotas that the cluster has. */
export function dumpWithoutQuotas(usage: Usage | undefined, ledger: Ledger | undefined): Gap[] {
  if (ledger !== undefined || usage === undefined || usage.stamps.length > 0) return [];
  if (usage.namespaces.values().some(({ quotas }) => quotas.length > 0)) return [];
  return [{ message: "the snapshot has no ResourceQuota: if kubectl made it, ask for resourcequotas too" }];
}

export function unknownKind(manifest: InputManifest): Gap {
  return about(
    manifest,
    `allot does not know the kind ${manifest.object.kind} of ${manifest.object.apiVersion}, so any pods that it makes are not counted`,
  );
}

function about({ object, place }: InputManifest, message: string): Gap {
  return { kind: object.kind, name: object.metadata.name, place, message };
}

function* gapsOfManifest(
  manifest: InputManifest,
  given: ReadonlySet<string>,
  { around, rules }: Context,
): Generator<Gap> {
  const { object } = manifest;
  const [controller, scaling] = [controllerOf(object), scalingOf(object)];
  if (scaling !== undefined && !given.has(objectId(scaling.target))) {
    yield about(manifest, `it scales ${objectId(scaling.target)}, which is not in the manifests`);
  }
  if (controller === undefined) {
    if (!makesNoPods(object)) yield unknownKind(manifest);
    return;
  }
  const { runtimeClassName, resourceClaims = [], overhead } = controller.template;
  const isRunning = around.running?.workloads.has(objectId({ kind: object.kind, name: object.metadata.name }));
  if (controller.resource === DAEMON_SETS && around.nodes === undefined) {
    yield about(
      manifest,
      `the Nodes are unknown, so it is counted with ${isRunning ? "the pods it has now" : "one pod"}`,
    );
  }
  if (runtimeClassName && overhead === undefined && !around.classes?.overheads.has(runtimeClassName)) {
    yield about(manifest, `the RuntimeClass ${runtimeClassName} is unknown, so what it adds to a pod is not counted`);
  }
  const limitsDevices = rules.limits.some(({ resource }) =>
    resource.includes(DEVICE_CLASS) || /resourceclaims/.test(resource)
  );
  if (limitsDevices && resourceClaims.some(({ resourceClaimTemplateName }) => resourceClaimTemplateName)) {
    yield about(manifest, "the ResourceClaims that are made for its pods are not counted");
  }
}

function* gapsOfNamespace({ rules, around, isNew, hasSnapshot }: Context): Generator<string> {
  for (const pool of rules.unknownPools) {
    yield `it borrows from the pool of ${pool}, and only the declarations say what is available there: give --dir`;
  }
  if (!hasSnapshot) {
    return yield "there is no snapshot, so the namespace is taken to be empty and to have no other quota";
  }
  const unknown = rules.limits.filter(({ used }) => used === undefined).map(({ key }) => key);
  if (unknown.length > 0) {
    yield `the snapshot does not say how much ${listOf(unknown)} is in use, so that is taken as 0`;
  }
  if (around.running === undefined && !isNew && rules.limits.some(({ used }) => used)) {
    yield "the snapshot does not list workloads, so any that already run are counted twice: take it with allot snapshot";
  }
  if (around.classes === undefined) return;
  if (!around.classes.listsStorageClasses && rules.limits.some(({ resource }) => resource.includes(STORAGE_CLASS))) {
    yield "the default StorageClass is unknown, so a claim that names no class is not counted against any";
  }
  const hasPriorities = rules.limits.some(({ scope }) => scope.signature.includes("PriorityClass"));
  if (!around.classes.listsPriorityClasses && hasPriorities) {
    yield "the default PriorityClass is unknown, so a pod that names no class is taken to have none";
  }
}
