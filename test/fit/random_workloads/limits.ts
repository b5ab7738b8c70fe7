/** Random LimitRanges, and quotas near what a set needs. The estimates only steer the limits, and judge nothing. */
import { isDeepStrictEqual } from "node:util";
import { PLACEMENTS, UNITS } from "./pods.ts";

const both = (amount) => ({ cpu: `${amount}m`, memory: `${amount}Mi` });

export function randomLimitRange(random) {
  const defaults = random.pick([
    { default: both(400), defaultRequest: both(200) },
    { default: both(300) },
    { default: { ...both(300), "ephemeral-storage": "300Mi" }, defaultRequest: both(100) },
    { max: both(500) },
    { defaultRequest: both(100) },
    { min: both(100) },
  ]);
  const bound = random.pick([{ min: { cpu: "100m" } }, { max: both(550) }, { maxLimitRequestRatio: { memory: "2" } }]);
  const podBound = random.pick([{ max: both(1200) }, { min: both(150) }, { maxLimitRequestRatio: { cpu: "1.8" } }]);
  const claimBound = random.pick([{ max: { storage: "4Gi" } }, { min: { storage: "2Gi" } }]);
  const limits = [
    { type: "Container", ...random.chance(0.3) && bound, ...defaults },
    ...random.chance(0.2) ? [{ type: "Pod", ...podBound }] : [],
    ...random.chance(0.2) ? [{ type: "PersistentVolumeClaim", ...claimBound }] : [],
  ];
  return { apiVersion: "v1", kind: "LimitRange", metadata: { name: "defaults" }, spec: { limits } };
}

const COMPUTE = ["pods", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory", "cpu", "memory"];
const STORAGE = ["requests.storage", "persistentvolumeclaims"];
const COUNTED = {
  "services": ["Service"],
  "configmaps": ["ConfigMap"],
  "count/secrets": ["Secret"],
  "count/deployments.apps": ["Deployment"],
  "count/replicasets.apps": ["Deployment", "ReplicaSet"],
  "count/statefulsets.apps": ["StatefulSet"],
  "count/jobs.batch": ["Job", "CronJob"],
};
const OTHER = [
  ...["count/pods", "requests.ephemeral-storage", "limits.ephemeral-storage", "requests.example.com/gpu"],
  ...["", "fast.storageclass.storage.k8s.io/"].flatMap((prefix) => STORAGE.map((key) => prefix + key)),
  ...["services.nodeports", "services.loadbalancers", ...Object.keys(COUNTED)],
];

const byClass = (operator, ...values) => ({
  scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator, values }] },
});
const isBare = (pod) => estimateOfPod(pod, "requests.cpu", {}) === 0;
const SCOPES = [
  [{ scopes: ["Terminating"] }, (pod) => pod.activeDeadlineSeconds],
  [{ scopes: ["NotTerminating"] }, (pod) => !pod.activeDeadlineSeconds],
  [{ scopes: ["BestEffort"] }, isBare, ["pods"]],
  [{ scopes: ["NotBestEffort", "NotTerminating"] }, (pod) => !isBare(pod) && !pod.activeDeadlineSeconds],
  [{ scopes: ["CrossNamespacePodAffinity"] }, (pod) => pod.affinity?.podAffinity],
  [byClass("In", "high"), (pod) => pod.priorityClassName === "high"],
  [byClass("In", "low"), (pod) => pod.priorityClassName !== "high"],
  [byClass("NotIn", "high"), (pod) => pod.priorityClassName !== "high"],
  [byClass("DoesNotExist"), (pod) => !pod.priorityClassName],
];

