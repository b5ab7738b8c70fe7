/**
 * One edit to a fleet budget shows in the fleet and again in each cluster, with other numbers. Where the same owners
 * must agree to all of that, they are asked once.
 */
import type { Finding } from "../../model/finding.ts";
import { headlineOf, listOf } from "../../text/wording.ts";
import type { Approval } from "../change/approvals.ts";
import type { InClusters } from "./merge.ts";

/** An approval that clusters need becomes further reasons of the fleet's, if that has the same tenant and owners. */
export function foldApprovals(
  ofFleet: readonly Approval[],
  ofClusters: readonly InClusters<Approval>[],
): { readonly fleetWide: Approval[]; readonly others: InClusters<Approval>[] } {
  const askOf = ({ tenant, owners, required, approvedBy }: Approval): string =>
    JSON.stringify([tenant, owners, required, approvedBy]);
  const others = Map.groupBy(ofClusters, askOf);
  const fleetWide = ofFleet.map((approval) => {
    const own = new Set(approval.reasons.map(({ what }) => what));
    const further = (others.get(askOf(approval)) ?? []).flatMap(({ reasons, clusters }) =>
      reasons.filter(({ what }) => !own.has(what))
        .map(({ what, place }) => ({ what: `${what} in ${listOf(clusters!)}`, place }))
    );
    others.delete(askOf(approval));
    return { ...approval, reasons: [...approval.reasons, ...further] };
  });
  return { fleetWide, others: ofClusters.filter((approval) => others.has(askOf(approval))) };
}

/** A cluster's findings, without each `needs-approval` that the fleet reports itself, and just as severely. */
export function withoutFolded(findings: readonly Finding[], ofFleet: readonly Finding[]): readonly Finding[] {
  const askOf = (each: Finding): string => `${each.severity} ${headlineOf(each)}`;
  const asked = new Set(ofFleet.filter(({ code }) => code === "needs-approval").map(askOf));
  return findings.filter((each) => each.code !== "needs-approval" || !asked.has(askOf(each)));
}
