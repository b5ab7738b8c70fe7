/** The figures of one resource for every node, in the unit of `units.ts`. */
import type { Comparison } from "../../gate/change/comparison.ts";
import type { Verdict } from "../../gate/judge.ts";
import type { Account } from "../../model/account.ts";
import { ownAmounts } from "../../model/cost.ts";
import { holdingsOf } from "../../model/holdings.ts";
import { isUnder } from "../../model/limit.ts";
import { FINE } from "../../model/money.ts";
import { factorText, overcommitOf } from "../../model/overcommit.ts";
import { ancestorsOf, type Node } from "../../model/tree.ts";
import { inUnit, sidesInUnit, unitNameOf } from "./units.ts";
import { type UnusedRanking, unusedRanking } from "./unused.ts";

/** Whose usage the snapshot shows. */
const KNOWN = {
  /** Not that of every namespace at or under the node. */
  partly: 0,
  fully: 1,
  /** The node's, but not that of all the neighbours in its pool, so less may be available. */
  withoutNeighbours: 2,
} as const;

/** One resource of one node. A limit of null is unlimited. */
type Cell = readonly [
  limit: number | null,
  used: number,
  reserved: number,
  available: number | null,
  known: typeof KNOWN[keyof typeof KNOWN],
  /** Of the limit, or of what an overcommitted root really has. null if that is unlimited or 0. */
  percentUsed: number | null,
  /** The base's limit, only if it differs. */
  before?: number | string,
];

/** What an overcommitted root really has of one resource. */
interface PageReal {
  readonly amount: number;
  readonly factor: string;
}

export interface PageResource {
  readonly key: string;
  readonly unit: string;
  /** One for each node. It is 0 if the node has no limit, no change and no known usage of this key. */
  readonly cells: readonly (Cell | 0)[];
  /** By the index of a root. */
  readonly real: Readonly<Record<number, PageReal>>;
  /** Absent if the ranking is in money. */
  readonly unused?: UnusedRanking;
}

export function pageResource(account: Account, { comparison }: Verdict): PageResource {
  const { key, tree } = account;
  return {
    key,
    unit: unitNameOf(key),
    cells: tree.nodes.map((node) => cellOf(account, node, comparison)),
    real: Object.fromEntries(tree.roots.flatMap((root) => {
      const overcommit = overcommitOf(root, key);
      if (overcommit === undefined) return [];
      return [[root.index, { amount: inUnit(key, overcommit.real.value), factor: factorText(overcommit.factor) }]];
    })),
  };
}

export function unusedOf(account: Account): UnusedRanking {
  const { key, tree } = account;
  const own = new Map(ownAmounts(account, holdingsOf(account), []));
  return unusedRanking(
    tree,
    tree.nodes.map((node) => own.get(node)),
    ({ charged, used, unknown }) => [inUnit(key, (charged - used - unknown) / FINE), inUnit(key, charged / FINE)],
  );
}

function cellOf(account: Account, node: Node, comparison: Comparison | undefined): Cell | 0 {
  const { key } = account;
  const [limit, used, available] = [account.limit(node), account.used(node), account.available(node)];
  const before = comparison && limitBefore(account, node, comparison);
  if (limit === null && account.load(node) === 0n && before === undefined && !account.isKnown(node)) return 0;
  const whole = account.realLimit(node);
  const cell = [
    limit === null ? null : inUnit(key, limit),
    inUnit(key, used),
    inUnit(key, account.load(node) - used),
    available === null ? null : inUnit(key, available),
    knownOf(account, node),
    whole ? Number(used * 100n / whole) : null,
  ] as const;
  return before === undefined ? cell : [...cell, before];
}

function knownOf(account: Account, node: Node): Cell[4] {
  if (!account.isKnown(node)) return KNOWN.partly;
  const dependsOnNeighbours = isUnder(account.claim(node), account.limit(node)) &&
    ancestorsOf(node).some((above) => above.sharing !== "Split" && !account.isKnown(above));
  return dependsOnNeighbours ? KNOWN.withoutNeighbours : KNOWN.fully;
}

/** Undefined if the limit stays the same. */
function limitBefore(account: Account, node: Node, comparison: Comparison): number | string | undefined {
  if ((comparison.figureBefore(account, node, (was, self) => was.limit(self)) ?? null) === account.limit(node)) return;
  if (comparison.before(node) === undefined) return "new";
  const text = comparison.figureBefore(account, node, (was, self) => was.limitText(self));
  return sidesInUnit(account.key, text ?? "unlimited", account.limitText(node) ?? "unlimited")[0];
}
