/**
 * The schema of allot's documents. Validation, the CRDs and the editor schema are all derived from it. Users commit the
 * last two, so changing a `description` or a `title` changes their generated files.
 */
// After a change, run `deno task generate`.
import { CODES, isUnwaivable } from "../../model/finding.ts";
import type { Code } from "../../model/finding.ts";
import {
  DNS_LABEL,
  DNS_SUBDOMAIN,
  FORMER_QUOTA_NAME,
  LONGEST_OBJECT_NAME,
  NAMESPACE_PATTERN,
} from "../../model/names.ts";
import { API_VERSION, type Kind } from "../../model/kinds.ts";

type JsonType = "object" | "array" | "string" | "number" | "integer" | "boolean";

/** The part of JSON Schema that is used here. A list of types marks a shorthand that exists in files only. */
export interface Schema {
  readonly type: JsonType | readonly JsonType[];
  readonly description?: string;
  /** Completes "… must be" in an error message. */
  readonly title?: string;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  readonly enum?: readonly (string | boolean)[];
  readonly pattern?: string;
  readonly maxLength?: number;
  readonly maxItems?: number;
  readonly maxProperties?: number;
  readonly minimum?: number;
  readonly maximum?: number;
}

type Fields = Readonly<Record<string, Schema>>;

export function object(properties: Fields, ...required: string[]): Schema {
  return { type: "object", properties, additionalProperties: false, ...(required.length > 0 && { required }) };
}

export const list = (items: Schema): Schema => ({ type: "array", items });
export const map = (values: Schema): Schema => ({ type: "object", additionalProperties: values });
export const oneOf = (...words: string[]): Schema => ({ type: "string", enum: words });
export const about = (schema: Schema, description: string): Schema => ({ ...schema, description });

const TEXT: Schema = { type: "string", title: "text", pattern: "\\S" };
const LABEL_VALUE: Schema = { type: ["string", "number", "boolean"], title: "text" };
const LABELS = map(LABEL_VALUE);
const QUANTITY: Schema = { type: ["string", "number"], title: "a quantity such as 4, 500m or 16Gi" };
const AMOUNTS = map(QUANTITY);
const DATE: Schema = { type: "string", title: "a date such as 2027-01-31" };
const FLAG: Schema = {
  type: ["boolean", "string"],
  title: "true or false",
  enum: [true, false, "True", "False", "TRUE", "FALSE"],
};

export const NAME: Schema = {
  type: ["string", "integer"],
  title: "a name of at most 63 lower-case letters, digits and hyphens, with no hyphen at either end",
  pattern: DNS_LABEL,
  maxLength: 63,
  minimum: 0,
  maximum: Number.MAX_SAFE_INTEGER,
};

const NAME_PATTERN: Schema = {
  type: "string",
  title: "one namespace's name, in which * stands for any text",
  pattern: NAMESPACE_PATTERN,
};

const OBJECT_NAME: Schema = {
  type: "string",
  title: `a name of at most ${LONGEST_OBJECT_NAME} lower-case letters, digits, hyphens and dots`,
  pattern: DNS_SUBDOMAIN,
  maxLength: LONGEST_OBJECT_NAME,
};

export const count = (maximum: number): Schema => ({
  type: ["integer", "string"],
  title: `a whole number from 1 to ${maximum}`,
  pattern: `^[1-9][0-9]{0,${String(maximum).length - 1}}$`,
  minimum: 1,
  maximum,
});

const SELECTOR = object({
  matchLabels: LABELS,
  matchExpressions: list(
    object(
      { key: TEXT, operator: oneOf("In", "NotIn", "Exists", "DoesNotExist"), values: list(LABEL_VALUE) },
      "key",
      "operator",
    ),
  ),
});

