import { API_VERSION } from "../model/kinds.ts";
import { asLabels, asList, asMapping, asText, isMapping, type Mapping } from "../text/value.ts";
import { Failure } from "../failure.ts";
import { type Pruner, prunerOf } from "../model/gitops_metadata.ts";
import { canonicalKey, isExtendedResource } from "../model/key.ts";
import { keysFilledBy, type LimitFields } from "../model/limit_range.ts";
import { parseQuantity } from "../model/quantity.ts";
import { type Scope, toScope, UNSCOPED, usageKey } from "../model/scope.ts";
import type { Labels } from "../model/selector.ts";
import { parseTime } from "../model/time.ts";
import type { Machine, ObservedLimitRange, ObservedQuota, Stamp, Usage } from "../model/usage.ts";
import { machineOf } from "./machine.ts";
import { ObservedWorkloads } from "./workloads/observed.ts";

/** The kind of a Namespace in a partial snapshot. A Namespace proper tells every release that all of them are listed. */
export const SINGLE_NAMESPACE = "SingleNamespace";

interface Namespace {
  readonly name: string;
  labels?: Labels;
  terminating: boolean;
  pruner?: Pruner;
  readonly used: Map<string, bigint>;
  quotas: ObservedQuota[];
  readonly limitRanges: ObservedLimitRange[];
}

/**
 * Reads usage from Kubernetes objects, which must each have a `kind`. Objects of unrelated kinds are ignored. If an
 * object cannot be read, throws a Failure that names it.
 */
export function observe(objects: Iterable<unknown>): Usage {
  const observer = new Observer();
  for (const object of objects) observer.add(asMapping(object));
  return observer.usage;
}

/** Builds a `Usage` one object at a time, from a snapshot or from the watcher's caches. */
export class Observer {
  readonly #namespaces = new Map<string, Namespace>();
  readonly #machines = new Map<string, Machine>();
  readonly #stamps: Stamp[] = [];
  readonly #workloads = new ObservedWorkloads(this.#stamps);
  #listsNamespaces = false;

  get usage(): Usage {
    return {
      namespaces: this.#namespaces,
      listsNamespaces: this.#listsNamespaces,
      machines: [...this.#machines.values()],
      stamps: this.#stamps,
      classes: this.#workloads.classes,
      runningIn: this.#workloads.isEmpty
        ? undefined
        : (name) => this.#workloads.runningIn(name, this.#namespaces.get(name)?.limitRanges ?? []),
    };
  }

  /** Adds an object, and returns whether its kind is relevant to usage. */
  add(object: Mapping): boolean {
    const { kind, apiVersion } = object;
    if (kind === "ResourceQuota" || (kind === "Usage" && apiVersion === API_VERSION)) this.#addQuota(object);
    else if (kind === "LimitRange") this.#addLimitRange(object);
    else if (kind === "Namespace") this.#addNamespace(object);
    else if (kind === SINGLE_NAMESPACE && apiVersion === API_VERSION) this.#addNamespace(object);
    else if (kind === "Snapshot" && apiVersion === API_VERSION) this.#addStamp(object);
    else {
      const machine = machineOf(object);
      if (machine === undefined) this.#workloads.add(object);
      else this.#machines.set(`${machine.source}/${machine.name}`, machine);
      return machine !== undefined;
    }
    return true;
  }

  #namespace(object: Mapping, field: "name" | "namespace"): Namespace {
    const name = asText(asMapping(object.metadata)[field]);
    if (name === undefined) throw new Failure(`${titleOf(object)} has no metadata.${field}`);
    let namespace = this.#namespaces.get(name);
    if (namespace === undefined) {
      namespace = { name, labels: undefined, terminating: false, used: new Map(), quotas: [], limitRanges: [] };
      this.#namespaces.set(name, namespace);
    }
    return namespace;
  }

