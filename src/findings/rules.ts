import type { Finding } from "../model/finding.ts";
import { limitRemoved, newRoot } from "./base_rules.ts";
import { budgetFindings } from "./budget_rules.ts";
import type { Case } from "./case.ts";
import { declarationFindings } from "./declaration_rules.ts";
import { emptyOutput, needsDefaults, needsWatcher, unusableBudget, zeroShare } from "./quota_rules.ts";
import { competingDefaults, namespaceMissing, shadowedQuota, staleSnapshot, usageUnknown } from "./snapshot_rules.ts";

type Rule = (judged: Case) => Iterable<Finding>;

/** These would mislead on a tree with parts missing: a tenant that did not parse has not lost its limits. */
const WHOLE_TREE_RULES: readonly Rule[] = [
  newRoot,
  limitRemoved,
  needsWatcher,
  emptyOutput,
  usageUnknown,
  namespaceMissing,
  zeroShare,
  unusableBudget,
  shadowedQuota,
  competingDefaults,
  needsDefaults,
];

/** Runs every rule that the state of the tree allows. */
export function applyRules(judged: Case, isWhole: boolean): Finding[] {
  const rules: Rule[] = [declarationFindings, () => budgetFindings(judged, !isWhole), staleSnapshot];
  return [...rules, ...isWhole ? WHOLE_TREE_RULES : []].flatMap((rule) => [...rule(judged)]);
}
