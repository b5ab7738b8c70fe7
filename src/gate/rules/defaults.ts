import type { Account } from "../../model/account.ts";
import type { Defaults } from "../../model/declarations.ts";
import { type Extent, extentOf, type Finding, finding } from "../../model/finding.ts";
import { isCpuOrMemory, resourceOf } from "../../model/key.ts";
import { keysFilledBy, limitRangeEntries } from "../../model/limit_range.ts";
import { memoize } from "../../model/memoize.ts";
import { labelOf, type Node, subjectOf } from "../../model/tree.ts";
import type { Usage } from "../../model/usage.ts";
import type { RuleContext } from "../rule_context.ts";
import { listOf } from "../../text/wording.ts";

const filledBy = memoize((defaults: Defaults | undefined): ReadonlySet<string> =>
  new Set(keysFilledBy((defaults && limitRangeEntries(defaults).get("Container")) ?? {}))
);

/** Turns a space-separated list of keys into words. It is cached because many namespaces lack the same keys. */
const inWords = memoize((keys: string): string => listOf([...new Set(keys.trim().split(" "))]));

const asExtent = memoize((keys: string): Extent => extentOf(keys.trim().split(" ")));

/** A quota on CPU or memory refuses pods that do not set it, unless a LimitRange fills it in. */
export function needsDefaults({ ledger: { accounts, tree, usage }, sought }: RuleContext): Finding[] {
  const compute = [...accounts.values()].filter(({ key }) => isCpuOrMemory(resourceOf(key)));
  const findings: Finding[] = [];
  if (compute.length === 0) return findings;
  const keys = compute.map(({ key }) => resourceOf(key));
  const adviceByNode = adviceFor(tree.nodes, compute);
  const names = sought && new Set(sought.map(({ namespace }) => namespace));
  tree.namespaces.forEach((node) => {
    const fix = adviceByNode[node.index];
    if (node.selected || fix === undefined || names?.has(node.name) === false) return;
    const filled = filledBy(node.defaults);
    let unfilled = "";
    keys.forEach((key, i) => {
      if (compute[i]!.limit(node) === null || filled.has(key)) return;
      if (!isFilledByAnother(key, node, usage)) unfilled += ` ${key}`;
    });
    if (unfilled === "") return;
    const message = `namespace ${node.name} will refuse pods that do not set ${inWords(unfilled)}\n${fix.advice}`;
    const details = {
      tenant: node.parent.name,
      namespace: node.name,
      cause: fix.advice,
      extent: asExtent(unfilled),
      isLocal: true,
    };
    findings.push(finding("needs-defaults", fix.declareAt.declared.place, message, details));
  });
  return findings;
}

/** Unlike a quota on CPU or memory, a quota on ephemeral storage admits a pod that does not set it, and charges it 0. */
export function* unchargedStorage({ ledger: { accounts, tree, usage } }: RuleContext): Generator<Finding> {
  for (const side of ["requests", "limits"]) {
    const key = `${side}.ephemeral-storage`;
    const account = accounts.get(key);
    if (account === undefined) continue;
    const adviceByNode = adviceFor(tree.nodes, [account]);
    for (const node of tree.namespaces.values()) {
      if (node.selected || account.limit(node) === null) continue;
      if (filledBy(node.defaults).has(key) || isFilledByAnother(key, node, usage)) continue;
      const { declareAt } = adviceByNode[node.index]!;
      const advice = `add ephemeral-storage to defaults.${side} of ${labelOf(declareAt)}, so that every pod is charged`;
      const message = `the ${key} limit of namespace ${node.name} does not hold pods that do not set it\n${advice}`;
      const details = { ...subjectOf(node), resource: key, cause: advice };
      yield finding("uncharged-storage", declareAt.declared.place, message, details);
    }
  }
}

/** Whether the snapshot shows a LimitRange in the namespace, other than allot's, that fills in this key. */
export function isFilledByAnother(key: string, node: Node, usage: Usage | undefined): boolean {
  const ranges = usage?.namespaces.get(node.name)?.limitRanges ?? [];
  return ranges.some(({ name, fills }) => name !== node.limitRangeName && fills.has(key));
}

interface DefaultsAdvice {
  /** The highest node that has a limit in one of the accounts. Defaults declared there would apply to everything beneath it. */
  readonly declareAt: Node;
  readonly advice: string;
}

/** Indexed by node. The entry is undefined for a node with no limit in any of the accounts. */
function adviceFor(nodes: readonly Node[], accounts: readonly Account[]): (DefaultsAdvice | undefined)[] {
  const adviceByNode: (DefaultsAdvice | undefined)[] = [];
  nodes.forEach((node) => {
    const inherited = node.declared.defaults === undefined ? node.parent && adviceByNode[node.parent.index] : undefined;
    const isHighest = inherited === undefined && accounts.some((account) => account.limit(node) !== null);
    adviceByNode.push(
      isHighest
        ? { declareAt: node, advice: `add defaults to ${labelOf(node)}, so that a LimitRange fills them in` }
        : inherited,
    );
  });
  return adviceByNode;
}
