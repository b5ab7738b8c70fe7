/** Reads the API server's words for a refusal by a quota or a LimitRange. */
import { amountsOf, type ResourceAmounts } from "../model/charge.ts";
import { canonicalKey } from "../model/key.ts";
import { parseQuotaError } from "../watcher/pools/refusal_signals.ts";

export type AdmissionError =
  | { readonly type: "exceeded"; readonly quota: string; readonly requested: ResourceAmounts }
  | { readonly type: "unset"; readonly quota: string; readonly keys: readonly string[]; readonly containers: string[] }
  | { readonly type: "uncounted"; readonly quota: string }
  /** The API server is configured to admit some pods only where a quota covers them. */
  | { readonly type: "uncovered" }
  | BrokenBound;

export interface BrokenBound {
  readonly type: "bound";
  /** As a LimitRange names them, such as `Container`, `max` and `cpu`. */
  readonly entry: string;
  readonly field: string;
  readonly resource: string;
  /** Older servers do not say which default limit a request exceeds. */
  readonly amount?: string;
}

const AMOUNT = String.raw`(?<amount>[\d.]*\d\w*)`;
const BOUNDS: Readonly<Record<string, RegExp>> = {
  min: new RegExp(String.raw`minimum (?<resource>\S+) usage per (?<entry>\w+) is ${AMOUNT}`),
  max: new RegExp(String.raw`maximum (?<resource>\S+) usage per (?<entry>\w+) is ${AMOUNT}`),
  maxLimitRequestRatio: new RegExp(
    String.raw`(?<resource>[\w./-]+) max limit to request ratio per (?<entry>\w+) is ${AMOUNT}`,
  ),
  // The template passed this same validation, so the limit is a LimitRange's default.
  default: new RegExp(String.raw`must be less than or equal to (?<resource>\S+) limit(?: of ${AMOUNT})?`),
};

/** Returns undefined for anything else. That includes a webhook or a policy that uses the same words. */
export function parseAdmissionError(message: string): AdmissionError | undefined {
  if (/admission webhook "|ValidatingAdmissionPolicy '/.test(message)) return undefined;
  if (/insufficient quota to (consume|match)/.test(message)) return { type: "uncovered" };
  const { quota, requested = {} } = parseQuotaError(message) ?? {};
  if (quota !== undefined) {
    if (message.includes("status unknown for quota: ")) return { type: "uncounted", quota };
    if (message.includes("exceeded quota: ")) {
      const amounts = [...amountsOf(requested)].map(([key, amount]) => [canonicalKey(key), amount] as const);
      return { type: "exceeded", quota, requested: new Map(amounts) };
    }
    const terms = /failed quota: \S+ must specify (.+)/.exec(message)?.[1]?.split("; ").map((each) =>
      each.split(" for: ")
    );
    if (terms !== undefined) {
      const keys = terms.flatMap(([names]) => names!.split(",").map(canonicalKey));
      return {
        type: "unset",
        quota,
        keys,
        containers: [...new Set(terms.flatMap(([, names]) => names?.split(",") ?? []))],
      };
    }
  }
  for (const [field, pattern] of Object.entries(BOUNDS)) {
    const { resource, entry = "Container", amount } = pattern.exec(message)?.groups ?? {};
    if (resource !== undefined) return { type: "bound", entry, field, resource, amount };
  }
  return undefined;
}
