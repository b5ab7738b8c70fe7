import type { Client } from "../kube/client.ts";
import { discover } from "../kube/discovery.ts";
import { ClusterError, hasStatus } from "../kube/errors.ts";
import type { KubeObject } from "../kube/objects.ts";
import { LIMIT_RANGES, NAMESPACES, NODES, pathOf, PODS, QUOTAS, type Resource, SERVERS } from "../kube/resources.ts";
import type { ScopedResource } from "../model/charge.ts";
import { API_VERSION } from "../model/kinds.ts";
import { byText } from "../model/order.ts";
import { nodeUsedBy, type Pod } from "./charges/pod.ts";
import { observe, SINGLE_NAMESPACE } from "./observe.ts";
import { ClusterReader, type Reporter } from "./reading/cluster_reader.ts";
import { readUsage } from "./reading/read_usage.ts";
import { WorkloadReader } from "./reading/workload_reader.ts";
import { markedInUse, trim, trimClass } from "./trim.ts";
import { CLASS_RESOURCES } from "./workloads/classes.ts";
import { timeText } from "../model/time.ts";

interface SnapshotRequest extends Reporter {
  /** The cluster name to record in the Snapshot item. */
  readonly cluster: string | undefined;
  /** The resources to compute from objects, in addition to the common ones. */
  readonly wanted: readonly ScopedResource[];
  /** Makes a partial snapshot of just these, for which the rights of a viewer in each are enough. */
  readonly namespaces?: readonly string[];
}

/** What a snapshot holds of one namespace, or of all. */
interface Contents {
  readonly reader: ClusterReader;
  readonly namespaces: readonly KubeObject[];
  readonly quotas: readonly KubeObject[];
  readonly limitRanges: readonly KubeObject[];
  readonly usage: readonly object[];
  readonly workloads: readonly object[];
  readonly nodesInUse: ReadonlySet<string | undefined>;
}

/** Returns the items of a snapshot: the Snapshot item, then each kind sorted by namespace and name. */
export async function takeSnapshot(client: Client, request: SnapshotRequest): Promise<object[]> {
  const time = timeText(Date.now());
  const only = request.namespaces && [...new Set(request.namespaces)].sort(byText);
  const whole = new ClusterReader(client, request);
  const namespaces = only ? [] : await whole.objects(NAMESPACES, "needed");
  const nodes = await whole.objects(NODES, only ? "optional" : "needed");
  const sidero = only ? undefined : await discover(client, SERVERS);
  const servers = sidero === undefined ? [] : await whole.objects(sidero, "needed");
  const classes: KubeObject[] = [];
  for (const resource of CLASS_RESOURCES) classes.push(...await whole.objects(resource, "optional", trimClass));
  const parts = only ? [] : [await readContents(whole, namespaces, classes, request)];
  for (const name of only ?? []) {
    const reader = new ClusterReader(client, request, name);
    parts.push(await readContents(reader, [await readNamespace(client, name)], classes, request));
  }
  // Every release takes `listed` to mean the whole cluster, so it never has what was listed in one namespace only.
  const listed = [...whole.listed].sort(byText);
  const unlisted = [...parts.reduce((all, { reader }) => all.union(reader.unlisted), whole.unlisted)].sort(byText);
  const isInUse = ({ metadata }: KubeObject): boolean => parts.some(({ nodesInUse }) => nodesInUse.has(metadata.name));
  return [
    { apiVersion: API_VERSION, kind: "Snapshot", time, cluster: request.cluster, namespaces: only, listed, unlisted },
    ...parts.flatMap((each) => each.namespaces),
    ...parts.flatMap((each) => each.quotas),
    ...parts.flatMap((each) => each.limitRanges),
    ...nodes.map((node) => isInUse(node) ? markedInUse(node) : node),
    ...servers,
    ...classes,
    ...parts.flatMap((each) => each.usage),
    ...parts.flatMap((each) => each.workloads),
  ];
}

async function readContents(
  reader: ClusterReader,
  namespaces: readonly KubeObject[],
  classes: readonly KubeObject[],
  { wanted }: SnapshotRequest,
): Promise<Contents> {
  const quotas = await reader.objects(QUOTAS, reader.namespace === undefined ? "needed" : "optional");
  if (!reader.listed.has(NAMESPACES.plural) && !reader.listed.has(QUOTAS.plural)) {
    throw new ClusterError(
      reader.namespace === undefined
        ? "this user may list neither namespaces nor resourcequotas, so the snapshot would contain no usage\n" +
          "to read only the namespaces that you may view, name them with --namespace"
        : `this user may not list resourcequotas in the namespace ${reader.namespace}\n` +
          "check its name; the ClusterRole view, bound in that namespace, has the rights that are needed",
    );
  }
  const limitRanges = await reader.objects(LIMIT_RANGES, "needed");
  const observed = observe([...namespaces, ...quotas, ...limitRanges, ...classes]);
  const workloads = new WorkloadReader(reader, observed, wanted);
  await workloads.readControllers();
  const nodesInUse = new Set<string | undefined>();
  const visit = (resource: Resource, object: KubeObject): void => {
    if (resource === PODS) nodesInUse.add(nodeUsedBy(object as Pod));
    workloads.add(resource, object);
  };
  const usage = await readUsage(reader, { namespaces: [...observed.namespaces.values()], quotas, wanted, visit });
  return { reader, namespaces, quotas, limitRanges, usage, workloads: await workloads.finish(), nodesInUse };
}

/** The API server lists nothing, without an error, in a namespace that does not exist. */
async function readNamespace(client: Client, name: string): Promise<KubeObject> {
  const object = await client.send<KubeObject>("GET", pathOf(NAMESPACES, { name })).catch((error) => {
    if (hasStatus(error, 404)) throw new ClusterError(`the cluster has no namespace ${name}`);
    if (!hasStatus(error, 403)) throw error;
    return { metadata: { name } };
  });
  return { ...trim(NAMESPACES, object), apiVersion: API_VERSION, kind: SINGLE_NAMESPACE };
}
