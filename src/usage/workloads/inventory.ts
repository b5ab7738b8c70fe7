/** Works out which workload each pod and claim of a cluster belongs to. It keeps charges, and never the objects. */
import type { KubeObject } from "../../kube/objects.ts";
import { DAEMON_SETS, PODS, SERVICES, VOLUME_CLAIMS } from "../../kube/resources.ts";
import type { Batch, Charge, ResourceAmounts } from "../../model/charge.ts";
import { byText } from "../../model/order.ts";
import { type Autoscaler, objectId, type Running, type RunningWorkload } from "../../model/workload.ts";
import { asMapping } from "../../text/value.ts";
import { type Admission, admitPod, withInjected } from "../charges/admission.ts";
import { chargePod, isFinished, type Pod } from "../charges/pod.ts";
import { quotaEvaluatorFor } from "../charges/quota_evaluators.ts";
import { controllerOf, isOf, POD_MAKERS, scalingOf } from "./controllers.ts";
import { chargesJson } from "./item.ts";

interface Entry {
  readonly workload: Omit<RunningWorkload, "pods">;
  /** How many pods its status reports. */
  readonly reported: number;
  injected?: ResourceAmounts;
  /** The charges of each pod and of its ephemeral volumes, by `objectId`. */
  readonly pods: Map<string, Map<string, Charge>>;
}

/** The objects of one namespace. Add them in the order of `inventoryOrder`. To add one again does no harm. */
export class Inventory {
  readonly #entries = new Map<string, Entry>();
  /** For each controller and pod, the workload at the top, and the containers that its own template names. */
  readonly #owners = new Map<string, { readonly entry: Entry; readonly containers: readonly string[] }>();
  readonly #autoscalers = new Map<string, Autoscaler>();
  readonly #objects = new Map<string, Charge>();

  constructor(private readonly admission: Admission, private readonly now: number) {}

  /** The object must have its `kind` and `apiVersion`. Of a kind that is only counted, the name is enough. */
  add(object: KubeObject): void {
    const id = objectId({ kind: object.kind!, name: object.metadata.name });
    const reference = object.metadata.ownerReferences?.find(({ controller }) => controller);
    const owner = reference && this.#owners.get(objectId(reference));
    const controller = controllerOf(object);
    if (controller === undefined) return this.#addObject(id, object, reference && objectId(reference));
    const isPod = controller.resource === PODS;
    // The pod of a controller that allot does not know cannot be replaced by a manifest, and has no rollout.
    if (isPod && (reference !== undefined && owner === undefined || !isCharged(object as Pod, this.now))) return;
    const { template, strategy } = controller;
    const status = asMapping(object.status);
    const isDaemonSet = controller.resource === DAEMON_SETS;
    const entry: Entry = owner?.entry ?? {
      workload: {
        kind: object.kind!,
        name: object.metadata.name,
        replicas: controller.replicas ?? (isDaemonSet ? Number(status.desiredNumberScheduled ?? 0) : 1),
        strategy,
        pod: admitPod(template, this.admission).charges,
      },
      reported: Number((isDaemonSet ? status.currentNumberScheduled : status.replicas) ?? 0),
      pods: new Map(),
    };
    if (owner === undefined) this.#entries.set(id, entry);
    const containers = isPod ? [] : [...template.initContainers ?? [], ...template.containers].map(({ name }) => name);
    this.#owners.set(id, { entry, containers });
    if (!isPod) return;
    entry.pods.set(id, new Map([[id, { ...chargePod(object as Pod), endsAt: undefined }]]));
    if (owner !== undefined) entry.injected ??= injectedInto(object as Pod, owner.containers);
  }

  #addObject(id: string, object: KubeObject, ownerId: string | undefined): void {
    const scaling = scalingOf(object);
    if (scaling !== undefined) {
      const { target, ...autoscaler } = scaling;
      this.#autoscalers.set(objectId(target), autoscaler);
    }
    const resource = [VOLUME_CLAIMS, SERVICES].find((each) => isOf(object, each));
    const charge = resource ? quotaEvaluatorFor(resource.plural).charge(object) : { amounts: new Map() };
    const ofPod = resource === VOLUME_CLAIMS && ownerId !== undefined &&
      this.#owners.get(ownerId)?.entry.pods.get(ownerId);
    (ofPod || this.#objects).set(id, charge);
  }

  /** `hasPods` says whether pods were listed. If not, each workload is taken to have those that its status reports. */
  running(hasPods: boolean): Running {
    const workloads = [...this.#entries].map(([id, { workload, reported, injected, pods }]) => {
      const [own, ...claims] = workload.pod as [Charge, ...Charge[]];
      const pod = [withInjected(own, injected), ...claims];
      const held = pods.size > 0 || hasPods || reported === 0
        ? batchesOf([...pods.values()].map((charges) => [...charges.values()]))
        : [{ count: reported, charges: pod }];
      return [id, { ...workload, pod, injected, autoscaler: this.#autoscalers.get(id), pods: held }] as const;
    });
    return { workloads: sortedMap(workloads), objects: sortedMap([...this.#objects]) };
  }
}

/** An object must be added after its owner. */
export function inventoryOrder(object: KubeObject): number {
  const index = POD_MAKERS.findIndex((resource) => isOf(object, resource));
  return index < 0 ? POD_MAKERS.length : index;
}

function isCharged(pod: Pod, now: number): boolean {
  return !isFinished(pod) && now <= (chargePod(pod).endsAt ?? Infinity);
}

/** What a pod is charged beyond the containers that its controller's template names. */
function injectedInto(pod: Pod, names: readonly string[]): ResourceAmounts | undefined {
  const { containers, initContainers = [] } = pod.spec!;
  const isOwn = ({ name }: { readonly name: string }): boolean => names.includes(name);
  if ([...containers, ...initContainers].every(isOwn)) return undefined;
  const spec = { ...pod.spec, containers: containers.filter(isOwn), initContainers: initContainers.filter(isOwn) };
  const own = chargePod({ ...pod, spec }).amounts;
  const extra = [...chargePod(pod).amounts].map(([key, value]) => [key, value - (own.get(key) ?? 0n)] as const)
    .filter(([, value]) => value > 0n);
  return extra.length > 0 ? new Map(extra) : undefined;
}

function batchesOf(pods: readonly (readonly Charge[])[]): Batch[] {
  return [...sortedMap([...Map.groupBy(pods, (charges) => JSON.stringify(chargesJson(charges)))]).values()]
    .map((equal) => ({ count: equal.length, charges: equal[0]! }))
    .sort((a, b) => b.count - a.count);
}

function sortedMap<Value>(entries: readonly (readonly [string, Value])[]): Map<string, Value> {
  return new Map(entries.toSorted(([a], [b]) => byText(a, b)));
}
