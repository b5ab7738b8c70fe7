import { type Amount, type Amounts, NO_AMOUNTS } from "../../model/declarations.ts";
import type { Finding } from "../../model/finding.ts";
import { factorText } from "../../model/overcommit.ts";
import type { Place } from "../../model/place.ts";
import { ONE } from "../../model/quantity.ts";
import type { WrittenTenant } from "../schema/written.ts";
import { readAmount, readKey, reportInvalid, reportSecondSpelling } from "./read_values.ts";

/** Stricter than a quantity, which would round 1.0001 up and read 6k as 6000. */
const FACTOR = /^\d{1,9}(\.\d{1,3}0*)?$/;

/** A root's factors, by canonical key. */
export function readOvercommit({ overcommit, parent }: WrittenTenant, fields: Place, findings: Finding[]): Amounts {
  const entries = Object.entries(overcommit ?? {});
  if (entries.length === 0) return NO_AMOUNTS;
  const mapping = fields.at("overcommit");
  if (parent !== undefined) {
    const message = `only a root may overcommit, and this tenant has the parent ${parent}\n` +
      "move overcommit to the root; to let members share more than is reserved for them, give them ceilings";
    return reportInvalid(mapping.key, message, findings) ?? NO_AMOUNTS;
  }
  const factors = new Map<string, Amount>();
  for (const [name, written] of entries) {
    const place = mapping.at(name);
    const [key, factor] = [readKey(name, place, findings), readFactor(String(written), place, findings)];
    if (key === undefined || factor === undefined) continue;
    if (factors.has(key)) reportSecondSpelling(factors.get(key)!.place, place, findings);
    else factors.set(key, factor);
  }
  return factors;
}

function readFactor(text: string, place: Place, findings: Finding[]): Amount | undefined {
  if (!FACTOR.test(text)) {
    const message =
      `${JSON.stringify(text)} is not a factor: write a number of 1 or more with at most three decimals, ` +
      "such as 2 or 1.5";
    return reportInvalid(place, message, findings);
  }
  const value = readAmount(text, place, findings)?.value;
  if (value === undefined) return undefined;
  if (value >= ONE) return { value, text: factorText(value), place };
  const message = `an overcommit factor must be 1 or more, not ${text}\n` +
    "with 2, the root promises twice its budget; to promise less than it has, lower the budget";
  return reportInvalid(place, message, findings);
}
