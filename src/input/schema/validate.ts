import type { ErrorObject } from "ajv";
import { asMapping } from "../../text/value.ts";
import { type Finding, finding } from "../../model/finding.ts";
import type { Place, Step } from "../../model/place.ts";
import * as VALIDATORS from "./compiled/validators.js";
import { isIgnorable, schemaErrorMessage, type Violation } from "./error_messages.ts";
import type { Kind } from "../../model/kinds.ts";
import { fileSchema } from "./file_schema.ts";
import type { Schema } from "./schema.ts";

/** The most errors that are reported for one document. */
const MAX_ERRORS = 100;

/**
 * Validates a document against its schema, and reports every violation. Returns the document without its invalid parts,
 * so that the rest can still be checked. An item that is dropped from a list leaves a hole. Returns undefined if a
 * required part was dropped, or there are too many errors.
 */
export function validate(subject: Kind | "Settings", value: unknown, place: Place, findings: Finding[]): unknown {
  const validator = VALIDATORS[subject];
  if (validator(value)) return value;
  const schema = fileSchema(subject);
  const root = { value: copyOf(value) };
  const errors = new Map<string, Finding>();
  for (const error of validator.errors ?? []) {
    const violation = violationOf(error, schema, value);
    const { path, keyword } = violation;
    if (!isIgnorable(violation)) {
      if (errors.size >= MAX_ERRORS) break;
      const at = path.reduce((parent: Place, step) => parent.at(step), place);
      const message = schemaErrorMessage(violation);
      errors.set(path.join("/"), finding("invalid", keyword === "additionalProperties" ? at.key : at, message));
    }
    drop(root, ["value", ...pathToDrop(path, schema)]);
  }
  findings.push(...errors.values());
  return errors.size >= MAX_ERRORS ? undefined : root.value;
}

/** Turns one of ajv's errors into the path, the value and the schema that it is about. */
export function violationOf(
  { instancePath, keyword, params }: ErrorObject,
  root: Schema,
  document: unknown,
): Violation {
  const names = instancePath.split("/").slice(1).map((name) => name.replaceAll("~1", "/").replaceAll("~0", "~"));
  const field: string | undefined = params.additionalProperty ?? params.missingProperty;
  const path: Step[] = [];
  let [schema, value] = [root, document];
  for (const name of names) {
    path.push(Array.isArray(value) ? Number(name) : name);
    schema = schemaAt(schema, path.at(-1)!)!;
    value = (value as Record<string, unknown>)[name];
  }
  if (field === undefined) return { keyword, path, schema, value, root };
  return { keyword, path: [...path, field], schema, value: asMapping(value)[field], root };
}

function schemaAt({ items, properties, additionalProperties }: Schema, step: Step): Schema | undefined {
  if (typeof step === "number") return items;
  if (properties !== undefined) return Object.hasOwn(properties, step) ? properties[step] : undefined;
  return typeof additionalProperties === "object" ? additionalProperties : undefined;
}

/** The path to drop. If the invalid field is required, the mapping around it must be dropped too, and so on upward. */
function pathToDrop(path: readonly Step[], root: Schema): readonly Step[] {
  const schemas = [root];
  for (const step of path.slice(0, -1)) schemas.push(schemaAt(schemas.at(-1)!, step)!);
  let length = path.length;
  while (length > 0 && schemas[length - 1]!.required?.includes(String(path[length - 1]))) length--;
  return path.slice(0, length);
}

function drop(value: unknown, [step, ...rest]: readonly Step[]): void {
  if (typeof value !== "object" || value === null || !Object.hasOwn(value, step!)) return;
  if (rest.length === 0) Reflect.deleteProperty(value, step!);
  else drop(Reflect.get(value, step!), rest);
}

/** YAML aliases share one value between several places, so invalid parts are dropped from a deep copy. */
function copyOf(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copyOf(part)]));
}
