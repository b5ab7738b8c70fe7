/** The smallest limits that let in everything that is refused for want of room. */
import { isFailing, judgeNamespace } from "../fit/judge_namespace.ts";
import type { QuotaLimit } from "../fit/rules.ts";
import { type Raise, raisesFor } from "../fit/ways_out.ts";
import { max } from "../model/limit.ts";
import { usageKey } from "../model/scope.ts";
import type { Problem } from "./problem.ts";
import type { NamespaceView } from "./namespace_view.ts";

export interface LiveRaise extends Raise {
  /** With this, the next rollout of those workloads finishes too. At least `to`. */
  readonly toRollOut: bigint;
}

export function liveRaisesFor(problems: readonly Problem[], { limits }: NamespaceView): LiveRaise[] {
  // No declaration helps while the watcher is down.
  const short = problems.filter(({ blockers, cause }) => blockers !== undefined && cause !== "watcher-down");
  const judged = short.flatMap(({ judgement }) => judgement && isFailing(judgement) ? judgement : []);
  const toRun = raisesFor(judgeNamespace(
    judged.map(({ verdict, needs: { demand } }) => verdict === "refused" ? { ...demand, strategy: undefined } : demand),
    limits,
  ));
  const toRoll = raisesFor(judgeNamespace(judged.map(({ needs }) => needs.demand), limits));
  return limits.flatMap((limit) => {
    const isAbout = (other: { readonly limit: QuotaLimit }): boolean => idOf(other.limit) === idOf(limit);
    // Of anything that the arithmetic of workloads does not explain, only the next object is known.
    const more = short.filter(({ judgement }) => !judged.includes(judgement!))
      .flatMap(({ blockers }) => blockers!.filter(isAbout)).reduce((sum, { requested }) => sum + requested, 0n);
    const run = toRun.find(isAbout)?.to;
    if (run === undefined && more === 0n) return [];
    const to = (run ?? limit.used ?? 0n) + more;
    const roll = (toRoll.find(isAbout)?.to ?? 0n) + more;
    // The watcher moves a pool quota by itself, so that needs a raise only where it is what refuses.
    const isPoolShort = short.some(({ blockers }) => blockers!.some((each) => isAbout(each) && each.bound.pool));
    const [first, ...rest] = limit.bounds.filter(({ pool, amount }) => amount < to && (isPoolShort || !pool));
    return first ? { limit: { ...limit, bounds: [first, ...rest] }, to, toRollOut: max(to, roll) } : [];
  });
}

function idOf({ resource, scope }: QuotaLimit): string {
  return usageKey(resource, scope);
}
