/**
 * Writes values into templates. Kubernetes reads YAML 1.1, in which `no`, `on`, `1e3` and `0x1f` are not text, so only
 * what starts with a letter and is no such word stays bare. Every quantity starts with a digit, and so is quoted.
 */
import { memoize } from "../model/memoize.ts";
import { byText } from "../model/order.ts";

const BARE = /^[A-Za-z][-\w./]*$/;
const RETYPED = /^(y|n|yes|no|on|off|true|false|null|e\d+)$/i;

/** JSON's strings are YAML's, apart from the characters that YAML 1.1 takes for line breaks or forbids. */
export function quoted(value: unknown): string {
  return JSON.stringify(String(value ?? "")).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const scalar = memoize((text: string): string => BARE.test(text) && !RETYPED.test(text) ? text : quoted(text));

/** A value on one line. Text is quoted only where it must be. */
export function inline(value: unknown): string {
  if (typeof value === "string") return scalar(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value !== "object" || value === null) return String(value ?? null);
  return `{${keysOf(value).map((key) => `${inline(key)}: ${inline(Reflect.get(value, key))}`).join(", ")}}`;
}

/** A mapping or a list on lines of its own, indented, with its keys sorted. */
export function block(value: unknown, indent: number): string {
  const margin = " ".repeat(indent);
  if (!isFilled(value)) return margin + inline(value);
  if (Array.isArray(value)) return value.map((item) => `${margin}- ${block(item, indent + 2).trimStart()}`).join("\n");
  let text = "";
  for (const key of keysOf(value)) {
    const part = (value as Record<string, unknown>)[key];
    text += `${text && "\n"}${margin}${scalar(key)}:${
      isFilled(part) ? `\n${block(part, indent + 2)}` : ` ${inline(part)}`
    }`;
  }
  return text;
}

function isFilled(value: unknown): value is object {
  if (typeof value === "object") { for (const _ in value) return true; }
  return false;
}

/** Most mappings are built in order, and sorting is dear. */
function keysOf(value: object): string[] {
  const keys = Object.keys(value).filter((key) => (value as Record<string, unknown>)[key] !== undefined);
  return keys.every((key, i) => i === 0 || keys[i - 1]! < key) ? keys : keys.sort(byText);
}
