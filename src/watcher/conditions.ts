import type { Condition, KubeObject } from "../kube/objects.ts";
import { timeText } from "../model/time.ts";

const MAX_NAMED = 3;

export interface DesiredCondition {
  readonly type: string;
  readonly holds: boolean;
  readonly reason: string;
  readonly message?: string;
}

/**
 * Returns the object's conditions with those of the `owned` types replaced by `desired`. Other controllers' conditions
 * are kept. `lastTransitionTime` changes only when a condition's status does.
 */
export function mergeConditions(
  { metadata, status }: KubeObject<unknown, { readonly conditions?: readonly Condition[] }>,
  desired: readonly DesiredCondition[],
  owned: readonly string[],
): Condition[] {
  const before = status?.conditions ?? [];
  const own = desired.map(({ type, holds, reason, message = "" }): Condition => {
    const status = holds ? "True" : "False";
    const since = before.find((each) => each.type === type && each.status === status)?.lastTransitionTime;
    return {
      type,
      status,
      reason,
      message,
      observedGeneration: metadata.generation,
      lastTransitionTime: since ?? timestamp(),
    };
  });
  return [...own, ...before.filter(({ type }) => !owned.includes(type))];
}

export function findCondition(conditions: readonly Condition[] | undefined, type: string): Condition | undefined {
  return conditions?.find((each) => each.type === type);
}

export function timestamp(): string {
  return timeText(Date.now());
}

/** Joins the first few items and counts the rest, so that a message stays short. */
export function firstFew(items: readonly string[], separator = ", "): string {
  const more = items.length > MAX_NAMED ? ` and ${items.length - MAX_NAMED} more` : "";
  return items.slice(0, MAX_NAMED).join(separator) + more;
}
