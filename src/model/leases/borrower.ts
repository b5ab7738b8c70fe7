/** The planner's input for each namespace of a Leased pool. docs/sharing.md explains the protocol. */
import { max } from "../limit.ts";
import type { PoolMember } from "../pools.ts";
import type { TenantNode } from "../tree.ts";

/** An amount for each key, in thousandths. */
export type AmountsByKey = ReadonlyMap<string, bigint>;

/** The last observed state of one pool quota. */
export interface QuotaState {
  /** `spec.hard` */
  readonly spec: AmountsByKey;
  /** `status.hard`, which is what admission reads. */
  readonly enforced: AmountsByKey;
  /** `status.used` */
  readonly charged: AmountsByKey;
  /** The id of the leadership term that last claimed the quota. */
  readonly term: string | undefined;
  /** `status.hard` was lowered to `status.used`, and no recount has restored it yet. */
  readonly sealed: boolean;
}

/** Usage computed from the namespace's objects, independently of any quota. */
interface ObjectUsage {
  readonly total: bigint;
  /** The charge of the largest single object. */
  readonly largest: bigint;
}

/** A number of identical objects that a namespace is waiting to create. */
export interface PendingObjects {
  /** What one of the objects needs in each key. It is admitted only if all keys have room. */
  readonly unit: AmountsByKey;
  readonly count: bigint;
}

/** A namespace of a Leased pool. */
export interface Borrower extends PoolMember {
  /** The namespace exists and is not terminating, so it accepts a quota and new objects. */
  readonly active: boolean;
  /** The namespace's existing pool quotas, by name. */
  readonly quotas: ReadonlyMap<string, QuotaState>;
  /** By key. A key is absent if the watcher may not list the objects that it counts. */
  readonly counted: ReadonlyMap<string, ObjectUsage>;
  /** Objects that a pool quota is known to have refused. */
  readonly refusedDemand: readonly PendingObjects[];
  /** Its lease still counts against tenants that it has left, so the lease may not grow or lose a key. */
  readonly moving: boolean;
}

/** A pool quota whose namespace has left some or all of the pool's tenants, and whose handover is pending. */
export interface FormerLease extends Pick<Borrower, "active" | "counted"> {
  readonly namespace: string;
  /** The name of the pool quota. */
  readonly quota: string;
  readonly state: QuotaState;
  /** The tenants of this pool that it still counts against. */
  readonly lenders: readonly TenantNode[];
  /** The namespace is a member of a Leased pool, this one or another, which answers for its lease. */
  readonly placed: boolean;
}

/** The quota's figures and the objects' usage for one key of one namespace. */
export interface KeyState {
  /** Undefined until a pool quota lists the key. */
  readonly spec: bigint | undefined;
  readonly enforced: bigint | undefined;
  readonly charged: bigint | undefined;
  readonly counted: ObjectUsage | undefined;
  /** The greater of `status.used` and the usage computed from objects. */
  readonly used: bigint;
  /** Usage that `status.used` misses. The namespace can exceed its quota by this much. */
  readonly uncharged: bigint;
}

export function keyStateOf(quota: QuotaState | undefined, counted: ObjectUsage | undefined, key: string): KeyState {
  const charged = quota?.charged.get(key);
  const used = max(charged ?? 0n, counted?.total ?? 0n);
  const uncharged = charged === undefined ? 0n : used - charged;
  return { spec: quota?.spec.get(key), enforced: quota?.enforced.get(key), charged, counted, used, uncharged };
}

export function sameAmounts(a: AmountsByKey, b: AmountsByKey): boolean {
  return a.size === b.size && [...a].every(([key, amount]) => b.get(key) === amount);
}
