import { roomBefore } from "../gate/shortfall/room_before.ts";
import type { Verdict } from "../gate/judge.ts";
import type { Account } from "../model/account.ts";
import type { Finding } from "../model/finding.ts";
import type { Limit } from "../model/limit.ts";
import type { Node } from "../model/tree.ts";
import { PeakFloor } from "./peak_floor.ts";
import type { TrialCounter } from "./trial_counter.ts";
import { type PeakTerms, type Reallocation, ReallocationSearch } from "./reallocation_search.ts";

/**
 * The candidates for fixing a budget error. They let the namespaces in need roll out what they could in the base.
 * Without a base that is not known, so those that let them roll out everything come first. With a history, those that
 * leave every limit its peak plus `headroom` come first, and then those that leave it its peak.
 */
export function* reallocationsFor(
  verdict: Verdict,
  error: Finding,
  account: Account,
  trials: TrialCounter,
  headroom: number,
): Generator<Reallocation> {
  const { comparison } = verdict;
  const [ample, bare] = [PeakFloor.of(verdict, headroom), PeakFloor.of(verdict, 0)];
  const allTerms: PeakTerms[] = bare === undefined
    ? [{}]
    : [{ keep: ample, reach: ample }, { keep: ample, reach: bare }, { keep: bare, reach: bare }];
  const rooms: ((node: Node) => Limit)[] = comparison !== undefined
    ? [(node) => roomBefore(account, node, comparison)]
    : [...account.usage?.runningIn === undefined ? [] : [() => null], () => 0n];
  const reverts: Generator<Reallocation>[] = [];
  for (const roomToRestore of rooms) {
    for (const terms of allTerms) {
      const search = new ReallocationSearch(verdict, error, account, trials, roomToRestore, terms);
      yield* search.candidates();
      if (roomToRestore === rooms.at(-1)) reverts.push(search.reverts());
    }
  }
  for (const each of reverts) yield* each;
}
