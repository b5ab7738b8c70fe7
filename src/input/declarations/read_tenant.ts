import { asLabels } from "../../text/value.ts";
import type {
  Amounts,
  CapacityDraw,
  Defaults,
  DefaultsField,
  FleetTerms,
  Grant,
  Member,
  Named,
  Profile,
  Reference,
  Tenant,
} from "../../model/declarations.ts";
import type { Finding } from "../../model/finding.ts";
import { CONTAINER_RESOURCES, isMachineKey } from "../../model/key.ts";
import { POOL_SUFFIX } from "../../model/names.ts";
import type { Place } from "../../model/place.ts";
import { ONE } from "../../model/quantity.ts";
import { isEmptySelector, type Selector } from "../../model/selector.ts";
import { readOverrides, readPlacement } from "./read_fleet.ts";
import { readOvercommit } from "./read_overcommit.ts";
import {
  readAmount,
  readAmounts,
  readDeadline,
  readEach,
  readFlag,
  readKey,
  readResources,
  readSelector,
  readWaiver,
  reportInvalid,
} from "./read_values.ts";
import type {
  WrittenAmounts,
  WrittenDeclaration,
  WrittenDraw,
  WrittenMember,
  WrittenProfile,
  WrittenScalar,
  WrittenSelector,
  WrittenTenant,
} from "../schema/written.ts";

export function readProfile(named: Named, spec: WrittenProfile, fields: Place, findings: Finding[]): Profile {
  const read = (written: WrittenProfile, at: Place): Profile => readLimits(named, written, at, findings);
  return { ...read(spec, fields), overrides: readOverrides(spec.overrides, fields, read, findings) };
}

function readLimits({ name, place }: Named, spec: WrittenProfile, fields: Place, findings: Finding[]): Profile {
  return {
    name,
    place,
    budget: readAmounts(spec.budget, fields, "budget", findings),
    ceiling: readAmounts(spec.ceiling, fields, "ceiling", findings),
    defaults: spec.defaults && readDefaults(spec.defaults, fields.at("defaults"), findings),
  };
}

export function readTenant(
  named: Named,
  document: WrittenDeclaration<WrittenTenant>,
  fields: Place,
  findings: Finding[],
): Tenant {
  const { metadata, spec = {} } = document;
  // An override has no parent of its own, but only a root may have some fields.
  const readOverride = (entry: WrittenTenant, at: Place): Tenant =>
    readTenant(named, { metadata, spec: { ...entry, parent: spec.parent } }, at, findings);
  return Object.assign(readMember(named, spec, fields, findings), {
    labels: asLabels(metadata.labels),
    annotations: asLabels(metadata.annotations),
    parent: referenceAt(spec.parent, fields, "parent"),
    sharing: spec.sharing,
    ratios: spec.ratios && readRatios(spec.ratios, fields.at("ratios"), findings),
    overcommit: readOvercommit(spec, fields, findings),
    namespaceProfile: referenceAt(spec.namespaceProfile, fields, "namespaceProfile"),
    namespaces: readEach(spec.namespaces, fields, "namespaces", readNamespace, findings),
    selectors: readEach(spec.namespaceSelectors, fields, "namespaceSelectors", readNamespaceSelector, findings),
    owners: readEach(spec.owners, fields, "owners", readOwner, findings),
    checks: readEach(spec.checks, fields, "checks", reference, findings),
    capacity: readEach(spec.capacity, fields, "capacity", readDraw, findings),
    waivers: readEach(spec.waivers, fields, "waivers", readWaiver, findings),
    overrides: readOverrides(spec.overrides, fields, readOverride, findings),
    fleet: spec.fleet && readFleetTerms(spec.fleet, fields.at("fleet"), findings),
  });
}

function readFleetTerms(written: NonNullable<WrittenTenant["fleet"]>, fields: Place, findings: Finding[]): FleetTerms {
  return {
    budget: readAmounts(written.budget, fields, "budget", findings),
    grants: readEach(written.grants, fields, "grants", readGrant, findings),
    failover: readFlag(written.failover) ?? false,
  };
}

function readNamespace(
  entry: NonNullable<WrittenTenant["namespaces"]>[number],
  place: Place,
  findings: Finding[],
): Member {
  if (typeof entry !== "object") return readMember(reference(entry, place), {}, place, findings);
  const named = reference(entry.name, place.at("name"));
  const read = (written: WrittenMember, at: Place): Member => readMember(named, written, at, findings);
  const member = read(entry, place);
  return entry.overrides ? { ...member, overrides: readOverrides(entry.overrides, place, read, findings) } : member;
}

