import { asMapping, asText } from "../../text/value.ts";
import type { CapacityClass, Check, Profile, QuotaScope, Tenant } from "../../model/declarations.ts";
import type { Finding } from "../../model/finding.ts";
import type { Place } from "../../model/place.ts";
import type { Kind } from "../../model/kinds.ts";
import { readCheck, readClass, readScope } from "./read_policy.ts";
import { readProfile, readTenant } from "./read_tenant.ts";
import { recognise } from "./recognise.ts";
import { validate } from "../schema/validate.ts";
import type { WrittenDeclaration, WrittenSpecs } from "../schema/written.ts";

/** One validated document, converted to the model's type for its kind. */
export type Declaration =
  | { readonly kind: "Tenant"; readonly declared: Tenant }
  | { readonly kind: "Profile"; readonly declared: Profile }
  | { readonly kind: "QuotaScope"; readonly declared: QuotaScope }
  | { readonly kind: "Check"; readonly declared: Check }
  | { readonly kind: "CapacityClass"; readonly declared: CapacityClass };

/**
 * Validates one document, from a file or from a cluster, and adds its errors to `findings`. Returns the parts that are
 * valid. Returns undefined for a document of another API group, or one without a name.
 */
export function readDeclaration(value: unknown, place: Place, findings: Finding[]): Declaration | undefined {
  const kind = recognise(value, place);
  if (typeof kind !== "string") {
    if (kind !== undefined) findings.push(kind);
    return undefined;
  }
  const before = findings.length;
  const valid = validate(kind, value, place, findings);
  const declaration = valid === undefined ? undefined : readValid(kind, valid, place, findings);
  if (kind === "Tenant" && findings.length > before) {
    const tenant = asText(asMapping(asMapping(value).metadata).name);
    for (let i = before; i < findings.length; i++) findings[i] = { ...findings[i]!, tenant };
  }
  return declaration;
}

/** `document` has passed the schema of `kind`, so its spec is of that kind's shape. */
function readValid(kind: Kind, document: unknown, place: Place, findings: Finding[]): Declaration {
  const written = document as WrittenDeclaration<WrittenSpecs[Kind]>;
  const named = { name: String(written.metadata.name), place: place.at("metadata").at("name") };
  const spec = (written.spec ?? {}) as never;
  const fields = place.at("spec");
  switch (kind) {
    case "Tenant":
      return { kind, declared: readTenant(named, written as WrittenDeclaration<never>, fields, findings) };
    case "Profile":
      return { kind, declared: readProfile(named, spec, fields, findings) };
    case "QuotaScope":
      return { kind, declared: readScope(named, spec, fields, findings) };
    case "Check":
      return { kind, declared: readCheck(named, spec, fields, findings) };
    case "CapacityClass":
      return { kind, declared: readClass(named, spec, fields, findings) };
  }
}
