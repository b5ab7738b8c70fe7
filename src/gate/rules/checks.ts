/** The findings of Checks. */
import { compileCheck } from "../cel/compile_check.ts";
import { isBuiltIn } from "../../input/declarations/built_in.ts";
import type { Check } from "../../model/declarations.ts";
import { extentOf, type Finding, finding } from "../../model/finding.ts";
import { pricesFor } from "../../model/prices.ts";
import type { TenantNode, Tree } from "../../model/tree.ts";
import type { RuleContext } from "../rule_context.ts";
import { isSame } from "../change/equality.ts";
import { listOf } from "../../text/wording.ts";
import { CheckRunner, COST_LIMIT_REACHED, readsCost, rulesOf } from "./check_runner.ts";

export function* checkFindings(context: RuleContext): Generator<Finding> {
  const { ledger: { tree }, comparison } = context;
  const runner = new CheckRunner(context, context.settings.prices);
  const atOldPrices = runnerAtOldPrices(context);
  yield* deletedChecks(context);
  yield* unusedBrokenChecks(context);
  if (!namesChecks(tree) && !(comparison && namesChecks(comparison.base.tree))) return;
  const namesBefore = new Map<TenantNode | undefined, readonly string[]>();
  for (const tenant of tenantsToCheck(context)) {
    const findings = tenant.checks.flatMap((reference) =>
      runner.run(tenant, reference, tree.declarations.checks.get(reference.name))
    );
    yield* findings;
    if (comparison === undefined || context.isMerged) continue;
    // The base's Checks apply too, so a change cannot drop or weaken the one that would refuse it.
    const named = comparison.before(tenant)?.checks.map(({ name }) => name) ?? [];
    namesBefore.set(tenant, [...new Set([...namesBefore.get(tenant.parent) ?? [], ...named])]);
    for (const name of namesBefore.get(tenant)!) {
      const old = comparison.base.tree.declarations.checks.get(name);
      const isKept = tenant.checks.some((each) => each.name === name) &&
        hasSameRules(old, tree.declarations.checks.get(name));
      if (old === undefined) continue;
      const isRepriced = atOldPrices !== undefined && readsCost(old);
      if (isKept && !isRepriced) continue;
      const what = isKept ? "prices still apply" : `version of ${name} still applies`;
      // A Check that was broken in the base must not block the change that repairs it.
      const baseFindings = (isRepriced ? atOldPrices : runner).run(tenant, { name, place: tenant.declared.place }, old)
        .filter(({ code }) => code !== "check-inactive");
      const isReported = ({ cause, extent }: Finding): boolean =>
        findings.some((other) => other.cause === cause && (!isKept || isSame(other.extent, extent)));
      for (const each of baseFindings.filter((each) => !isReported(each))) {
        yield { ...each, message: `${each.message}\nthe base's ${what} to this change` };
      }
    }
  }
}

/** Undefined unless the change edits or removes prices, which must not get it past a Check on cost. */
function runnerAtOldPrices(context: RuleContext): CheckRunner | undefined {
  const { settings, baseSettings, comparison } = context;
  const old = baseSettings?.prices;
  if (comparison === undefined || old === undefined) return undefined;
  const prices = pricesFor(comparison.head.tree, old, comparison.base.tree);
  return isSame(prices, settings.prices) ? undefined : new CheckRunner(context, prices);
}

function namesChecks({ tenants }: Tree): boolean {
  return tenants.values().some(({ checks }) => checks.length > 0);
}

/** In the base, only the tenants with a finding in the head matter, unless the finding is about the cost of them all. */
function tenantsToCheck({ ledger: { tree }, sought }: RuleContext): Iterable<TenantNode> {
  if (sought === undefined || sought.some(({ message }) => message.endsWith(COST_LIMIT_REACHED))) {
    return tree.tenants.values();
  }
  const names = new Set(sought.map(({ tenant }) => tenant));
  return tree.tenants.values().filter(({ name }) => names.has(name));
}

function hasSameRules(one: Check | undefined, other: Check | undefined): boolean {
  return one === other || isSame(rulesOf(one), rulesOf(other));
}

function* deletedChecks({ ledger: { tree }, comparison }: RuleContext): Generator<Finding> {
  for (const name of comparison?.base.tree.declarations.checks.keys() ?? []) {
    if (tree.declarations.checks.has(name)) continue;
    const users = [...tree.tenants.values()].filter(({ declared }) =>
      declared.checks.some((each) => each.name === name)
    );
    if (users.length === 0) continue;
    const message = `the Check ${name} is deleted, but is still named by ${
      listOf(users.map((user) => user.name))
    }\nrestore it, or remove it from their checks`;
    yield finding("check-in-use", users[0]!.checks.findLast((each) => each.name === name)!.place, message, {
      tenant: users[0]!.name,
    });
  }
}

/** A broken Check that no tenant names blocks nothing, but its author should be told. */
function* unusedBrokenChecks({ ledger: { tree } }: RuleContext): Generator<Finding> {
  const own = [...tree.declarations.checks.values()].filter(({ place }) => !isBuiltIn(place));
  if (own.length === 0) return;
  const named = new Set(tree.tenants.values().flatMap(({ declared }) => declared.checks.map(({ name }) => name)));
  for (const check of own) {
    const compiled = named.has(check.name) ? undefined : compileCheck(check);
    if (compiled?.kind !== "broken") continue;
    for (const { reason, place } of compiled.errors) {
      yield finding("check-inactive", place, `the Check ${check.name}, which no tenant names, is broken: ${reason}`, {
        severity: "warning",
        extent: extentOf([`${check.name} ${reason}`]),
      });
    }
  }
}
