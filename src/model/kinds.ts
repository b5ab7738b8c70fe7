export const GROUP = "allot.dev";
export const SCHEMA_VERSION = "v1alpha1";
export const API_VERSION = `${GROUP}/${SCHEMA_VERSION}`;

export const KINDS = ["Tenant", "Profile", "QuotaScope", "Check", "CapacityClass"] as const;

export type Kind = typeof KINDS[number];

export function isKind(value: unknown): value is Kind {
  return KINDS.includes(value as Kind);
}

const SNAPSHOT_KINDS: readonly unknown[] = ["Snapshot", "Usage", "Workloads", "SingleNamespace"];

/** Whether it is one of the items that `allot snapshot` adds to a List. They declare nothing. */
export function isSnapshotItem(
  { apiVersion, kind }: { readonly apiVersion?: unknown; readonly kind?: unknown },
): boolean {
  return apiVersion === API_VERSION && SNAPSHOT_KINDS.includes(kind);
}
