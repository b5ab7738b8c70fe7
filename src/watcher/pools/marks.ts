/**
 * The labels and annotations of pool quotas. A pool quota has no owner reference, because the garbage collector would
 * delete it with its Tenant, and leave the namespace with the whole pool.
 */
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Quota } from "../../kube/objects.ts";
import { TENANTS } from "../../kube/resources.ts";
import type { Loan } from "../../model/leases/handover.ts";
import { POOL_SUFFIX } from "../../model/names.ts";
import { toScope } from "../../model/scope.ts";
import { amountsOf } from "../../model/charge.ts";

export const POOL_LABEL = "allot.dev/pool";
/** Rendered quotas have this label too. */
export const TENANT_LABEL = "allot.dev/tenant";
/**
 * A patch for a Shared quota tests the labels, so this label keeps it from being applied to a quota that has since
 * become Leased.
 */
const SHARING_LABEL = "allot.dev/sharing";
const LENDERS_ANNOTATION = "allot.dev/lenders";
/** A digest of the labels and the spec that the watcher wrote. It reveals an edit, even one made while no watcher ran. */
const WRITTEN_ANNOTATION = "allot.dev/written";
/** The value is `TERM/VERSION`. The version makes every claim a real change, so that it gets a new resourceVersion. */
export const CLAIM_ANNOTATION = "allot.dev/claim";
export const SEALED_ANNOTATION = "allot.dev/sealed";

/** Returns whether the watcher owns the quota; it never writes any other. One mark is enough to restore the others. */
export function isPoolQuota(quota: Quota): boolean {
  const { name, labels, annotations } = quota.metadata;
  return name.endsWith(POOL_SUFFIX) &&
    ((labels?.[POOL_LABEL] ?? annotations?.[LENDERS_ANNOTATION]) !== undefined || isOwnedByTenant(quota));
}

/** Release 0.1.0 made a Tenant the owner of each pool quota. */
export function isOwnedByTenant({ metadata }: Quota): boolean {
  return metadata.ownerReferences?.some(({ apiVersion, kind }) =>
    apiVersion === TENANTS.apiVersion && kind === TENANTS.kind
  ) ?? false;
}

export function loanOf({ metadata: { namespace, name, labels, annotations, ownerReferences } }: Quota): Loan {
  const tenant = labels?.[TENANT_LABEL] ?? ownerReferences?.[0]?.name ?? "";
  return {
    namespace: namespace!,
    quota: name,
    leased: labels?.[SHARING_LABEL] !== "Shared",
    tenant,
    lenders: (annotations?.[LENDERS_ANNOTATION] ?? labels?.[POOL_LABEL] ?? tenant).split(","),
  };
}

/** Returns the quota as the watcher writes it for this loan. Labels and annotations set by others are kept. */
export function withMarks(quota: Quota, { leased, tenant, lenders }: Loan): Quota {
  const { ownerReferences: _, ...metadata } = quota.metadata;
  const labels = {
    ...metadata.labels,
    [POOL_LABEL]: lenders.at(-1)!,
    [TENANT_LABEL]: tenant,
    [SHARING_LABEL]: leased ? "Leased" : "Shared",
  };
  const annotations = {
    ...metadata.annotations,
    [LENDERS_ANNOTATION]: lenders.join(),
    [WRITTEN_ANNOTATION]: digestOf({ ...quota, metadata: { ...metadata, labels } }),
  };
  return { ...quota, metadata: { ...metadata, labels, annotations } };
}

/** Returns whether `withMarks` would leave the quota as it is. */
export function hasMarks(quota: Quota, loan: Loan): boolean {
  return isDeepStrictEqual(quota.metadata, withMarks(quota, loan).metadata);
}

/** Returns whether somebody else has changed the quota's spec or the watcher's labels. */
export function wasEdited(quota: Quota): boolean {
  return !isOwnedByTenant(quota) && quota.metadata.annotations?.[WRITTEN_ANNOTATION] !== digestOf(quota);
}

/** Amounts are parsed, because the API server rewrites their notation. */
function digestOf({ metadata: { labels }, spec = {} }: Quota): string {
  const written = [
    ...[POOL_LABEL, TENANT_LABEL, SHARING_LABEL].map((label) => labels?.[label]),
    toScope(spec).signature,
    ...[...amountsOf(spec.hard)].map((entry) => entry.join("=")).sort(),
  ];
  return createHash("sha256").update(written.join(" ")).digest("hex").slice(0, 12);
}
