/** The `clusters` of allot.yaml. */
import type { Cluster } from "../fleet/clusters.ts";
import { LIMITS } from "../limits.ts";
import type { Finding } from "../model/finding.ts";
import { DNS_LABEL } from "../model/names.ts";
import { byText } from "../model/order.ts";
import type { Place } from "../model/place.ts";
import type { Prices } from "../model/prices.ts";
import { defined } from "../text/value.ts";
import { readFlag, reportInvalid } from "./declarations/read_values.ts";
import { readPrices } from "./read_prices.ts";
import type { WrittenCluster, WrittenSettings } from "./schema/written.ts";

/** A setting that is absent takes the value that allot.yaml has for the whole fleet. */
export interface ClusterSettings extends Cluster {
  readonly context?: string;
  readonly snapshots?: readonly string[];
  readonly shards?: number;
  readonly resharding?: boolean;
  readonly createNamespaces?: boolean;
  readonly watcher?: boolean;
  /** Its own prices, together with the common ones that they do not replace. */
  readonly prices?: Prices;
}

const NAME = new RegExp(DNS_LABEL);
const LONGEST_NAME = 63;
/** The folders in the output of one cluster. A cluster's own folder could not be told from them. */
const RESERVED_NAME = /^(namespaces|watcher|shard-\d+)$/;

/** In the order of their names. Undefined if allot.yaml is not a fleet's, or has no valid cluster. */
export function readClusters(
  { clusters, cluster }: WrittenSettings,
  settings: Place,
  common: Prices | undefined,
  findings: Finding[],
): ReadonlyMap<string, ClusterSettings> | undefined {
  if (clusters === undefined) return undefined;
  const place = settings.at("clusters");
  const names = Object.keys(clusters).sort(byText);
  if (names.length === 0 || names.length > LIMITS.clusters) {
    const message = `a fleet has from 1 to ${LIMITS.clusters} clusters, and this one has ${names.length}`;
    return reportInvalid(place.key, message, findings);
  }
  if (cluster !== undefined) {
    reportInvalid(settings.at("cluster").key, "a fleet names its clusters in clusters: remove cluster", findings);
  }
  const valid = names.filter((name) => {
    if (RESERVED_NAME.test(name)) {
      const message = `${name} cannot name a cluster, because allot's output has a folder of that name`;
      return reportInvalid(place.at(name).key, message, findings);
    }
    if (NAME.test(name) && name.length <= LONGEST_NAME) return true;
    const message = `${JSON.stringify(name)} cannot name a cluster: use at most ${LONGEST_NAME} lower-case letters, ` +
      "digits and hyphens, and put the kubeconfig's name for it in context";
    return reportInvalid(place.at(name).key, message, findings);
  });
  for (const name of valid) {
    clusters[name]!.groups?.forEach((group, i) => {
      if (!Object.hasOwn(clusters, group)) return;
      const message = `${group} is the name of a cluster, so it cannot also name a group`;
      reportInvalid(place.at(name).at("groups").at(i), message, findings);
    });
  }
  let currency = common?.currency;
  const pricesOf = (name: string): Prices | undefined => {
    const at = place.at(name).at("prices");
    const prices = readPrices(clusters[name]!.prices, at, findings, common);
    currency ??= prices?.currency;
    if (prices === undefined || prices.currency === currency) return prices;
    const message = `the prices of ${name} are in ${prices.currency}, but others are in ${currency}\n` +
      `a fleet's costs are added up, so convert these prices to ${currency}`;
    return reportInvalid(at.at("currency"), message, findings);
  };
  if (valid.length === 0) return undefined;
  return new Map(valid.map((name) => [name, readCluster(clusters[name]!, pricesOf(name))]));
}

function readCluster(written: WrittenCluster, prices: Prices | undefined): ClusterSettings {
  return defined({
    groups: [...new Set(written.groups?.flat().map(String))].sort(byText),
    weight: Number(written.weight ?? 1),
    context: written.context,
    snapshots: written.snapshot === undefined ? undefined : [written.snapshot].flat(),
    shards: written.shards === undefined ? undefined : Number(written.shards),
    resharding: readFlag(written.resharding),
    createNamespaces: readFlag(written.createNamespaces),
    watcher: readFlag(written.watcher),
    prices,
  });
}
