/**
 * Decides whether an object that import does not read may still create, change or limit a quota. It judges by what the
 * object says and not by a list of tools, so a tool that nobody has heard of is reported too. The lists here only excuse.
 */
import { asList, asMapping, asText, isMapping, type Mapping } from "../text/value.ts";
import { isSnapshotItem } from "../model/kinds.ts";
import { groupOf } from "../model/names.ts";
import type { Place, Step } from "../model/place.ts";
import { asName, secretText } from "./input_object.ts";
import type { Remarks } from "./remarks.ts";

/** These describe, permit or observe quotas, and can set none. */
const HARMLESS = new RegExp(
  "^(apiextensions\\.k8s\\.io|rbac\\.authorization\\.k8s\\.io|(events|audit)\\.k8s\\.io|wgpolicyk8s\\.io|openreports\\.io|" +
    "monitoring\\.coreos\\.com|source\\.toolkit\\.fluxcd\\.io)/|^(/Event|argoproj\\.io/AppProject)$",
);
/** These say how manifests are built. What they do is followed, or reported, where the input is read. */
const FOLLOWED = /^(kustomize\.(config\.k8s|toolkit\.fluxcd)\.io\/|argoproj\.io\/Application(Set)?$)/;
/** Kubernetes' own workloads and data. An argument or a dashboard may well name quotas, so a name alone is not enough. */
const BUILT_IN = /^(apps|batch)\/|^\/(?!Template$)/;

const QUOTA_KIND = /quota|limitrange/i;
const KIND_NAME = /(?<![\w-])(\w*resourcequotas?|limitranges?)(?![\w-])|\bspec[./]hard\b/i;
const MANIFEST = /\bkind\\?["']?\s*:\s*\\?["']?(\w*ResourceQuota|LimitRange)\b/;
const COMMAND = /\b(kubectl|oc)\b.{0,200}\b(create|patch|replace|delete)\s+(\w*quotas?|limitranges?)\b/;
const QUOTA_FIELD = /(resource|namespace)[-_]?quota|limit[-_]?range|^quotas?$|^(requests|limits)\.(cpu|memory)$/i;
const RESOURCE = /cpu|memory|pods|storage|gpu|hard|enabled/i;
const CHART_FIELD = /^(chart|chartRef|chartName|helm|helmCharts?)$/;
const PROSE_FIELD = /^(description|message|messageExpression|summary|title|annotations|managedFields)$/;

const FROM_CLUSTER = "import the output of kubectl get namespaces,resourcequotas,limitranges -A";

/** Reports the object as lost if it may bear on a quota. It never quotes a value, because the object may be a Secret. */
export function reportUnread(object: Mapping, place: Place, remarks: Remarks): void {
  const { apiVersion, kind: writtenKind, metadata, status: _, ...body } = object;
  const kind = asText(writtenKind) ?? "";
  const groupKind = `${groupOf(asText(apiVersion) ?? "")}/${kind}`;
  if (HARMLESS.test(groupKind) || FOLLOWED.test(groupKind) || apiVersion === "builtin") return;
  if (isSnapshotItem(object)) return;
  const title = kind === "" ? "this document" : `${kind} ${asName(asMapping(metadata).name)}`.trim();
  if (QUOTA_KIND.test(kind)) return remarks.lost("unread", `${title} is left out: ${adviceOn(groupKind)}`, place);

  const path = groupKind === "/Secret"
    ? pathOfManifestInSecret(object)
    : findPath(body, signOfQuota(kind !== "" && !BUILT_IN.test(groupKind)));
  if (path !== undefined) {
    const message = `${title} may create, change or limit a quota or LimitRange (see ${path.join(".")}), and is not ` +
      `read: ${FROM_CLUSTER} to get what it has made, and stop it from changing what allot renders`;
    return remarks.lost("unread", message, path.reduce((inner, step) => inner.at(step), place).key);
  }
  const isChart = kind === ""
    ? /^v[12]$/.test(asText(apiVersion) ?? "") && asList(body.dependencies).length > 0
    : kind === "HelmRelease" || findPath(body.spec, (field) => CHART_FIELD.test(field)) !== undefined;
  if (!isChart || kind !== "" && BUILT_IN.test(groupKind)) return;
  remarks.lost("chart", `${title} installs a chart, which is not rendered: if it has a quota, ${FROM_CLUSTER}`, place);
}

function adviceOn(groupKind: string): string {
  if (groupKind === "policy.karmada.io/FederatedResourceQuota") {
    return "it limits a namespace over several clusters. Import each member cluster to get its static assignment; " +
      "only Karmada enforces the overall limit";
  }
  if (/^capsule\.clastix\.io\/\w*CustomQuota$/.test(groupKind)) {
    return "it limits the sum of a field, which no ResourceQuota can do. Keep Capsule running to enforce it";
  }
  return "import does not read this kind. Keep its controller running, or declare its limits by hand";
}

type Sign = (field: string, value: unknown) => boolean;

function signOfQuota(isNameEnough: boolean): Sign {
  return (field, value) => {
    if (setsQuota(field, value)) return true;
    if (typeof value !== "string") return false;
    if (field === "kind" && /^(\w*ResourceQuota|LimitRange)$/.test(value)) return true;
    return MANIFEST.test(value) || COMMAND.test(value) || isNameEnough && KIND_NAME.test(value);
  };
}

/** Whether a field is named like a quota's, and is neither empty nor switched off. */
function setsQuota(field: string, value: unknown): boolean {
  if (!value || typeof value === "object" && Object.keys(value).length === 0) return false;
  if (isMapping(value) && value.enabled === false) return false;
  // A database or a message broker has quotas too, but on other things.
  const isVague = field === "hard" || /quotas?$/i.test(field) && !/resource|namespace/i.test(field);
  if (isVague && typeof value === "object") return findPath(value, (inner) => RESOURCE.test(inner)) !== undefined;
  return QUOTA_FIELD.test(field);
}

function pathOfManifestInSecret(secret: Mapping): Step[] | undefined {
  const field = ["stringData", "data"].find((each) =>
    Object.keys(asMapping(secret[each])).some((key) => MANIFEST.test(secretText(secret, key) ?? ""))
  );
  return field === undefined ? undefined : [field];
}

/** The path of the first value that shows the sign. It keeps its own queue, because JSON may nest deeper than a stack. */
function findPath(root: unknown, isSign: Sign): Step[] | undefined {
  interface Visit {
    readonly value: unknown;
    readonly step?: Step;
    readonly parent?: Visit;
  }
  const queue: Visit[] = [{ value: root }];
  const seen = new Set<unknown>();
  for (const visit of queue) {
    const { value, step } = visit;
    if (step !== undefined && isSign(String(step), value)) {
      const path: Step[] = [];
      for (let at: Visit | undefined = visit; at?.step !== undefined; at = at.parent) path.push(at.step);
      return path.reverse();
    }
    if (typeof value !== "object" || value === null || seen.has(value)) continue;
    seen.add(value);
    for (const [step, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (!PROSE_FIELD.test(String(step))) queue.push({ value: inner, step, parent: visit });
    }
  }
  return undefined;
}
