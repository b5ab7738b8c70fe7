import type { V1Container, V1ReplicaSetSpec, V1ReplicaSetStatus } from "@kubernetes/client-node";
import { amountIn, type Charge, greatestOf } from "../../cluster/charges/charge.ts";
import { meteredBy } from "../../cluster/charges/meters.ts";
import { chargePod } from "../../cluster/charges/pod.ts";
import type { Mirror } from "../../cluster/mirror.ts";
import type { KubeObject, Quantities } from "../../cluster/objects.ts";
import { EVENTS, PODS, REPLICA_SETS } from "../../cluster/resources.ts";
import { resourceOf } from "../../model/key.ts";
import type { Holdings, Want } from "../../model/leases/borrower.ts";
import { POOL_SUFFIX } from "../../model/names.ts";
import { ONE } from "../../model/quantity.ts";
import type { Mirrors } from "../mirrors.ts";
import type { Slot } from "./pool_quota.ts";

/** A controller that still wants its pod tries again within this, unless it has been failing for long. */
const EVENT_LIFE_MS = 120_000;

/** A sign that a controller could not create an object. */
interface Sign {
  readonly namespace: string;
  /** The controller's uid. */
  readonly owner: string;
  readonly message: string;
}

interface EventSign extends Sign {
  readonly time: number;
  readonly count: number | undefined;
}

interface ReplicaSign extends Sign {
  readonly missing: number;
  readonly template: Charge;
}

/** What is known of one controller's trouble. */
interface Case {
  /** By pool quota: what it was asked for. A message names only the keys that were short, so they add up over time. */
  readonly requested: Map<string, Quantities>;
  /** A ReplicaSet says how many pods it lacks, for as long as it does. */
  replicas?: ReplicaSign;
  /** An Event tells of one object, until this time or until the controller creates a pod. */
  until: number;
  /** It is a ReplicaSet whose failure has ended, so an Event that comes late says nothing. */
  over?: boolean;
}

/** Demand, read from `FailedCreate` events and `ReplicaFailure` conditions. */
export class Refusals {
  #mirrors: readonly Mirror<unknown>[] = [];
  /** By namespace, then by the controller's uid. */
  readonly #cases = new Map<string, Map<string, Case>>();
  readonly #byOwner = new Map<string, Case>();

  constructor(private readonly host: Mirrors) {}

  /** Only a cluster with a Leased pool pays for these watches. */
  follow(wanted: boolean): void {
    this.#forget((each) => !wanted || (each.replicas === undefined && each.until < Date.now()));
    if (wanted === this.#mirrors.length > 0) return;
    for (const mirror of this.#mirrors) this.host.stop(mirror);
    this.#mirrors = wanted ? [this.#followEvents(), this.#followReplicaSets()] : [];
  }

  /** The controller has created a pod. */
  served(owner: string): void {
    const known = this.#byOwner.get(owner);
    if (known !== undefined && known.replicas === undefined && !known.over) known.until = 0;
  }

  wantsOf(namespace: string, slots: readonly Slot[], now: number): Want[] {
    return [...this.#cases.get(namespace)?.values() ?? []].flatMap(({ requested, replicas, until, over }) => {
      const standing = replicas === undefined ? !over && until > now : replicas.missing > 0;
      if (!standing || !slots.some(({ name }) => requested.has(name))) return [];
      const unit = greatestOf(...slots.map((slot) => unitIn(slot, requested.get(slot.name), replicas?.template)));
      return [{ unit, count: BigInt(replicas?.missing ?? 1) }];
    });
  }

  #followEvents(): Mirror<EventSign> {
    const changed = (_: EventSign | undefined, sign: EventSign | undefined): void => {
      if (sign === undefined) return;
      const known = this.#note(sign);
      known.until = Math.max(known.until, sign.time + EVENT_LIFE_MS);
    };
    const fieldSelector = "reason=FailedCreate";
    return this.host.start({ resource: EVENTS, fieldSelector, optional: true, digest: readEvent, changed });
  }

