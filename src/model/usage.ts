/** What is known of a cluster at one moment, whether it comes from a snapshot or from the watcher's caches. */
import type { Pruner } from "./gitops_metadata.ts";
import type { Scope } from "./scope.ts";
import type { Labels } from "./selector.ts";
import type { Running } from "./workload.ts";

export interface ObservedQuota {
  readonly name: string;
  /** `spec.hard` as it was read, in any spelling. */
  readonly hard: Readonly<Record<string, unknown>>;
  /** `status.hard` as it was read. Admission enforces this, so a new quota limits nothing until it has one. */
  readonly enforced: Readonly<Record<string, unknown>>;
  readonly labels: Readonly<Record<string, unknown>>;
  readonly scope: Scope;
  /** Whether it has `spec.scopes`, which no edit can change. */
  readonly hasFixedScopes: boolean;
  /** False if the snapshot holds only its usage, so that an empty `hard` says nothing about its limits. */
  readonly showsSpec: boolean;
}

export interface ObservedLimitRange {
  readonly name: string;
  /** The keys, such as `limits.cpu`, that it fills in for a container that does not set them. */
  readonly fills: ReadonlySet<string>;
  /** `spec.limits` as it was read. */
  readonly limits: readonly unknown[];
  readonly labels: Readonly<Record<string, unknown>>;
  /** False if the snapshot holds only its name. */
  readonly showsSpec: boolean;
}

/** A namespace that exists, because it or something in it was seen. */
export interface ObservedNamespace {
  readonly name: string;
  /** Absent when the Namespace object itself was not seen. */
  readonly labels?: Labels;
  readonly terminating: boolean;
  /** The tool that has applied the Namespace, if nothing keeps it from deleting it. */
  readonly pruner?: Pruner;
  /** Usage by `usageKey`. A missing key means that the usage is unknown, not that it is zero. */
  readonly used: ReadonlyMap<string, bigint>;
  readonly quotas: readonly ObservedQuota[];
  readonly limitRanges: readonly ObservedLimitRange[];
}

/** A Node, or a Server of Sidero's inventory. */
export interface Machine {
  readonly source: "Node" | "Server";
  readonly name: string;
  readonly labels: Labels;
  readonly architecture?: string;
  /** False when it is cordoned, not ready or not accepted. */
  readonly usable: boolean;
  readonly inUse: boolean;
  /** A Node's taints, which keep pods off it. */
  readonly taints?: readonly Taint[];
  /** Keyed by a Node's resource names, such as `cpu`. */
  readonly allocatable: ReadonlyMap<string, bigint>;
  /** A Server's `spec.hardware`. */
  readonly hardware?: Readonly<Record<string, unknown>>;
}

export interface Taint {
  readonly key: string;
  readonly value: string;
  readonly effect: string;
}

/** What a cluster's classes add to the pods and claims that it admits. */
export interface Classes {
  /** Whether the snapshot has any class of that kind, or says that there is none. */
  readonly listsStorageClasses: boolean;
  readonly listsPriorityClasses: boolean;
  readonly defaultStorageClass?: string;
  readonly defaultPriorityClass?: string;
  /** What each RuntimeClass adds to a pod, by the name of the class. */
  readonly overheads: ReadonlyMap<string, Readonly<Record<string, string>>>;
}

/** What `allot snapshot` records about a snapshot. */
export interface Stamp {
  /** Milliseconds since the epoch. */
  readonly time?: number;
  readonly cluster?: string;
  /** The resources that were listed in full, such as `nodes`. */
  readonly listed: readonly string[];
  /** The resources that were asked for, and could not be listed. */
  readonly unlisted?: readonly string[];
  /** Present in a partial snapshot, which says nothing of any other namespace. */
  readonly namespaces?: readonly string[];
}

export interface Usage {
  readonly namespaces: ReadonlyMap<string, ObservedNamespace>;
  /** Whether Namespace objects were listed. If so, a namespace that is not in `namespaces` does not exist. */
  readonly listsNamespaces: boolean;
  readonly machines: readonly Machine[];
  readonly stamps: readonly Stamp[];
  readonly classes?: Classes;
  /**
   * What runs in a namespace, or undefined if the snapshot does not say. It is read on demand, because most runs never
   * ask. Throws a Failure if that part of the snapshot is damaged. Absent if it says nothing of workloads at all.
   */
  readonly runningIn?: (namespace: string) => Running | undefined;
}

/** Whether it is a snapshot of named namespaces only, so that a selector may match others that it does not show. */
export function isPartial(usage: Usage | undefined): boolean {
  return usage?.listsNamespaces === false && usage.stamps.some(({ namespaces }) => namespaces !== undefined);
}
