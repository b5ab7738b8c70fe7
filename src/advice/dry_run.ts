import { Failure } from "../failure.ts";
import { Comparison } from "../gate/change/comparison.ts";
import { eachCluster, splitByCluster } from "../gate/fleet/each_cluster.ts";
import { type AnyVerdict, judgeAll } from "../gate/fleet/judge_fleet.ts";
import type { Verdict } from "../gate/judge.ts";
import { applyPolicy } from "../gate/policy.ts";
import { blockedRollouts } from "../gate/rules/rollouts.ts";
import type { TextFile } from "../input/read_files.ts";
import { fileNamed, type Repository, withEditedFiles } from "../input/repository.ts";
import { type Finding, finding, isError } from "../model/finding.ts";
import { subjectOf } from "../model/tree.ts";
import { headlineOf } from "../text/wording.ts";
import { type Edit, isAmountEdit } from "./edit.ts";
import { valueToWrite } from "../gate/shortfall/remedy.ts";
import { amountEditsIn } from "./fleet_layout.ts";
import { shortfallsSince } from "./shortfalls.ts";
import { temporaryAmount } from "./temporary_grants.ts";
import { editedText, placeOfEdit, splicesOf, type TextEdit } from "./text_edits.ts";

/** A file as it will be saved. */
export interface EditedFile extends Omit<TextFile, "text"> {
  /** Absent if the file is deleted. */
  readonly text?: string;
  /** The file as it was read. For a new file, the one whose encoding and mode it takes. */
  readonly original: TextFile;
}

/** The repository with edits made in memory, and the gate's verdict on the result. */
export class DryRun {
  /**
   * `files` are the edited files, by their path in the store. In a fleet, `whole` has every cluster, and `cluster` is the
   * one that edits are for. Without it they change what the clusters share.
   */
  constructor(
    readonly whole: AnyVerdict,
    readonly files: ReadonlyMap<string, EditedFile> = new Map(),
    readonly cluster?: string,
  ) {}

  /** The verdicts of the clusters that edits are for. */
  get verdicts(): Verdict[] {
    return eachCluster(this.whole).filter(([name]) => (this.cluster ?? name) === name).map(([, verdict]) => verdict);
  }

  get verdict(): Verdict {
    return this.verdicts[0]!;
  }

  /** What the files declare, before any override. */
  get head(): Repository {
    return this.whole.inputs.head;
  }

  /** Those of every cluster. */
  get errors(): Finding[] {
    return this.whole.findings.filter(isError);
  }

  /** Without those that hold only in clusters that edits are not for. */
  get errorsInScope(): Finding[] {
    const { cluster, errors } = this;
    return cluster === undefined ? errors : errors.filter(({ clusters }) => clusters?.includes(cluster) ?? true);
  }

  in(cluster: string | undefined): DryRun {
    return cluster === this.cluster ? this : new DryRun(this.whole, this.files, cluster);
  }

  /** An amount for one cluster of a fleet goes into an override. */
  placed(edits: readonly TextEdit[]): readonly TextEdit[] {
    if (this.cluster === undefined) return edits;
    const others = edits.filter((edit) => !isAmountEdit(edit));
    return [...amountEditsIn(this.head, this.cluster, edits.filter(isAmountEdit)), ...others];
  }

  /**
   * The edits must refer to this dry run's nodes and places. Of two edits to one value, the later counts. Throws a
   * Failure if an edit cannot be made.
   */
  with(edits: readonly TextEdit[]): DryRun {
    const byFile = Map.groupBy(this.placed(edits), (edit) => placeOfEdit(edit).file);
    return this.withFiles([...byFile].map(([name, own]) => {
      const original = fileNamed(this.head, name)!;
      return { ...original, text: editedText(original.text, own), original };
    }));
  }

  /** Each `original` is a file of this dry run. */
  withFiles(edited: readonly EditedFile[]): DryRun {
    if (edited.length === 0) return this;
    const { inputs } = this.whole;
    const files = new Map(this.files);
    for (const each of edited) {
      files.set(each.path, { ...each, original: this.files.get(each.original.path)?.original ?? each.original });
    }
    const head = withEditedFiles(inputs.head, edited);
    return new DryRun(judgeAll({ ...inputs, head, skipsSearches: true }), files, this.cluster);
  }

  /** `with` skips the searches for the largest budget that passes. Errors that the user will read need them. */
  diagnosed(): DryRun {
    const { inputs, ok } = this.whole;
    if (ok || !inputs.skipsSearches) return this;
    return new DryRun(judgeAll({ ...inputs, skipsSearches: false }), this.files, this.cluster);
  }

  /** The errors that are new since an earlier dry run, or whose excess has grown. */
  worseThan(earlier: DryRun): Finding[] {
    const before = new Map(earlier.errors.flatMap(splitByCluster).map((error) => [idOf(error), error.excess ?? 0n]));
    return this.errors.flatMap(splitByCluster).filter((error) =>
      (before.get(idOf(error)) ?? -1n) < (error.excess ?? 0n)
    );
  }

  /**
   * What no suggestion may cause: a worse error, a limit that falls under its peak plus `headroom`, or a rollout that
   * the earlier dry run allows and this one blocks. The last is a warning that needs no base here, and can be waived.
   */
  harmSince(earlier: DryRun, headroom = 0): Finding[] {
    const errors = this.worseThan(earlier);
    if (errors.length > 0) return errors;
    const fallen = shortfallsSince(earlier.whole, this.whole, headroom).filter(({ hasGrown }) => hasGrown);
    if (fallen.length > 0) {
      return fallen.map(({ node, key, text }) =>
        finding("below-peak", node.declared.place, text, { ...subjectOf(node), resource: key })
      );
    }
    const verdicts = new Map(eachCluster(earlier.whole));
    return eachCluster(this.whole).flatMap(([name, verdict]) => {
      const before = verdicts.get(name);
      if (!before?.isComplete || !verdict.isComplete || verdict.ledger.usage?.runningIn === undefined) return [];
      const blocked = blockedRollouts({ ...verdict, comparison: new Comparison(verdict.ledger, before.ledger) });
      return applyPolicy(blocked, verdict).findings;
    });
  }
}

/** Says why edits are not made, given what `harmSince` found. */
export function refusalFor(harm: Finding): string {
  if (harm.code === "below-peak" && !isError(harm)) return `the edit would leave ${harm.message}`;
  return `the edit would cause ${isError(harm) ? "an error" : `the warning ${harm.code}`}: ${headlineOf(harm)}`;
}

export function idOf({ code, tenant, namespace, resource, clusters }: Finding): string {
  return [code, tenant, namespace, resource, clusters].join(" ");
}

/** Why an edit cannot be made in its file, if it cannot. */
export function whyNotEditable(from: DryRun, edit: Edit): string | undefined {
  if (isAmountEdit(edit) && valueToWrite(edit) < 0n) return "its grants alone exceed the new value";
  if (isAmountEdit(edit) && edit.node[edit.field].get(edit.key)?.ratio && temporaryAmount(edit.node, edit.key) > 0n) {
    return "it is derived from a limit with a temporary grant, and a written request would outlast that grant";
  }
  try {
    splicesOf(from.placed([edit]));
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  }
}
