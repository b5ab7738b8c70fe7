/** The fields of Kubernetes' objects that decide what they are charged. Any other field is allowed, and not read. */
import { object as closed, type Schema } from "../input/schema/schema.ts";
import { LIMITS } from "../limits.ts";

type Fields = Readonly<Record<string, Schema>>;

function open(properties: Fields, ...required: string[]): Schema {
  return { ...closed(properties, ...required), additionalProperties: true };
}

function listOf(items: Schema): Schema {
  return { type: "array", items };
}

function partsOf(items: Schema): Schema {
  return { ...listOf(items), maxItems: LIMITS.podParts };
}

function oneOf(...words: string[]): Schema {
  return { type: "string", enum: words };
}

const TEXT: Schema = { type: "string", title: "text" };
const FLAG: Schema = { type: "boolean", title: "true or false" };
const COUNT: Schema = { type: "integer", minimum: 0, maximum: 2 ** 31 - 1, title: "a whole number, 0 or more" };
const POD_COUNT: Schema = {
  ...COUNT,
  type: ["integer", "string"],
  pattern: "^\\d+%$",
  title: "a whole number or a percentage such as 25%",
};
/** `validate.ts` defines the keyword `quantity`. */
const QUANTITY = { type: ["string", "number"], quantity: true, title: "a quantity such as 500m or 1Gi" } as const;
const QUANTITIES: Schema = { type: "object", additionalProperties: QUANTITY, maxProperties: LIMITS.resources };
const NAME: Schema = { ...TEXT, maxLength: 1000 };
const TEXTS: Schema = { type: "object", additionalProperties: TEXT };

const RESOURCES = closed({ requests: QUANTITIES, limits: QUANTITIES, claims: listOf(open({})) });
const CONTAINERS = partsOf(open({ name: NAME, resources: RESOURCES, restartPolicy: TEXT }, "name"));
const CLAIM_SPEC = open({ resources: RESOURCES, storageClassName: TEXT, volumeAttributesClassName: TEXT }, "resources");
const CLAIM = open({ metadata: open({ name: TEXT, annotations: open({}) }), spec: CLAIM_SPEC }, "spec");
const REQUIREMENTS = listOf(open({ key: TEXT, operator: TEXT, values: listOf(TEXT) }, "key", "operator"));
const POD_AFFINITY = open({
  requiredDuringSchedulingIgnoredDuringExecution: listOf(open({})),
  preferredDuringSchedulingIgnoredDuringExecution: listOf(open({ podAffinityTerm: open({}) }, "podAffinityTerm")),
});
const NODE_TERMS = listOf(open({ matchExpressions: REQUIREMENTS, matchFields: REQUIREMENTS }));

const POD = open({
  containers: CONTAINERS,
  initContainers: CONTAINERS,
  resources: RESOURCES,
  overhead: QUANTITIES,
  activeDeadlineSeconds: COUNT,
  priorityClassName: TEXT,
  runtimeClassName: TEXT,
  nodeName: TEXT,
  nodeSelector: TEXTS,
  tolerations: listOf(open({ key: TEXT, operator: TEXT, value: TEXT, effect: TEXT })),
  affinity: open({
    nodeAffinity: open({ requiredDuringSchedulingIgnoredDuringExecution: open({ nodeSelectorTerms: NODE_TERMS }) }),
    podAffinity: POD_AFFINITY,
    podAntiAffinity: POD_AFFINITY,
  }),
  volumes: partsOf(open({ name: TEXT, ephemeral: open({ volumeClaimTemplate: CLAIM }) })),
  resourceClaims: listOf(open({ resourceClaimTemplateName: TEXT })),
}, "containers");

function controller(fields: Fields): Schema {
  return open({ template: open({ spec: POD }, "spec"), ...fields }, "template");
}

function strategy(other: string, rollingUpdate: Schema): Schema {
  return closed({ type: oneOf("RollingUpdate", other), rollingUpdate });
}

const PACE = closed({ maxSurge: POD_COUNT, maxUnavailable: POD_COUNT });
const JOB = controller({ parallelism: COUNT, completions: COUNT, suspend: FLAG });
const TARGET = open({ kind: TEXT, name: TEXT }, "name");
const DEVICE_REQUEST = open({ deviceClassName: TEXT, count: COUNT });
const BOUNDS = ["min", "max", "default", "defaultRequest", "maxLimitRequestRatio"].map((field) => [field, QUANTITIES]);

/** The schema of `spec`, by API group and kind. */
export const SPECS: Fields = {
  "/Pod": POD,
  "/ReplicationController": controller({ replicas: COUNT }),
  "/PersistentVolumeClaim": CLAIM_SPEC,
  "/Service": open({ type: TEXT, allocateLoadBalancerNodePorts: FLAG, ports: listOf(open({})) }),
  "/ResourceQuota": open({ hard: { ...QUANTITIES, maxProperties: LIMITS.keys } }),
  "/LimitRange": open({ limits: partsOf(open({ type: TEXT, ...Object.fromEntries(BOUNDS) }, "type")) }),
  "apps/Deployment": controller({ replicas: COUNT, strategy: strategy("Recreate", PACE) }),
  "apps/ReplicaSet": controller({ replicas: COUNT }),
  "apps/DaemonSet": controller({ updateStrategy: strategy("OnDelete", PACE) }),
  "apps/StatefulSet": controller({
    replicas: COUNT,
    ordinals: open({ start: COUNT }),
    updateStrategy: strategy("OnDelete", open({})),
    volumeClaimTemplates: partsOf(CLAIM),
  }),
  "batch/Job": JOB,
  "batch/CronJob": open({ jobTemplate: open({ spec: JOB }, "spec"), suspend: FLAG }, "jobTemplate"),
  "autoscaling/HorizontalPodAutoscaler": open(
    { scaleTargetRef: TARGET, minReplicas: COUNT, maxReplicas: COUNT },
    "scaleTargetRef",
    "maxReplicas",
  ),
  "keda.sh/ScaledObject": open(
    { scaleTargetRef: TARGET, minReplicaCount: COUNT, maxReplicaCount: COUNT },
    "scaleTargetRef",
  ),
  "resource.k8s.io/ResourceClaim": open({
    devices: open({ requests: listOf(open({ exactly: DEVICE_REQUEST, firstAvailable: listOf(DEVICE_REQUEST) })) }),
  }),
};

/** `spec` is undefined for a kind whose spec is not read. */
export function objectSchema(spec: Schema | undefined): Schema {
  const metadata = open({ name: NAME, generateName: NAME, namespace: NAME, annotations: open({}) });
  const fields = { apiVersion: NAME, kind: NAME, metadata, ...spec && { spec } };
  return open(fields, ...Object.keys(fields));
}
