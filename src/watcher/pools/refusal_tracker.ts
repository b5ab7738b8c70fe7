import { amountIn, type Charge, greatestOf } from "../../model/charge.ts";
import { apiResourceFor } from "../../usage/charges/quota_evaluators.ts";
import type { Informer } from "../../kube/informer.ts";
import type { Quantities } from "../../kube/objects.ts";
import { EVENTS, PODS, REPLICA_SETS } from "../../kube/resources.ts";
import { resourceOf } from "../../model/key.ts";
import type { AmountsByKey, PendingObjects } from "../../model/leases/borrower.ts";
import { ONE } from "../../model/quantity.ts";
import type { Scope } from "../../model/scope.ts";
import type { InformerSet } from "../informer_set.ts";
import {
  type EventSignal,
  parseRefusal,
  readEvent,
  readReplicaSet,
  type RefusalSignal,
  type ReplicaSetSignal,
} from "./refusal_signals.ts";

/** How long an Event counts as demand. A Job that still needs its pod retries within a minute. */
const EVENT_TTL_MS = 75_000;

/** The keys that one pool quota limits. */
interface QuotaKeys {
  readonly name: string;
  readonly keys: readonly string[];
  readonly scope: Scope;
  amountsByKey(quantities: Quantities | undefined): AmountsByKey;
}

/** What is known about the objects that one controller has failed to create. */
interface ControllerDemand {
  /** By pool quota name: every requested amount that the controller's error messages have named so far. */
  readonly requested: Map<string, Quantities>;
  /** Set while a ReplicaSet reports how many pods it lacks. A ReplicaSet's Events only add to `requested`. */
  replicas?: ReplicaSetSignal;
  /**
   * For other controllers, an Event counts as demand for one object, until the controller creates a pod or the Event
   * expires.
   */
  waits: boolean;
  /** The last Event names another cause, such as a quota that is not allot's, so a larger lease would not help. */
  blocked?: boolean;
  /** When the last Event expires, in milliseconds since the epoch. */
  until: number;
}

/** Derives demand from `FailedCreate` Events and `ReplicaFailure` conditions. */
export class RefusalTracker {
  #informers: readonly Informer<unknown>[] = [];
  /** By namespace, then by the controller's uid. */
  readonly #demands = new Map<string, Map<string, ControllerDemand>>();

  constructor(private readonly host: InformerSet) {}

  /** Starts or stops the informers, which are needed only if there is a Leased pool. Also drops expired demand. */
  follow(wanted: boolean): void {
    this.#forget(({ replicas, until }) => !wanted || (replicas === undefined && until < Date.now()));
    if (wanted === this.#informers.length > 0) return;
    for (const informer of this.#informers) this.host.stop(informer);
    this.#informers = wanted ? [this.#followEvents(), this.#followReplicaSets()] : [];
  }

  /** Ends the demand from a controller's Event, because the controller has now created a pod. */
  podCreated(namespace: string, owner: string): void {
    const known = this.#demands.get(namespace)?.get(owner);
    if (known !== undefined) known.waits = false;
  }

  demandOf(namespace: string, poolQuotas: readonly QuotaKeys[]): PendingObjects[] {
    return [...this.#demands.get(namespace)?.values() ?? []].flatMap(({ requested, replicas, waits, blocked }) => {
      const count = replicas?.missing ?? Number(waits);
      if (count <= 0 || blocked || !poolQuotas.some(({ name }) => requested.has(name))) return [];
      const unit = greatestOf(
        ...poolQuotas.map((poolQuota) => unitIn(poolQuota, requested.get(poolQuota.name), replicas?.template)),
      );
      return [{ unit, count: BigInt(count) }];
    });
  }

  #followEvents(): Informer<EventSignal> {
    // Event timestamps are rounded down to whole seconds.
    const started = Date.now() - 1000;
    const changed = (_: EventSignal | undefined, signal: EventSignal | undefined): void => {
      if (signal === undefined) return;
      const known = this.#record(signal);
      if (signal.time + EVENT_TTL_MS < known.until) return;
      known.until = signal.time + EVENT_TTL_MS;
      known.blocked = parseRefusal(signal.message) === undefined;
      // An Event from before the watch began is not demand: the object may exist by now. If it does not, a new Event
      // will come.
      known.waits ||= !signal.ofReplicaSet && signal.time >= started;
    };
    const fieldSelector = "reason=FailedCreate";
    return this.host.start({ resource: EVENTS, fieldSelector, optional: true, transform: readEvent, changed });
  }

  #followReplicaSets(): Informer<ReplicaSetSignal> {
    const changed = (before: ReplicaSetSignal | undefined, after: ReplicaSetSignal | undefined): void => {
      if (before !== undefined) this.#record(before).replicas = undefined;
      if (after !== undefined) this.#record(after).replicas = after;
    };
    return this.host.start({ resource: REPLICA_SETS, optional: true, transform: readReplicaSet, changed });
  }

  #record({ namespace, owner, message }: RefusalSignal): ControllerDemand {
    const demands = this.#demands.get(namespace) ?? new Map<string, ControllerDemand>();
    const known = demands.get(owner) ?? { requested: new Map<string, Quantities>(), waits: false, until: 0 };
    this.#demands.set(namespace, demands.set(owner, known));
    const { quota, requested } = parseRefusal(message) ?? {};
    if (quota !== undefined) known.requested.set(quota, { ...known.requested.get(quota), ...requested });
    return known;
  }

  #forget(isDone: (known: ControllerDemand) => boolean): void {
    for (const [namespace, demands] of this.#demands) {
      for (const [owner, known] of demands) if (isDone(known)) demands.delete(owner);
      if (demands.size === 0) this.#demands.delete(namespace);
    }
  }
}

/**
 * Returns what one refused object needs from this quota. The error message includes LimitRange defaults, which the pod
 * template lacks.
 */
function unitIn(poolQuota: QuotaKeys, requested: Quantities | undefined, template: Charge | undefined): AmountsByKey {
  const isPod = Object.keys(requested ?? {}).some((resource) => apiResourceFor(resource) === PODS.plural);
  const known = poolQuota.keys.map((key): [string, bigint] => {
    const resource = resourceOf(key);
    if (template !== undefined) return [key, amountIn(template, resource, poolQuota.scope, 0)];
    return [key, isPod && /^(count\/)?pods$/.test(resource) ? ONE : 0n];
  });
  return greatestOf(new Map(known.filter(([, amount]) => amount > 0n)), poolQuota.amountsByKey(requested));
}
