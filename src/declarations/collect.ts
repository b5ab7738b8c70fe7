import type { Check, Declarations, Named } from "../model/declared.ts";
import { type Finding, finding } from "../model/finding.ts";
import type { Kind } from "./kinds.ts";
import type { Declaration } from "./read_declaration.ts";

/** Files declarations by kind and name. Of two with one name the first stays; a built-in gives way to either. */
export function collectDeclarations(
  declarations: Iterable<Declaration>,
  findings: Finding[],
  builtIn: Iterable<Declaration> = [],
): Declarations {
  const all: Declarations = {
    tenants: new Map(),
    profiles: new Map(),
    scopes: new Map(),
    checks: new Map(),
    classes: new Map(),
  };
  const byKind = {
    Tenant: all.tenants,
    Profile: all.profiles,
    QuotaScope: all.scopes,
    Check: all.checks,
    CapacityClass: all.classes,
  } as Record<Kind, unknown> as Record<Kind, Map<string, Named>>;

  for (const { kind, declared } of declarations) {
    const { name, place } = declared;
    const first = byKind[kind].get(name);
    if (first === undefined) byKind[kind].set(name, declared);
    else {
      const message = `a ${kind} named ${name} is already declared, at ${first.place}\nrename or remove one of the two`;
      findings.push(finding("duplicate", place, message, kind === "Tenant" ? { tenant: name } : {}));
    }
  }
  for (const { kind, declared } of builtIn) {
    const own = kind === "Check" ? all.checks.get(declared.name) : undefined;
    if (kind === "Check" && own !== undefined) byKind[kind].set(declared.name, tuned(declared, own));
    else if (!byKind[kind].has(declared.name)) byKind[kind].set(declared.name, declared);
  }
  return all;
}

/** A Check that has nothing but params keeps the rules of the built-in one that it replaces. */
function tuned(builtIn: Check, own: Check): Check {
  if (own.rules.length > 0 || own.controllerName !== undefined || Object.keys(own.params).length === 0) return own;
  return { ...own, rules: builtIn.rules, params: { ...builtIn.params, ...own.params } };
}
