import { headlineOf } from "../text/wording.ts";
import type { Account } from "../model/account.ts";
import { type Finding, isError } from "../model/finding.ts";
import { asRequest } from "../model/key.ts";
import { DEFAULT_HEADROOM } from "../model/sizing.ts";
import type { AmountEdit } from "./edit.ts";
import { isBudgetError, isFixedIn, nodeOf } from "./budget_errors.ts";
import { reallocationsFor } from "./reallocations.ts";
import { type DryRun, idOf, refusalFor, whyNotEditable } from "./dry_run.ts";
import { type Advice, editJson, type Suggestion } from "./suggestion.ts";
import { adviceOnGrantBeneath } from "./temporary_grants.ts";
import { TrialCounter } from "./trial_counter.ts";

const MAX_REALLOCATIONS = 50;
/** Each run of the gate visits every node. No further error is taken up once the runs have visited this many. */
const MAX_JUDGED_NODES = 200_000;

interface Fix {
  readonly error: Finding;
  readonly advice: string;
  /** Empty if none was found. */
  readonly edits: readonly AmountEdit[];
  /** What was in the way of making room for all of it, if that was more than a lack of room. */
  readonly obstacle?: string;
}

/** Why the gate refuses some edits. `reason` is absent if they merely leave their error in place. */
interface Objection {
  readonly reason?: string;
}

/**
 * Fixes budget errors. The arithmetic alone usually finds the right edits, so they are planned together and judged
 * once. If the gate objects, for example because of a Check, each candidate is judged by itself from then on.
 * The errors in `tolerated` are left as they are.
 */
export function makeRoom(
  start: DryRun,
  tolerated: readonly Finding[] = [],
  headroom: number = DEFAULT_HEADROOM,
): Advice & { readonly obstacles: readonly string[] } {
  const [suggestions, obstacles]: [Suggestion[], string[]] = [[], []];
  const tried = new Set(tolerated.map(limitOf));
  let [result, judgedNodes, plansTogether, trials] = [start, 0, true, new TrialCounter()];
  while (suggestions.length < MAX_REALLOCATIONS && judgedNodes < MAX_JUDGED_NODES && !trials.isSpent) {
    const from = result;
    const errors = nextErrors(from, tried);
    if (errors.length === 0) break;
    const tryFixes = (fixes: readonly Fix[]): Objection | undefined => {
      if (fixes.length === 0) return undefined;
      judgedNodes += from.verdict.ledger.tree.nodes.length;
      const after = from.with(fixes.flatMap(({ edits }) => edits));
      const objection = objectionTo(fixes, from, after);
      if (objection === undefined) result = after;
      return objection;
    };
    const fixes = plansTogether
      ? planFixes(from, errors, MAX_REALLOCATIONS - suggestions.length, trials, headroom)
      : [findFix(from, errors[0]!, from.verdict.ledger.accounts.get(errors[0]!.resource!)!, trials, headroom, (fix) =>
        tryFixes([fix]))];
    if (plansTogether && tryFixes(fixes.filter(({ edits }) => edits.length > 0)) !== undefined) {
      [plansTogether, trials] = [false, new TrialCounter()];
      continue;
    }
    for (const [i, { error, advice, edits, obstacle }] of fixes.entries()) {
      const { tenant, namespace, resource } = error;
      const earlier = fixes.slice(0, i).flatMap((fix) => fix.edits);
      const message = `${headlineOf(error)}\n${advice}`;
      suggestions.push({
        kind: "fit",
        message,
        tenant,
        namespace,
        resource,
        edits: edits.map((edit) => editJson(edit, earlier)),
      });
      tried.add(limitOf(error));
      if (obstacle !== undefined) obstacles.push(obstacle);
    }
  }
  // An error for which no room was found may have gone with the fix for a later one.
  const remaining = new Set(result.verdict.findings.filter(isError).map(limitOf));
  const isCurrent = (each: Suggestion): boolean => each.edits.length > 0 || remaining.has(limitOf(each));
  return { suggestions: suggestions.filter(isCurrent), result, obstacles };
}

/** Two errors about one limit get one suggestion. */
function limitOf({ tenant, namespace, resource }: Finding | Suggestion): string {
  return [tenant, namespace, resource].join(" ");
}

