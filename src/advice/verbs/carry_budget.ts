/** `move --with-budget`: what is reserved for a node goes with it, so that no tenant's spare changes. */
import { Failure } from "../../failure.ts";
import { eachCluster } from "../../gate/fleet/each_cluster.ts";
import { valueToWrite } from "../../gate/shortfall/remedy.ts";
import { asRequest } from "../../model/key.ts";
import { labelOf, type Node, subtreeOf } from "../../model/tree.ts";
import { Plain } from "../../text/literals.ts";
import { listOf } from "../../text/wording.ts";
import { type DryRun, whyNotEditable } from "../dry_run.ts";
import { amountAsWritten, type AmountEdit } from "../edit.ts";
import { clustersOf, divisionBehind, overriddenIn } from "../fleet_layout.ts";
import type { EditResult, Target } from "./target.ts";

/** What one tenant gives up or gains of one key, in one cluster. */
interface Shift {
  readonly cluster?: string;
  /** In the tree from before the move. */
  readonly node: Node;
  readonly key: string;
  readonly by: bigint;
}

type ClusterEdit = AmountEdit & Pick<Shift, "cluster">;

/** `left` and `entered` name the tenants beneath the common ancestor, on the old side and on the new one. */
export function carryBudget(
  before: DryRun,
  moved: DryRun,
  { nodes, label }: Target,
  left: readonly string[],
  entered: readonly string[],
): EditResult {
  const [old] = nodes;
  if (old === undefined || !before.whole.isComplete || !moved.whole.isComplete) {
    throw new Failure(
      `--with-budget needs valid declarations, before and after the move; allot check shows the errors`,
    );
  }
  let result = withOwnProfile(moved.in(undefined), nodes);
  const shifts = eachCluster(before.whole).flatMap(([cluster, { ledger: { tree, accounts } }]) =>
    [...accounts.keys()].flatMap((key) => {
      const floorIn = (run: DryRun): bigint => {
        const node = nodeIn(run.in(cluster), old);
        return (node && run.in(cluster).verdict.ledger.accounts.get(key)?.floor(node)) ?? 0n;
      };
      const shift = (names: readonly string[], by: bigint): Shift[] =>
        by === 0n ? [] : names.map((name) => ({ cluster, node: tree.tenants.get(name)!, key, by }));
      return [...shift(left, -floorIn(before)), ...shift(entered, floorIn(result))];
    })
  );
  result = withFleetBudgets(result, shifts, label);
  const wanted = shifts.flatMap(({ cluster, node, key, by }): ClusterEdit[] =>
    divisionBehind(before.head, cluster, node, key) ? [] : (["budget", "ceiling"] as const)
      .filter((field) => node[field].has(key))
      .map((field) => ({ cluster, node, field, key, value: node[field].get(key)!.value + by }))
  );
  // Limits go first. A request that a ratio derives from one is then written out only if it has not followed.
  for (const isLimit of [true, false]) {
    const edits = wanted.filter(({ key }) => (asRequest(key) !== key) === isLimit);
    for (const [cluster, own] of byDestination(result, edits)) result = withAmounts(result.in(cluster), own, label);
  }
  return { result: result.in(moved.cluster), notes: notesOnShares(before, result, old) };
}

/** An amount that all of a tenant's clusters share, and that changes alike in them, stays shared. */
function byDestination({ head }: DryRun, edits: readonly ClusterEdit[]): Map<string | undefined, ClusterEdit[]> {
  const shared = new Set(
    Map.groupBy(edits, ({ node, field, key }) => `${node.name} ${field} ${key}`).values().filter((alike) => {
      const { node, field, key } = alike[0]!;
      const tenant = head.declarations.tenants.get(node.name)!;
      return alike.length === clustersOf(head, tenant).length && new Set(alike.map(valueToWrite)).size === 1 &&
        overriddenIn(head, tenant, (values) => values[field]?.has(key) === true).length === 0;
    }).flatMap((alike) => alike),
  );
  return Map.groupBy(edits, (edit) => shared.has(edit) ? undefined : edit.cluster);
}

