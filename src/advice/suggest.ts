import { placeOf } from "../gate/shortfall/blame.ts";
import { eachCluster } from "../gate/fleet/each_cluster.ts";
import type { AnyVerdict } from "../gate/fleet/judge_fleet.ts";
import type { Verdict } from "../gate/judge.ts";
import { DEFAULT_HEADROOM } from "../model/sizing.ts";
import { subjectOf } from "../model/tree.ts";
import { expired } from "./expired.ts";
import { divisionBehind } from "./fleet_layout.ts";
import { inEachCluster } from "./suggest_fleet.ts";
import { lowerFleetBudgets, raiseFleetBudgets } from "./suggest_fleet_budgets.ts";
import { makeRoom } from "./make_room.ts";
import { raisesByPeak } from "./full_by_peak.ts";
import { PeakFloor } from "./peak_floor.ts";
import { repeatedUntilSettled } from "./repeat_steps.ts";
import { withShortfalls } from "./shortfall_notes.ts";
import { fullLimits, idleBudgets, raisesByUsage, type UtilisationIssue } from "./utilisation.ts";
import type { SuggestionKind } from "./kinds.ts";
import { DryRun } from "./dry_run.ts";
import type { Advice, EditJson, Proposal, Suggestion } from "./suggestion.ts";
import { groupedByTenant, keepSafeEdits } from "./safe_edits.ts";

export interface SuggestOptions {
  /** What to look for. */
  readonly kinds: readonly SuggestionKind[];
  /** The kinds whose edits go into the result. */
  readonly applied: readonly SuggestionKind[];
  /** A budget is idle if less than this percentage of it is used or promised. */
  readonly idle: number;
  /** A limit is nearly full if at least this percentage of it is used. */
  readonly full: number;
  /** The percentage to add to the peak, or without a history to the usage. Each has its own default. */
  readonly headroom?: number;
  /** In a fleet, look only at this cluster. The verdict must have the others too, since an edit may harm them. */
  readonly cluster?: string;
}

/** Each kind is computed on the result of the applied kinds before it. No edit causes what `DryRun.harmSince` finds. */
export function suggest(verdict: AnyVerdict, options: SuggestOptions): Advice {
  const { headroom = DEFAULT_HEADROOM } = options;
  const proposalsFor = (kind: SuggestionKind, issues: UtilisationIssue[]): Proposal[] =>
    issues.sort((a, b) => b.urgency - a.urgency)
      .map(({ node, key, message, edits }) => ({
        kind,
        message,
        ...subjectOf(node),
        resource: key,
        node,
        edits,
      }));
  const lowerIdle = (from: DryRun): Advice =>
    untilSettled(from, headroom, (verdict) => {
      const isDeclared = ({ node, key }: UtilisationIssue): boolean =>
        !divisionBehind(from.head, from.cluster, node, key);
      return proposalsFor("idle", idleBudgets(verdict, options.idle, options.headroom).filter(isDeclared));
    });
  const raiseFull = (from: DryRun): Advice => {
    const floor = PeakFloor.of(from.verdict, headroom);
    const issues = floor
      ? raisesByPeak(fullLimits(from.verdict, options.full, floor), floor)
      : raisesByUsage(from.verdict, options.full, options.headroom);
    return keepSafeEdits(from, proposalsFor("full", issues), headroom);
  };
  // Removing an expired grant may free the room that a change needs, so that comes first.
  const steps: Record<SuggestionKind, (from: DryRun) => Advice> = {
    expired: (from) => keepSafeEdits(from, expired(from)),
    fit: (from) =>
      followedBy(raiseFleetBudgets(from), (next) => inEachCluster(next, (each) => makeRoom(each, [], headroom))),
    idle: (from) =>
      followedBy(inEachCluster(from, lowerIdle), (next) => lowerFleetBudgets(next, options.idle, options.headroom)),
    full: (from) => inEachCluster(from, raiseFull),
  };
  const unedited = new DryRun(verdict, undefined, verdict.inputs.fleet && options.cluster);
  const kinds = (Object.keys(steps) as SuggestionKind[]).filter((each) => options.kinds.includes(each));
  const isApplied = (kind: SuggestionKind): boolean => options.applied.includes(kind);
  const noted = (from: DryRun, { suggestions, result }: Advice): Suggestion[] =>
    withShortfalls(suggestions, from.whole, result.whole, headroom);
  const unapplied: Suggestion[] = [];
  let applied: Advice = { suggestions: [], result: unedited };
  for (const kind of kinds) {
    if (isApplied(kind)) applied = followedBy(applied, steps[kind]);
    else unapplied.push(...noted(applied.result, steps[kind](applied.result)));
  }
  if (eachCluster(verdict).some(([, { history }]) => history !== undefined)) {
    const pass = (from: DryRun): Advice =>
      kinds.filter(isApplied).map((kind) => steps[kind]).reduce(followedBy, { suggestions: [], result: from });
    applied = repeatedUntilSettled(applied, pass);
  }
  const advice = {
    suggestions: [...noted(unedited, applied), ...unapplied]
      .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind)),
    result: applied.result,
  };
  const onDisk = new Map(
    groupedByTenant(advice.suggestions).map((each) => [
      each,
      each.edits.map((edit) => withOriginalPosition(unedited, edit)),
    ]),
  );
  const suggestions = advice.suggestions.map((each) => ({ ...each, edits: onDisk.get(each)! }));
  return { suggestions, result: advice.result.diagnosed() };
}

function followedBy(first: Advice, step: (from: DryRun) => Advice): Advice {
  const { suggestions, result } = step(first.result);
  return { suggestions: [...first.suggestions, ...suggestions], result };
}

/** Earlier edits shift lines in memory, but the user sees the unedited files, so report positions in those. */
function withOriginalPosition(start: DryRun, edit: EditJson): EditJson {
  const { field, tenant, namespace, resource, cluster } = edit;
  if (field === undefined) return edit;
  if (field === "fleet.budget") {
    return { ...edit, ...start.head.declarations.tenants.get(tenant!)!.fleet!.budget.get(resource!)!.place.position };
  }
  const { tree } = start.in(cluster).verdict.ledger;
  const node = namespace === undefined ? tree.tenants.get(tenant!) : tree.namespaces.get(namespace);
  return node === undefined ? edit : { ...edit, ...placeOf(node, node[field].get(resource!)).position };
}

const RELIES_ON_OTHERS = "\nthis figure assumes that the other idle budgets are lowered too";

/**
 * Proposes again on each result until no edit is left, so that a second run finds nothing to add. For example, lower
 * budgets can leave their parent's budget idle. Each budget gets one suggestion, from its first value to its last.
 */
function untilSettled(start: DryRun, headroom: number, propose: (verdict: Verdict) => Proposal[]): Advice {
  const suggestions = new Map<string, Suggestion>();
  for (let from = start;;) {
    const round = keepSafeEdits(from, propose(from.verdict), headroom);
    for (const each of round.suggestions) {
      const id = [each.tenant, each.namespace, each.resource].join(" ");
      const first = suggestions.get(id);
      if (first === undefined || first.edits.length === 0) suggestions.set(id, each);
      else if (each.edits.length > 0) {
        const note = first.message.endsWith(RELIES_ON_OTHERS) ? "" : RELIES_ON_OTHERS;
        const edits = each.edits.map((edit) => ({ ...edit, before: first.edits[0]!.before }));
        suggestions.set(id, { ...first, message: first.message + note, edits });
      }
    }
    if (round.result === from) return { suggestions: [...suggestions.values()], result: from };
    from = round.result;
  }
}
