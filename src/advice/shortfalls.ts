/** Finds the limits that edits leave under a history's floor, to refuse the edits or to say so. */
import { eachCluster } from "../gate/fleet/each_cluster.ts";
import type { AnyVerdict } from "../gate/fleet/judge_fleet.ts";
import type { Node } from "../model/tree.ts";
import { PeakFloor } from "./peak_floor.ts";

export interface PeakShortfall {
  readonly cluster?: string;
  readonly node: Node;
  readonly key: string;
  /** False if the limit has risen, though not far enough. */
  readonly hasGrown: boolean;
  /** Completes "leaves". */
  readonly text: string;
}

/** The limits under their peak plus `headroom` that have changed, or whose floor has risen. */
export function shortfallsSince(earlier: AnyVerdict, later: AnyVerdict, headroom: number): PeakShortfall[] {
  const verdicts = new Map(eachCluster(earlier));
  return eachCluster(later).flatMap(([cluster, verdict]) => {
    const [floor, before] = [PeakFloor.of(verdict, headroom), verdicts.get(cluster)];
    if (floor === undefined || !verdict.isComplete || !before?.isComplete) return [];
    const { tenants, namespaces } = before.ledger.tree;
    return [...verdict.ledger.accounts].flatMap(([key, account]) => {
      const old = before.ledger.accounts.get(key);
      return account.tree.nodes.flatMap((node) => {
        const oldNode = (node.kind === "tenant" ? tenants : namespaces).get(node.name);
        if (old === undefined || oldNode === undefined) return [];
        // Peaks are costly to add up, so they are asked for only where something has changed.
        const isSame = account.bound(node) === old.bound(oldNode);
        if (isSame && (node.kind === "namespace" || node.sharing === "Split")) return [];
        const hasGrown = floor.isCrossedBy(account, old, node, oldNode);
        if (!hasGrown && (isSame || floor.shortfall(account, node) === 0n)) return [];
        const text = floor.describe(account, node) + (cluster === undefined ? "" : `, in ${cluster}`);
        return [{ cluster, node, key, hasGrown, text }];
      });
    });
  });
}
