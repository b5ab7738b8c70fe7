/** Runs one Check for one tenant, within the cost limit of the whole run. */
import { type CheckError, compileCheck } from "../cel/compile_check.ts";
import { costVariables, type TenantCosts } from "../cel/cost_variable.ts";
import { resolvedDocument, type Subject, type TenantVariables, variablesOf } from "../cel/variables.ts";
import { isBuiltIn } from "../../input/declarations/built_in.ts";
import { LIMITS } from "../../limits.ts";
import type { Check, Reference } from "../../model/declarations.ts";
import { type Code, type Finding, finding } from "../../model/finding.ts";
import { isUnder } from "../../model/limit.ts";
import type { Prices } from "../../model/prices.ts";
import { hintAmong } from "../../model/spelling.ts";
import type { TenantNode } from "../../model/tree.ts";
import { placeOf } from "../shortfall/blame.ts";
import type { RuleContext } from "../rule_context.ts";
import { canonicalJson, isSame } from "../change/equality.ts";
import { listOf } from "../../text/wording.ts";

const COST_PER_TENANT = 2000;
export const COST_LIMIT_REACHED = "earlier Checks used up the cost limit of this run";

export function rulesOf(check: Check | undefined): unknown {
  return check && [check.rules.map(({ expression }) => expression), check.params, check.controllerName];
}

export function readsCost({ rules }: Check): boolean {
  return rules.some(({ expression, messageExpression }) => /\bcost\b(?!-)/.test(`${expression} ${messageExpression}`));
}

/**
 * A rule says only true or false, so allot cannot tell whether an edit makes a failure worse. Any edit to the Check or
 * the tenant therefore gives a new finding. Renaming or moving the tenant is not such an edit.
 */
function versionOf(tenant: TenantNode, name: string, check: Check | undefined): string {
  const { metadata, spec } = resolvedDocument(tenant);
  return canonicalJson([name, rulesOf(check), { ...metadata, name: undefined }, { ...spec, parent: undefined }]);
}

export class CheckRunner {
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
