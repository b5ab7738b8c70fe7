/** Decides whether the result of `allot edit` may be written. */
import { isSame } from "../gate/change/equality.ts";
import { splitByCluster, withEveryCluster } from "../gate/fleet/each_cluster.ts";
import { type AnyVerdict, judgeAll } from "../gate/fleet/judge_fleet.ts";
import type { Inputs } from "../gate/inputs.ts";
import { type Finding, isError, isUnwaivable } from "../model/finding.ts";
import { DryRun, idOf } from "./dry_run.ts";
import { withTriedRemedies } from "./fleet_remedies.ts";
import type { EditResult } from "./verbs/target.ts";

export interface Assessment extends EditResult {
  /** The result against the files as they were. Its plan is what this one edit does. */
  readonly step: AnyVerdict;
  /** The result against the base, or `step` if there is no base. */
  readonly gate: AnyVerdict;
  /** The findings that the edit adds or makes worse. An error among them keeps it from being written. */
  readonly introduced: readonly Finding[];
  /** How many of the errors from before the edit are left. */
  readonly remaining: number;
}

/** Runs a verb in memory, and judges its result. Nothing is read. */
export function assessEdit(given: Inputs, verb: (from: DryRun) => EditResult): Assessment {
  const loaded = withEveryCluster(given);
  const { unmerged, conflicts } = loaded;
  // The merge with a base is not on disk, so it cannot be edited.
  const isBehind = unmerged !== undefined || conflicts.length > 0;
  const inputs = isBehind
    ? { ...loaded, head: unmerged ?? loaded.head, unmerged: undefined, base: undefined, conflicts: [] }
    : loaded;
  const before = judgeAll({ ...inputs, skipsSearches: true });
  const outcome = verb(new DryRun(before, undefined, given.fleet?.only));
  const { whole: after, files } = outcome.result;
  if (files.size === 0) {
    return { ...outcome, step: after, gate: after, introduced: [], remaining: before.findings.filter(isError).length };
  }

  const base = { ref: "the files before the edit", commit: "", repository: inputs.head, isUnchanged: () => false };
  const step = judgeAll({ ...after.inputs, base, skipsSearches: before.base !== undefined });
  const gate = before.base === undefined ? step : judgeAll({ ...after.inputs, skipsSearches: false });
  const newSince = (earlier: AnyVerdict, later: AnyVerdict): Finding[] =>
    addedFindings(earlier, later, outcome.renamed);
  const added = newSince(before, after);
  const isRepair = addedFindings(after, before).some(isError);
  const introduced = newSince(before, gate).filter((each) => {
    // Most rules do not run on invalid declarations, so what they find after a repair may have been there all along.
    if (!before.isComplete && after.isComplete) return isUnwaivable(each.code) || !isError(each);
    // Files that the gate refuses were never merged, so a Check on the size of a step must not measure from them.
    if (isRepair && each.code === "check-failed") return added.some((other) => overlaps(other, each));
    return !each.inherited;
  });
  const notes = [
    ...outcome.notes,
    ...isBehind ? [`the change is behind ${loaded.base!.ref}, so the edit was judged without that base`] : [],
    ...after.isComplete ? [] : ["some declarations are invalid, so the edit was judged only in part and has no plan"],
  ];
  const remaining = after.findings.filter((each) =>
    isError(each) && !introduced.some((other) => overlaps(other, each))
  );
  return {
    ...outcome,
    notes,
    step,
    gate,
    introduced: withTriedRemedies(gate, introduced),
    remaining: remaining.length,
  };
}

/** Keeps only the remedies that also work on the files as they are. */
export function asUnwritten(assessment: Assessment): Assessment {
  const introduced = assessment.introduced.map((each): Finding => ({
    ...each,
    remedy: () => {
      const remedies = each.remedy?.() ?? [];
      return remedies.every(({ value: _, ...subject }) => isSame(subject, assessment.only)) ? remedies : [];
    },
  }));
  return { ...assessment, introduced };
}

/** Each earlier finding excuses one later finding of the same subject that is no worse. */
function addedFindings(earlier: AnyVerdict, later: AnyVerdict, renamed?: EditResult["renamed"]): Finding[] {
  // A namespace is the same one in whichever tenant it is.
  const keyOf = (each: Finding, tenant: string | undefined): string =>
    `${each.severity} ${idOf({ ...each, tenant: each.namespace === undefined ? tenant : undefined })}`;
  const known = Map.groupBy(
    earlier.findings.flatMap(splitByCluster),
    (each) => keyOf(each, renamed && each.tenant === renamed.from ? renamed.to : each.tenant),
  );
  const isAdded = (each: Finding): boolean => {
    const candidates = known.get(keyOf(each, each.tenant)) ?? [];
    const index = candidates.findIndex(({ excess = 0n }) => excess >= (each.excess ?? 0n));
    return index < 0 || candidates.splice(index, 1).length === 0;
  };
  return later.findings.flatMap((each) => {
    const added = splitByCluster(each).filter(isAdded);
    return added.length === 0 ? [] : { ...each, clusters: each.clusters && added.flatMap(({ clusters }) => clusters!) };
  });
}

/** Whether two findings have the same subject in some cluster. */
function overlaps(one: Finding, other: Finding): boolean {
  const ids = splitByCluster(one).map(idOf);
  return splitByCluster(other).some((each) => ids.includes(idOf(each)));
}
