import type { Judgement } from "../fit/judge_namespace.ts";
import type { Bound, QuotaLimit } from "../fit/rules.ts";
import type { BrokenBound } from "./admission_error.ts";
import type { Symptom } from "./symptoms.ts";

/** For each cause, whether it is a refusal by a quota, a pool or a LimitRange. docs/workloads.md explains them. */
const IS_REFUSAL = {
  "quota-full": true,
  "no-room-to-surge": true,
  "missing-requests": true,
  "limit-range": true,
  "quota-uncounted": true,
  "quota-required": true,
  "pool": true,
  "pool-drained": true,
  "watcher-down": true,
  "awaiting-retry": false,
  "not-quota": false,
} as const;

export type Cause = keyof typeof IS_REFUSAL;

/** A limit that has no room for the next object of a workload. */
export interface Blocker {
  readonly limit: QuotaLimit;
  readonly bound: Bound;
  /** What that object would add. */
  readonly requested: bigint;
}

export interface RootCause {
  readonly cause: Cause;
  /** The first line says what happens. */
  readonly lines: readonly string[];
  /** Any one of them is enough. */
  readonly waysOut?: readonly string[];
  readonly key?: string;
  readonly quota?: string;
  readonly limitRange?: string;
  readonly brokenBound?: BrokenBound;
  readonly blockers?: readonly Blocker[];
  /** Present if the workload's template explains the blockers. */
  readonly judgement?: Judgement;
}

export interface Problem extends Symptom, RootCause {
  /** The tenant in the labels of the quota or LimitRange. */
  readonly tenant?: string;
  /** Where the declarations set that limit. */
  readonly declaredAt?: string;
}

export function isRefusal({ cause }: Pick<RootCause, "cause">): boolean {
  return IS_REFUSAL[cause];
}
