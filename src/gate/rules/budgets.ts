/** The findings about an exceeded budget or limit: `overcommitted`, `exceeds-available` and `below-usage`. */
import type { Account } from "../../model/account.ts";
import { type Finding, finding, type FindingDetails } from "../../model/finding.ts";
import { formatAmount } from "../../model/key.ts";
import { overcommitNote, overcommitOf } from "../../model/overcommit.ts";
import { labelOf, type Node, subjectOf } from "../../model/tree.ts";
import { causeOfLowerLimit, placeOf, sourceOfLimit } from "../shortfall/blame.ts";
import type { RuleContext } from "../rule_context.ts";
import type { Comparison } from "../change/comparison.ts";
import { type Excess, excessBefore } from "../shortfall/budget_search.ts";
import { Diagnoser } from "../shortfall/diagnoser.ts";
import { limitingField, raising } from "../shortfall/remedy.ts";

/**
 * If parts of the tree are missing, each node's share of the spare is wrong. `ownCapsOnly` then checks usage only
 * against the budget or ceiling that the node itself declares.
 */
export function* budgetFindings(
  { ledger, comparison, skipsSearches = false }: RuleContext,
  ownCapsOnly: boolean,
): Generator<Finding> {
  const diagnoser = new Diagnoser(comparison, skipsSearches);
  for (const account of ledger.accounts.values()) {
    const { key } = account;
    for (const node of ledger.tree.nodes) {
      if (node.kind === "tenant" && account.overcommitment(node) > 0n) {
        const excess = account.overcommitment(node);
        const { place, message, ...advice } = diagnoser.diagnose({ account, tenant: node, need: "promised", excess });
        const cause = `${key} of ${node.name}`;
        yield finding("overcommitted", place, message, { tenant: node.name, resource: key, excess, cause, ...advice });
      }
      // Usage never exceeds load, so without an overload there is no overuse either.
      if (account.overload(node) === 0n || (ownCapsOnly && account.bound(node) !== account.cap(node))) continue;
      if (node.kind === "tenant" && account.load(node) > account.used(node)) {
        const details = detailsOf(account, node, "overload", comparison);
        const { place, message, ...advice } = diagnoser.diagnose({
          account,
          tenant: node,
          need: "load",
          excess: details.excess!,
        });
        yield finding("exceeds-available", place, message, { ...details, ...advice });
      }
      if (account.overuse(node) > 0n) yield belowUsage(account, node, comparison, diagnoser);
    }
  }
}

function detailsOf(account: Account, node: Node, kind: Excess, comparison: Comparison | undefined): FindingDetails {
  return {
    ...subjectOf(node),
    resource: account.key,
    excess: account[kind](node),
    baseExcess: excessBefore(account, node, kind, comparison),
    cause: `${account.key} of ${labelOf(sourceOfLimit(account, node))}`,
  };
}

function belowUsage(account: Account, node: Node, comparison: Comparison | undefined, diagnoser: Diagnoser): Finding {
  const { key } = account;
  const details = detailsOf(account, node, "overuse", comparison);
  const used = formatAmount(key, account.used(node));
  const problem =
    `${labelOf(node)} uses ${used} ${key}, ${formatAmount(key, details.excess!)} more than its limit of ` +
    formatAmount(key, account.bound(node)!) + overcommitNote(overcommitOf(node, key));
  const source = sourceOfLimit(account, node);
  const isOwnLimit = source === node || account.bound(node) === account.cap(node);
  const least = { node, field: isOwnLimit ? limitingField(node, key) : "budget", value: account.used(node) } as const;
  const toRoll = diagnoser.limitToRoll(account, least);
  const forRollouts = toRoll > least.value ? `, or ${formatAmount(key, toRoll)} with room for rollouts` : "";
  const raise: Finding["remedy"] = () => raising(account, { ...least, value: toRoll }, comparison);
  if (isOwnLimit) {
    const message = `${problem}\nthe smallest limit that passes is ${used}${forRollouts}; ` +
      "to lower the limit anyway and let usage fall, add a waiver for below-usage";
    return finding("below-usage", placeOf(node, account.declaredCap(node)), message, { ...details, remedy: raise });
  }
  const parent = node.parent!;
  const part = parent.sharing === "Split" ? "a part of the rest" : "the rest";
  const promised = formatAmount(key, account.promised(parent));
  const share = `${parent.name} allows ${account.limitText(parent)}${
    overcommitNote(overcommitOf(parent, key))
  } and has promised ${promised}; ${node.name} gets ${part}`;
  const hasGrown = details.excess! > details.baseExcess!;
  const cause = comparison && hasGrown ? causeOfLowerLimit(account, node, comparison) : undefined;
  const { fits, advice, remedy } = cause?.competitor === undefined
    ? {
      fits: undefined,
      remedy: raise,
      advice:
        `it needs a limit of at least ${used}${forRollouts}: give it that as a budget, or promise less to its neighbours`,
    }
    : diagnoser.diagnoseLoweredLimit(account, node, cause.competitor);
  return finding("below-usage", cause?.place ?? node.declared.place, [problem, share, advice].join("\n"), {
    ...details,
    fits,
    remedy,
  });
}
