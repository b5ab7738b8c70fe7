import { API_VERSION } from "../model/kinds.ts";
import { groupOf } from "../model/names.ts";

/** An API resource: one kind of object, and its place in the API. */
export interface Resource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
}

function resource(apiVersion: string, kind: string, plural = `${kind.toLowerCase()}s`): Resource {
  return { apiVersion, kind, plural };
}

export const NAMESPACES = resource("v1", "Namespace");
export const QUOTAS = resource("v1", "ResourceQuota");
export const LIMIT_RANGES = resource("v1", "LimitRange");
export const NODES = resource("v1", "Node");
export const PODS = resource("v1", "Pod");
export const VOLUME_CLAIMS = resource("v1", "PersistentVolumeClaim");
export const SERVICES = resource("v1", "Service");
export const SECRETS = resource("v1", "Secret");
export const EVENTS = resource("v1", "Event");
export const REPLICA_SETS = resource("apps/v1", "ReplicaSet");
export const DEPLOYMENTS = resource("apps/v1", "Deployment");
export const STATEFUL_SETS = resource("apps/v1", "StatefulSet");
export const DAEMON_SETS = resource("apps/v1", "DaemonSet");
export const REPLICATION_CONTROLLERS = resource("v1", "ReplicationController");
export const JOBS = resource("batch/v1", "Job");
export const CRON_JOBS = resource("batch/v1", "CronJob");
export const AUTOSCALERS = resource("autoscaling/v2", "HorizontalPodAutoscaler");
export const STORAGE_CLASSES = resource("storage.k8s.io/v1", "StorageClass", "storageclasses");
export const PRIORITY_CLASSES = resource("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses");
export const RUNTIME_CLASSES = resource("node.k8s.io/v1", "RuntimeClass", "runtimeclasses");
export const COORDINATION_LEASES = resource("coordination.k8s.io/v1", "Lease");
export const TENANTS = resource(API_VERSION, "Tenant");
export const SCOPES = resource(API_VERSION, "QuotaScope");
export const CHECKS = resource(API_VERSION, "Check");
export const CLASSES = resource(API_VERSION, "CapacityClass", "capacityclasses");

/** Sidero's Servers. Discovery tells whether the cluster serves them, and in which version. */
export const SERVERS = "servers.metal.sidero.dev";

/** Returns `PLURAL.GROUP`, as it is written for kubectl and in `count/` keys. */
export function nameOf({ apiVersion, plural }: Resource): string {
  return apiVersion.includes("/") ? `${plural}.${apiVersion.split("/")[0]}` : plural;
}

/**
 * The names, as `PLURAL.GROUP`, under which a quota may count the object. Only a cluster knows the plural of a kind, so
 * these are all the plurals that English could give it. A quota has the right one or none.
 */
export function resourceNamesOf({ apiVersion = "", kind = "" }: Partial<Omit<Resource, "plural">>): string[] {
  const [singular, group] = [kind.toLowerCase(), groupOf(apiVersion)];
  const plurals = new Set([`${singular}s`, `${singular}es`, singular.replace(/y$/, "ies"), singular]);
  return [...plurals].map((plural) => group === "" ? plural : `${plural}.${group}`);
}

/** The inverse of `nameOf`. The core group is "". */
export function splitName(name: string): { readonly plural: string; readonly group: string } {
  const [plural = "", ...group] = name.split(".");
  return { plural, group: group.join(".") };
}

export function versionPath(apiVersion: string): string {
  return apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
}

/** Returns the URL path of a collection or, if a name is given, of one object. */
export function pathOf(
  { apiVersion, plural }: Resource,
  { namespace, name }: { readonly namespace?: string; readonly name?: string } = {},
): string {
  const within = namespace === undefined ? "" : `/namespaces/${namespace}`;
  return `${versionPath(apiVersion)}${within}/${plural}${name === undefined ? "" : `/${name}`}`;
}
