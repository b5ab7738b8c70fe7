/** Readers for the values that the schema cannot validate. Each reports the invalid parts and returns the rest. */
import { asLabels } from "../../text/value.ts";
import { LIMITS } from "../../limits.ts";
import { type Amount, type Amounts, type Deadline, NO_AMOUNTS, type Waiver } from "../../model/declarations.ts";
import { type Finding, finding } from "../../model/finding.ts";
import { canonicalKey, isGpuWithoutVendor, measureOf, mustBeWhole, whyRefused } from "../../model/key.ts";
import { isLabelValue, isQualifiedName } from "../../model/names.ts";
import type { Place } from "../../model/place.ts";
import { ONE, parseQuantity } from "../../model/quantity.ts";
import { whyValuesRefused } from "../../model/scope.ts";
import type { Selector } from "../../model/selector.ts";
import { didYouMean } from "../../model/spelling.ts";
import { parseTime } from "../../model/time.ts";
import type { WrittenAmounts, WrittenFlag, WrittenScalar, WrittenSelector, WrittenWaiver } from "../schema/written.ts";

const NONE: readonly never[] = [];

/**
 * Reads each item of a list. It skips the holes that validation left, and the items for which `read` returns undefined.
 */
export function readEach<Item, Result>(
  items: readonly Item[] | undefined,
  parent: Place,
  field: string,
  read: (item: Item, place: Place, findings: Finding[]) => Result | undefined,
  findings: Finding[],
): readonly Result[] {
  if (items === undefined) return NONE;
  const place = parent.at(field);
  return compact(items.map((item, i) => read(item, place.at(i), findings)));
}

/**
 * Removes holes and undefined items. If there are none, it returns the same array, because a filtered copy would
 * reserve room for 16 items.
 */
function compact<Item>(items: readonly (Item | undefined)[]): readonly Item[] {
  return items.includes(undefined) ? items.filter((item) => item !== undefined) : items as Item[];
}

export function readFlag(written: WrittenFlag | undefined): boolean | undefined {
  return written === undefined ? undefined : /true/i.test(String(written));
}

export function reportInvalid(place: Place, message: string, findings: Finding[]): undefined {
  findings.push(finding("invalid", place, message));
}

export function readAmount(written: WrittenScalar, place: Place, findings: Finding[]): Amount | undefined {
  const quantity = parseQuantity(String(written));
  if (typeof quantity === "string") return reportInvalid(place, quantity, findings);
  return { value: quantity.value, text: quantity.text, place };
}

export function readKey(written: string, place: Place, findings: Finding[]): string | undefined {
  const key = canonicalKey(written);
  const reason = whyRefused(key);
  return reason === "" ? key : reportInvalid(place.key, reason, findings);
}

/** Amounts by ResourceQuota key. */
export function readAmounts(
  written: WrittenAmounts | undefined,
  parent: Place,
  field: string,
  findings: Finding[],
): Amounts {
  if (written === undefined) return NO_AMOUNTS;
  const amounts = new Map<string, Amount>();
  const mapping = parent.at(field);
  for (const name in written) {
    const place = mapping.at(name);
    const key = readKey(name, place, findings);
    const amount = readAmount(written[name]!, place, findings);
    if (key === undefined || amount === undefined) continue;
    if (amounts.has(key)) reportSecondSpelling(amounts.get(key)!.place, place, findings);
    else if (amount.value % ONE !== 0n && mustBeWhole(key)) {
      reportInvalid(place, `${key} must be a whole number, not ${written[name]}`, findings);
    } else if (
      typeof written[name] === "string" && /^[1-9]\d{0,2}\.000$/.test(written[name]) && measureOf(key) === "count"
    ) {
      const [few, many] = [amount.text, `${amount.text}000`];
      reportInvalid(
        place,
        `${written[name]} would be read as ${few}, not ${many}: write whichever of the two you mean`,
        findings,
      );
    } else amounts.set(key, amount);
  }
  return amounts;
}

/**
 * Reads amounts keyed as in containers and Nodes, such as `cpu`. A key must be in `plain`, or name huge pages or a
 * device.
 */
