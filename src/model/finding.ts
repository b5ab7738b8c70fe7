import type { Limit } from "./limit.ts";
import type { Place } from "./place.ts";

export type Severity = "error" | "warning";

/**
 * Every finding code, with its default severity. An `unwaivable` code is an error that no waiver or `severity` setting
 * can lift.
 */
export const CODES = {
  "invalid": "unwaivable",
  "unknown-parent": "unwaivable",
  "unknown-reference": "unwaivable",
  "cycle": "unwaivable",
  "duplicate": "unwaivable",
  "protected-namespace": "unwaivable",
  "overcommitted": "unwaivable",
  "exceeds-fleet-budget": "unwaivable",
  "mass-removal": "unwaivable",
  "below-usage": "error",
  "exceeds-available": "error",
  "exceeds-capacity": "error",
  "no-failover-room": "error",
  "check-failed": "error",
  "check-inactive": "error",
  "check-pending": "error",
  "check-in-use": "error",
  "needs-approval": "error",
  "limit-removed": "error",
  "unsafe-transition": "error",
  "new-root": "error",
  "stale-output": "error",
  "suspicious-quantity": "error",
  "usage-unknown": "warning",
  "nearly-full": "warning",
  "blocks-rollout": "warning",
  "below-peak": "warning",
  "runs-out": "warning",
  "needs-watcher": "warning",
  "unenforced-key": "warning",
  "zero-share": "warning",
  "unusable-budget": "warning",
  "needs-defaults": "warning",
  "unusable-defaults": "warning",
  "uncharged-storage": "warning",
  "needs-node-ports": "warning",
  "fractional-bytes": "warning",
  "competing-defaults": "warning",
  "shadowed-quota": "warning",
  "namespace-missing": "warning",
  "drift": "warning",
  "unmanaged-namespace": "warning",
  "selector-overlap": "warning",
  "stale-snapshot": "warning",
  "expired": "warning",
  "empty-output": "warning",
  "large-shard": "warning",
} as const;

export type Code = keyof typeof CODES;

export interface Finding {
  readonly code: Code;
  readonly severity: Severity;
  /** The first line says what is wrong. Further lines give the arithmetic and how to fix it. */
  readonly message: string;
  /** The declaration to change. */
  readonly place?: Place;
  /** `tenant` and `namespace` name the node whose limit is violated. `namespace` is set only for a namespace. */
  readonly tenant?: string;
  readonly namespace?: string;
  readonly resource?: string;
  /** In a fleet, the clusters in which it holds. Absent if it is about the fleet as a whole. */
  readonly clusters?: readonly string[];
  readonly excess?: bigint;
  /** The largest value at `place` that would pass. */
  readonly fits?: bigint;
  /**
   * The edits, in order, that write the figure that the message says would pass. They are computed only for a finding
   * that is shown.
   */
  readonly remedy?: () => readonly Remedy[];
  /**
   * What the finding consists of, where its subject and `excess` do not say it all. It is worse than the base's finding
   * if it has a part that the base's lacks, or a larger one.
   */
  readonly extent?: Extent;
  /** The base's `excess`. A rule that can read it from the base's ledger gives it here, and is not run on the base. */
  readonly baseExcess?: bigint;
  /**
   * True if it follows from nothing but its namespace's values and limits, and the snapshot. Unless the change touches
   * that namespace, the base has it too, and the rule need not run there.
   */
  readonly isLocal?: boolean;
  /** True if the base has the same finding and the change does not make it worse. Only `markInherited` sets it. */
  readonly inherited?: boolean;
  /** Findings with the same cause are shown together, under the first of them. */
  readonly cause?: string;
}

/** A number to write in a tenant's or a namespace's budget, its ceiling, or its grant with this date and reason. */
export interface Remedy {
  readonly kind: "tenant" | "namespace";
  readonly name: string;
  readonly field: "budget" | "ceiling" | { readonly until: string; readonly reason: string };
  readonly key: string;
  readonly value: bigint;
  /** In a fleet, the one cluster that gets the number. */
  readonly cluster?: string;
  /** The number belongs in the tenant's `fleet` section. */
  readonly isFleet?: boolean;
}

/** The parts of a finding, such as the files that are stale, each with its size. null is larger than any amount. */
export type Extent = ReadonlyMap<string, Limit>;

/** An extent whose parts have no size. */
export function extentOf(parts: readonly string[]): Extent {
  return new Map(parts.map((part) => [part, 0n]));
}

export type FindingDetails = Partial<Omit<Finding, "code" | "message" | "place" | "inherited">>;

/** A finding with its code's default severity, unless `details` gives another. */
export function finding(code: Code, place: Place | undefined, message: string, details?: FindingDetails): Finding {
  return { code, severity: CODES[code] === "warning" ? "warning" : "error", message, place, ...details };
}

export function isUnwaivable(code: Code): boolean {
  return CODES[code] === "unwaivable";
}

export function isError({ severity }: Finding): boolean {
  return severity === "error";
}
