/** Which approvals count, and which status a verdict gets. The same rules hold on every forge. */
import type { AnyVerdict } from "../gate/fleet/judge_fleet.ts";
import { findingCounts } from "../reports/groups.ts";
import { statusOf, statusText } from "../reports/status.ts";
import { listOf } from "../text/wording.ts";
import type { CommitStatus, Person, PullRequest, ReviewEvent } from "./forge.ts";

export interface Approvers {
  readonly counted: readonly Person[];
  /** Says whose approvals the forge still shows although they do not count, and why. */
  readonly notes: readonly string[];
}

/** An approval counts if it is its reviewer's last word, and was given to the change as it is now. */
export function approversOf(pull: PullRequest, history: readonly ReviewEvent[]): Approvers {
  const retargeted = history.findLastIndex(({ kind }) => kind === "retargeted");
  const standing = new Map<number, { readonly by: Person; readonly flaw?: string }>();
  for (const [i, event] of history.entries()) {
    if (event.kind === "withdrawn") standing.delete(event.by.id);
    if (event.kind !== "approved") continue;
    standing.set(event.by.id, { by: event.by, flaw: flawOf(event.by, event.commit, pull, i < retargeted) });
  }
  const flawed = [...standing.values()].flatMap(({ by, flaw }) => flaw === undefined ? [] : `@${by.login} (${flaw})`);
  return {
    counted: [...standing.values()].flatMap(({ by, flaw }) => flaw === undefined ? by : []),
    notes: flawed.length === 0 ? [] : [`These approvals do not count: ${listOf(flawed)}.`],
  };
}

function flawOf(by: Person, commit: string | undefined, pull: PullRequest, isRetargeted: boolean): string | undefined {
  if (by.id === pull.author?.id) return "the author's own";
  if (commit === undefined) return "not known to be for this commit";
  if (commit !== pull.head) return "given to an older commit";
  // The same commit is a different change against another branch.
  return isRetargeted ? "given before the target branch changed" : undefined;
}

export type GateStatus = Pick<CommitStatus, "state" | "description">;

/**
 * A description holds no text of users, so it stays within GitHub's 140 characters. A pending one names no owners either,
 * because GitLab keeps the first description for as long as a status is pending.
 */
export function outcomeOf(verdict: AnyVerdict, isQueued: boolean): GateStatus {
  const status = statusOf(verdict);
  if (status === "waiting") {
    // No review runs a merge queue's job again, so a pending status would hold up everything behind it.
    return { state: isQueued ? "failure" : "pending", description: statusText(verdict) };
  }
  const counts = findingCounts(verdict.findings, verdict.waived.length);
  const description = counts === "" ? status : `${status}: ${counts}`;
  return { state: status === "passed" ? "success" : "failure", description };
}
