import { LIMITS } from "../../limits.ts";
import { type Finding, finding } from "../../model/finding.ts";
import { markInherited } from "../inheritance.ts";
import { limitRemoved, newRoot } from "./base.ts";
import { belowPeak } from "./below_peak.ts";
import { budgetFindings } from "./budgets.ts";
import { exceedsCapacity } from "./capacity.ts";
import { checkFindings } from "./checks.ts";
import type { RuleContext } from "../rule_context.ts";
import { declarationFindings } from "./declarations.ts";
import { needsDefaults, unchargedStorage } from "./defaults.ts";
import { prunableNamespace } from "./namespaces.ts";
import { nearlyFull } from "./nearly_full.ts";
import { emptyOutput, needsNodePorts, needsWatcher, unusableBudget, zeroShare } from "./quotas.ts";
import { blockedRollouts } from "./rollouts.ts";
import { runsOut } from "./runs_out.ts";
import {
  absentFromSnapshot,
  competingDefaults,
  namespaceMissing,
  shadowedQuota,
  staleSnapshot,
  usageUnknown,
} from "./snapshot.ts";
import { unusableDefaults } from "./unusable_defaults.ts";

/** A rule that can raise many findings for each node should be a generator, so that it can be stopped at the limit. */
type GateRule = (context: RuleContext) => Iterable<Finding>;

/**
 * These rules would mislead if parts of the tree are missing. For example, a tenant whose file has a syntax error has
 * not lost its limits.
 */
const WHOLE_TREE_RULES: readonly GateRule[] = [
  checkFindings,
  newRoot,
  limitRemoved,
  exceedsCapacity,
  nearlyFull,
  blockedRollouts,
  belowPeak,
  runsOut,
  needsWatcher,
  emptyOutput,
  usageUnknown,
  absentFromSnapshot,
  namespaceMissing,
  prunableNamespace,
  zeroShare,
  unusableBudget,
  shadowedQuota,
  competingDefaults,
  needsDefaults,
  unusableDefaults,
  unchargedStorage,
  needsNodePorts,
];

/** Runs every rule that the state of the tree allows, and marks the findings that are inherited. */
export function applyRules(context: RuleContext, isComplete: boolean): Finding[] {
  const rules: GateRule[] = [declarationFindings, (each) => budgetFindings(each, !isComplete), staleSnapshot];
  const findings: Finding[] = [];
  for (const rule of isComplete ? [...rules, ...WHOLE_TREE_RULES] : rules) {
    const raised = upToLimit(rule, context);
    if (findings.length + raised.length > LIMITS.findings) return [tooMany(raised)];
    for (const each of markInherited(raised, context, (base) => upToLimit(rule, base))) findings.push(each);
  }
  return findings;
}

/** Stops a rule at the first finding that is over the limit. */
function upToLimit(rule: GateRule, context: RuleContext): Finding[] {
  return Iterator.from(rule(context)).take(LIMITS.findings + 1).toArray();
}

/** Replaces all the findings. It is unwaivable, because a rule that did not run might have found an error. */
function tooMany(findings: readonly Finding[]): Finding {
  const { place, code, message } = findings.at(-1)!;
  return finding("invalid", place, `there are more than ${LIMITS.findings} findings, such as ${code}\n${message}`);
}
