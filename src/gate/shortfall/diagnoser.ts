import type { Account } from "../../model/account.ts";
import type { Trial } from "../../model/allocation.ts";
import type { Amount } from "../../model/declarations.ts";
import type { Finding } from "../../model/finding.ts";
import { formatAmount } from "../../model/key.ts";
import { remainder } from "../../model/limit.ts";
import { factorFor, factorText, overcommitNote, realAmountFor } from "../../model/overcommit.ts";
import type { Place } from "../../model/place.ts";
import { roundedDown } from "../../model/rounding.ts";
import { ancestorsOf, labelOf, type Node, type TenantNode } from "../../model/tree.ts";
import { type Need, nodeToBlame, placeOf } from "./blame.ts";
import type { Comparison } from "../change/comparison.ts";
import { BudgetSearch, type Excess, excessBefore } from "./budget_search.ts";
import { limitToRoll } from "./limit_to_roll.ts";
import { limitingField, lowering, raising, writtenValue } from "./remedy.ts";

/** A tenant whose members need more than it allows. */
export interface Shortfall {
  readonly account: Account;
  readonly tenant: TenantNode;
  readonly need: Need;
  readonly excess: bigint;
}

export interface Diagnosis extends Pick<Finding, "fits" | "remedy"> {
  readonly place: Place;
  readonly message: string;
}

interface BudgetAdvice extends Pick<Finding, "fits" | "remedy"> {
  readonly advice: string;
}

/** Each step of a search recomputes every node. After this many nodes in one run, messages give only an upper bound. */
const MAX_SEARCH_NODES = 3_000_000;
const TRIALS_PER_SEARCH = 16;
const PARTS_SHOWN = 5;

/** Describes a shortfall: its arithmetic, the declaration to blame, and the largest budget there that would pass. */
export class Diagnoser {
  #searchNodesLeft: number;
  readonly #adviceByCompetitor = new Map<string, BudgetAdvice>();

  constructor(private readonly comparison: Comparison | undefined, skipsSearches: boolean) {
    this.#searchNodesLeft = skipsSearches ? 0 : MAX_SEARCH_NODES;
  }

  diagnose(shortfall: Shortfall): Diagnosis {
    const { account, tenant, need, excess } = shortfall;
    const { key } = account;
    const needed = account[need](tenant);
    const allowance = (need === "promised" ? tenant.budget.get(key) : undefined) ?? account.declaredCap(tenant);
    const allows = `${tenant.name} allows ${formatAmount(key, needed - excess)}${
      overcommitNote(allowance?.overcommit)
    }`;
    const raise = `${tenant.name} would need ${formatAmount(key, needed)} to cover everything` +
      howToOvercommit(key, needed, allowance);
    const field = need === "promised" && tenant.budget.has(key) ? "budget" : limitingField(tenant, key);
    const toRaise: Finding["remedy"] = () => raising(account, { node: tenant, field, value: needed }, this.comparison);
    const blamed = nodeToBlame(account, tenant, need, this.comparison);
    if (blamed === undefined) {
      const what = need === "promised" ? "is promised to its members" : "is used or reserved beneath it";
      const lines = [`${allows} ${key}, but ${formatAmount(key, needed)} ${what}`, breakdownOf(shortfall), raise];
      return { place: placeOf(tenant, allowance), message: lines.join("\n"), remedy: toRaise };
    }
    const amount = blamed.budget.get(key)!;
    const left = formatAmount(key, remainder(amount.value, excess));
    const others = breakdownOf(shortfall, blamed);
    const kind = need === "promised" ? "overcommitment" : "overload";
    const tolerated = need === "promised" ? 0n : excessBefore(account, tenant, kind, this.comparison);
    const most = amount.value - excess + tolerated;
    const { fits, advice, remedy = toRaise } = this.#largestBudget(account, tenant, kind, blamed, most);
    const inherited = fits !== undefined && fits > amount.value - excess
      ? `; that is more than is left, because the base already exceeds this limit by ${formatAmount(key, tolerated)}`
      : "";
    const lines = [
      `${labelOf(blamed)} asks for ${amount.text} ${key}, but ${tenant.name} has ${left} left`,
      others === "" ? allows : `${allows}: ${others}`,
      fits === undefined ? `${advice}; ${raise}` : advice + inherited,
    ];
    return { place: placeOf(blamed, amount), message: lines.join("\n"), fits, remedy };
  }

  /**
   * How large a budget may be that has lowered its neighbours' limits. The answer is cached for the other neighbours.
   */
  diagnoseLoweredLimit(account: Account, affected: Node, competitor: Node): BudgetAdvice {
    const amount = competitor.budget.get(account.key)!;
    const id = `${account.key} ${competitor.index}`;
    const found = this.#adviceByCompetitor.get(id) ??
      this.#largestBudget(account, affected, "overuse", competitor, amount.value);
    this.#adviceByCompetitor.set(id, found);
    return { ...found, advice: `${labelOf(competitor)} asks for ${amount.text}; ${found.advice}` };
  }

