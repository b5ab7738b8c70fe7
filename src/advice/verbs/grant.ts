import { Failure } from "../../failure.ts";
import type { Grant, Member } from "../../model/declarations.ts";
import type { Place } from "../../model/place.ts";
import { parseTime } from "../../model/time.ts";
import { Plain } from "../../text/literals.ts";
import { defined, type Mapping } from "../../text/value.ts";
import { countOf, listOf } from "../../text/wording.ts";
import type { DryRun } from "../dry_run.ts";
import { amountAsWritten } from "../edit.ts";
import { clustersOf, divisionBehind, editIn, overriddenIn, ownPlaceIn } from "../fleet_layout.ts";
import type { TextEdit } from "../text_edits.ts";
import { amountsOf, type Assignment } from "./assignments.ts";
import { type EditResult, requireFleetTenant, requireTarget } from "./target.ts";

export interface GrantTerms {
  readonly until: string;
  readonly reason: string;
}

/** The grants that the new one joins. */
interface GrantList {
  readonly label: string;
  readonly grants: readonly Grant[];
  /** The list, or if other clusters share it, the edit that gives this cluster a list of its own. */
  readonly home: Place | ((grants: Mapping[]) => TextEdit);
  readonly subject: Omit<NonNullable<EditResult["only"]>, "field" | "key">;
  readonly notes: readonly string[];
}

const setsGrants = ({ grants }: Partial<Member>): boolean => grants !== undefined;

/** A grant is known by its date and reason: giving it again changes its amounts, and never doubles them. */
export function grant(from: DryRun, name: string, amounts: readonly Assignment[], terms: GrantTerms): EditResult {
  const { kind, declared, label } = requireTarget(from, name);
  const { head, cluster } = from;
  const subject = { kind, name: declared.name, cluster };
  const derived = amounts.find(({ key }) => divisionBehind(head, cluster, subject, key));
  if (derived !== undefined) {
    throw new Failure(`the ${derived.key} budget of ${label} comes from its fleet budget: add to that with --fleet`);
  }
  const list = { label, subject, grants: declared.grants, home: declared.fields.at("grants") };
  if (cluster !== undefined) return addTo(from, { ...list, ...listIn(from, cluster, declared) }, amounts, terms);
  const hidden = overriddenIn(head, declared, setsGrants);
  const note = `an override replaces the grants of ${label} in ${listOf(hidden)}; --cluster adds a grant there`;
  return addTo(from, { ...list, notes: hidden.length === 0 ? [] : [note] }, amounts, terms);
}

/** Adds to `fleet.grants`. */
export function grantToFleet(
  from: DryRun,
  name: string,
  amounts: readonly Assignment[],
  terms: GrantTerms,
): EditResult {
  const tenant = requireFleetTenant(from, name);
  const list: GrantList = {
    label: `the fleet budget of ${tenant.name}`,
    grants: tenant.fleet?.grants ?? [],
    home: tenant.fields.at("fleet").at("grants"),
    subject: { kind: "tenant", name: tenant.name, isFleet: true },
    notes: [],
  };
  return addTo(from, list, amounts, terms);
}

/** An override's list replaces the one beneath it, so it must repeat the grants that the cluster has so far. */
function listIn({ head }: DryRun, cluster: string, member: Member): Pick<GrantList, "grants" | "home" | "notes"> {
  const source = member.overrides?.findLast((each) =>
    setsGrants(each.values) && clustersOf(head, each).includes(cluster)
  );
  const values: Partial<Member> = source?.values ?? member;
  const [grants, holder] = [values.grants!, source?.place ?? member.fields];
  if (ownPlaceIn(head, cluster, member, setsGrants) === holder) return { grants, home: holder.at("grants"), notes: [] };
  const note = `an override replaces a list, so the one for ${cluster} repeats ${countOf(grants.length, "grant")}`;
  const home = (all: Mapping[]): TextEdit => editIn(head, cluster, member, { grants: all }, setsGrants);
  return { grants, home, notes: grants.length === 0 ? [] : [note] };
}

function addTo(
  from: DryRun,
  list: GrantList,
  amounts: readonly Assignment[],
  { until, reason }: GrantTerms,
): EditResult {
  const { label, grants, home, subject, notes } = list;
  const time = parseTime(until, "end");
  if (time === undefined) {
    throw new Failure(
      `--until ${JSON.stringify(until)} is not a date: write it like 2027-01-31 or 2027-01-31T18:00:00Z`,
    );
  }
  if (reason.trim() === "") throw new Failure("--reason is empty: say why the grant is needed");
  const only = amounts.length === 1 ? { ...subject, field: { until, reason }, key: amounts[0]!.key } : undefined;
  const same = grants.find((each) => each.until?.time === time && each.reason === reason);
  if (same === undefined) {
    if (time < from.verdict.now) throw new Failure(`--until ${until} is in the past, so the grant has already expired`);
    const value = { add: amountsOf(amounts), until: dateAsWritten(until), reason };
    const edit = typeof home === "function"
      ? home([...grants.map((each) => copyOf(each, [])), value])
      : { place: home, item: { value } };
    return { result: from.with([edit]), notes, only };
  }
  const changed = amounts.filter(({ key, value }) => same.add.get(key)?.value !== value);
  if (changed.length === 0) return { result: from, notes: [`${label} already has this grant`] };
  const edit = typeof home === "function"
    ? home(grants.map((each) => copyOf(each, each === same ? changed : [])))
    : { place: same.place, fields: { add: amountsOf(changed) } };
  const note = `${label} has a grant with this date and reason, so that grant is changed`;
  return { result: from.with([edit]), notes: [note, ...notes], only };
}

function copyOf({ add, until, reason }: Grant, changed: readonly Assignment[]): Mapping {
  const kept = Object.fromEntries([...add].map(([key, { value }]) => [key, new Plain(amountAsWritten(key, value))]));
  return defined({ add: { ...kept, ...amountsOf(changed) }, until: until && dateAsWritten(until.text), reason });
}

function dateAsWritten(text: string): string | Plain {
  return text.includes(":") ? text : new Plain(text);
}
