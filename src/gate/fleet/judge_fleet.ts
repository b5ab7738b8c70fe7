/** Judges a fleet: `judge` for each cluster, and then what spans clusters. It is pure, as `judge` is. */
import type { Division } from "../../fleet/shares.ts";
import { isError, isUnwaivable } from "../../model/finding.ts";
import { type Approval, asApprovals, needsApproval } from "../change/approvals.ts";
import { type ChangeClass, leastRoutine } from "../change/change_class.ts";
import type { Edit } from "../change/edits.ts";
import type { Inputs } from "../inputs.ts";
import { judge, type Verdict } from "../judge.ts";
import type { PolicyResult } from "../policy.ts";
import type { Destination } from "../rules/output.ts";
import { clusterInputs, clusterNames } from "./cluster_inputs.ts";
import { fleetChangeOf } from "./fleet_change.ts";
import { foldApprovals, withoutFolded } from "./fold_approvals.ts";
import { approvalIdentity, findingIdentity, type InClusters, mergeAcross } from "./merge.ts";
import { judgeSpanning } from "./spanning_rules.ts";

type Summary = Pick<Verdict, "inputs" | "ok" | "isComplete" | "base" | "changeClass" | "notes">;

/** The findings and approvals are those of all the clusters, each listed once. */
export interface FleetVerdict extends PolicyResult, Summary {
  /** By name. With `--cluster`, only that one. A cluster may pass while the fleet does not. */
  readonly clusters: ReadonlyMap<string, Verdict>;
  /** The clusters that the change removes, each judged as left with no tenants. Only their plans count. */
  readonly removed: ReadonlyMap<string, Verdict>;
  readonly divisions: readonly Division[];
  readonly approvals: readonly InClusters<Approval>[];
  /** The edits that are about the fleet as a whole. Each cluster's verdict has its own. */
  readonly edits: readonly Edit[];
}

export type AnyVerdict = Verdict | FleetVerdict;

/** Judges a fleet or a single cluster, whichever the head is. */
export function judgeAll(inputs: Inputs, destination?: Destination): AnyVerdict {
  return inputs.head.projection === undefined ? judge(inputs, destination) : judgeFleet(inputs, destination);
}

export function isFleetVerdict(verdict: AnyVerdict): verdict is FleetVerdict {
  return "divisions" in verdict;
}

function judgeFleet(inputs: Inputs, destination: Destination | undefined): FleetVerdict {
  const { head, base, conflicts, review } = inputs;
  const { divisions, excesses } = head.projection!;
  const judgeEach = (names: readonly string[], to?: Destination): Map<string, Verdict> =>
    new Map(names.map((name) => [name, judge(clusterInputs(inputs, name), to)]));
  const clusters = judgeEach(clusterNames(inputs), destination);
  const verdicts = [...clusters.values()];
  const across = <Item>(pick: (verdict: Verdict) => readonly Item[]): [string, readonly Item[]][] =>
    [...clusters].map(([name, verdict]) => [name, pick(verdict)]);

  const isComplete = verdicts.every((verdict) => verdict.isComplete);
  const before = isComplete && conflicts.length === 0 ? base?.repository : undefined;
  const change = before && fleetChangeOf(head, before);
  const gone = inputs.fleet?.only === undefined ? [...before?.settings.clusters?.keys() ?? []] : [];
  const { fleetWide, others } = foldApprovals(
    asApprovals(review, change?.requirements ?? []),
    mergeAcross(across((verdict) => verdict.approvals), approvalIdentity),
  );
  const spanning = isComplete ? judgeSpanning(inputs, clusters, needsApproval(fleetWide, review)) : undefined;

  // Every cluster repeats the errors in the files, which are not about any one of them.
  const ofFiles = new Set([...conflicts, ...excesses, ...head.findings].map(({ place }) => place));
  const findings = mergeAcross([
    [undefined, verdicts[0]!.findings.filter(({ place, code }) => ofFiles.has(place) && isUnwaivable(code))],
    [undefined, spanning?.findings ?? []],
    ...across((verdict) => withoutFolded(verdict.findings, spanning?.findings ?? [])),
  ], findingIdentity);
  const waived = mergeAcross(across((verdict) => verdict.waived), ({ finding }) => findingIdentity(finding))
    .map(({ finding, waiver, clusters }) => ({ finding: { ...finding, clusters }, waiver }));
  const classes: ChangeClass[] = verdicts.flatMap(({ changeClass }) => changeClass ?? []);
  return {
    inputs,
    ok: !findings.some(isError),
    isComplete,
    findings: findings.filter(isError).concat(findings.filter((each) => !isError(each))),
    waived: [...spanning?.waived ?? [], ...waived],
    clusters,
    removed: judgeEach(gone.filter((name) => !clusters.has(name))),
    divisions,
    approvals: [...fleetWide, ...others],
    edits: change?.edits ?? [],
    changeClass: classes.length === 0 ? undefined : leastRoutine([...classes, ...change?.classes ?? []]),
    base: verdicts.find((verdict) => verdict.base)?.base,
    notes: [...new Set(verdicts.flatMap(({ notes }) => notes))],
  };
}