export function readResources(
  written: WrittenAmounts,
  mapping: Place,
  plain: readonly string[],
  findings: Finding[],
): Amounts {
  const amounts = new Map<string, Amount>();
  const entries = Object.entries(written);
  if (entries.length > LIMITS.resources) {
    return reportInvalid(mapping, `at most ${LIMITS.resources} resources may be listed here`, findings) ?? amounts;
  }
  for (const [name, value] of entries) {
    const place = mapping.at(name);
    const amount = readAmount(value, place, findings);
    const bare = name.replace(/^(requests|limits)\./, "");
    if (!plain.includes(name) && !(name === bare && isQualifiedName(name) && /\/|^hugepages-/.test(name))) {
      const hint = isGpuWithoutVendor(bare)
        ? "; name the vendor, as in nvidia.com/gpu"
        : didYouMean(bare, plain) || `; use ${plain.join(", ")} or a device such as nvidia.com/gpu`;
      reportInvalid(place.key, `${JSON.stringify(name)} is not a resource that may be listed here${hint}`, findings);
    } else if (amount !== undefined) amounts.set(name, amount);
  }
  return amounts;
}

/** The `until` of a grant or a waiver. */
export function readDeadline(
  { until: text, reason = "" }: { readonly until?: string; readonly reason?: string },
  parent: Place,
  findings: Finding[],
): Deadline | undefined {
  if (text === undefined) {
    if (!/\buntil: *["']?\d{4}-\d\d-\d\d/.test(reason)) return undefined;
    return reportInvalid(
      parent.at("reason"),
      "until is read as part of the reason, so this never expires: indent until to the same level as reason",
      findings,
    );
  }
  const place = parent.at("until");
  const time = parseTime(text, "end");
  if (time !== undefined) return { text, time, place };
  return reportInvalid(
    place,
    `${JSON.stringify(text)} is not a date: write it like 2027-01-31 or 2027-01-31T18:00:00Z`,
    findings,
  );
}

export function readWaiver(written: WrittenWaiver, place: Place, findings: Finding[]): Waiver | undefined {
  const { code, namespace, resource, reason } = written;
  const before = findings.length;
  const [, misplacedField] = /\b(namespace|resource): \S+\s*$/.exec(reason.slice(-400)) ?? [];
  if (misplacedField !== undefined && !(misplacedField in written)) {
    reportInvalid(
      place.at("reason"),
      `${misplacedField} is read as part of the reason, so it does not narrow the waiver: indent it to the same level as reason`,
      findings,
    );
  }
  const waiver = {
    code,
    namespace: namespace?.toString(),
    resource: resource === undefined ? undefined : readKey(resource, place.at("resource"), findings),
    until: readDeadline(written, place, findings),
    reason,
    place,
  };
  return findings.length === before ? waiver : undefined;
}

export function readSelector(written: WrittenSelector, place: Place, findings: Finding[]): Selector {
  const check = (key: string, values: readonly string[], at: Place): void => {
    const bad = values.find((value) => !isLabelValue(value));
    if (!isQualifiedName(key)) reportInvalid(at.key, `${JSON.stringify(key)} cannot be the key of a label`, findings);
    else if (bad !== undefined) reportInvalid(at, `${JSON.stringify(bad)} cannot be the value of a label`, findings);
  };
  const matchLabels = asLabels(written.matchLabels);
  for (const [key, value] of Object.entries(matchLabels)) check(key, [value], place.at("matchLabels").at(key));
  const matchExpressions = readEach(written.matchExpressions, place, "matchExpressions", (term, at) => {
    const values = term.values?.flat().map(String);
    check(term.key, values ?? [], at);
    const reason = whyValuesRefused(term.operator, values);
    if (reason !== undefined) reportInvalid(at.at("operator"), reason, findings);
    return { key: term.key, operator: term.operator, ...(values?.length && { values }) };
  }, findings);
  return {
    ...(Object.keys(matchLabels).length > 0 && { matchLabels }),
    ...(matchExpressions.length > 0 && { matchExpressions }),
  };
}

/** `first` and `second` are entries of one mapping whose names mean the same key, such as cpu and requests.cpu. */
export function reportSecondSpelling(first: Place, second: Place, findings: Finding[]): void {
  const [one, other] = [first, second].map(({ path }) => path.at(-1));
  reportInvalid(second.key, `"${one}" and "${other}" are two spellings of one key: remove one of the two`, findings);
}
