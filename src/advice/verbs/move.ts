import { Failure } from "../../failure.ts";
import type { Tenant } from "../../model/declarations.ts";
import type { Place } from "../../model/place.ts";
import { subtreeOf } from "../../model/tree.ts";
import type { DryRun } from "../dry_run.ts";
import { itemAt, type TextEdit } from "../text_edits.ts";
import { carryBudget } from "./carry_budget.ts";
import { type EditResult, lineageOf, requireTarget, requireWholeTarget, type Target } from "./target.ts";

export function move(from: DryRun, name: string, to: string, withBudget: boolean): EditResult {
  const target = requireWholeTarget(from, name);
  const { kind, declared, tenant, label } = target;
  const { tenant: parent } = requireTarget(from, to, "tenant");
  const oldParent = kind === "tenant" ? tenant.parent?.name : tenant.name;
  if (oldParent === parent.name) return { result: from, notes: [`${label} is already in ${parent.name}`] };
  const [above, aboveAfter] = [lineageOf(from, oldParent), lineageOf(from, parent.name)];
  if (kind === "tenant" && aboveAfter.includes(tenant)) {
    const where = parent === tenant ? "itself" : `${parent.name}, which is beneath it`;
    throw new Failure(`${label} cannot move into ${where}: that would be a cycle`);
  }
  const only = (some: Tenant[], others: Tenant[]): string[] =>
    some.filter((each) => !others.includes(each) && each !== declared).map(({ name }) => name);
  const [left, entered] = [only(above, aboveAfter), only(aboveAfter, above)];

  const edits = kind === "tenant"
    ? [{ place: declared.fields, fields: { parent: parent.name } }]
    : moveItem(declared.fields, parent.fields.at("namespaces"));
  const losesComments = kind === "namespace" && /\.json$/i.test(parent.place.file) &&
    itemAt(declared.fields).comments!.length > 0;
  const notes = losesComments ? [`JSON has no comments, so those on ${label} are left out`] : [];
  const moved = withWaivers(from.with(edits), target, left, kind === "tenant" ? tenant.name : parent.name);
  if (!withBudget) return { result: moved, notes };
  const carried = carryBudget(from, moved, target, left, entered);
  return { result: carried.result, notes: [...notes, ...carried.notes] };
}

function moveItem(item: Place, list: Place): TextEdit[] {
  return [{ place: list, item: itemAt(item) }, { place: item, withComments: true }];
}

/** A waiver that names a moved namespace would cover nothing in a tenant that the namespace has left, so it follows. */
function withWaivers(moved: DryRun, target: Target, left: readonly string[], holder: string): DryRun {
  const { tenants } = moved.head.declarations;
  const names = target.kind === "namespace"
    ? [target.declared.name]
    : moved.verdicts.flatMap(({ ledger: { tree } }) => {
      const node = tree.tenants.get(target.declared.name);
      return node ? subtreeOf(tree, node).filter(({ kind }) => kind === "namespace").map(({ name }) => name) : [];
    });
  const waiver = left.flatMap((name) => tenants.get(name)?.waivers ?? [])
    .find(({ namespace }) => names.includes(namespace ?? ""));
  const list = tenants.get(holder)?.fields.at("waivers");
  if (waiver === undefined || list === undefined) return moved;
  return withWaivers(moved.with(moveItem(waiver.place, list)), target, left, holder);
}
