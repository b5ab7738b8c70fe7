import type { KubeObject } from "../../kube/objects.ts";
import { CRON_JOBS, DEPLOYMENTS, JOBS, nameOf, REPLICA_SETS, type Resource } from "../../kube/resources.ts";
import { isOf, POD_MAKERS } from "./controllers.ts";

export interface Owner {
  readonly kind: string;
  readonly name: string;
  /** It is of a kind that allot reads, but that was not listed. */
  readonly isUnlisted: boolean;
}

/**
 * The controller of an object. If that is a ReplicaSet or a Job, and those were not listed, the name still tells which
 * Deployment or CronJob made it, and this returns that one.
 */
export function ownerOf({ metadata }: KubeObject, listed: ReadonlySet<string>): Owner | undefined {
  const reference = metadata.ownerReferences?.find(({ controller }) => controller);
  if (reference === undefined) return undefined;
  const resource = POD_MAKERS.find((each) => isOf({ ...reference, metadata }, each));
  if (resource === undefined) return { kind: reference.kind, name: reference.name, isUnlisted: false };
  const owner = (of: Resource, name: string): Owner => ({ kind: of.kind, name, isUnlisted: !listed.has(nameOf(of)) });
  const direct = owner(resource, reference.name);
  const [, stem, suffix = ""] = /^(.+)-([^-]+)$/.exec(direct.name) ?? [];
  if (!direct.isUnlisted || stem === undefined) return direct;
  if (resource === REPLICA_SETS && suffix === metadata.labels?.["pod-template-hash"]) return owner(DEPLOYMENTS, stem);
  // A CronJob appends the time of the run, in minutes since the epoch.
  return resource === JOBS && /^\d{8}$/.test(suffix) ? owner(CRON_JOBS, stem) : direct;
}
