import type { Member } from "../../model/declarations.ts";
import { listOf } from "../../text/wording.ts";
import type { DryRun } from "../dry_run.ts";
import { amountAsWritten, type Field } from "../edit.ts";
import { divisionBehind, editIn, overriddenIn } from "../fleet_layout.ts";
import { amountsOf, type Assignment } from "./assignments.ts";
import { type EditResult, requireFleetTenant, requireTarget, type Target } from "./target.ts";

/** Sets the numbers that are written in the file. Grants come on top of them. */
export function set(from: DryRun, name: string, assignments: readonly Assignment[], field: Field): EditResult {
  const target = requireTarget(from, name);
  const { kind, declared } = target;
  const { head, cluster } = from;
  const notes: string[] = [];
  const changed = assignments.filter((each) => isChange(from, target, field, each, notes));
  if (changed.length === 0) return { result: from, notes };
  const only = changed.length === 1 ? { kind, name: declared.name, field, key: changed[0]!.key, cluster } : undefined;
  const fields = { [field]: amountsOf(changed) };
  const edit = cluster === undefined
    ? { place: declared.fields, fields }
    : editIn(head, cluster, declared, fields, (values) => changed.some(({ key }) => values[field]?.has(key)));
  return { result: from.with([edit]), notes, only };
}

/** Adds to `notes` what the plan will not show. */
function isChange(from: DryRun, target: Target, field: Field, assignment: Assignment, notes: string[]): boolean {
  const [{ head, cluster }, { kind, declared, nodes, label }, { key, value, written }] = [from, target, assignment];
  const [node] = nodes;
  const what = `the ${key} ${field} of ${label}${cluster === undefined ? "" : ` in ${cluster}`}`;
  const sets = (values: Partial<Member>): boolean => values[field]?.has(key) === true;
  const hidden = cluster === undefined ? overriddenIn(head, declared, sets) : [];
  if (hidden.length > 0) notes.push(`an override hides ${what} in ${listOf(hidden)}; --cluster sets it there`);
  if (divisionBehind(head, cluster, { kind, name: declared.name }, key) !== undefined) {
    notes.push(`${what} is now pinned: it no longer comes from the fleet budget, which --fleet sets`);
    return true;
  }

  const own = (cluster === undefined ? declared : node?.declared)?.[field].get(key);
  const inherited = nodes.map(({ profile }) => profile?.[field].get(key));
  const profile = own === undefined && inherited[0] !== undefined ? `the Profile ${node!.profile!.name}` : undefined;
  if (own === undefined ? nodes.length > 0 && inherited.every((each) => each?.value === value) : own.value === value) {
    notes.push(`${what} is already ${written.text}${profile === undefined ? "" : `, from ${profile}`}`);
    return false;
  }
  const resolved = node?.[field].get(key);
  if (profile !== undefined) notes.push(`${what} now overrides ${profile}, which stays as it is`);
  if (resolved?.ratio !== undefined) notes.push(`${what} is no longer derived from its limit by a ratio`);
  else if (resolved?.granted) notes.push(`grants add ${amountAsWritten(key, resolved.granted)} to ${what}`);
  return true;
}

/** Sets the numbers of `fleet.budget`. */
export function setFleetBudget(from: DryRun, name: string, assignments: readonly Assignment[]): EditResult {
  const tenant = requireFleetTenant(from, name);
  const notes: string[] = [];
  const changed = assignments.filter(({ key, value, written }) => {
    if (tenant.fleet?.budget.get(key)?.value !== value) return true;
    notes.push(`the ${key} fleet budget of ${tenant.name} is already ${written.text}`);
    return false;
  });
  if (changed.length === 0) return { result: from, notes };
  const result = from.with([{ place: tenant.fields, fields: { fleet: { budget: amountsOf(changed) } } }]);
  for (const { tenant: { name }, key, shares } of result.head.projection!.divisions) {
    const pinned = shares.filter(({ isPinned }) => isPinned).map(({ cluster }) => cluster);
    if (name !== tenant.name || pinned.length === 0 || !changed.some((each) => each.key === key)) continue;
    notes.push(`${name} keeps the ${key} that is pinned in ${listOf(pinned)}, which counts toward its fleet budget`);
  }
  const subject = { kind: "tenant", name: tenant.name, field: "budget", key: changed[0]!.key, isFleet: true } as const;
  return { result, notes, only: changed.length === 1 ? subject : undefined };
}