function readMember(named: Named, spec: WrittenMember, fields: Place, findings: Finding[]): Member {
  const { quotaName, limitRangeName } = spec;
  // A list whose items are all commented out is null, and counts as absent.
  const formerQuotaNames = spec.formerQuotaNames ?? undefined;
  const scopedQuotaNames = spec.scopedQuotaNames && new Map(Object.entries(spec.scopedQuotaNames));
  if (quotaName !== undefined) checkQuotaName(quotaName, fields.at("quotaName"), findings);
  formerQuotaNames?.forEach((entry, i) =>
    checkQuotaName(entry.split("@")[0]!, fields.at("formerQuotaNames").at(i), findings)
  );
  scopedQuotaNames?.forEach((name, scope) => checkQuotaName(name, fields.at("scopedQuotaNames").at(scope), findings));
  const { name, place, budget, ceiling, defaults } = readLimits(named, spec, fields, findings);
  return {
    name,
    place,
    budget,
    ceiling,
    defaults,
    fields,
    clusters: readPlacement(spec.clusters, fields, findings),
    profile: referenceAt(spec.profile, fields, "profile"),
    weight: spec.weight === undefined ? undefined : Number(spec.weight),
    grants: readEach(spec.grants, fields, "grants", readGrant, findings),
    quotaName,
    formerQuotaNames,
    limitRangeName,
    scopedQuotaNames,
  };
}

function reference(name: WrittenScalar, place: Place): Reference {
  return { name: String(name), place };
}

function referenceAt(name: WrittenScalar | undefined, fields: Place, field: string): Reference | undefined {
  return name === undefined ? undefined : reference(name, fields.at(field));
}

/** Rejects several owners written as one. A single name may contain spaces, and an LDAP name also contains commas. */
function readOwner(owner: string, place: Place, findings: Finding[]): string | undefined {
  if (owner.includes("=") || !/,|\S\s+(@|- )/.test(owner)) return owner;
  const message = `${
    JSON.stringify(owner)
  } would be read as one owner, who could never approve: put each owner in its own list item`;
  return reportInvalid(place, message, findings);
}

function checkQuotaName(name: string, place: Place, findings: Finding[]): void {
  if (!name.endsWith(POOL_SUFFIX)) return;
  reportInvalid(
    place,
    `names that end in ${POOL_SUFFIX} are reserved for the watcher's quotas: choose another name`,
    findings,
  );
}

function readGrant(written: NonNullable<WrittenMember["grants"]>[number], place: Place, findings: Finding[]): Grant {
  const until = readDeadline(written, place, findings);
  return { add: readAmounts(written.add, place, "add", findings), until, reason: written.reason, place };
}

function readDefaults(written: NonNullable<WrittenProfile["defaults"]>, place: Place, findings: Finding[]): Defaults {
  const defaults = new Map<DefaultsField, Amounts>();
  for (const [field, values] of Object.entries(written) as [DefaultsField, WrittenAmounts][]) {
    const isClaim = field.startsWith("claim");
    const amounts = readResources(values, place.at(field), isClaim ? ["storage"] : CONTAINER_RESOURCES, findings);
    if (amounts.size === 0) continue;
    if (isClaim && !amounts.has("storage")) reportInvalid(place.at(field), `defaults.${field} needs storage`, findings);
    else defaults.set(field, amounts);
  }
  return defaults;
}

function readRatios(written: WrittenAmounts, place: Place, findings: Finding[]): Map<string, bigint> {
  const ratios = new Map<string, bigint>();
  for (const [name, { value, place: at }] of readResources(written, place, CONTAINER_RESOURCES, findings)) {
    if (value >= ONE) ratios.set(name, value);
    else {reportInvalid(
        at,
        "a ratio is limit ÷ request, so it must be 1 or more: with 10, the request is a tenth of the limit",
        findings,
      );}
  }
  return ratios;
}

function readNamespaceSelector(written: WrittenSelector, place: Place, findings: Finding[]): Selector | undefined {
  const selector = readSelector(written, place, findings);
  if (!isEmptySelector(selector)) return selector;
  return reportInvalid(
    place,
    "an empty selector would claim every namespace: give it matchLabels or matchExpressions",
    findings,
  );
}

function readDraw(written: WrittenDraw, place: Place, findings: Finding[]): CapacityDraw | undefined {
  const percent = readAmount(String(written.percent ?? 100).replace(/%$/, ""), place.at("percent"), findings);
  const resources = readEach(written.resources, place, "resources", (name, at) => {
    const key = readKey(name, at, findings);
    if (key === undefined || isMachineKey(key)) return key;
    return reportInvalid(
      at,
      `machines do not provide ${key}: name pods, or requests of CPU, memory or a device`,
      findings,
    );
  }, findings);
  if (percent === undefined) return undefined;
  return { class: String(written.class), percent: percent.value, ...(resources.length > 0 && { resources }), place };
}
