// The trees, from the data that src/reports/html/data.ts describes.
export const data = JSON.parse(document.getElementById("data").textContent);

export const isFleet = data.clusters[0].name !== undefined;

/** Links a cluster's nodes on first use, so that a fleet pays only for the clusters that are looked at. */
export function treeOf(cluster) {
  return cluster.tree ??= linkNodes(cluster);
}

function linkNodes(cluster) {
  const { nodes } = cluster;
  nodes.forEach((node, index) => {
    const isTenant = "sharing" in node;
    const id = `${isTenant ? "tenant" : "ns"}/${node.name}`;
    Object.assign(node, { cluster, index, last: index, id, isTenant, members: [], parent: nodes[node.parent] });
    node.parent?.members.push(node);
  });
  for (const { parent, last } of nodes.toReversed()) if (parent && parent.last < last) parent.last = last;
  // Several roots are shown under one node that has no figures.
  const roots = nodes.filter((node) => node.parent === undefined);
  const summit = roots.length === 1
    ? roots[0]
    : { cluster, name: "All tenants", id: "", index: -1, last: nodes.length, isTenant: true, members: roots };
  if (roots.length > 1) { for (const root of roots) root.parent = summit; }
  const tree = { summit, byId: new Map([["", summit], ...nodes.map((node) => [node.id, node])]) };
  countErrors(cluster, tree);
  return tree;
}

function countErrors(cluster, { byId }) {
  for (const subject of data.findings.filter(isError).flatMap(({ subjects }) => subjects)) {
    if (!holdsIn(subject, cluster)) continue;
    const nodes = [subjectIn(byId, subject), byId.get(`tenant/${subject.declaredBy}`)];
    for (const node of new Set(nodes.flatMap(lineageOf))) node.errors = (node.errors ?? 0) + 1;
  }
}

export function isError({ severity, waived }) {
  return severity === "error" && waived === undefined;
}

export function holdsIn({ clusters }, cluster) {
  return clusters?.includes(cluster.name) ?? true;
}

export function lineageOf(node) {
  const lineage = [];
  for (let at = node; at !== undefined; at = at.parent) lineage.push(at);
  return lineage.reverse();
}

function subjectIn(byId, { tenant, namespace }) {
  return byId.get(`ns/${namespace}`) ?? byId.get(`tenant/${tenant}`);
}

/** The node that a finding or a change is about. One that is gone is shown under its tenant. */
export function subjectOf(subject, cluster) {
  return subjectIn(treeOf(cluster).byId, subject);
}

export function contains(node, inner) {
  return inner !== undefined && node.index <= inner.index && inner.index <= node.last;
}

export function isWithin(subject, node) {
  return node.parent === undefined || contains(node, subjectOf(subject, node.cluster));
}

export function subtreeOf(node) {
  return node.cluster.nodes.slice(Math.max(0, node.index), node.last + 1);
}

export function resourceIn(cluster, key) {
  return cluster.resources.find((each) => each.key === key);
}