const PROFILE: Fields = {
  budget: about(AMOUNTS, "Reserved, by ResourceQuota key. Also the limit, unless a ceiling is given."),
  ceiling: about(AMOUNTS, "A limit that reserves nothing. At least the budget."),
  defaults: about(
    object({
      requests: about(AMOUNTS, "Requests for containers that set none."),
      limits: about(AMOUNTS, "Limits for containers that set none."),
      min: about(AMOUNTS, "The least that a container may request."),
      max: about(AMOUNTS, "The highest limit that a container may have."),
      maxLimitRequestRatio: about(AMOUNTS, "The highest limit ÷ request of a container."),
      podMin: about(AMOUNTS, "The least that a pod may request."),
      podMax: about(AMOUNTS, "The highest limit that a pod may have."),
      podMaxLimitRequestRatio: about(AMOUNTS, "The highest limit ÷ request of a pod."),
      claimMin: about(AMOUNTS, "The smallest PersistentVolumeClaim."),
      claimMax: about(AMOUNTS, "The largest PersistentVolumeClaim."),
    }),
    "A LimitRange in each namespace. Inherited; {} means none.",
  ),
};

const MEMBER: Fields = {
  ...PROFILE,
  profile: about(NAME, "A Profile that supplies budget, ceiling and defaults. Own values win key by key."),
  weight: about(count(999_999_999), "Its part of the parent's spare capacity. 1 by default."),
  grants: about(
    list(object({ add: AMOUNTS, until: DATE, reason: TEXT }, "add")),
    "Temporary additions to a budget or ceiling that is declared.",
  ),
  quotaName: about(OBJECT_NAME, "The name of the ResourceQuota. Inherited; allot by default."),
  formerQuotaNames: about(
    list({ ...OBJECT_NAME, title: `${OBJECT_NAME.title}, or NAME@SCOPE`, pattern: FORMER_QUOTA_NAME }),
    "Earlier values of quotaName, under which the quota is rendered too, so that a rename leaves no gap. Inherited.",
  ),
  limitRangeName: about(OBJECT_NAME, "The name of the LimitRange. Inherited; allot by default."),
  scopedQuotaNames: about(map(OBJECT_NAME), "By scope, a name in place of <quotaName>-<scope>. Inherited."),
};

const WAIVERS = list(object(
  {
    code: oneOf(...(Object.keys(CODES) as Code[]).filter((code) => !isUnwaivable(code))),
    namespace: about(NAME, "Narrows the waiver to one namespace."),
    resource: about(TEXT, "Narrows the waiver to one key."),
    until: about(DATE, "The last day (UTC) or moment on which it waives."),
    reason: TEXT,
  },
  "code",
  "reason",
));

const SCOPE_NAME = oneOf(
  "BestEffort",
  "NotBestEffort",
  "Terminating",
  "NotTerminating",
  "PriorityClass",
  "CrossNamespacePodAffinity",
  "VolumeAttributesClass",
);