/** `before` is what runs already, and `after` what should run once the manifests are applied. */
export function randomQuotas(random, { before, after, manifests, limitRange, avoided }) {
  const defaults = limitRange?.spec.limits[0] ?? {};
  return random.times(1, 3, (i) => {
    const [scope, matches = () => true, keys = COMPUTE] = i > 0 && random.chance(0.7) ? random.pick(SCOPES) : [];
    const estimate = (object, key) => estimateOf(object, key, defaults, matches);
    const total = (objects, key) => objects.map((each) => estimate(each, key)).reduce((sum, [n, a]) => sum + n * a, 0);
    const chosen = random.times(1, 2, () => random.pick(keys));
    if (scope === undefined) chosen.push(...OTHER.filter((key) => key !== avoided && random.chance(0.3)));
    const hard = chosen.map((key, position) => {
      const step = random.pick(manifests.map((each) => estimate(each, key)[1]).filter(Boolean)) ?? 0;
      const isTight = random.chance(i + position === 0 ? 1 : 0.12);
      const steps = isTight ? random.pick([-1, 0, 0, 0.5, 0.5, 1, 1, 1.5]) : 20;
      const amount = Math.max(
        random.chance(0.9) ? total(before, key) : 0,
        total(after, key) + Math.floor(steps * step),
      );
      return [key, `${isTight ? amount : amount * 2 + 20}${unitOf(key)}`];
    });
    const spec = { hard: Object.fromEntries(hard), ...scope };
    return { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: `quota-${i}` }, spec };
  });
}

function unitOf(key) {
  return key.endsWith("requests.storage") ? "Gi" : UNITS[key.split(".").at(-1)] ?? "";
}

/** Returns how many times the object is charged, and how much each time. */
function estimateOf({ kind, spec = {} }, key, defaults, matches) {
  if (key in COUNTED) return [1, Number(COUNTED[key].includes(kind))];
  if (key === "services.nodeports") return [1, kind === "Service" && spec.type !== "ClusterIP" ? spec.ports.length : 0];
  if (key === "services.loadbalancers") return [1, Number(spec.type === "LoadBalancer")];
  const { template, replicas = 1, parallelism, completions = Infinity } = spec.jobTemplate?.spec ?? spec;
  const pod = kind === "Pod" ? spec : template?.spec;
  const isPlacedAs = ([, placement]) => Object.keys(placement).every((k) => isDeepStrictEqual(pod[k], placement[k]));
  const count = kind === "DaemonSet"
    ? PLACEMENTS.findLast(isPlacedAs)[0]
    : Math.min(parallelism ?? replicas, completions);
  if (STORAGE.some((name) => key.endsWith(name))) {
    const templates = [
      ...spec.volumeClaimTemplates ?? [],
      ...pod?.volumes?.map((v) => v.ephemeral.volumeClaimTemplate) ?? [],
    ];
    const claims = (spec.accessModes ? [spec] : templates.map((each) => each.spec))
      .filter(({ storageClassName = "fast" }) => !key.startsWith("fast") || storageClassName === "fast");
    const size = ({ resources }) => key.endsWith("claims") ? 1 : parseInt(resources.requests.storage);
    return [count, claims.reduce((sum, claim) => sum + size(claim), 0)];
  }
  return [count, pod && matches(pod) ? estimateOfPod(pod, key, defaults) : 0];
}

function estimateOfPod({ containers, initContainers = [], resources, runtimeClassName }, key, defaults) {
  if (key.endsWith("pods")) return 1;
  const [side, name] = key.startsWith("limits.")
    ? ["limits", key.slice(7)]
    : ["requests", key.replace("requests.", "")];
  const amount = ({ resources: { requests, limits } = {} }) => {
    const defaultLimit = defaults.default?.[name] ?? defaults.max?.[name];
    const defaultRequest = defaults.defaultRequest?.[name] ?? defaultLimit ?? defaults.min?.[name];
    const text = side === "limits"
      ? limits?.[name] ?? defaultLimit
      : requests?.[name] ?? limits?.[name] ?? defaultRequest;
    return parseInt(text ?? 0);
  };
  const running = [...containers, ...initContainers.filter(({ restartPolicy }) => restartPolicy)];
  const sum = Math.max(running.reduce((sum, each) => sum + amount(each), 0), ...initContainers.map(amount));
  return (parseInt(resources?.[side]?.[name]) || sum) + (runtimeClassName && /cpu|memory/.test(name) ? 50 : 0);
}
