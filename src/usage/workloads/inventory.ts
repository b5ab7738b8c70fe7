/** Works out which workload each pod and claim of a cluster belongs to. It keeps charges, and never the objects. */
import type { V1PodSpec } from "@kubernetes/client-node";
import type { KubeObject } from "../../kube/objects.ts";
import { DAEMON_SETS, JOBS, PODS, SERVICES, VOLUME_CLAIMS } from "../../kube/resources.ts";
import { type Batch, type Charge, greatestOf, type ResourceAmounts } from "../../model/charge.ts";
import { byText } from "../../model/order.ts";
import { type Autoscaler, objectId, type Running, type RunningWorkload } from "../../model/workload.ts";
import { asList, asMapping, type Mapping } from "../../text/value.ts";
import { type Admission, admitPod, withInjected } from "../charges/admission.ts";
import { chargePod, isFinished, type Pod } from "../charges/pod.ts";
import { quotaEvaluatorFor } from "../charges/quota_evaluators.ts";
import { type Controller, controllerOf, isOf, POD_MAKERS, scalingOf } from "./controllers.ts";
import { chargesJson } from "./item.ts";
import { type Owner, ownerOf } from "./ownership.ts";

interface Entry {
  /** Without `replicas`, it is taken to want the pods that it has. */
  readonly workload: Omit<RunningWorkload, "pods" | "replicas"> & { readonly replicas?: number };
  /** How many pods its status reports. */
  readonly reported: number;
  injected?: ResourceAmounts;
  /** The charges of each pod and of its ephemeral volumes, by `objectId`. */
  readonly pods: Map<string, Map<string, Charge>>;
}

/** The workload at the top, and the containers that the owner's own template names, if that is known. */
interface Ownership {
  readonly entry: Entry;
  readonly containers?: readonly string[];
}

/** The objects of one namespace. Add them in the order of `inventoryOrder`. To add one again does no harm. */
export class Inventory {
  readonly #entries = new Map<string, Entry>();
  /** For each controller and pod. */
  readonly #owners = new Map<string, Ownership>();
  readonly #autoscalers = new Map<string, Autoscaler>();
  readonly #objects = new Map<string, Charge>();

  /** `listed` must say of a resource whether it could be listed by the time that what it owns is added. */
  constructor(
    private readonly admission: Admission,
    private readonly now: number,
    private readonly listed: ReadonlySet<string>,
  ) {}

  /** The object must have its `kind` and `apiVersion`. Of a kind that is only counted, the name is enough. */
  add(object: KubeObject): void {
    const id = objectId({ kind: object.kind!, name: object.metadata.name });
    const reference = ownerOf(object, this.listed);
    const controller = controllerOf(object);
    if (controller === undefined) return this.#addObject(id, object, reference);
    const isPod = controller.resource === PODS;
    const isIdle = isPod && !isCharged(object as Pod, this.now);
    let owner = reference && this.#owners.get(objectId(reference));
    if (owner === undefined && isIdle) return;
    if (owner === undefined && reference?.isUnlisted) owner = this.#addUnlisted(reference, controller);
    // What an unknown controller makes cannot be replaced by a manifest, so it matters only if it rolls out by itself.
    if (owner === undefined && reference !== undefined && controller.strategy === undefined) return;
    const entry = owner?.entry ?? this.#addWorkload(object, controller);
    if (isPod && owner?.containers !== undefined) {
      const injected = injectedInto(object as Pod, owner.containers);
      if (injected !== undefined) entry.injected = greatestOf(entry.injected ?? injected, injected);
    }
    if (isIdle) return;
    const { initContainers = [], containers } = controller.template;
    this.#owners.set(id, { entry, containers: [...initContainers, ...containers].map(({ name }) => name) });
    if (isPod) entry.pods.set(id, new Map([[id, { ...chargePod(object as Pod), endsAt: undefined }]]));
  }

  #addWorkload(object: KubeObject, { resource, template, replicas, strategy }: Controller): Entry {
    const status = asMapping(object.status);
    const isDaemonSet = resource === DAEMON_SETS;
    const workload = {
      kind: object.kind!,
      name: object.metadata.name,
      replicas: replicas ?? (isDaemonSet ? Number(status.desiredNumberScheduled ?? 0) : 1),
      strategy,
      ...nextPodOf(template, this.admission),
      ...resource === JOBS && hasEnded(status) && { finished: true as const },
    };
    const reported = isDaemonSet ? status.currentNumberScheduled : resource === JOBS ? status.active : status.replicas;
    const entry = { workload, reported: Number(reported ?? 0), pods: new Map() };
    this.#entries.set(objectId(workload), entry);
    return entry;
  }

  /** A workload that was not listed is known by what it owns. Its strategy is not, so its rollout is not judged. */
  #addUnlisted({ kind, name }: Owner, { template }: Controller): Ownership {
    const workload = { kind, name, pod: admitPod(template, this.admission).charges };
    const ownership = { entry: { workload, reported: 0, pods: new Map() } };
    this.#entries.set(objectId(workload), ownership.entry);
    this.#owners.set(objectId(workload), ownership);
    return ownership;
  }

  #addObject(id: string, object: KubeObject, owner: Owner | undefined): void {
    const scaling = scalingOf(object);
    if (scaling !== undefined) {
      const { target, ...autoscaler } = scaling;
      this.#autoscalers.set(objectId(target), autoscaler);
    }
    const resource = [VOLUME_CLAIMS, SERVICES].find((each) => isOf(object, each));
    const charge = resource ? quotaEvaluatorFor(resource.plural).charge(object) : { amounts: new Map() };
    if (resource === VOLUME_CLAIMS && owner?.kind === PODS.kind) {
      this.#owners.get(objectId(owner))?.entry.pods.get(objectId(owner))?.set(id, charge);
    } else if (resource !== undefined || owner === undefined) {
      // What a controller makes comes and goes under new names, and no manifest replaces it.
      this.#objects.set(id, charge);
    }
  }

  /** If pods were not listed, each workload is taken to have those that its status reports. */
  running(): Running {
    const hasPods = this.listed.has(PODS.plural);
    const workloads = [...this.#entries].map(([id, { workload, reported, injected, pods }]) => {
      const [own, ...claims] = workload.pod as [Charge, ...Charge[]];
      const pod = [withInjected(own, injected), ...claims];
      const held = pods.size > 0 || hasPods || reported === 0
        ? batchesOf([...pods.values()].map((charges) => [...charges.values()]))
        : [{ count: reported, charges: pod }];
      const { replicas = pods.size } = workload;
      return [id, { ...workload, replicas, pod, injected, autoscaler: this.#autoscalers.get(id), pods: held }] as const;
    });
    return { workloads: sortedMap(workloads), objects: sortedMap([...this.#objects]), listed: this.listed };
  }
}

function hasEnded(jobStatus: Mapping): boolean {
  return asList(jobStatus.conditions).map(asMapping).some(({ type, status }) =>
    (type === "Complete" || type === "Failed") && status === "True"
  );
}

function nextPodOf(template: V1PodSpec, admission: Admission): Pick<RunningWorkload, "pod" | "barred"> {
  const { charges, refusals } = admitPod(template, admission);
  return { pod: charges, ...refusals.length > 0 && { barred: true } };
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