/**
 * The budget errors to take up next, the deepest node first. Those of `limits.*` keys come in a round of their own,
 * because their edits also change the requests that are derived from them.
 */
function nextErrors({ verdict }: DryRun, tried: ReadonlySet<string>): Finding[] {
  const open = verdict.findings.filter((each) => isBudgetError(each) && !tried.has(limitOf(each)));
  const ofLimits = open.filter(({ resource }) => resource!.startsWith("limits."));
  return (ofLimits.length > 0 ? ofLimits : open).sort((a, b) => nodeOf(verdict, b).index - nodeOf(verdict, a).index);
}

/** Finds each fix on top of the earlier ones, without running the gate. */
function planFixes(
  from: DryRun,
  errors: readonly Finding[],
  most: number,
  trials: TrialCounter,
  headroom: number,
): Fix[] {
  const accounts = new Map(from.verdict.ledger.accounts);
  const fixes = new Map<string, Fix>();
  for (const error of errors) {
    if (fixes.size === most || trials.isSpent) break;
    const account = accounts.get(error.resource!)!;
    if (fixes.has(limitOf(error)) || isFixedIn(account, from.verdict, error)) continue;
    const fix = findFix(
      from,
      error,
      account,
      trials,
      headroom,
      ({ edits }) => isFixedIn(account.with(edits), from.verdict, error) ? undefined : {},
    );
    fixes.set(limitOf(error), fix);
    accounts.set(account.key, account.with(fix.edits));
  }
  return [...fixes.values()];
}

function objectionTo(fixes: readonly Fix[], from: DryRun, after: DryRun): Objection | undefined {
  // A later round fixes the requests that are derived from an edited limit.
  const derived = fixes.map(({ error }) => error.resource!).filter((key) => asRequest(key) !== key).map(asRequest);
  const worse = after.harmSince(from).find((each) => !(isBudgetError(each) && derived.includes(each.resource!)));
  if (worse?.code === "below-peak") return { reason: refusalFor(worse) };
  if (worse !== undefined) return { reason: `the best candidate would raise ${worse.code}: ${headlineOf(worse)}` };
  const remaining = new Set(after.verdict.findings.filter(isError).map(idOf));
  return fixes.some(({ error }) => remaining.has(idOf(error))) ? {} : undefined;
}

/** The first candidate that can be written, and to which `tryFix` has no objection. */
function findFix(
  from: DryRun,
  error: Finding,
  account: Account,
  trials: TrialCounter,
  headroom: number,
  tryFix: (fix: Fix) => Objection | undefined,
): Fix {
  const andPeaks = from.verdict.history === undefined ? "" : " and for the peaks in the history";
  let obstacle: string | undefined;
  let toWhole: string | undefined;
  let adviceOnGrant: string | undefined;
  for (const { edits, revertsPart } of reallocationsFor(from.verdict, error, account, trials, headroom)) {
    // If a grant would make room for the whole change, that is better than undoing a part of it.
    if (revertsPart && adviceOnGrant !== undefined) break;
    const onGrant = edits.map((edit) => adviceOnGrantBeneath(account, edit)).find(Boolean);
    adviceOnGrant ??= onGrant;
    if (onGrant !== undefined) continue;
    const advice = revertsPart
      ? `no reallocation makes room for the whole change${andPeaks}${because(obstacle)}; this smaller change passes:`
      : "this makes room:";
    const reason = edits.map((edit) => whyNotEditable(from, edit)).find(Boolean);
    const objection = reason === undefined ? tryFix({ error, advice, edits }) : { reason };
    if (objection === undefined) return { error, advice, edits, obstacle: revertsPart ? toWhole : undefined };
    obstacle ??= objection.reason;
    if (!revertsPart) toWhole = obstacle;
  }
  const outcome = trials.isSpent
    ? "the search reached its limit before it found room"
    : `no reallocation within the root's limit makes room for it${andPeaks}`;
  const advice = adviceOnGrant ?? outcome + because(obstacle);
  return { error, advice, edits: [], obstacle: adviceOnGrant ?? toWhole };
}

function because(obstacle: string | undefined): string {
  return obstacle === undefined ? "" : `; ${obstacle}`;
}
