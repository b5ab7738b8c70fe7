// What is open is in the page's address, so that it can be linked to: #CLUSTER:tenant/NAME?KEY.
import { data, isError, isFleet, resourceIn, treeOf } from "./estate.js";

/** A fleet opens on the first cluster that has errors of its own. */
const [firstFailing] = data.findings.filter(isError).flatMap(({ subjects }) => subjects[0].clusters ?? []);
const homeCluster = data.clusters.find(({ name }) => name === firstFailing) ?? data.clusters[0];

/** A key that the cluster does not have is left out. */
export function addressOf({ id, cluster }, key) {
  return `#${isFleet ? `${cluster.name}:` : ""}${id}?${resourceIn(cluster, key) ? key : ""}`;
}

/** If the address names something that the page does not have, `missing` says what, and `node` is the top. */
export function viewAt(hash) {
  const [, clusterName, id, key] = /^#?(?:([^:/?]+):)?([^?]*)\??(.*)$/s.exec(decoded(hash));
  const named = clusterName === undefined ? homeCluster : data.clusters.find(({ name }) => name === clusterName);
  const cluster = named ?? homeCluster;
  const { byId, summit } = treeOf(cluster);
  const node = byId.get(id);
  const resource = resourceIn(cluster, key) ?? resourceIn(cluster, `requests.${key}`);
  const holder = isFleet ? `The cluster ${cluster.name}` : "This report";
  const missing = named === undefined
    ? `This report has no cluster ${clusterName}.`
    : node === undefined
    ? `${holder} has no ${id.replace(/^tenant\//, "tenant ").replace(/^ns\//, "namespace ")}.`
    : key !== "" && resource === undefined
    ? `${holder} has no limit on ${key}.`
    : undefined;
  const shown = resource ?? resourceIn(cluster, cluster.firstKey);
  return { cluster, id, node: node ?? summit, resource: shown, key: shown?.key, missing };
}

/** Chat and mail programs percent-encode a link. A stray percent sign stays, and then matches no name. */
function decoded(hash) {
  try {
    return decodeURIComponent(hash);
  } catch {
    return hash;
  }
}
