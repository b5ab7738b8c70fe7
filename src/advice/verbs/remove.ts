import { Failure } from "../../failure.ts";
import { listOf } from "../../text/wording.ts";
import type { DryRun } from "../dry_run.ts";
import { withoutTenant } from "../tenant_files.ts";
import { childrenOf, type EditResult, lineageOf, requireWholeTarget, targetsNamed } from "./target.ts";

/** `withNamespaces` lets a tenant go that still has some. One that has child tenants never goes. */
export function remove(from: DryRun, name: string, withNamespaces: boolean): EditResult {
  const { kind, declared, tenant, label } = requireWholeTarget(from, name);
  if (kind === "namespace") {
    // A waiver of limit-removed is what allows the removal, so it stays. So do those that another cluster needs.
    const isDeclaredElsewhere = targetsNamed(from, declared.name).filter((each) => each.kind === kind).length > 1;
    const waivers = isDeclaredElsewhere ? [] : lineageOf(from, tenant.name).flatMap(({ waivers }) => waivers)
      .filter(({ namespace, code }) => namespace === declared.name && code !== "limit-removed");
    const places = [declared.fields, ...waivers.map(({ place }) => place)];
    return { result: from.with(places.map((place) => ({ place, withComments: true }))), notes: [] };
  }
  const [children, namespaces] = [childrenOf(from, tenant), tenant.namespaces].map((all) =>
    all.map(({ name }) => name)
  );
  if (children!.length > 0) {
    throw new Failure(`${label} is the parent of ${listOf(children!)}: move or remove its child tenants first`);
  }
  if (namespaces!.length > 0 && !withNamespaces) {
    throw new Failure(
      `${label} still holds ${
        listOf(namespaces!)
      }: move or remove its namespaces first, or pass --force to remove them too`,
    );
  }
  return { result: withoutTenant(from, tenant), notes: [] };
}
