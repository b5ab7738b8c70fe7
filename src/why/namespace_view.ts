/** A live namespace in the model's terms, with the look-ups that every part of the answer needs. */
import { enforcedLimitsOf, type QuotaLimit } from "../fit/rules.ts";
import type { KubeObject, Quota } from "../kube/objects.ts";
import { JOBS, PODS, QUOTAS, type Resource } from "../kube/resources.ts";
import { API_VERSION } from "../model/kinds.ts";
import type { Classes, ObservedNamespace } from "../model/usage.ts";
import type { Running } from "../model/workload.ts";
import { isFinished, type Pod } from "../usage/charges/pod.ts";
import { observe } from "../usage/observe.ts";
import { isOf } from "../usage/workloads/controllers.ts";
import { isPoolQuota, TENANT_LABEL } from "../watcher/pools/marks.ts";
import type { LiveNamespace } from "./read_namespace.ts";

export class NamespaceView {
  readonly observed: ObservedNamespace;
  readonly classes: Classes | undefined;
  readonly running: Running;
  /** What admission enforces now. */
  readonly limits: readonly QuotaLimit[];
  /** The same without the pool quotas. These hold whatever the pool has to lend. */
  readonly ownLimits: readonly QuotaLimit[];
  readonly #byUid: ReadonlyMap<string | undefined, KubeObject>;
  readonly #byOwner: ReadonlyMap<string | undefined, readonly KubeObject[]>;

  constructor(readonly live: LiveNamespace) {
    const { name, objects, listed, now } = live;
    this.#byUid = new Map(objects.map((object) => [object.metadata.uid, object]));
    this.#byOwner = Map.groupBy(objects, (object) => ownerOf(object)?.uid);
    const stamp = { apiVersion: API_VERSION, kind: "Snapshot", time: new Date(now).toISOString(), listed };
    const usage = observe([stamp, { kind: "Namespace", metadata: { name } }, ...objects.map(withJobsApart)]);
    this.observed = usage.namespaces.get(name)!;
    this.classes = usage.classes;
    this.running = usage.runningIn?.(name) ?? { workloads: new Map(), objects: new Map(), listed: new Set(listed) };
    const { used, quotas } = this.observed;
    const own = quotas.filter((each) => !isPoolQuota(this.quota(each.name)!));
    this.ownLimits = enforcedLimitsOf({ used, quotas: own });
    // Of two equal bounds the first is named, and that must not be the pool's.
    this.limits = enforcedLimitsOf({ used, quotas: [...new Set([...own, ...quotas])] });
  }

  all<Item extends KubeObject = KubeObject>(resource: Resource): Item[] {
    return this.live.objects.filter((object) => isOf(object, resource)) as Item[];
  }

  quota(name: string | undefined): Quota | undefined {
    return this.all<Quota>(QUOTAS).find(({ metadata }) => metadata.name === name);
  }

  /** The tenant in the labels of a quota or a LimitRange. Undefined if allot did not write it. */
  tenantOf(name: string | undefined, among: "quotas" | "limitRanges" = "quotas"): string | undefined {
    return this.observed[among].find((each) => each.name === name)?.labels[TENANT_LABEL] as string | undefined;
  }

  withUid(uid: string | undefined): KubeObject | undefined {
    return this.#byUid.get(uid);
  }

  childrenOf(uid: string | undefined): readonly KubeObject[] {
    return uid === undefined ? [] : this.#byOwner.get(uid) ?? [];
  }

  /** A controller's own pods that have not finished. Those that are being deleted are among them. */
  podsOf({ metadata }: KubeObject): Pod[] {
    return this.childrenOf(metadata.uid).filter((each): each is Pod => isOf(each, PODS) && !isFinished(each as Pod));
  }

  /** The object that a team deploys: a pod's Deployment, for example. */
  workloadOf(object: KubeObject): KubeObject {
    const chain = new Set([object]);
    for (const each of chain) chain.add(this.withUid(ownerOf(withJobsApart(each))?.uid) ?? each);
    return [...chain].at(-1)!;
  }
}

export function ownerOf({ metadata }: KubeObject): { kind: string; name: string; uid: string } | undefined {
  return metadata.ownerReferences?.find(({ controller }) => controller);
}

/** The runs of a CronJob may overlap, so each Job is a workload of its own. */
function withJobsApart(object: KubeObject): KubeObject {
  return isOf(object, JOBS) ? { ...object, metadata: { ...object.metadata, ownerReferences: [] } } : object;
}
