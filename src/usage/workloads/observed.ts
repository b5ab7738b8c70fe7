import { Failure } from "../../failure.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { resourceNamesOf } from "../../kube/resources.ts";
import { API_VERSION } from "../../model/kinds.ts";
import type { Classes, Stamp } from "../../model/usage.ts";
import type { Running } from "../../model/workload.ts";
import { asMapping, asText, type Mapping } from "../../text/value.ts";
import type { LimitRange } from "../charges/bounds.ts";
import { CLASS_RESOURCES, classesOf } from "./classes.ts";
import { POD_MAKERS } from "./controllers.ts";
import { Inventory, inventoryOrder } from "./inventory.ts";
import { readWorkloadsItem, WORKLOADS_KIND } from "./item.ts";

/** What a snapshot says about workloads: the items of `allot snapshot`, or the objects that kubectl printed. */
export class ObservedWorkloads {
  readonly #classes: Mapping[] = [];
  readonly #items = new Map<string, Mapping>();
  readonly #objects = new Map<string, Mapping[]>();
  readonly #read = new Map<string, Running>();
  readonly #kinds = new Set<unknown>();
  /** kubectl does not say what it was asked for, so these are the resources of which it printed an object. */
  readonly #listed = new Set<string>();

  constructor(private readonly stamps: readonly Stamp[]) {}

  add(object: Mapping): void {
    const namespace = asText(asMapping(object.metadata).namespace);
    if (namespace === undefined) {
      if (CLASS_RESOURCES.some(({ kind }) => kind === object.kind)) this.#classes.push(object);
    } else if (object.kind === WORKLOADS_KIND && object.apiVersion === API_VERSION) this.#items.set(namespace, object);
    else {
      if (!this.#kinds.has(object.kind)) { for (const name of resourceNamesOf(object)) this.#listed.add(name); }
      this.#kinds.add(object.kind);
      this.#objects.getOrInsert(namespace, []).push(object);
    }
  }

  get classes(): Classes {
    return classesOf(this.#classes, this.stamps.flatMap(({ listed }) => listed));
  }

  get isEmpty(): boolean {
    return this.#items.size === 0 && !this.#hasPodMakers;
  }

  get #hasPodMakers(): boolean {
    return POD_MAKERS.some(({ kind }) => this.#kinds.has(kind));
  }

  runningIn(namespace: string, limitRanges: readonly LimitRange[]): Running | undefined {
    const [item, objects] = [this.#items.get(namespace), this.#objects.get(namespace)];
    if (item === undefined && !this.#hasPodMakers) return undefined;
    return this.#read.getOrInsertComputed(namespace, () => {
      if (item !== undefined) return readWorkloadsItem(namespace, item);
      const inventory = new Inventory({ limitRanges, classes: this.classes }, this.stamps[0]?.time ?? 0, this.#listed);
      const inOrder = ((objects ?? []) as unknown as KubeObject[]).toSorted((a, b) =>
        inventoryOrder(a) - inventoryOrder(b)
      );
      for (const object of inOrder) addOrFail(inventory, object);
      return inventory.running();
    });
  }
}

/** The API server validated these objects, so one that cannot be read was cut or edited afterwards. */
function addOrFail(inventory: Inventory, object: KubeObject): void {
  try {
    inventory.add(object);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const { namespace, name } = object.metadata;
    throw new Failure(`in the snapshot, ${object.kind} ${namespace}/${name} is damaged; take the snapshot again`);
  }
}
