/** The errors that moving a budget can fix. */
import { type Excess, excessBefore } from "../gate/shortfall/budget_search.ts";
import type { Verdict } from "../gate/judge.ts";
import type { Account } from "../model/account.ts";
import { type Finding, isError } from "../model/finding.ts";
import type { Node } from "../model/tree.ts";

/** The excess that each budget finding reports. */
const EXCESS_BY_CODE: Partial<Record<Finding["code"], Excess>> = {
  "overcommitted": "overcommitment",
  "exceeds-available": "overload",
  "below-usage": "overuse",
};

export function isBudgetError(finding: Finding): boolean {
  return isError(finding) && finding.code in EXCESS_BY_CODE;
}

/** Whether the edits that `account` holds have removed a budget error of the verdict. */
export function isFixedIn(account: Account, verdict: Verdict, error: Finding): boolean {
  const [node, excess] = [nodeOf(verdict, error), EXCESS_BY_CODE[error.code]!];
  // When nothing is reserved beyond what is used, the gate reports an overload as `below-usage` alone.
  if (excess === "overload" && account.load(node) === account.used(node)) return true;
  const tolerated = excess === "overcommitment" ? 0n : excessBefore(account, node, excess, verdict.comparison);
  return account[excess](node) < error.excess! && account[excess](node) <= tolerated;
}

export function nodeOf({ ledger: { tree } }: Verdict, { tenant, namespace }: Finding): Node {
  return namespace === undefined ? tree.tenants.get(tenant!)! : tree.namespaces.get(namespace)!;
}
