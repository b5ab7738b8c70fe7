/** Checks the cluster's own words against the quotas and LimitRanges as they are now. */
import { amountText } from "../fit/message.ts";
import type { Demand } from "../fit/demand.ts";
import { amountsOf } from "../model/charge.ts";
import { canonicalKey } from "../model/key.ts";
import { remainder } from "../model/limit.ts";
import { listOf } from "../text/wording.ts";
import { entriesOf } from "../usage/charges/bounds.ts";
import type { AdmissionError, BrokenBound } from "./admission_error.ts";
import { blockerOf } from "./live_demand.ts";
import type { Blocker, RootCause } from "./problem.ts";
import type { NamespaceView } from "./namespace_view.ts";

const ADDED = "its template does not show this, so look at what a webhook adds to its pods";

/** Returns undefined if the error is out of date. `demand` is present if the refused pod's template is known. */
export function diagnoseCurrentError(
  error: AdmissionError,
  view: NamespaceView,
  demand?: Demand,
): RootCause | undefined {
  if (error.type === "uncovered") {
    const lines = ["the cluster admits this only where a quota covers it, and none does here"];
    return { cause: "quota-required", lines, waysOut: ["leave out what the message names, or ask for such a quota"] };
  }
  if (error.type === "bound") {
    const limitRange = limitRangeWith(error, view);
    if (limitRange === undefined) return undefined;
    const lines = [`the LimitRange ${limitRange} refuses its ${error.resource}`, ...demand ? [ADDED] : []];
    return { cause: "limit-range", lines, limitRange, brokenBound: error };
  }
  const { quota } = error;
  const { hard = {}, used = {} } = view.quota(quota)?.status ?? {};
  if (error.type === "uncounted") {
    const keys = Object.keys(hard).filter((key) => used[key] === undefined);
    if (keys.length === 0) return undefined;
    const lines = [`the quota ${quota} has not counted ${listOf(keys)} yet, and refuses all of that until it has`];
    const waysOut = ["wait up to five minutes for a recount; after that, have kube-controller-manager checked"];
    return { cause: "quota-uncounted", lines, waysOut, quota, key: canonicalKey(keys[0]!) };
  }
  if (view.quota(quota) === undefined) {
    const doubt = "it has been deleted since, or it spans namespaces, as a ClusterResourceQuota of OpenShift does";
    const cause = error.type === "unset" ? "missing-requests" : "quota-full";
    return { cause, quota, lines: [`the quota ${quota} refused it, and is not in this namespace`, doubt] };
  }
  if (error.type === "exceeded") {
    const blockers = view.limits.flatMap((limit) => {
      const bound = limit.bounds.find((each) => each.quota === quota);
      return (bound && blockerOf(limit, bound, error.requested.get(limit.resource) ?? 0n)) ?? [];
    });
    return blockers.length === 0 ? undefined : tooLittleRoom(blockers, "what it tries to create");
  }
  const keys = error.keys.filter((key) => Object.keys(hard).some((each) => canonicalKey(each) === key));
  const { containers = [], initContainers = [] } = demand?.template ?? {};
  const others = error.containers.filter((name) => ![...containers, ...initContainers].some((c) => c.name === name));
  const isFilled = (key: string): boolean => view.observed.limitRanges.some(({ fills }) => fills.has(key));
  if (keys.every(isFilled) || (demand !== undefined && others.length === 0)) return undefined;
  return {
    cause: "missing-requests",
    lines: [`the quota ${quota} requires every container to set ${listOf(keys)}`, ...demand ? [ADDED] : []],
    waysOut: [`set ${listOf(keys)} of ${others.length > 0 ? `container ${listOf(others)}` : "every container"}`],
    quota,
    key: keys[0],
  };
}

/** `subject` is what the limits have no room for. */
export function tooLittleRoom(blockers: readonly Blocker[], subject: string): RootCause {
  const arithmetic = blockers.map(({ limit: { key, used = 0n }, bound: { quota, amount }, requested }) => {
    const [needed, left, allowed] = [requested, remainder(amount, used), amount].map((each) => amountText(key, each));
    return `it needs ${needed} more ${key}: the quota ${quota} allows ${allowed}, and has ${left} left`;
  });
  const { limit: { key }, bound: { quota, pool } } = blockers.find(({ bound }) => !bound.pool) ?? blockers[0]!;
  const lines = [`there is no room for ${subject}`, ...arithmetic];
  return { cause: pool === undefined ? "quota-full" : "pool", lines, key, quota, blockers };
}

/** The server does not name the LimitRange, so this looks for the one that has the bound. */
export function limitRangeWith(
  { entry, field, resource, amount }: BrokenBound,
  view: NamespaceView,
): string | undefined {
  const named = amount === undefined ? undefined : amountsOf({ amount }).get("amount");
  return view.observed.limitRanges.find((range) =>
    entriesOf(range, entry as "Container").some((fields) => {
      const value = amountsOf(fields[field as "max"]).get(resource);
      return value !== undefined && value === (named ?? value);
    })
  )?.name;
}
