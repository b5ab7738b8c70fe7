/** What runs in a namespace, as far as its quotas are concerned. */
import type { Batch, Charge, ResourceAmounts } from "./charge.ts";
import type { Strategy } from "./rollout.ts";

export interface Autoscaler {
  readonly minReplicas: number;
  readonly maxReplicas: number;
}

/** A controller that no other controller of Kubernetes owns, or a pod that has no controller. */
export interface RunningWorkload {
  readonly kind: string;
  readonly name: string;
  /** How many pods it wants. */
  readonly replicas: number;
  /** Absent if it never replaces its pods by itself. */
  readonly strategy?: Strategy;
  readonly autoscaler?: Autoscaler;
  /** What its next pod will be charged: first the pod, with defaults and `injected`, and then the pod's own claims. */
  readonly pod: readonly Charge[];
  /** A LimitRange would refuse that pod. */
  readonly barred?: true;
  /** It is a Job that has completed or failed. */
  readonly finished?: true;
  /** What its pods are charged for containers that its template lacks, such as a service mesh's sidecar. */
  readonly injected?: ResourceAmounts;
  /** The pods that it has now, the largest batch first. During a rollout they differ from `pod`. */
  readonly pods: readonly Batch[];
}

/** Both maps are keyed by `objectId`. */
export interface Running {
  readonly workloads: ReadonlyMap<string, RunningWorkload>;
  /** Claims that belong to no pod, Services, and objects that a quota counts. */
  readonly objects: ReadonlyMap<string, Charge>;
  /** The resources, as `PLURAL.GROUP`, that were listed. An object of any other may exist without being here. */
  readonly listed: ReadonlySet<string>;
}

export function objectId({ kind, name }: { readonly kind: string; readonly name: string }): string {
  return `${kind}/${name}`;
}
