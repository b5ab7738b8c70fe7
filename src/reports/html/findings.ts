/** The findings of the page, grouped by cause as in the terminal. */
import { withTriedRemedies } from "../../advice/fleet_remedies.ts";
import type { AnyVerdict } from "../../gate/fleet/judge_fleet.ts";
import type { Finding } from "../../model/finding.ts";
import { editCommand, flagsInClone } from "../edit_command.ts";
import { type FindingGroup, groupByCause, inClusters, relatedLines } from "../groups.ts";

/** Finding the figure that passes is a search, so only the first groups get a command. */
const MAX_COMMANDS = 50;

/** Where a finding is shown. */
interface Subject extends Pick<Finding, "tenant" | "namespace" | "resource" | "clusters"> {
  /** The tenant whose declaration has to change. It need not be the one whose limit is violated. */
  readonly declaredBy?: string;
}

export interface PageFindingGroup extends Pick<Finding, "code" | "severity" | "message" | "inherited"> {
  readonly place?: string;
  /** Such as " in eu-1 and us-1". */
  readonly inClusters: string;
  readonly command?: string;
  /** The reason of the waiver that covers it. */
  readonly waived?: string;
  /** One for each finding. */
  readonly subjects: readonly Subject[];
  /** One line for each finding after the first. */
  readonly related: readonly string[];
}

/** `dir` is DIR from the top of the repository. */
export function pageFindings(verdict: AnyVerdict, dir: string): PageFindingGroup[] {
  const { tenants } = verdict.inputs.head.declarations;
  const byDocument = new Map(tenants.values().map(({ name, place }) => [place.origin, name]));
  const subjectOf = ({ tenant, namespace, resource, clusters, place }: Finding): Subject => (
    { tenant, namespace, resource, clusters, declaredBy: place && byDocument.get(place.origin) }
  );
  const pageGroup = (group: FindingGroup): PageFindingGroup => {
    const [{ code, severity, message, inherited, place }] = group;
    return {
      ...{ code, severity, message, inherited, place: place?.toString(), inClusters: inClusters(group[0]) },
      subjects: group.map(subjectOf),
      related: relatedLines(group, Infinity, true),
    };
  };
  const flags = flagsInClone(verdict, dir);
  return [
    ...groupByCause(withTriedRemedies(verdict)).map((group, i) => ({
      ...pageGroup(group),
      command: i < MAX_COMMANDS ? editCommand(group[0], flags) : undefined,
    })),
    ...verdict.waived.map(({ finding, waiver }) => ({ ...pageGroup([finding]), waived: waiver.reason })),
  ];
}
