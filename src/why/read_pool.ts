/** Reads what lies outside the namespace and explains its pool. Each part needs a right that a viewer lacks. */
import type { Client } from "../kube/client.ts";
import { hasStatus } from "../kube/errors.ts";
import type { Quota } from "../kube/objects.ts";
import { COORDINATION_LEASES, pathOf, QUOTAS, TENANTS } from "../kube/resources.ts";
import { LOCK_NAME } from "../watcher/install/defaults.ts";
import type { Lock } from "../watcher/leader_election.ts";
import type { TenantObject } from "../watcher/objects.ts";
import { loanOf, POOL_LABEL } from "../watcher/pools/marks.ts";
import { listIfAllowed, type Unseen } from "./read_namespace.ts";

export interface LivePool {
  /** Each of these three is absent if it could not be read. This is the namespace's own tenant. */
  readonly tenant?: TenantObject;
  /** The pool quotas of every namespace in the pool. */
  readonly quotas?: readonly Quota[];
  readonly lock?: Lock;
  readonly unseen: readonly Unseen[];
}

/** `quota` is a pool quota of the namespace. */
export async function readPool(client: Client, quota: Quota, leaseNamespace: string): Promise<LivePool> {
  const { tenant: name, lenders } = loanOf(quota);
  const pool = lenders.at(-1)!;
  const get = <Item>(path: string): Promise<Item | 403 | 404> =>
    client.send<Item>("GET", path).catch((error) =>
      hasStatus(error, 403, 404) ? error.status as 403 | 404 : Promise.reject(error)
    );
  const [tenant, quotas, lock] = await Promise.all([
    name === "" ? 404 : get<TenantObject>(pathOf(TENANTS, { name })),
    listIfAllowed(client, { resource: QUOTAS, labelSelector: POOL_LABEL }) as Promise<Quota[] | undefined>,
    get<Lock>(pathOf(COORDINATION_LEASES, { namespace: leaseNamespace, name: LOCK_NAME })),
  ]);
  const unseen = [
    tenant === 403 && { right: `get the Tenant ${name}`, wouldAdd: `how much the pool of ${pool} has left` },
    !quotas && { right: "list resourcequotas in all namespaces", wouldAdd: "which neighbours use the pool" },
    typeof lock === "number" && {
      right: lock === 403
        ? `get the Lease ${LOCK_NAME} in ${leaseNamespace}`
        : `name the watcher's namespace with --lease-namespace (${leaseNamespace} has no Lease ${LOCK_NAME})`,
      wouldAdd: "whether the watcher is running",
    },
  ];
  return {
    tenant: typeof tenant === "number" ? undefined : tenant,
    quotas: quotas?.filter((each) => loanOf(each).lenders.includes(pool)),
    lock: typeof lock === "number" ? undefined : lock,
    unseen: unseen.filter((each) => each !== false),
  };
}