  #followReplicaSets(): Mirror<ReplicaSign> {
    const changed = (before: ReplicaSign | undefined, after: ReplicaSign | undefined): void => {
      const ended = { replicas: undefined, over: true, until: Date.now() + EVENT_LIFE_MS };
      if (before !== undefined) Object.assign(this.#note(before), ended);
      if (after !== undefined) this.#note(after).replicas = after;
    };
    return this.host.start({ resource: REPLICA_SETS, optional: true, digest: readReplicaSet, changed });
  }

  #note({ namespace, owner, message }: Sign): Case {
    const known: Case = this.#byOwner.get(owner) ?? { requested: new Map(), until: 0 };
    this.#byOwner.set(owner, known);
    this.#cases.set(namespace, (this.#cases.get(namespace) ?? new Map<string, Case>()).set(owner, known));
    const [, quota, list] = /quota: ([a-z0-9.-]+)(?:, requested: (\S+), used)?/.exec(message) ?? [];
    if (quota?.endsWith(POOL_SUFFIX)) {
      const requested = Object.fromEntries(list?.split(",").map((term) => term.split("=")) ?? []);
      known.requested.set(quota, { ...known.requested.get(quota), ...requested });
    }
    return known;
  }

  #forget(isDone: (known: Case) => boolean): void {
    for (const [namespace, cases] of this.#cases) {
      for (const [owner] of [...cases].filter(([, known]) => isDone(known))) {
        cases.delete(owner);
        this.#byOwner.delete(owner);
      }
      if (cases.size === 0) this.#cases.delete(namespace);
    }
  }
}

/** What one refused object needs of this quota. A message knows of defaults that a template does not. */
function unitIn(slot: Slot, requested: Quantities | undefined, template: Charge | undefined): Holdings {
  const isPod = Object.keys(requested ?? {}).some((resource) => meteredBy(resource) === PODS.plural);
  const known = slot.keys.map((key): [string, bigint] => {
    const resource = resourceOf(key);
    if (template !== undefined) return [key, amountIn(template, resource, slot.scope, 0)];
    return [key, isPod && /^(count\/)?pods$/.test(resource) ? ONE : 0n];
  });
  return greatestOf(new Map(known.filter(([, amount]) => amount > 0n)), slot.holdings(requested));
}

interface WrittenEvent extends KubeObject {
  readonly involvedObject?: { readonly uid?: string; readonly kind?: string; readonly name?: string };
  readonly message?: string;
  readonly count?: number;
  readonly lastTimestamp?: string | null;
  readonly eventTime?: string | null;
  readonly series?: { readonly lastObservedTime?: string };
}

function readEvent(event: WrittenEvent): EventSign | undefined {
  const { metadata: { namespace = "" }, involvedObject: about, message = "", count } = event;
  if (!message.includes(POOL_SUFFIX)) return undefined;
  const time = Date.parse(event.series?.lastObservedTime ?? event.lastTimestamp ?? event.eventTime ?? "") || Date.now();
  return { namespace, owner: about?.uid ?? `${namespace}/${about?.kind}/${about?.name}`, message, time, count };
}

function readReplicaSet(object: KubeObject): ReplicaSign | undefined {
  const { metadata, spec, status } = object as KubeObject<V1ReplicaSetSpec, V1ReplicaSetStatus>;
  const failure = status?.conditions?.find(({ type, status }) => type === "ReplicaFailure" && status === "True");
  const pod = spec?.template?.spec;
  if (failure === undefined || pod === undefined || metadata.deletionTimestamp !== undefined) return undefined;
  const defaulted = {
    ...pod,
    containers: pod.containers.map(withRequests),
    initContainers: pod.initContainers?.map(withRequests),
  };
  return {
    namespace: metadata.namespace!,
    owner: metadata.uid!,
    message: failure.message ?? "",
    missing: (spec!.replicas ?? 1) - status!.replicas,
    template: chargePod({ metadata: { name: metadata.name }, spec: defaulted }),
  };
}

/** A limit also serves as the request, but the server fills that in on pods only, not on their templates. */
function withRequests({ resources, ...container }: V1Container): V1Container {
  return { ...container, resources: { ...resources, requests: { ...resources?.limits, ...resources?.requests } } };
}
