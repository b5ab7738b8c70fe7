import type { Charge } from "../model/charge.ts";
import { apiResourceFor, quotaEvaluatorFor } from "../usage/charges/quota_evaluators.ts";
import { nodeUsedBy, type Pod } from "../usage/charges/pod.ts";
import { list } from "../kube/list.ts";
import type { Informer } from "../kube/informer.ts";
import type { KubeObject } from "../kube/objects.ts";
import { PODS, SECRETS } from "../kube/resources.ts";
import type { ScopedResource } from "../model/charge.ts";
import { UsageCounter, type UsageSum } from "../usage/charges/usage_counter.ts";
import { resourceOf } from "../model/key.ts";
import type { InformerSet } from "./informer_set.ts";

interface TrackedObject {
  readonly namespace: string;
  readonly charge: Charge;
  /** For pods only: the node that the pod makes "in use", and the uid of its controller. */
  readonly node?: string;
  readonly owner?: string;
}

interface TrackedResource {
  readonly informer: Informer<TrackedObject>;
  readonly counter: UsageCounter;
}

/** Watches the objects that are charged to quotas: always pods, and any other resource that a tenant's key counts. */
export class UsageTracker {
  /** Incremented whenever a node starts or stops being in use. */
  nodeRevision = 0;
  readonly #tracked = new Map<string, TrackedResource>();
  readonly #podsOnNode = new Map<string, number>();

  constructor(
    private readonly informers: InformerSet,
    private readonly podCreatedBy: (namespace: string, owner: string) => void,
  ) {
    this.track([]);
  }

  /**
   * Starts and stops informers to match these keys. Secrets are never watched, because even their metadata may contain
   * their data.
   */
  track(keys: readonly string[]): void {
    const names = new Set([PODS.plural, ...keys.map((key) => apiResourceFor(resourceOf(key)))]);
    names.delete(SECRETS.plural);
    for (const name of names) if (!this.#tracked.has(name)) this.#tracked.set(name, this.#startTracking(name));
    for (const [name, { informer }] of this.#tracked) {
      if (names.has(name)) continue;
      this.informers.stop(informer);
      this.#tracked.delete(name);
    }
  }

  /** Returns undefined if the objects have not been listed. */
  sum(namespace: string, scoped: ScopedResource, now: number): UsageSum | undefined {
    const tracked = this.#tracked.get(apiResourceFor(scoped.resource));
    return tracked?.informer.state === "synced" ? tracked.counter.sum(namespace, scoped, now) : undefined;
  }

  isInUse(node: string): boolean {
    return this.#podsOnNode.has(node);
  }

  /**
   * Lists the namespace's objects from the API server, and returns whether they add up to `totals`. If not, the watch
   * is lagging.
   */
  async confirm(namespace: string, totals: ReadonlyMap<ScopedResource, bigint>, signal: AbortSignal): Promise<boolean> {
    for (const [name, counted] of Map.groupBy(totals, ([{ resource }]) => apiResourceFor(resource))) {
      const resource = this.#tracked.get(name)?.informer.resource;
      if (resource === undefined) return false;
      const { metadataOnly, charge: transform } = quotaEvaluatorFor(name);
      const { items } = await list(this.informers.client, { resource, namespace, metadataOnly, transform }, signal);
      const counter = UsageCounter.of(items.map((charge) => [namespace, charge]));
      if (counted.some(([scoped, total]) => counter.sum(namespace, scoped, Date.now()).total !== total)) return false;
    }
    return true;
  }

  #startTracking(name: string): TrackedResource {
    const { resource, metadataOnly, charge } = quotaEvaluatorFor(name);
    const counter = new UsageCounter();
    const transform = (object: KubeObject): TrackedObject => ({
      namespace: object.metadata.namespace ?? "",
      charge: charge(object),
      node: resource === PODS ? nodeUsedBy(object as Pod) : undefined,
      owner: resource === PODS ? object.metadata.ownerReferences?.find(({ controller }) => controller)?.uid : undefined,
    });
    const changed = (before: TrackedObject | undefined, after: TrackedObject | undefined, id: string): void => {
      counter.set((before ?? after)!.namespace, id, after?.charge);
      if (before === undefined && after?.owner !== undefined) this.podCreatedBy(after.namespace, after.owner);
      this.#countOn(after?.node, 1);
      this.#countOn(before?.node, -1);
    };
    return {
      counter,
      informer: this.informers.start({ resource, metadataOnly, transform, changed, optional: resource !== PODS }),
    };
  }

  #countOn(node: string | undefined, change: number): void {
    if (node === undefined) return;
    const before = this.#podsOnNode.get(node) ?? 0;
    if (before + change === 0) this.#podsOnNode.delete(node);
    else this.#podsOnNode.set(node, before + change);
    if (before === 0 || before + change === 0) this.nodeRevision++;
  }
}
