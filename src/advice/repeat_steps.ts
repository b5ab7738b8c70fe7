import type { DryRun } from "./dry_run.ts";
import type { Advice, EditJson, Suggestion } from "./suggestion.ts";

/** Each pass judges the whole tree several times. */
const MAX_PASSES = 10;

/**
 * Repeats a pass on its own result until it edits nothing, so that a second run finds nothing to add. For example, a
 * budget for a full namespace can let its tenant's budget fall. Only the last pass says what could not be edited.
 */
export function repeatedUntilSettled(first: Advice, pass: (from: DryRun) => Advice): Advice {
  const edited = new Map<string, Suggestion>();
  for (let [{ suggestions, result }, passes] = [first, 1];; passes++) {
    const withEdits = suggestions.filter(({ edits }) => edits.length > 0);
    for (const [i, each] of withEdits.entries()) {
      const id = each.kind === "idle" || each.kind === "full" ? idOf(each) : `${idOf(each)} ${passes} ${i}`;
      const earlier = edited.get(id);
      edited.set(id, earlier === undefined ? each : { ...earlier, edits: merged(earlier.edits, each.edits) });
    }
    if (withEdits.length === 0 || passes === MAX_PASSES) {
      const rest = suggestions.filter((each) => each.edits.length === 0 && !edited.has(idOf(each)));
      return { suggestions: [...edited.values(), ...rest], result };
    }
    ({ suggestions, result } = pass(result));
  }
}

function idOf({ kind, cluster, tenant, namespace, resource }: Suggestion): string {
  return [kind, cluster, tenant, namespace, resource].join(" ");
}

/** Each budget or ceiling gets one edit, from its first value to its last. */
function merged(earlier: readonly EditJson[], later: readonly EditJson[]): EditJson[] {
  return [
    ...Map.groupBy([...earlier, ...later], ({ tenant, namespace, field }) => `${tenant} ${namespace} ${field}`)
      .values(),
  ]
    .map((edits) => ({ ...edits.at(-1)!, before: edits[0]!.before }));
}
