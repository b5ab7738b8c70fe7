import { CONTAINER_RESOURCES } from "../model/key.ts";
import pLimit from "p-limit";
import { API_VERSION } from "../model/kinds.ts";
import { byText } from "../model/order.ts";
import { UNSCOPED, usageKey } from "../model/scope.ts";
import type { ObservedNamespace, Usage } from "../model/usage.ts";
import { describeMiscounts, type Miscount, miscountsOf } from "./miscounts.ts";
import { observe } from "./observe.ts";
import { apiResourceFor, quotaEvaluatorFor } from "./charges/quota_evaluators.ts";
import { nodeUsedBy, type Pod } from "./charges/pod.ts";
import type { Client } from "../kube/client.ts";
import { discover } from "../kube/discovery.ts";
import { ClusterError, hasStatus } from "../kube/errors.ts";
import { countObjects, list } from "../kube/list.ts";
import { idOf, type KubeObject } from "../kube/objects.ts";
import {
  AUTOSCALERS,
  DEPLOYMENTS,
  LIMIT_RANGES,
  nameOf,
  NAMESPACES,
  NODES,
  PODS,
  QUOTAS,
  type Resource,
  SECRETS,
  SERVERS,
} from "../kube/resources.ts";
import type { ScopedResource } from "../model/charge.ts";
import { type NamespacedCharge, UsageCounter, usageItems } from "./charges/usage_counter.ts";
import { markedInUse, trim, trimClass } from "./trim.ts";
import { CLASS_RESOURCES } from "./workloads/classes.ts";
import { POD_MAKERS } from "./workloads/controllers.ts";
import { Inventory } from "./workloads/inventory.ts";
import { workloadsItem } from "./workloads/item.ts";

/**
 * Always computed, even if no declaration names them: the pull request that first names one is written after the
 * snapshot is taken.
 */
const COMMON_RESOURCES = [
  ...CONTAINER_RESOURCES.flatMap((name) => [`requests.${name}`, `limits.${name}`]),
  ...["pods", "persistentvolumeclaims", "services"].flatMap((name) => [name, `count/${name}`]),
  "requests.storage",
  "services.loadbalancers",
  "services.nodeports",
];

const CONTROLLERS = [...POD_MAKERS.filter((each) => each !== PODS), AUTOSCALERS];

const MAX_CONCURRENT_LISTS = 8;

interface SnapshotRequest {
  /** The cluster name to record in the Snapshot item. */
  readonly cluster: string | undefined;
  /** The resources to compute from objects, in addition to the common ones. */
  readonly wanted: readonly ScopedResource[];
  progress(line: string): void;
  warn(line: string): void;
}

/** Returns the items of a snapshot: the Snapshot item, then each kind sorted by namespace and name. */
export async function takeSnapshot(client: Client, request: SnapshotRequest): Promise<object[]> {
  const time = new Date().toISOString().replace(/\.\d+/, "");
  const reader = new ClusterReader(client, request);
  const namespaces = await reader.objects(NAMESPACES);
  const quotas = await reader.objects(QUOTAS);
  const limitRanges = await reader.objects(LIMIT_RANGES);
  const nodes = await reader.objects(NODES);
  const sidero = await discover(client, SERVERS);
  const servers = sidero === undefined ? [] : await reader.objects(sidero);
  const classes: KubeObject[] = [];
  for (const resource of CLASS_RESOURCES) classes.push(...await reader.objects(resource, trimClass));
  const observed = observe([...namespaces, ...quotas, ...limitRanges, ...classes]);
  await reader.controllers(observed);
  const usage = await reader.usage([...observed.namespaces.values()], quotas);
  if (!reader.listed.has(NAMESPACES.plural) && !reader.listed.has(QUOTAS.plural)) {
    throw new ClusterError(
      "this user may list neither namespaces nor resourcequotas, so the snapshot would contain no usage",
    );
  }
  const [listed, unlisted] = [[...reader.listed].sort(byText), [...reader.unlisted].sort(byText)];
  const stamp = { apiVersion: API_VERSION, kind: "Snapshot", time, cluster: request.cluster, listed, unlisted };
  const marked = nodes.map((node) => reader.nodesInUse.has(node.metadata.name) ? markedInUse(node) : node);
  return [
    stamp,
    ...namespaces,
    ...quotas,
    ...limitRanges,
    ...marked,
    ...servers,
    ...classes,
    ...usage,
    ...reader.workloads(),
  ];
}

