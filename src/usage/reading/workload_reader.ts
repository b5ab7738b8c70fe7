import { ApiError } from "../../kube/errors.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { AUTOSCALERS, LIMIT_RANGES, nameOf, PODS, QUOTAS, type Resource, SECRETS } from "../../kube/resources.ts";
import type { ScopedResource } from "../../model/charge.ts";
import { canonicalKey, isExtendedResource, whyUnenforced } from "../../model/key.ts";
import { byText } from "../../model/order.ts";
import { REVISIONS } from "../../model/rollout.ts";
import type { ObservedNamespace, Usage } from "../../model/usage.ts";
import { listOf } from "../../text/wording.ts";
import { apiResourceFor } from "../charges/quota_evaluators.ts";
import { POD_MAKERS } from "../workloads/controllers.ts";
import { Inventory } from "../workloads/inventory.ts";
import { ALWAYS_LISTED, workloadsItem } from "../workloads/item.ts";
import type { ClusterReader } from "./cluster_reader.ts";
import { readCharges } from "./read_usage.ts";

const CONTROLLERS = [...POD_MAKERS.filter((each) => each !== PODS), AUTOSCALERS];

/** Even the metadata of a Secret may hold its data. The others come and go, and no manifest replaces one. */
const NEVER_NAMED = [SECRETS.plural, "events", "events.events.k8s.io", ...Object.values(REVISIONS)];

interface Namespace {
  readonly inventory: Inventory;
  /** The resources beyond `ALWAYS_LISTED` that a quota counts here, so that their objects' names are worth keeping. */
  readonly counted: ReadonlySet<string>;
}

/** Builds the Workloads items. Call `readControllers`, then `add` with the pods and other objects, and then `finish`. */
export class WorkloadReader {
  readonly #namespaces = new Map<string, Namespace>();

  constructor(private readonly reader: ClusterReader, usage: Usage, wanted: readonly ScopedResource[]) {
    const declared = wanted.map(({ resource }) => resource);
    for (const each of usage.namespaces.values()) {
      this.#namespaces.set(each.name, {
        inventory: new Inventory({ limitRanges: each.limitRanges, classes: usage.classes }, Date.now(), reader.listed),
        counted: countedBy([...declared, ...limitedIn(each)]),
      });
    }
  }

  async readControllers(): Promise<void> {
    const { reader } = this;
    for (const resource of CONTROLLERS) {
      const { apiVersion, kind } = resource;
      const transform = (object: KubeObject): void => this.#of(object)?.inventory.add({ ...object, apiVersion, kind });
      await reader.attempt(nameOf(resource), "optional", () => reader.list({ resource, transform }));
    }
    const missing = CONTROLLERS.map(nameOf).filter((name) => reader.unlisted.has(name));
    if (missing.length === 0) return;
    const [where, role] = reader.namespace === undefined
      ? ["", "allot-snapshot, as allot install now prints it,"]
      : [` in ${reader.namespace}`, "view"];
    reader.reporter.warn(
      `workloads${where} are only partly known: this user may not list ${listOf(missing)}\n` +
        `  the ClusterRole ${role} allows that; usage is not affected`,
    );
  }

  add(resource: Resource, object: KubeObject): void {
    const [name, namespace] = [nameOf(resource), this.#of(object)];
    // `readControllers` has added these, with their specs.
    if (CONTROLLERS.some((each) => nameOf(each) === name)) return;
    if (!ALWAYS_LISTED.includes(name) && !namespace?.counted.has(name)) return;
    namespace?.inventory.add({ ...object, apiVersion: resource.apiVersion, kind: resource.kind });
  }

  /** Returns an item for each namespace, so that one with nothing in it differs from one that was not read. */
  async finish(): Promise<object[]> {
    const { reader } = this;
    const counted = new Set(this.#namespaces.values().flatMap(({ counted }) => counted));
    // Quotas and LimitRanges were listed before there was an inventory to add them to.
    const added = reader.listed.difference(new Set([QUOTAS.plural, LIMIT_RANGES.plural]));
    for (const name of [...counted.difference(added).difference(reader.unlisted)].sort(byText)) {
      // Any quota can count a resource whose API is down, and that must not cost the whole snapshot.
      const read = () =>
        readCharges(reader, name, (...args) => this.add(...args))
          .catch((error) => error instanceof ApiError ? undefined : Promise.reject(error));
      await reader.attempt(name, "optional", read);
    }
    return [...this.#namespaces].sort(([a], [b]) => byText(a, b)).map(([name, { inventory, counted }]) => {
      const listed = new Set([...ALWAYS_LISTED, ...counted]).intersection(reader.listed);
      return workloadsItem(name, { ...inventory.running(), listed });
    });
  }

  #of({ metadata }: KubeObject): Namespace | undefined {
    return this.#namespaces.get(metadata.namespace ?? "");
  }
}

function limitedIn({ quotas }: ObservedNamespace): string[] {
  return quotas.flatMap(({ hard }) => Object.keys(hard)).filter((name) => !isExtendedResource(name)).map(canonicalKey);
}

function countedBy(resources: readonly string[]): Set<string> {
  const names = resources.filter((each) => whyUnenforced(each) === "").map(apiResourceFor);
  return new Set(names.filter((name) => !ALWAYS_LISTED.includes(name) && !NEVER_NAMED.includes(name)));
}