  /** Once the searches of this run are spent, it returns the trial's own value. */
  limitToRoll(account: Account, least: Trial): bigint {
    if (this.#searchNodesLeft <= 0 || account.usage?.runningIn === undefined) return least.value;
    this.#searchNodesLeft -= TRIALS_PER_SEARCH * account.tree.nodes.length;
    return limitToRoll(account, least, this.comparison);
  }

  /** The largest budget of `blamed`, up to `most`, that removes an excess of `affected`. */
  #largestBudget(account: Account, affected: Node, kind: Excess, blamed: Node, most: bigint): BudgetAdvice {
    const show = (value: bigint): string => formatAmount(account.key, value);
    const notEnough = { advice: `lowering only the budget of ${labelOf(blamed)} is not enough` };
    if (most < account.promised(blamed)) return notEnough;
    if (this.#searchNodesLeft <= 0) {
      return { advice: kind === "overuse" ? "lower that budget" : `no budget above ${show(most)} passes` };
    }

    const search = new BudgetSearch(account, blamed, this.comparison);
    const fits = search.canRemove(affected, kind) ? search.largestUpTo(most) : undefined;
    const isEnough = fits !== undefined && search.isEnough(fits);
    this.#searchNodesLeft -= search.trials * account.tree.nodes.length;
    if (fits === undefined) return notEnough;
    if (!isEnough) {
      return {
        advice: `there is room for a budget of only ${show(fits)}, which is less than ${labelOf(blamed)} needs`,
      };
    }
    // The search ends on a figure such as 33001m. `fits` keeps it, and the message gives one that a person would write.
    const round = search.harm === undefined ? fits : roundedDown(account.key, fits);
    const shown = round === fits || (round >= search.least && search.isEnough(round)) ? round : fits;
    const why = search.harm === undefined ? "" : `: taking the other ${show(most - shown)} would ${search.harm}`;
    const how = howToWrite(account.key, shown, blamed.budget.get(account.key)!);
    return {
      fits,
      remedy: () => lowering({ node: blamed, field: "budget", value: shown }, account.key, this.comparison),
      advice: `the largest ${shown === fits ? "" : "round "}budget that passes is ${show(shown)}${why}${how}`,
    };
  }
}

export function howToWrite(key: string, value: bigint, amount: Amount): string {
  if (amount.ratio === undefined && amount.granted === undefined) return "";
  const written = writtenValue(value, amount);
  const through = [amount.granted && "its grants", amount.ratio && "the ratio"].filter(Boolean).join(" and ");
  return written < 0n
    ? "; its grants alone exceed that, so lower them"
    : `; because of ${through}, write ${formatAmount(key, written)} here`;
}

/** The two ways in which an overcommitted root can reach `needed`. */
function howToOvercommit(key: string, needed: bigint, amount: Amount | undefined): string {
  if (amount?.overcommit === undefined) return "";
  const { factor, real } = amount.overcommit;
  const higher = real.value === 0n ? "" : `, or an overcommit of ${factorText(factorFor(key, needed, real.value))}`;
  return `: ${formatAmount(key, realAmountFor(key, needed, factor))} real${higher}`;
}

/** What each of a tenant's members reserves or uses, largest first, leaving out the budget of `blamed`. */
function breakdownOf({ account, tenant, need }: Shortfall, blamed?: Node): string {
  const branch = blamed && [blamed, ...ancestorsOf(blamed)].find(({ parent }) => parent === tenant);
  const parts = tenant.members.flatMap((member) => {
    const claimed = need === "promised" ? account.floor(member) : account.claim(member);
    const value = member === branch ? claimed - account.budget(blamed!) : claimed;
    const isUsed = need === "load" && claimed > account.budget(member);
    const how = !isUsed ? "reserved for" : claimed === account.used(member) ? "in use in" : "used or reserved in";
    return value > 0n ? [{ value, text: `${how} ${member === branch ? "the rest of " : ""}${member.name}` }] : [];
  }).sort((a, b) => a.value === b.value ? 0 : a.value > b.value ? -1 : 1);
  const rest = parts.splice(parts.length > PARTS_SHOWN ? PARTS_SHOWN - 1 : PARTS_SHOWN);
  if (rest.length > 0) {
    parts.push({ value: rest.reduce((sum, { value }) => sum + value, 0n), text: `for ${rest.length} others` });
  }
  return parts.map(({ value, text }) => `${formatAmount(account.key, value)} ${text}`).join(", ");
}
