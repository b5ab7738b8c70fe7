import type { Revisions } from "../input/revisions.ts";
import type { History } from "../model/history.ts";
import type { Usage } from "../model/usage.ts";
import type { ExistingOutput } from "../output/existing_output.ts";

/** Everything that a verdict depends on. To judge other declarations, replace `head` and keep the rest. */
export interface Inputs extends Revisions {
  /** Absent when there is no snapshot. */
  readonly usage?: Usage;
  /** Absent when none was given. */
  readonly history?: History;
  /** The clock, in milliseconds since the epoch. */
  readonly now: number;
  /** If absent, the gate requires no approval and no verdict of an outside Check. */
  readonly review?: Review;
  /** The files in the `output` folder of allot.yaml. If given, they must equal what the head renders. */
  readonly committedOutput?: ExistingOutput;
  /** The same in the base. It shows which files were stale before the change. */
  readonly baseCommittedOutput?: ExistingOutput;
  /** The files that the output will replace. If given, a transition starts from them and not from the base. */
  readonly published?: ExistingOutput;
  /** The head is already merged. Its base may be many changes back, so the rules about a single change do not apply. */
  readonly isMerged?: boolean;
  /** Budget findings do not search for the largest budget that passes. That is faster, and changes no severity. */
  readonly skipsSearches?: boolean;
  /** What a reader should know about how these inputs were chosen. */
  readonly notes: readonly string[];
  /** Present if `head` is a whole fleet. Such inputs go to `judgeAll`, or through `clusterInputs` to `judge`. */
  readonly fleet?: FleetInputs;
}

export interface FleetInputs {
  /** What was read for each cluster. A `base` here, even an undefined one, replaces the fleet's. */
  readonly clusters: ReadonlyMap<
    string,
    Pick<Inputs, "usage" | "history" | "committedOutput" | "baseCommittedOutput" | "published" | "base">
  >;
  /** The cluster that `--cluster` names. */
  readonly only?: string;
  /** The folders of the committed output that hold allot's files, but belong to no cluster of the head, or of the base. */
  readonly leftovers?: { readonly head: readonly string[]; readonly base: readonly string[] };
}

/** What people and outside systems have said about a change. */
export interface Review {
  readonly approvedBy: readonly string[];
  /** Who wrote the change, and their teams. If absent, a team's own business needs nobody's word. */
  readonly authors?: readonly string[];
  /** The verdicts of outside Checks, by the name of the Check. */
  readonly verdicts: ReadonlyMap<string, "Ready" | "Rejected">;
}
