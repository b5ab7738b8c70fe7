/** The `prices` of allot.yaml. */
import type { Declarations } from "../model/declarations.ts";
import { type Finding, finding } from "../model/finding.ts";
import { asRequest, resourceOf, scopeOf, whyUnenforced } from "../model/key.ts";
import { PRICE_DECIMALS } from "../model/money.ts";
import { byText } from "../model/order.ts";
import type { Place } from "../model/place.ts";
import type { Price, Prices } from "../model/prices.ts";
import { hintAmong } from "../model/spelling.ts";
import { readKey, reportInvalid, reportSecondSpelling } from "./declarations/read_values.ts";
import type { WrittenPrices } from "./schema/written.ts";

const PRICE = new RegExp(`^(?=\\.?\\d)(\\d{0,15})(?:\\.(\\d{0,${PRICE_DECIMALS}})0*)?$`);

/** A cluster's prices replace those in `common`, key by key. */
export function readPrices(
  written: WrittenPrices | undefined,
  place: Place,
  findings: Finding[],
  common?: Prices,
): Prices | undefined {
  if (written === undefined) return undefined;
  const own = new Map<string, Price>();
  for (const [name, value] of Object.entries(written.monthly ?? {})) {
    const at = place.at("monthly").at(name);
    const [key, price] = [readPricedKey(name, at, findings), readPrice(String(value), at, findings)];
    if (key === undefined || price === undefined) continue;
    if (own.has(key)) reportSecondSpelling(own.get(key)!.place, at, findings);
    else own.set(key, price);
  }
  const monthly = new Map([...common?.monthly ?? [], ...own].sort(([a], [b]) => byText(a, b)));
  reportPaidTwice(monthly, own, findings);
  const currency = written.currency ?? common?.currency;
  if (currency === undefined) {
    return reportInvalid(place.key, "prices need a currency: add one, such as currency: USD", findings);
  }
  if (/^[A-Z]{3}$/.test(currency)) return { currency, monthly };
  const message = `${JSON.stringify(currency)} is not the code of a currency: write three capitals, such as USD or EUR`;
  return reportInvalid(place.at("currency"), message, findings);
}

function readPricedKey(name: string, place: Place, findings: Finding[]): string | undefined {
  const key = readKey(name, place, findings);
  const reason = key === undefined ? "" : whyUnenforced(resourceOf(key));
  return reason === "" ? key : reportInvalid(place.key, `Kubernetes never counts ${name}: ${reason}`, findings);
}

function readPrice(text: string, place: Place, findings: Finding[]): Price | undefined {
  const [matched, whole = "", fraction = ""] = PRICE.exec(text) ?? [];
  if (matched === undefined) {
    return reportInvalid(place, `${JSON.stringify(text)} is not a price: ${adviceOn(text)}`, findings);
  }
  const decimals = fraction.replace(/0+$/, "");
  return {
    value: BigInt(whole + fraction.padEnd(PRICE_DECIMALS, "0")),
    text: `${BigInt(whole)}${decimals && `.${decimals.padEnd(2, "0")}`}`,
    place,
  };
}

function adviceOn(text: string): string {
  if (text.startsWith("-")) return "a price must be 0 or more";
  if (/^[\d.]+,[\d,.]+$/.test(text)) return "write it without commas, as in 3.10 or 1800";
  if (/\p{Sc}|[A-Z]{3}/u.test(text)) return "write the number alone, and name the currency in prices.currency";
  return `write a number with at most ${PRICE_DECIMALS} decimals, such as 23 or 3.10, ` +
    "for a month of one core, one GiB or one object";
}

/** A container's limit includes its request. */
function reportPaidTwice(monthly: Prices["monthly"], own: Prices["monthly"], findings: Finding[]): void {
  const paid = [...monthly.keys()].filter((key) => monthly.get(key)!.value > 0n);
  for (const limit of paid.filter((key) => key.startsWith("limits."))) {
    const request = paid.find((key) => resourceOf(key) === asRequest(resourceOf(limit)));
    const price = request === undefined ? undefined : own.get(limit) ?? own.get(request);
    if (price === undefined) continue;
    const message =
      `${request} and ${limit} both have a price, so what a container requests would be paid for twice\n` +
      "remove one of the two, or set it to 0";
    reportInvalid(price.place.key, message, findings);
  }
}

/** The prices of scopes that no QuotaScope declares. */
export function unknownPricedScopes(all: readonly (Prices | undefined)[], { scopes }: Declarations): Finding[] {
  const keys = new Map(
    all.flatMap((prices) => [...prices?.monthly ?? []].map(([key, price]) => [price, key] as const)),
  );
  return [...keys].flatMap(([{ place }, key]) => {
    const name = scopeOf(key);
    if (name === undefined || scopes.has(name)) return [];
    return finding("unknown-reference", place.key, `no QuotaScope is named "${name}"${hintAmong(scopes, name)}`);
  });
}
