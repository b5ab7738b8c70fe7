/** Random pod and claim templates. Amounts are multiples of 50, so that sums often meet a limit exactly. */
export const UNITS = { "cpu": "m", "memory": "Mi", "ephemeral-storage": "Mi" };

function randomResources(random, { complete, unruly }) {
  const resources = { requests: {}, limits: {} };
  for (const [name, unit] of Object.entries(UNITS)) {
    const isRare = name === "ephemeral-storage";
    if (isRare && random.chance(0.75)) continue;
    const amount = 50 * random.int(1, unruly ? 12 : 6);
    const sides = complete && !isRare
      ? random.pick(["both", "both", "limits"])
      : random.pick(["both", "requests", "limits", "none"]);
    if (sides === "both" || sides === "requests") resources.requests[name] = `${amount}${unit}`;
    if (sides === "both" || sides === "limits") resources.limits[name] = `${amount * random.int(1, 2)}${unit}`;
  }
  if (random.chance(0.1)) resources.limits["example.com/gpu"] = "1";
  return resources;
}

/**
 * With `complete`, every container limits CPU and memory. An `unruly` pod may contradict a LimitRange's defaults, which
 * makes it invalid, and one that `mustRun` never does.
 */
export function randomPodSpec(random, app, { complete, unruly, mustRun }) {
  const isBare = random.chance(complete ? 0.02 : 0.2);
  const isSizedAsAWhole = random.chance(0.12);
  const container = (name) => ({
    name,
    image: "none",
    ...!isBare && !(isSizedAsAWhole && unruly) && { resources: randomResources(random, { complete, unruly }) },
  });
  const [cpu, memory] = unruly ? ["500m", "500Mi"] : ["2500m", "2500Mi"];
  const whole = [{ requests: { cpu } }, { limits: { cpu, memory } }, { requests: { memory }, limits: { cpu, memory } }];
  const term = { topologyKey: "zone", labelSelector: {}, namespaces: ["other"] };
  return {
    containers: random.times(1, 2, (i) => container(`main-${i}`)),
    ...random.chance(0.35) && {
      initContainers: random.times(1, 2, (i) => ({
        ...container(`init-${i}`),
        ...random.chance(0.5) && { restartPolicy: "Always" },
      })),
    },
    ...isSizedAsAWhole &&
      { resources: mustRun ? { ...random.pick(whole), requests: { cpu, memory } } : random.pick(whole) },
    ...random.chance(0.3) && { priorityClassName: random.pick(["high", "low"]) },
    ...random.chance(0.15) && { runtimeClassName: "vm" },
    ...random.chance(0.1) && { affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } },
    ...random.chance(0.12) && {
      volumes: [{
        name: "scratch",
        ephemeral: { volumeClaimTemplate: { metadata: { labels: { app } }, spec: randomClaimSpec(random) } },
      }],
    },
  };
}

export function randomClaimSpec(random) {
  return {
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage: `${random.int(1, 5)}Gi` } },
    ...random.chance(0.5) && { storageClassName: random.pick(["fast", "slow", ""]) },
  };
}

export const NODES = {
  "web-1": { labels: { role: "web", zone: "a", cores: "4" } },
  "web-2": { labels: { role: "web", zone: "b", cores: "16" } },
  "batch": { labels: { role: "batch", zone: "a" }, taints: [{ key: "spot", effect: "PreferNoSchedule" }] },
  "gpu": {
    labels: { role: "gpu", zone: "b", cores: "32" },
    taints: [{ key: "gpu", value: "a", effect: "NoSchedule" }],
  },
  "cordoned": { labels: { role: "web" }, taints: [{ key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" }] },
  "drained": { labels: { zone: "a" }, taints: [{ key: "repair", effect: "NoExecute" }] },
};

const requiring = (...nodeSelectorTerms) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});
const where = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

/** Ways to place a DaemonSet, each with the number of nodes that it should get. That only steers the limits. */
export const PLACEMENTS = [
  [4, {}],
  [3, { nodeSelector: { role: "web" } }],
  [0, { nodeSelector: { role: "gpu" } }],
  [6, { tolerations: [{ operator: "Exists" }] }],
  [2, { nodeSelector: { zone: "b" }, tolerations: [{ key: "gpu", value: "a" }] }],
  [1, { nodeSelector: { zone: "b" }, tolerations: [{ key: "gpu", value: "b" }] }],
  [3, { nodeSelector: { zone: "a" }, tolerations: [{ key: "repair", operator: "Exists", effect: "NoExecute" }] }],
  [2, requiring(where("zone", "NotIn", "a"))],
  [2, requiring(where("cores", "Gt", "8"), where("role", "In", "batch"))],
  [2, requiring(where("cores", "DoesNotExist"))],
  [1, requiring({ matchFields: [{ key: "metadata.name", operator: "In", values: ["web-1"] }] })],
];
