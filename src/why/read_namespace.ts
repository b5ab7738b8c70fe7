/** Reads what a namespace's viewer may see. It only lists and gets. */
import type { Client } from "../kube/client.ts";
import { ClusterError, hasStatus } from "../kube/errors.ts";
import { list, type ListOptions } from "../kube/list.ts";
import type { KubeObject } from "../kube/objects.ts";
import * as RESOURCES from "../kube/resources.ts";
import { withoutManagedFields } from "../usage/trim.ts";
import { CLASS_RESOURCES } from "../usage/workloads/classes.ts";
import { POD_MAKERS } from "../usage/workloads/controllers.ts";
import type { RawEvent } from "../watcher/pools/refusal_signals.ts";

const { AUTOSCALERS, EVENTS, LIMIT_RANGES, NAMESPACES, PODS, QUOTAS, REPLICA_SETS, SERVICES, VOLUME_CLAIMS } =
  RESOURCES;

/** Without one of these, "nothing is refused" would be a guess. */
const REQUIRED = [QUOTAS, LIMIT_RANGES, PODS, REPLICA_SETS, EVENTS];

/** Something that could not be read, and what the answer lacks without it. */
export interface Unseen {
  readonly right: string;
  readonly wouldAdd: string;
}

export interface LiveNamespace {
  readonly name: string;
  /** Each has its `kind` and `apiVersion`. The cluster's classes are among them, if this user may list those. */
  readonly objects: readonly KubeObject[];
  /** The resources that this user may list, as `PLURAL.GROUP`. */
  readonly listed: readonly string[];
  /** Only warnings. */
  readonly events: readonly RawEvent[];
  readonly unseen: readonly Unseen[];
  readonly now: number;
}

export async function readNamespace(client: Client, name: string): Promise<LiveNamespace> {
  const own = await client.send<KubeObject>("GET", RESOURCES.pathOf(NAMESPACES, { name })).catch((error) => {
    if (hasStatus(error, 404)) throw new ClusterError(`${client.connection.server} has no namespace "${name}"`);
    return hasStatus(error, 403) ? undefined : Promise.reject(error);
  });
  const resources = [QUOTAS, LIMIT_RANGES, ...POD_MAKERS, AUTOSCALERS, VOLUME_CLAIMS, SERVICES, EVENTS];
  const lists = await Promise.all(resources.map((resource) => {
    const fieldSelector = resource === EVENTS ? "type=Warning" : undefined;
    return listIfAllowed(client, { resource, namespace: name, fieldSelector });
  }));
  const forbidden = resources.filter((_, i) => lists[i] === undefined);
  const required = forbidden.filter((each) => REQUIRED.includes(each)).map(RESOURCES.nameOf);
  if (required.length > 0) {
    throw new ClusterError(
      `this user may not list ${required.join(", ")} in the namespace "${name}"\n` +
        "check its name, or ask for the built-in role view there",
    );
  }
  const classes = await Promise.all(CLASS_RESOURCES.map((resource) => listIfAllowed(client, { resource })));
  const answers = [...lists, ...classes];
  const read = answers.flatMap((items) => items ?? []);
  return {
    name,
    objects: [...own ? [own] : [], ...read.filter(({ kind }) => kind !== EVENTS.kind)],
    listed: [...resources, ...CLASS_RESOURCES].filter((_, i) => answers[i]).map(RESOURCES.nameOf),
    events: read.filter(({ kind }) => kind === EVENTS.kind),
    unseen: forbidden.map((resource) => ({
      right: `list ${RESOURCES.nameOf(resource)} in ${name}`,
      wouldAdd: `what each ${resource.kind} uses or is refused`,
    })),
    now: Date.now(),
  };
}

/** Returns undefined if this user may not list them. */
export async function listIfAllowed(
  client: Client,
  options: Omit<ListOptions<KubeObject>, "transform">,
): Promise<KubeObject[] | undefined> {
  const transform = (object: KubeObject): KubeObject => withoutManagedFields(options.resource, object);
  try {
    return (await list(client, { ...options, transform })).items;
  } catch (error) {
    if (hasStatus(error, 403)) return undefined;
    throw error;
  }
}
