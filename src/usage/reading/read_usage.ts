/** Computes usage from a cluster's objects, where no quota reports it. */
import pLimit from "p-limit";
import { discover } from "../../kube/discovery.ts";
import { countObjects } from "../../kube/list.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { PODS, QUOTAS, type Resource, SECRETS } from "../../kube/resources.ts";
import type { ScopedResource } from "../../model/charge.ts";
import { CONTAINER_RESOURCES } from "../../model/key.ts";
import { byText } from "../../model/order.ts";
import { UNSCOPED, usageKey } from "../../model/scope.ts";
import type { ObservedNamespace } from "../../model/usage.ts";
import { apiResourceFor, quotaEvaluatorFor } from "../charges/quota_evaluators.ts";
import { type NamespacedCharge, UsageCounter, usageItems } from "../charges/usage_counter.ts";
import { describeMiscounts, type Miscount, miscountsOf } from "../miscounts.ts";
import type { ClusterReader } from "./cluster_reader.ts";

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

const MAX_CONCURRENT_LISTS = 8;

interface UsageRequest {
  readonly namespaces: readonly ObservedNamespace[];
  readonly quotas: readonly KubeObject[];
  /** The resources to compute, in addition to the common ones. */
  readonly wanted: readonly ScopedResource[];
  /** Is shown each object that is listed, so that nothing has to list it again. */
  visit(resource: Resource, object: KubeObject): void;
}

/** Returns Usage items for the resources that no quota reports, and for those that a quota reports too low. */
export async function readUsage(reader: ClusterReader, request: UsageRequest): Promise<object[]> {
  const { namespaces, quotas, visit } = request;
  const unscoped = (resource: string): ScopedResource => ({ resource, scope: UNSCOPED });
  const keyOf = ({ resource, scope }: ScopedResource): string => usageKey(resource, scope);
  const all = [...COMMON_RESOURCES.map(unscoped), ...request.wanted];
  const counters = new Map<string, UsageCounter | undefined>();
  const withSecretsCounted = new Set<string>();
  for (const name of new Set(all.map(({ resource }) => apiResourceFor(resource)))) {
    const named = all.filter(({ resource }) => apiResourceFor(resource) === name);
    const lacking = namespaces.filter(({ used }) => named.some((scoped) => !used.has(keyOf(scoped))));
    if (name === SECRETS.plural) { for (const each of lacking) withSecretsCounted.add(each.name); }
    const read = () => name === SECRETS.plural ? secretCharges(reader, lacking) : readCharges(reader, name, visit);
    const charges = await reader.attempt(name, "needed", read);
    const counter = charges && UsageCounter.of(charges);
    counters.set(name, counter);
    // The names of devices, huge pages and storage classes are discovered from the objects that use them.
    all.push(...[...counter?.resources() ?? []].filter((resource) => apiResourceFor(resource) === name).map(unscoped));
  }
  const wanted = [...new Map(all.map((scoped) => [keyOf(scoped), scoped]))].sort(([a], [b]) => byText(a, b));
  const now = Date.now();
  const pods = counters.get(PODS.plural);
  const miscounts = pods === undefined ? [] : await confirmedMiscounts(reader, quotas, pods, now);
  if (miscounts.length > 0) reader.reporter.warn(describeMiscounts(miscounts));
  const tooLow = Map.groupBy(miscounts.filter(({ reported, counted }) => reported < counted), (each) => each.namespace);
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

/** Lists `PLURAL.GROUP`. Returns undefined if the cluster does not serve it. */
export async function readCharges(
  reader: ClusterReader,
  name: string,
  visit: UsageRequest["visit"],
): Promise<NamespacedCharge[] | undefined> {
  const { resource: known, metadataOnly, charge } = quotaEvaluatorFor(name);
  const resource = typeof known === "string" ? await discover(reader.client, name) : known;
  if (resource === undefined) return undefined;
  const transform = (object: KubeObject): NamespacedCharge => {
    visit(resource, object);
    return [object.metadata.namespace ?? "", charge(object)];
  };
  return await reader.list({ resource, metadataOnly, transform });
}

/** A list without metadata does not show namespaces either, so each namespace is counted separately. */
async function secretCharges(
  { client }: ClusterReader,
  namespaces: readonly ObservedNamespace[],
): Promise<NamespacedCharge[]> {
  const charge = quotaEvaluatorFor(SECRETS.plural).charge({ metadata: { name: "" } });
  const limit = pLimit(MAX_CONCURRENT_LISTS);
  const chargesIn = async ({ name }: ObservedNamespace): Promise<NamespacedCharge[]> =>
    new Array<NamespacedCharge>(await countObjects(client, SECRETS, name)).fill([name, charge]);
  return (await limit.map(namespaces, chargesIn).finally(() => limit.clearQueue())).flat();
}

/**
 * Pods may have come or gone since the quotas were listed. So the quotas are listed again, and a figure is a miscount
 * only if it was the same before and after the pods were listed.
 */
async function confirmedMiscounts(
  reader: ClusterReader,
  quotas: readonly KubeObject[],
  pods: UsageCounter,
  now: number,
): Promise<Miscount[]> {
  const transform = (quota: KubeObject): Miscount[] => miscountsOf(quota, pods, now);
  const suspected = quotas.flatMap(transform);
  if (suspected.length === 0) return [];
  const keyOf = ({ namespace, quota, resource, reported }: Miscount): string =>
    [namespace, quota, resource, reported].join(" ");
  const confirmed = new Set((await reader.list({ resource: QUOTAS, transform })).flat().map(keyOf));
  return suspected.filter((each) => confirmed.has(keyOf(each)));
}
