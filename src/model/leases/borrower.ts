/** What the planner is told about each namespace of a Leased pool. docs/sharing.md explains the protocol. */
import { max } from "../limit.ts";
import { type PoolMember, poolQuotaName } from "../pools.ts";

/** Thousandths by key. */
export type Holdings = ReadonlyMap<string, bigint>;

/** One pool quota, as last seen. */
export interface LeaseQuota {
  /** `spec.hard` */
  readonly spec: Holdings;
  /** `status.hard`, which is what admission reads. */
  readonly enforced: Holdings;
  /** `status.used` */
  readonly charged: Holdings;
  /** The term of the leader that last claimed it. */
  readonly term: string | undefined;
  /** `status.hard` was pulled down to `status.used`, and the edit that was to follow has not. */
  readonly sealed: boolean;
}

/** What the objects themselves add up to. */
export interface Counted {
  readonly total: bigint;
  /** The most that one object is charged. */
  readonly largest: bigint;
}

/** Objects that were refused. */
export interface Want {
  /** What one of them needs, in all keys at once. */
  readonly unit: Holdings;
  readonly count: bigint;
}

export interface Borrower extends PoolMember {
  /** It exists and is not terminating, so that it can take a quota and new objects. */
  readonly open: boolean;
  /** By name. */
  readonly quotas: ReadonlyMap<string, LeaseQuota>;
  /** A key is missing where its objects may not be listed. */
  readonly counted: ReadonlyMap<string, Counted>;
  readonly wants: readonly Want[];
}

/** One key of one borrower, drawn together. */
export interface Position {
  /** Undefined until a pool quota names the key. */
  readonly spec: bigint | undefined;
  readonly enforced: bigint | undefined;
  readonly charged: bigint | undefined;
  readonly counted: Counted | undefined;
  /** By the quota or by the objects, whichever is more. */
  readonly used: bigint;
  /** Objects that the quota has lost count of. The namespace can pass its quota by this much. */
  readonly uncharged: bigint;
}

export function positionOf(borrower: Borrower, key: string): Position {
  const quota = borrower.quotas.get(poolQuotaName(borrower.node, key));
  const [charged, counted] = [quota?.charged.get(key), borrower.counted.get(key)];
  const used = max(charged ?? 0n, counted?.total ?? 0n);
  const uncharged = charged === undefined ? 0n : used - charged;
  return { spec: quota?.spec.get(key), enforced: quota?.enforced.get(key), charged, counted, used, uncharged };
}

export function isSame(a: Holdings, b: Holdings): boolean {
  return a.size === b.size && [...a].every(([key, amount]) => b.get(key) === amount);
}
