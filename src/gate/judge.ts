/** The second step of a run. It is pure and synchronous: the same inputs always give the same verdict. */
import type { Repository } from "../input/repository.ts";
import { isError } from "../model/finding.ts";
import { didYouMean } from "../model/spelling.ts";
import { type Approval, approvalsOf, approvalsWithoutComparison, needsApproval } from "./change/approvals.ts";
import { type ChangeClass, classOf } from "./change/change_class.ts";
import { type Change, changesOf } from "./change/changes.ts";
import { Comparison } from "./change/comparison.ts";
import { type Differences, differencesOf } from "./change/differences.ts";
import { type Edit, editsOf } from "./change/edits.ts";
import { renderedEdits } from "./change/rendered_edits.ts";
import { evaluate } from "./evaluation.ts";
import { markInherited } from "./inheritance.ts";
import type { Inputs } from "./inputs.ts";
import { applyPolicy, type PolicyResult } from "./policy.ts";
import type { RuleContext } from "./rule_context.ts";
import { driftFindings } from "./rules/drift.ts";
import { applyRules } from "./rules/mod.ts";
import { type Destination, outputFindings } from "./rules/output.ts";
import { unsafeTransitions } from "./transition/mod.ts";

/** What the gate says about a set of declarations. Every report is made from it. */
export interface Verdict extends RuleContext, PolicyResult {
  readonly inputs: Inputs;
  /** True if no finding is an error. */
  readonly ok: boolean;
  /** Whether `ledger` holds everything that is declared. If not, there are errors and its figures are partial. */
  readonly isComplete: boolean;
  /** The base as it was named, and its commit. Absent when there is none, or errors leave its tree incomplete. */
  readonly base?: { readonly ref: string; readonly commit: string };
  readonly changes: readonly Change[];
  readonly edits: readonly Edit[];
  /** Absent when nothing was compared. */
  readonly changeClass?: ChangeClass;
  /** The approvals that the change needs, whether or not they have been given. */
  readonly approvals: readonly Approval[];
  /** What a reader should know about how the verdict was reached. */
  readonly notes: readonly string[];
}

/** `destination` says where the manifests will go, if they will be rendered. */
export function judge(inputs: Inputs, destination?: Destination): Verdict {
  const { head, base, conflicts, usage, now, review, isMerged } = inputs;
  const before = base?.repository && evaluate(base.repository, usage);
  const hasBase = before?.isComplete === true;
  const after = evaluate(head, usage, hasBase ? base!.repository!.settings.protectedNamespaces : []);
  const isComparable = hasBase && after.isComplete && conflicts.length === 0;
  const comparison = isComparable ? new Comparison(after.ledger, before.ledger) : undefined;
  const context: RuleContext = {
    ledger: after.ledger,
    settings: head.settings,
    comparison,
    baseSettings: base?.repository?.settings,
    changedTemplates: base?.repository && changedTemplates(head, base.repository),
    now,
    history: inputs.history,
    review,
    isMerged,
    skipsSearches: inputs.skipsSearches,
  };
  const differences = comparison && differencesOf(context, comparison);
  const approvals = differences
    ? approvalsOf(context, differences, comparison!)
    : before?.isComplete === false && after.isComplete
    ? approvalsWithoutComparison(context, base!.repository!)
    : [];
  const raised = conflicts.concat(
    head.fleet?.projection?.excesses ?? [],
    markInherited(after.findings, context, () => before!.findings),
    applyRules(context, after.isComplete),
    needsApproval(approvals, review),
    after.isComplete ? unsafeTransitions(context, inputs.published, destination) : [],
    after.isComplete ? outputFindings(context, inputs, destination) : [],
    driftFindings(context, inputs),
  );
  const { findings, waived } = applyPolicy(raised, context);
  return {
    ...context,
    inputs,
    ok: !findings.some(isError),
    findings,
    waived,
    isComplete: after.isComplete,
    base: hasBase ? { ref: base!.ref, commit: base!.commit } : undefined,
    ...comparison ? planOf(differences!, comparison, inputs) : { changes: [], edits: [] },
    changeClass: differences && classOf(differences),
    approvals,
    notes: [...inputs.notes, ...notesOn(inputs, hasBase)],
  };
}

function planOf(
  differences: Differences,
  comparison: Comparison,
  { head, base }: Inputs,
): Pick<Verdict, "changes" | "edits"> {
  const [changes, edits] = [changesOf(comparison), editsOf(differences, comparison)];
  return { changes, edits: edits.concat(renderedEdits(comparison, head, base!.repository!, [...changes, ...edits])) };
}

function* notesOn({ head, unmerged, base, review }: Inputs, hasBase: boolean): Generator<string> {
  if (base !== undefined && !hasBase) {
    yield `The base, ${base.ref}, has no complete set of valid declarations, so the change was judged without a base.`;
  }
  if (unmerged !== undefined) yield `The change is behind ${base!.ref}, so the result of merging the two was judged.`;
  const { checks } = head.declarations;
  for (const name of review?.verdicts.keys() ?? []) {
    if (checks.has(name)) continue;
    yield `A verdict is given for ${name}, but no Check has that name${didYouMean(name, checks.keys()) || "."}`;
  }
}

function changedTemplates(head: Repository, base: Repository): string[] {
  const onlyIn = ({ templates }: Repository, other: Repository): string[] =>
    templates.filter(({ file, text }) => !other.templates.some((each) => each.file === file && each.text === text))
      .map(({ file }) => file);
  return [...new Set([...onlyIn(head, base), ...onlyIn(base, head)])];
}