/** Reads a cluster once, and records which resources it could and could not list. */
class ClusterReader {
  readonly listed = new Set<string>();
  readonly unlisted = new Set<string>();
  readonly nodesInUse = new Set<string | undefined>();
  readonly #inventories = new Map<string, Inventory>();

  constructor(private readonly client: Client, private readonly request: SnapshotRequest) {}

  async objects(resource: Resource, trimmed: typeof trim = trim): Promise<KubeObject[]> {
    const transform = (object: KubeObject): KubeObject => trimmed(resource, object);
    const objects = await this.#listOrMarkUnknown(
      nameOf(resource),
      async () => (await list(this.client, { resource, transform })).items,
    );
    return objects?.sort((a, b) => byText(idOf(a.metadata), idOf(b.metadata))) ?? [];
  }

  /** Starts an inventory of each namespace with its controllers. `usage` adds the pods and the other objects. */
  async controllers({ namespaces, classes }: Usage): Promise<void> {
    for (const { name, limitRanges } of namespaces.values()) {
      this.#inventories.set(name, new Inventory({ limitRanges, classes }, Date.now()));
    }
    for (const resource of CONTROLLERS) {
      const transform = (object: KubeObject): void => this.#addToInventory(resource, object);
      const read = async (): Promise<unknown[]> => (await list(this.client, { resource, transform })).items;
      await this.#listOrMarkUnknown(nameOf(resource), read);
    }
  }

  /** Returns a Workloads item for each namespace, so that one with nothing in it differs from one that was not read. */
  workloads(): object[] {
    if (!this.listed.has(nameOf(DEPLOYMENTS))) return [];
    return [...this.#inventories].sort(([a], [b]) => byText(a, b))
      .map(([name, inventory]) => workloadsItem(name, inventory.running(this.listed.has(PODS.plural))));
  }

  #addToInventory({ apiVersion, kind }: Resource, object: KubeObject): void {
    this.#inventories.get(object.metadata.namespace ?? "")?.add({ ...object, apiVersion, kind });
  }

  /** Returns Usage items for the resources that no quota reports, and for those that a quota reports too low. */
  async usage(namespaces: readonly ObservedNamespace[], quotas: readonly KubeObject[]): Promise<object[]> {
    const unscoped = (resource: string): ScopedResource => ({ resource, scope: UNSCOPED });
    const keyOf = ({ resource, scope }: ScopedResource): string => usageKey(resource, scope);
    const all = [...COMMON_RESOURCES.map(unscoped), ...this.request.wanted];
    const counters = new Map<string, UsageCounter | undefined>();
    const withSecretsCounted = new Set<string>();
    for (const name of new Set(all.map(({ resource }) => apiResourceFor(resource)))) {
      const named = all.filter(({ resource }) => apiResourceFor(resource) === name);
      const lacking = namespaces.filter(({ used }) => named.some((scoped) => !used.has(keyOf(scoped))));
      if (name === SECRETS.plural) { for (const each of lacking) withSecretsCounted.add(each.name); }
      const read = () => name === SECRETS.plural ? this.#secretCharges(lacking) : this.#charges(name);
      const charges = await this.#listOrMarkUnknown(name, read);
      const counter = charges && UsageCounter.of(charges);
      counters.set(name, counter);
      // The names of devices, huge pages and storage classes are discovered from the objects that use them.
      all.push(
        ...[...counter?.resources() ?? []].filter((resource) => apiResourceFor(resource) === name).map(unscoped),
      );
    }
    const wanted = [...new Map(all.map((scoped) => [keyOf(scoped), scoped]))].sort(([a], [b]) => byText(a, b));
    const now = Date.now();
    const pods = counters.get(PODS.plural);
    const miscounts = pods === undefined ? [] : await this.#miscounts(quotas, pods, now);
    if (miscounts.length > 0) this.request.warn(describeMiscounts(miscounts));
    const tooLow = Map.groupBy(
      miscounts.filter(({ reported, counted }) => reported < counted),
      (each) => each.namespace,
    );
    return namespaces.flatMap(({ name, used }) => {
      const unreported = wanted.filter(([key]) => !used.has(key)).map(([, scoped]) => scoped)
        // Where Secrets were not counted, their number is unknown, not zero.
        .filter(({ resource }) => apiResourceFor(resource) !== SECRETS.plural || withSecretsCounted.has(name));
      return usageItems(
        name,
        [...unreported, ...tooLow.get(name) ?? []],
        (each) => counters.get(apiResourceFor(each.resource))?.sum(name, each, now).total,
      );
    });
  }

  /**
   * Pods may have come or gone since the quotas were listed. So the quotas are listed again, and a figure is a miscount
   * only if it was the same before and after the pods were listed.
   */
  async #miscounts(quotas: readonly KubeObject[], pods: UsageCounter, now: number): Promise<Miscount[]> {
    const suspected = quotas.flatMap((quota) => miscountsOf(quota, pods, now));
    if (suspected.length === 0) return [];
    const transform = (quota: KubeObject): Miscount[] => miscountsOf(quota, pods, now);
    const keyOf = ({ namespace, quota, resource, reported }: Miscount): string =>
      [namespace, quota, resource, reported].join(" ");
    const confirmed = new Set((await list(this.client, { resource: QUOTAS, transform })).items.flat().map(keyOf));
    return suspected.filter((each) => confirmed.has(keyOf(each)));
  }

  async #charges(name: string): Promise<NamespacedCharge[] | undefined> {
    const { resource: known, metadataOnly, charge } = quotaEvaluatorFor(name);
    const resource = typeof known === "string" ? await discover(this.client, name) : known;
    if (resource === undefined) return undefined;
    const transform = (object: KubeObject): NamespacedCharge => {
      if (resource === PODS) this.nodesInUse.add(nodeUsedBy(object as Pod));
      // `controllers` has added these, with their specs.
      if (!CONTROLLERS.some((each) => nameOf(each) === name)) this.#addToInventory(resource, object);
      return [object.metadata.namespace ?? "", charge(object)];
    };
    return (await list(this.client, { resource, metadataOnly, transform })).items;
  }

  /** A list without metadata does not show namespaces either, so each namespace is counted separately. */
  async #secretCharges(namespaces: readonly ObservedNamespace[]): Promise<NamespacedCharge[]> {
    const charge = quotaEvaluatorFor(SECRETS.plural).charge({ metadata: { name: "" } });
    const limit = pLimit(MAX_CONCURRENT_LISTS);
    const chargesIn = async ({ name }: ObservedNamespace): Promise<NamespacedCharge[]> =>
      new Array<NamespacedCharge>(await countObjects(this.client, SECRETS, name)).fill([name, charge]);
    return (await limit.map(namespaces, chargesIn).finally(() => limit.clearQueue())).flat();
  }

  /** A resource that is forbidden or not served is recorded as unknown. Any other error fails the snapshot. */
  async #listOrMarkUnknown<Item>(name: string, read: () => Promise<Item[] | undefined>): Promise<Item[] | undefined> {
    let reason = "the cluster does not serve them";
    try {
      const items = await read();
      if (items !== undefined) {
        this.listed.add(name);
        this.request.progress(`${name}: ${items.length}`);
        return items;
      }
    } catch (error) {
      if (!hasStatus(error, 403, 404, 405)) throw error;
      if (error.status === 403) reason = "this user may not list them";
    }
    this.unlisted.add(name);
    this.request.warn(`${name} are recorded as unknown: ${reason}`);
    return undefined;
  }
}
