import { asLabels, asList, asMapping, asText, isMapping, type Mapping } from "../text/value.ts";
import { Failure } from "../failure.ts";
import { ONE, parseQuantity } from "../model/quantity.ts";
import type { Machine, Taint } from "../model/usage.ts";

/**
 * Snapshots contain no pods, so `allot snapshot` puts this annotation on each Node that runs a pod, other than a
 * DaemonSet's or a static one.
 */
export const IN_USE_ANNOTATION = "allot.dev/in-use";

/** Reads a Node or a Sidero Server. Returns undefined for any other object. */
export function machineOf(object: Mapping): Machine | undefined {
  const isServer = object.kind === "Server" && asText(object.apiVersion)?.startsWith("metal.sidero.dev/");
  if (object.kind !== "Node" && !isServer) return undefined;
  const metadata = asMapping(object.metadata);
  const name = asText(metadata.name);
  if (name === undefined) throw new Failure(`a ${object.kind} has no metadata.name`);
  const [labels, spec, status] = [asLabels(metadata.labels), asMapping(object.spec), asMapping(object.status)];
  if (isServer) {
    const hardware = asMapping(spec.hardware);
    return {
      source: "Server",
      name,
      labels,
      architecture: labels["kubernetes.io/arch"],
      usable: spec.accepted === true && spec.cordoned !== true,
      inUse: status.inUse === true,
      allocatable: hardwareTotals(hardware),
      hardware: isMapping(spec.hardware) ? hardware : undefined,
    };
  }
  const ready = asList(status.conditions).map(asMapping).find(({ type }) => type === "Ready");
  return {
    source: "Node",
    name,
    labels,
    architecture: asText(asMapping(status.nodeInfo).architecture) || labels["kubernetes.io/arch"],
    usable: spec.unschedulable !== true && ready?.status === "True",
    inUse: asLabels(metadata.annotations)[IN_USE_ANNOTATION] === "true",
    taints: lastingTaints(spec),
    allocatable: allocatableOf(name, asMapping(status.allocatable)),
  };
}

/** Kubernetes sets and lifts the taints of its own domain as a node's health changes, so they are left out. */
export function lastingTaints({ taints }: Mapping): Taint[] {
  return asList(taints).map(asLabels).map(({ key = "", value = "", effect = "" }) => ({ key, value, effect }))
    .filter(({ key }) => !key.startsWith("node.kubernetes.io/"));
}

function allocatableOf(node: string, written: Mapping): Map<string, bigint> {
  return new Map(
    Object.entries(written).map(([resource, text]) => {
      const quantity = parseQuantity(asText(text) ?? "");
      if (typeof quantity === "string") {
        throw new Failure(`status.allocatable of Node ${node}, ${resource}: ${quantity}`);
      }
      return [resource, quantity.value];
    }),
  );
}

/**
 * Returns what the Server would offer as a Node: one CPU for each thread, its memory and its disks. Sidero's "32 GB"
 * means 32 GiB.
 */
function hardwareTotals({ compute, memory, storage }: Mapping): Map<string, bigint> {
  const { totalThreadCount, totalCoreCount } = asMapping(compute);
  const totals = new Map<string, bigint>();
  const threads = asText(totalThreadCount || totalCoreCount) ?? "";
  if (/^\d+$/.test(threads)) totals.set("cpu", BigInt(threads) * ONE);
  for (const [resource, part] of [["memory", memory], ["ephemeral-storage", storage]] as const) {
    const size = parseQuantity(asText(asMapping(part).totalSize)?.replace(/ ?([KMGTP])i?B$/, "$1i") ?? "");
    if (typeof size !== "string") totals.set(resource, size.value);
  }
  return totals;
}