function withAmounts(from: DryRun, wanted: readonly ClusterEdit[], label: string): DryRun {
  const edits = wanted.map((edit) => ({ ...edit, node: nodeIn(from.in(edit.cluster), edit.node)! }))
    .filter(({ node, field, key, value }) => node[field].get(key)?.value !== value);
  for (const edit of edits) {
    const why = edit.value < 0n ? `it has less than ${label} takes along` : whyNotEditable(from, edit);
    if (why) throw new Failure(`cannot change the ${edit.key} ${edit.field} of ${labelOf(edit.node)}: ${why}`);
  }
  // A shared amount is written once, through the node of the tenant's first cluster.
  const byTenant = Map.groupBy(edits, ({ node }) => node.name).values();
  return from.with([...byTenant].flatMap((own) => own.filter(({ node }) => node === own[0]!.node)));
}

/** A fleet budget changes by the sum over its clusters. Each budget that is derived from it then follows. */
function withFleetBudgets(from: DryRun, shifts: readonly Shift[], label: string): DryRun {
  return from.with([...Map.groupBy(shifts, ({ node }) => node.name)].flatMap(([name, own]) => {
    const { fleet, fields } = from.head.declarations.tenants.get(name)!;
    const entries = [...fleet?.budget ?? []].flatMap(([key, { value }]) => {
      const total = own.reduce((sum, shift) => shift.key === key ? sum + shift.by : sum, value);
      if (total >= 0n) return total === value ? [] : [[key, new Plain(amountAsWritten(key, total))]];
      throw new Failure(`cannot change the ${key} fleet budget of ${name}: it has less than ${label} takes along`);
    });
    return entries.length === 0 ? [] : { place: fields, fields: { fleet: { budget: Object.fromEntries(entries) } } };
  }));
}

/** A namespace that has its budget from its tenant's `namespaceProfile` would lose it, so it names that Profile. */
function withOwnProfile(moved: DryRun, nodes: readonly Node[]): DryRun {
  const old = nodes[0]!;
  const now = eachCluster(moved.whole).flatMap(([cluster]) => nodeIn(moved.in(cluster), old) ?? []);
  const namesOf = (all: readonly Node[]): string => String(all.map(({ profile }) => profile?.name));
  if (nodes.every(({ profile }) => profile === undefined) || namesOf(nodes) === namesOf(now)) return moved;
  if (nodes.some(({ profile }) => profile?.name !== old.profile?.name)) {
    throw new Failure(`${labelOf(old)} has different Profiles in different clusters: name them on it first`);
  }
  return moved.with([{ place: now[0]!.declared.fields, fields: { profile: old.profile!.name } }]);
}

/** A share of the spare is no budget, so it stays behind. */
function notesOnShares(before: DryRun, after: DryRun, old: Node): string[] {
  const keys = eachCluster(before.whole).flatMap(([cluster, { ledger: { tree, accounts } }]) => {
    const [top, there] = [nodeIn(before.in(cluster), old), after.in(cluster)];
    const moved = new Set(top && subtreeOf(tree, top));
    const others = [...tree.namespaces.values()].filter((node) => !moved.has(node));
    const now = there.verdict.ledger;
    const limitAfter = (key: string, { name }: Node): bigint | null => {
      const node = now.tree.namespaces.get(name);
      return (node && now.accounts.get(key)?.limit(node)) ?? null;
    };
    return [...accounts.values()].filter((account) =>
      others.some((node) => account.limit(node) !== limitAfter(account.key, node))
    ).map(({ key }) => key);
  });
  if (keys.length === 0) return [];
  return [
    `other namespaces' limits of ${listOf([...new Set(keys)])} change, because ${labelOf(old)} has a share of the ` +
    "spare there, and only a budget goes along: give it a budget first to keep them",
  ];
}

function nodeIn({ verdict }: DryRun, { kind, name }: Node): Node | undefined {
  const { tenants, namespaces } = verdict.ledger.tree;
  return (kind === "tenant" ? tenants : namespaces).get(name);
}
