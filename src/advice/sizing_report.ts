/** What `suggest` says about a history itself. It is printed as JSON, so its fields are public. */
import type { Account } from "../model/account.ts";
import { type Node, subjectOf } from "../model/tree.ts";
import {
  backTest,
  type BackTestWindow,
  DEFAULT_HEADROOM,
  MIN_DAYS,
  scoreOf,
  sizeFor,
  type SizingScore,
} from "../model/sizing.ts";
import { timelinesOf } from "../model/timeline.ts";
import type { DryRun } from "./dry_run.ts";
import { PeakFloor } from "./peak_floor.ts";
import { enforcedAccounts } from "./utilisation.ts";

export interface SizingReport {
  /** In a fleet, the cluster that the history is of. */
  readonly cluster?: string;
  /** In percent. */
  readonly headroom: number;
  /** The limits that were not looked at, because they have under seven days of history. */
  readonly leftOut: readonly { readonly tenant?: string; readonly namespace?: string; readonly resource: string }[];
  /** null if the history is too short to tell. */
  readonly backTest: BackTestJson | null;
}

export interface BackTestJson {
  readonly sizedOnDays: number;
  readonly triedOnDays: number;
  readonly limits: number;
  readonly breached: number;
  readonly resources: readonly (SizingScore & { readonly resource: string })[];
}

/** One for each cluster that has a history. */
export function sizingReports({ verdicts, whole }: DryRun, headroom: number = DEFAULT_HEADROOM): SizingReport[] {
  return verdicts.flatMap((verdict) => {
    const floor = PeakFloor.of(verdict, headroom);
    if (floor === undefined) return [];
    const accounts = enforcedAccounts(verdict);
    const leftOut = accounts.flatMap((account) =>
      account.tree.nodes.filter((node) => hasOwnLimit(account, node) && !floor.canSize(account, node))
        .map((node) => ({ ...subjectOf(node), resource: account.key }))
    );
    const cluster = whole.inputs.fleet && verdict.settings.cluster;
    return [{ cluster, headroom, leftOut, backTest: backTestOf(accounts, floor) }];
  });
}

/** A root's limit is the real capacity, which no rule sizes. */
function hasOwnLimit(account: Account, node: Node): boolean {
  return node.parent !== undefined && (node.kind === "namespace" ? account.bound(node) : account.cap(node)) !== null;
}

/** The last third, in whole days, is tried. It is less where that would leave too little to size on. */
function windowOf(hours: number): BackTestWindow {
  const days = Math.max(0, Math.floor(Math.min(hours / 72, hours / 24 - MIN_DAYS)));
  return { start: 0, split: hours - days * 24, end: hours };
}

function backTestOf(accounts: readonly Account[], floor: PeakFloor): BackTestJson | null {
  const window = windowOf(floor.history.hours);
  const resources = accounts.map((account) => {
    const { key } = account;
    const outcomes = timelinesOf(account, floor.history)
      .filter(([node]) => hasOwnLimit(account, node) && floor.canSize(account, node))
      .map(([, timeline]) => backTest(timeline, key, window, (peak) => sizeFor(key, peak, floor.headroom)))
      .filter((outcome) => outcome !== undefined);
    const score = scoreOf([...outcomes]);
    return { resource: key, ...score, idlePercent: Math.round(score.idlePercent) };
  }).filter(({ limits }) => limits > 0);
  return resources.length === 0 ? null : {
    sizedOnDays: Math.floor(window.split / 24),
    triedOnDays: (window.end - window.split) / 24,
    limits: resources.reduce((sum, { limits }) => sum + limits, 0),
    breached: resources.reduce((sum, { breached }) => sum + breached, 0),
    resources,
  };
}