  #addNamespace(object: Mapping): void {
    const namespace = this.#namespace(object, "name");
    const { labels, annotations, deletionTimestamp } = asMapping(object.metadata);
    // Every Namespace has a label with its name, so this is one that the user could not read.
    if (object.kind === SINGLE_NAMESPACE && labels === undefined) return;
    namespace.labels = asLabels(labels);
    namespace.pruner = prunerOf(namespace.labels, asLabels(annotations));
    namespace.terminating = Boolean(deletionTimestamp) || asMapping(object.status).phase === "Terminating";
    if (object.kind !== SINGLE_NAMESPACE) this.#listsNamespaces = true;
  }

  /** All quotas with the same scope count the same objects, so usage is their maximum and not their sum. */
  #addQuota(object: Mapping): void {
    const namespace = this.#namespace(object, "namespace");
    const spec = asMapping(object.spec);
    const scope = scopeOfSpec(spec);
    if (object.kind === "ResourceQuota") {
      const quota = {
        name: nameOf(object),
        hard: asMapping(spec.hard),
        enforced: asMapping(asMapping(object.status).hard),
        labels: asMapping(asMapping(object.metadata).labels),
        scope,
        hasFixedScopes: asList(spec.scopes).length > 0,
        showsSpec: isMapping(spec.hard) || (isMapping(object.spec) && !hasUsageAlone(asMapping(object.status))),
      };
      // Most namespaces have one quota, and V8 would allocate 16 slots on the first push.
      if (namespace.quotas.length === 0) namespace.quotas = [quota];
      else namespace.quotas.push(quota);
    }
    const used = asMapping(object.status).used ?? {};
    if (!isMapping(used) || !isMapping(object.status ?? {})) {
      throw new Failure(`the status of ${titleOf(object)} is damaged or cut short; take the snapshot again`);
    }
    for (const name in used) {
      const quantity = parseQuantity(asText(used[name]) ?? "");
      if (typeof quantity === "string") throw new Failure(`status.used of ${titleOf(object)}, ${name}: ${quantity}`);
      // Kubernetes never charges a device name without the `requests.` prefix, so a 0 there does not mean unused.
      if (quantity.value === 0n && isExtendedResource(name)) continue;
      const key = usageKey(canonicalKey(name), scope);
      const other = namespace.used.get(key);
      if (other === undefined || other < quantity.value) namespace.used.set(key, quantity.value);
    }
  }

  #addLimitRange(object: Mapping): void {
    const limits = asList(asMapping(object.spec).limits);
    const entries = limits.map(asMapping).filter(({ type }) => type === "Container");
    const fills = new Set(entries.flatMap((entry) => keysFilledBy(entry as LimitFields)));
    this.#namespace(object, "namespace").limitRanges.push({
      name: nameOf(object),
      fills,
      limits,
      labels: asMapping(asMapping(object.metadata).labels),
      showsSpec: isMapping(object.spec),
    });
  }

  #addStamp({ time: written, cluster, namespaces, listed: resources, unlisted }: Mapping): void {
    const time = parseTime(asText(written) ?? "", "start");
    if (time === undefined && written !== undefined) {
      throw new Failure("the time in its Snapshot item is not an RFC 3339 timestamp");
    }
    const names = (list: unknown): string[] => asList(list).flatMap((name) => asText(name) ?? []);
    const listed = names(resources);
    const only = namespaces === undefined ? undefined : names(namespaces);
    this.#stamps.push({ time, cluster: asText(cluster), namespaces: only, listed, unlisted: names(unlisted) });
    if (listed.includes("namespaces")) this.#listsNamespaces = true;
  }
}

/** Returns the scope of an unvalidated ResourceQuota spec. */
export function scopeOfSpec({ scopes, scopeSelector }: Mapping): Scope {
  if (!scopes && !scopeSelector) return UNSCOPED;
  const texts = (list: unknown): string[] => asList(list).map((item) => asText(item) ?? "");
  const matchExpressions = asList(asMapping(scopeSelector).matchExpressions).map(asMapping).map((term) => ({
    scopeName: asText(term.scopeName) ?? "",
    operator: asText(term.operator) ?? "",
    values: texts(term.values),
  }));
  return toScope({ scopes: texts(scopes), scopeSelector: { matchExpressions } });
}

/** Kubernetes writes `used` and `hard` together, so somebody has cut the limits out of such a quota. */
function hasUsageAlone({ used, hard }: Mapping): boolean {
  return used !== undefined && hard === undefined;
}

function nameOf(object: Mapping): string {
  return asText(asMapping(object.metadata).name) ?? "";
}

function titleOf(object: Mapping): string {
  const namespace = asText(asMapping(object.metadata).namespace);
  return `${object.kind} ${[namespace, nameOf(object)].filter(Boolean).join("/")}`.trim();
}
