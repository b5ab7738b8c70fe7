import { byText } from "../../model/order.ts";
import type { Draft, Drafts } from "../draft.ts";
import type { Remarks } from "../remarks.ts";

/**
 * Makes a pool for each of `ids` and for every ancestor of one, parents first. A loop is cut where it closes.
 * Returns the pools by id.
 */
export function plantForest(
  ids: Iterable<string>,
  parents: ReadonlyMap<string, string>,
  { drafts, remarks, wishesFor }: { drafts: Drafts; remarks: Remarks; wishesFor: (id: string) => string[] },
): Map<string, Draft> {
  const planted = new Map<string, Draft>();
  const plant = (id: string, beneath: readonly string[]): Draft => {
    if (planted.has(id)) return planted.get(id)!;
    let parent = parents.get(id);
    if (parent !== undefined && [id, ...beneath].includes(parent)) {
      parent = remarks.lost("loop", `${id} is its own ancestor, so it is placed directly under ${drafts.root.name}`);
    }
    const draft = drafts.add(parent === undefined ? drafts.root : plant(parent, [id, ...beneath]), ...wishesFor(id));
    draft.isPool = true;
    planted.set(id, draft);
    return draft;
  };
  for (const id of [...ids].sort(byText)) plant(id, []);
  return planted;
}
