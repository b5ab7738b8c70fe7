/** Makes fixtures/company/usage.json: fills a real control plane with the company's machines and pods, and asks kubectl. */
import { join } from "node:path";
import { ONE, parseQuantity } from "../src/model/quantity.ts";
import { allot, PROJECT } from "../test/support/allot.ts";
import { startControlPlane } from "../test/support/control_plane.ts";
import { eventually } from "../test/support/eventually.ts";

const COMPANY = join(PROJECT, "fixtures", "company");
const PODS_EACH = 4n;

interface Quota {
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace: string };
  readonly spec: { readonly hard: Readonly<Record<string, string>> };
  readonly status?: { readonly used?: object };
}

function node(name: string, pool: string, allocatable: object): object {
  const conditions = [{ type: "Ready", status: "True" }];
  const status = { allocatable: { ...allocatable, pods: "250" }, conditions, nodeInfo: { architecture: "amd64" } };
  return { apiVersion: "v1", kind: "Node", metadata: { name, labels: { pool } }, status };
}

/** Pods and a claim that use between 30% and 70% of a quota. */
function workload({ metadata: { namespace }, spec: { hard } }: Quota, index: number): object[] {
  const part = (key: string, unit: bigint): bigint => {
    const limit = parseQuantity(hard[key] ?? "0");
    return typeof limit === "string" ? 0n : limit.value * BigInt(3 + index * 3 % 5) / 10n / unit;
  };
  const requests = {
    cpu: `${part("requests.cpu", 250n * PODS_EACH) * 250n}m`,
    memory: `${part("requests.memory", (ONE << 28n) * PODS_EACH) * 256n}Mi`,
  };
  const pods = Array.from({ length: Number(PODS_EACH) }, (_, i) => {
    const limits = {
      memory: requests.memory,
      ...(i === 0 && { "nvidia.com/gpu": String(part("requests.nvidia.com/gpu", ONE)) }),
    };
    const containers = [{ name: "app", image: "app", resources: { requests, limits } }];
    return { apiVersion: "v1", kind: "Pod", metadata: { name: `app-${i}`, namespace }, spec: { containers } };
  });
  const spec = {
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: `${part("requests.storage", ONE << 30n)}Gi` } },
  };
  return [...pods, { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name: "data", namespace }, spec }];
}

await using cluster = await startControlPlane();
async function kubectl(args: string[], items?: readonly object[]): Promise<string> {
  const { code, stdout, stderr } = await cluster.kubectl(args, {
    input: JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  });
  if (code !== 0) throw new Error(stderr);
  return stdout;
}

const manifests: Quota[] =
  JSON.parse((await allot(["render", COMPANY, "--no-snapshot", "--format", "json"])).stdout).items;
const quotas = manifests.filter(({ kind, metadata }) => kind === "ResourceQuota" && metadata.name === "allot");
await kubectl(["create", "--validate=false", "-f", "-"], [
  ...[1, 2, 3, 4, 5, 6].map((i) => node(`general-${i}`, "general", { cpu: "63500m", memory: "250Gi" })),
  ...[1, 2].map((i) => node(`gpu-${i}`, "gpu", { "cpu": "47500m", "memory": "376Gi", "nvidia.com/gpu": "8" })),
  ...quotas.map(({ metadata }) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name: metadata.namespace } })),
  ...manifests,
]);
await eventually(async () => {
  const { items }: { items: Quota[] } = JSON.parse(await kubectl(["get", "resourcequotas", "-A", "-o", "json"]));
  if (items.some(({ status }) => status?.used === undefined)) throw new Error("a quota has no status yet");
});
await kubectl(["create", "-f", "-"], quotas.flatMap(workload));
Deno.writeTextFileSync(
  join(COMPANY, "usage.json"),
  await kubectl(["get", "resourcequotas,limitranges,namespaces,nodes", "-A", "-o", "json"]),
);
