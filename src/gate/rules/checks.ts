/** The findings of Checks. */
import { type CheckError, compileCheck } from "../cel/compile_check.ts";
import { costVariables, type TenantCosts } from "../cel/cost_variable.ts";
import { resolvedDocument, type Subject, type TenantVariables, variablesOf } from "../cel/variables.ts";
import { isBuiltIn } from "../../input/declarations/built_in.ts";
import { LIMITS } from "../../limits.ts";
import type { Check, Reference } from "../../model/declarations.ts";
import { type Code, extentOf, type Finding, finding } from "../../model/finding.ts";
import { isUnder } from "../../model/limit.ts";
import { type Prices, pricesFor } from "../../model/prices.ts";
import { hintAmong } from "../../model/spelling.ts";
import type { TenantNode, Tree } from "../../model/tree.ts";
import { placeOf } from "../shortfall/blame.ts";
import type { RuleContext } from "../rule_context.ts";
import { canonicalJson, isSame } from "../change/equality.ts";
import { listOf } from "../../text/wording.ts";

const COST_PER_TENANT = 2000;
const COST_LIMIT_REACHED = "earlier Checks used up the cost limit of this run";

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

function readsCost({ rules }: Check): boolean {
  return rules.some(({ expression, messageExpression }) => /\bcost\b(?!-)/.test(`${expression} ${messageExpression}`));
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

function rulesOf(check: Check | undefined): unknown {
  return check && [check.rules.map(({ expression }) => expression), check.params, check.controllerName];
}

function hasSameRules(one: Check | undefined, other: Check | undefined): boolean {
  return one === other || isSame(rulesOf(one), rulesOf(other));
}

/**
 * A rule says only true or false, so allot cannot tell whether an edit makes a failure worse. Any edit to the Check or
 * the tenant therefore gives a new finding. Renaming or moving the tenant is not such an edit.
 */
function versionOf(tenant: TenantNode, name: string, check: Check | undefined): string {
  const { metadata, spec } = resolvedDocument(tenant);
  return canonicalJson([name, rulesOf(check), { ...metadata, name: undefined }, { ...spec, parent: undefined }]);
}

class CheckRunner {
  #costLeft: number;
  /** The variables of the last tenant, kept because its Checks run one after another. */
  #variables: { readonly tenant: TenantNode; readonly values: TenantVariables } | undefined;
  #costsOf: ((tenant: TenantNode) => TenantCosts) | undefined;

  constructor(private readonly context: RuleContext, private readonly prices: Prices | undefined) {
    this.#costLeft = LIMITS.totalRuleCost + COST_PER_TENANT * context.ledger.tree.tenants.size;
  }

  /** The findings of one Check for one tenant. */
  run(tenant: TenantNode, { name, place }: Reference, check: Check | undefined): Finding[] {
    const { ledger, comparison } = this.context;
    const old = comparison?.before(tenant);
    const subject = { ledger, tenant };
    const before = old && { ledger: comparison!.base, tenant: old };
    // A tenant's cost can rise through its children, while its own document stays the same.
    const costExtent = (): [string, bigint][] =>
      check && readsCost(check) && this.#costs(tenant).rises ? [["cost", 1n]] : [];
    const raise = (code: Code, at: Finding["place"], message: string, failedRules: number = 0): Finding =>
      finding(code, at, message, {
        tenant: tenant.name,
        cause: `${code} ${name}`,
        extent: before && new Map([[versionOf(tenant, name, check), BigInt(failedRules)], ...costExtent()]),
      });
    const inactive = (error: CheckError): Finding =>
      raise(
        "check-inactive",
        isBuiltIn(error.place) ? place : error.place,
        `the Check ${name} cannot be evaluated for ${tenant.name}: ${error.reason}`,
      );
    if (check === undefined) {
      const hint = hintAmong(ledger.tree.declarations.checks, name) || ": declare it under policies/";
      return [inactive({ reason: `no Check has that name${hint}`, place })];
    }
    const compiled = compileCheck(check);
    if (compiled.kind === "broken") return compiled.errors.map(inactive);
    if (compiled.kind === "outside") return this.#outsideFindings(subject, before, check, raise);
    if (this.#costLeft < 0) {
      return [inactive({ reason: COST_LIMIT_REACHED, place })];
    }
    if (this.#variables?.tenant !== tenant) {
      const values = variablesOf(subject, this.context.isMerged ? undefined : before, this.#costs(tenant));
      this.#variables = { tenant, values };
    }
    const { rejections, errors, cost } = compiled.evaluate(this.#variables.values);
    this.#costLeft -= cost;
    const message = `${tenant.name} fails the Check ${name}: ${rejections.join("\n")}`;
    const rejected = rejections.length > 0
      ? [raise("check-failed", tenant.declared.place, message, rejections.length)]
      : [];
    const hint = errors.length > 0 && !this.prices && readsCost(check)
      ? "\nit reads cost, and allot.yaml has no prices"
      : "";
    return [...rejected, ...errors.map((error) => inactive({ ...error, reason: error.reason + hint }))];
  }

  /** Without prices `cost` has no fields, so a rule that reads it fails instead of finding everything free. */
  #costs(tenant: TenantNode): TenantCosts {
    const { ledger, comparison, isMerged } = this.context;
    this.#costsOf ??= this.prices && costVariables(ledger, this.prices, isMerged ? undefined : comparison);
    return this.#costsOf?.(tenant) ?? { cost: {} };
  }

  /**
   * Only `check` is given verdicts, so other commands report nothing here. Without a base, allot cannot tell which
   * limits grew, so a missing verdict is only a warning.
   */
  #outsideFindings(
    { ledger, tenant }: Subject,
    before: Subject | undefined,
    { name, controllerName }: Check,
    raise: (code: Code, at: Finding["place"], message: string) => Finding,
  ): Finding[] {
    const { review, comparison } = this.context;
    const verdict = review?.verdicts.get(name);
    if (verdict === "Ready" || review === undefined || before?.tenant === tenant) return [];
    const grown = before && [...before.ledger.accounts.values()]
      .filter((old) => isUnder(old.limit(before.tenant), comparison!.accountAfter(old)?.limit(tenant) ?? null)).map((
        { key },
      ) => key);
    // A tenant needs no verdict if its limit grew only because a neighbour's budget was lowered.
    if (before && (grown!.length === 0 || isSame(resolvedDocument(tenant), resolvedDocument(before.tenant)))) return [];
    const cap = grown && ledger.accounts.get(grown[0]!)?.declaredCap(tenant);
    const place = placeOf(tenant, cap);
    const what = grown === undefined ? `the limits of ${tenant.name}` : `more ${listOf(grown)} for ${tenant.name}`;
    if (verdict === "Rejected") return [raise("check-failed", place, `${controllerName} has rejected ${what}`)];
    const pending = raise(
      "check-pending",
      place,
      `${controllerName} has yet to decide on ${what}\npass its verdict as --verdict ${name}=Ready or =Rejected`,
    );
    return [comparison === undefined ? { ...pending, severity: "warning" } : pending];
  }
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
