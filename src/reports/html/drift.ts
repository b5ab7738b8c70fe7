/** What `allot diff` would say about one cluster. */
import { Failure } from "../../failure.ts";
import { diff } from "../../gate/drift/diff.ts";
import { titleOf } from "../../gate/drift/rendered_objects.ts";
import type { Verdict } from "../../gate/judge.ts";
import { describeDifference, diffSummary } from "../drift/text.ts";
import { styleFor } from "../style.ts";

interface PageDifference {
  readonly namespace: string;
  readonly object: string;
  readonly kind: string;
  readonly what: string;
}

export interface PageDrift {
  /** `same` only if everything was compared. */
  readonly state: "differs" | "same" | "partly compared" | "not compared";
  readonly summary: string;
  /** What the snapshot was compared with. */
  readonly basis?: string;
  readonly differences: readonly PageDifference[];
  readonly notCompared: readonly string[];
}

/** With a base, the snapshot is compared with what the base renders, so that a change is never its own drift. */
export function pageDrift({ inputs, base }: Verdict): PageDrift {
  const { usage, now } = inputs;
  if (usage === undefined) return notCompared("there is no snapshot to compare with");
  const head = base === undefined ? inputs.head : inputs.base!.repository!;
  try {
    const result = diff({ head, usage, now, conflicts: [], notes: [] });
    const { drifted, compared } = result;
    const sameState = compared === 0 ? "not compared" : "partly compared";
    return {
      state: drifted.length > 0 ? "differs" : result.notCompared.length === 0 ? "same" : sameState,
      summary: diffSummary(result, styleFor(false, false)),
      basis: base === undefined
        ? "The snapshot is compared with what these declarations render, so an edit that is not applied yet differs too."
        : `The snapshot is compared with what ${base.ref} renders, so this change is not counted as drift.`,
      differences: drifted.flatMap((object) =>
        object.differences.map((each) => ({
          namespace: object.namespace,
          object: titleOf(object),
          kind: each.kind,
          what: describeDifference(each).join(": "),
        }))
      ),
      notCompared: result.notCompared.map(({ message }) => message),
    };
  } catch (error) {
    if (error instanceof Failure) return notCompared("the declarations have errors, so they render nothing to compare");
    throw error;
  }
}

function notCompared(summary: string): PageDrift {
  return { state: "not compared", summary, differences: [], notCompared: [] };
}