/** The `spec` of each kind. */
export const SPECS: Readonly<Record<Kind, Schema>> = {
  Tenant: object({
    parent: about(NAME, "The tenant above this one. A tenant without one is a root."),
    ...MEMBER,
    sharing: about(oneOf("Split", "Shared", "Leased"), "How members get the spare. Inherited; Split by default."),
    ratios: about(
      object({ "cpu": QUANTITY, "memory": QUANTITY, "ephemeral-storage": QUANTITY }),
      "limit ÷ request, for budgets and ceilings that name only the limit. Inherited.",
    ),
    overcommit: about(
      map({ ...QUANTITY, title: "a factor such as 2 or 1.5" }),
      "By key, how many times its budget and ceiling a root may promise. On a root only.",
    ),
    namespaceProfile: about(NAME, "The Profile of the namespaces below that name none. Inherited."),
    namespaces: about(
      list({ ...object({ name: NAME, ...MEMBER }, "name"), ...NAME, type: ["object", "string", "integer"] }),
      "The tenant's own namespaces.",
    ),
    namespaceSelectors: about(list(SELECTOR), "Namespaces made outside Git. ORed; Shared or Leased only."),
    owners: about(list(TEXT), "Who approves what loosens the limits of the tenants below."),
    checks: about(list(NAME), "Checks that this tenant and all below it must pass."),
    capacity: about(
      list(object({ class: NAME, percent: QUANTITY, resources: list(TEXT) }, "class")),
      "Machines that must be able to hold this tenant's limits.",
    ),
    waivers: about(WAIVERS, "Findings that are accepted in this subtree."),
  }),
  Profile: object(PROFILE),
  QuotaScope: object({
    scopes: about(list(SCOPE_NAME), "As in a ResourceQuota."),
    scopeSelector: about(
      object({
        matchExpressions: list(object(
          {
            scopeName: SCOPE_NAME,
            operator: oneOf("In", "NotIn", "Exists", "DoesNotExist"),
            values: list(LABEL_VALUE),
          },
          "scopeName",
          "operator",
        )),
      }),
      "As in a ResourceQuota.",
    ),
  }),
  Check: object({
    rules: about(
      list(object({
        expression: about(TEXT, "CEL over tenant, resources, old and params. True passes."),
        message: about(TEXT, "What a tenant that fails is told."),
        messageExpression: about(TEXT, "CEL that gives the message."),
      }, "expression")),
      "All must hold.",
    ),
    params: about(LABELS, "Values that the rules read as params."),
    controllerName: about(TEXT, "In place of rules: the outside system that decides."),
  }),
  CapacityClass: object({
    source: about(oneOf("Node", "Server"), "Nodes, the default, or Sidero's Servers."),
    selector: about(SELECTOR, "The labels of the class's machines."),
    qualifiers: about(
      list(object({
        architecture: TEXT,
        minAllocatable: AMOUNTS,
        selector: SELECTOR,
        hardware: about({ type: "object", additionalProperties: true }, "Fields of a Server's spec.hardware."),
      })),
      "ORed with each other, ANDed with the selector.",
    ),
  }),
};

/** What the server adds to metadata is accepted and ignored, so that `kubectl get -o yaml` can be saved as it is. */
export const SERVER_METADATA = [
  "creationTimestamp",
  "deletionGracePeriodSeconds",
  "deletionTimestamp",
  "finalizers",
  "generateName",
  "generation",
  "managedFields",
  "namespace",
  "ownerReferences",
  "resourceVersion",
  "selfLink",
  "uid",
];

/** A whole document of one kind. */
export function documentSchema(kind: Kind, spec: Schema = SPECS[kind]): Schema {
  const metadata = object({ name: NAME, labels: LABELS, annotations: LABELS }, "name");
  return object(
    { apiVersion: oneOf(API_VERSION), kind: oneOf(kind), metadata, spec },
    "apiVersion",
    "kind",
    "metadata",
  );
}

/** allot.yaml, for one cluster. */
export const SETTINGS = object({
  sources: about(list(TEXT), "Folders and files with declarations. [tenants, policies] by default."),
  snapshot: about({ ...list(TEXT), ...TEXT, type: ["string", "array"] }, "The default for --snapshot."),
  history: about({ ...list(TEXT), ...TEXT, type: ["string", "array"] }, "The default for --history."),
  base: about(TEXT, "The default for --base."),
  output: about(TEXT, "The default for --out. check holds it up to date."),
  maxSnapshotAge: about({ ...TEXT, title: "a duration such as 30m, 24h or 7d" }, "24h by default."),
  cluster: about(TEXT, "A snapshot stamped with another cluster's name is refused."),
  shards: about(count(999), "The number of Kustomizations that the output is spread over."),
  resharding: about(FLAG, "Protect the objects in every shard from pruning, so that shards can change."),
  createNamespaces: about(FLAG, "Emit Namespaces too, protected from pruning."),
  watcher: about(FLAG, "Emit the objects that the watcher reads."),
  protectedNamespaces: about(list(NAME_PATTERN), "Names that no tenant may claim; * matches any text."),
  severity: about(map(oneOf("error", "warning", "off")), "By finding code."),
  waivers: about(WAIVERS, "Findings that are accepted everywhere."),
  prices: about(
    object({
      currency: about({ ...TEXT, title: "the code of a currency, such as USD" }, "Three capitals, such as USD."),
      monthly: about(
        map({ ...QUANTITY, title: "a price such as 23 or 3.10" }),
        "By ResourceQuota key, for a month of one core, one GiB or one object.",
      ),
    }),
    "What allot cost, the plan and Checks count with.",
  ),
});
