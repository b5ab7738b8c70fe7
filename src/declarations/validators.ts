import { Ajv, type ValidateFunction } from "ajv";
import type { Kind } from "./kinds.ts";
import { documentSchema, type Schema, SETTINGS } from "./schema.ts";

export type Subject = Kind | "Settings";

export function schemaOf(subject: Subject): Schema {
  return subject === "Settings" ? SETTINGS : documentSchema(subject);
}

let ajv: Ajv | undefined;
const compiled = new Map<Subject, ValidateFunction>();

export function validatorFor(subject: Subject): ValidateFunction {
  ajv ??= new Ajv({ allErrors: true, strict: false, meta: false, validateSchema: false, messages: false });
  if (!compiled.has(subject)) compiled.set(subject, ajv.compile(schemaOf(subject)));
  return compiled.get(subject)!;
}
