/** Says why a pool quota is too small, as far as what could be read shows it. */
import { amountText } from "../fit/message.ts";
import type { Quota } from "../kube/objects.ts";
import { amountsOf } from "../model/charge.ts";
import { resourceOf, scopeOf } from "../model/key.ts";
import { byText } from "../model/order.ts";
import { toScope } from "../model/scope.ts";
import { listOf } from "../text/wording.ts";
import { loanOf } from "../watcher/pools/marks.ts";
import { stateOf } from "../watcher/pools/quota_state.ts";
import type { Blocker, Problem } from "./problem.ts";
import type { LivePool } from "./read_pool.ts";
import type { NamespaceView } from "./namespace_view.ts";

/** `problem` has the cause `pool`. */
export function withPoolCause(problem: Problem, pool: LivePool, view: NamespaceView): Problem {
  const quota = view.quota(problem.quota)!;
  const { leased, lenders } = loanOf(quota);
  const figures = problem.blockers!.flatMap((blocker) => availableFor(blocker, pool) ?? []);
  const [short, silence] = [figures.filter((each) => each.isShort), silenceOf(pool, view.live.now)];
  const facts = [
    ...stateOf(quota, undefined).sealed ? [`the watcher has sealed ${problem.quota} while it changes its amount`] : [],
    ...problem.blockers!.flatMap((blocker) => neighboursOf(blocker, quota, pool) ?? []),
    ...(pool.tenant?.status?.conditions ?? [])
      .filter(({ type, status }) => type === "Ready" ? status !== "True" : HINDRANCES.includes(type))
      .map(({ type, status, message }) => `the Tenant has the condition ${type}=${status}: ${message}`),
  ];
  const answer = (cause: Problem["cause"], reasons: string[], wayOut?: string): Problem => ({
    ...problem,
    cause,
    lines: [...problem.lines, ...reasons, ...facts],
    waysOut: [...wayOut ? [wayOut] : [], ...problem.waysOut ?? []],
  });
  // Only the watcher writes a Tenant's status, so its figures are out of date too.
  if (silence !== undefined) {
    const reason = `the watcher is down, so nothing raises ${problem.quota}: ${silence}`;
    return answer("watcher-down", [reason], "have the watcher started again");
  }
  if (short.length > 0) {
    const reason = `the pool of ${lenders.at(-1)} is drained: its Tenant reports ${
      listOf(short.map(({ text }) => text))
    }`;
    return answer("pool-drained", [reason], "wait until a neighbour gives some back");
  }
  const suspects = [
    ...figures.length === 0 ? ["neighbours have drained the pool"] : [],
    ...pool.lock === undefined ? ["the watcher is down"] : [],
  ];
  const promise = `the watcher raises ${leased ? "a lease" : "this quota"} within seconds while the pool has room`;
  return answer("pool", [
    ...figures.map(({ text }) => `the Tenant reports ${text}`),
    suspects.length > 0
      ? `${promise}; if this lasts, probably ${suspects.join(" or ")}, which could not be checked`
      : `${promise}; if this lasts, see the watcher's log, and whether it runs with --status-only`,
  ]);
}

/** Conditions that exist only while they keep a pool quota from rising. */
const HINDRANCES = ["PoolsHeld", "Handover", "Overfull"];

/** Returns undefined unless the Lease shows that no watcher leads. */
function silenceOf({ lock }: LivePool, now: number): string | undefined {
  if (lock === undefined) return undefined;
  const { holderIdentity, renewTime = "", leaseDurationSeconds = 0 } = lock.spec ?? {};
  if (!holderIdentity) return "nobody holds its Lease";
  const hasExpired = now > Date.parse(renewTime) + leaseDurationSeconds * 1000;
  return hasExpired ? `its Lease was last renewed at ${renewTime.replace(/\.\d+/, "")}` : undefined;
}

/** A tenant's `available` already allows for every limit above it. */
function availableFor(blocker: Blocker, { tenant }: LivePool): { text: string; isShort: boolean } | undefined {
  const { limit: { resource, scope }, bound, requested } = blocker;
  const [key, { available } = {}] =
    Object.entries(tenant?.status?.resources ?? {}).find(([each]) =>
      resourceOf(each) === resource &&
      (scope.signature === "" ? scopeOf(each) === undefined : bound.quota.includes(scopeOf(each) ?? "/"))
    ) ?? [];
  if (available === undefined) return undefined;
  const amount = amountsOf({ available }).get("available") ?? 0n;
  return { text: `${available} ${key} available`, isShort: amount < requested };
}

function neighboursOf(
  { limit: { resource, scope } }: Blocker,
  own: Quota,
  { quotas = [] }: LivePool,
): string | undefined {
  const neighbours = quotas
    .filter(({ metadata, spec = {} }) =>
      metadata.namespace !== own.metadata.namespace && toScope(spec).signature === scope.signature
    )
    .map(({ metadata, status }) => ({ name: metadata.namespace!, used: amountsOf(status?.used).get(resource) ?? 0n }))
    .filter(({ used }) => used > 0n).sort((a, b) => Number(b.used - a.used) || byText(a.name, b.name));
  const terms = neighbours.map(({ name, used }) => `${name} uses ${amountText(resource, used)}`);
  return terms.length === 0 ? undefined : `of the pool's ${resource}, ${listOf(terms)}`;
}
