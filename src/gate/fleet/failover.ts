import type { Declarations } from "../../model/declarations.ts";
import { type Finding, finding } from "../../model/finding.ts";
import { formatAmount } from "../../model/key.ts";
import type { Ledger } from "../../model/ledger.ts";
import type { Limit } from "../../model/limit.ts";
import { ancestorsOf, type NamespaceNode } from "../../model/tree.ts";
import { listOf } from "../../text/wording.ts";

/** A namespace in one of its clusters. */
interface Instance {
  readonly cluster: string;
  readonly ledger: Ledger;
  readonly node: NamespaceNode;
}

/** There is one finding for a namespace and key, about the cluster whose loss would hurt most. */
export function* noFailoverRoom({ tenants }: Declarations, ledgers: ReadonlyMap<string, Ledger>): Generator<Finding> {
  const instances = ledgers.entries().flatMap(([cluster, ledger]) =>
    ledger.tree.namespaces.values().map((node): Instance => ({ cluster, ledger, node }))
  );
  for (const [namespace, all] of Map.groupBy(instances, ({ node }) => node.name)) {
    const holder = all.values().flatMap(({ node }) => ancestorsOf(node)).map(({ name }) => tenants.get(name))
      .find((tenant) => tenant?.fleet?.failover);
    if (all.length < 2 || holder === undefined) continue;
    for (const key of new Set(all.flatMap(({ ledger }) => ledger.tree.keys))) {
      const worst = worstLoss(all, key);
      if (worst === undefined) continue;
      const { lost, used, room } = worst;
      const text = (value: bigint): string => formatAmount(key, value);
      const others = listOf(all.filter((each) => each !== lost).map(({ cluster }) => cluster));
      const message = `namespace ${namespace} uses ${text(used)} ${key} in ${lost.cluster}, ` +
        `but has only ${text(room)} available in ${others}\n` +
        `${holder.name} asks for room to fail over: give it ${text(used - room)} more there, or lower its usage`;
      yield finding("no-failover-room", holder.fields.at("fleet").at("failover"), message, {
        tenant: lost.node.parent.name,
        namespace,
        resource: key,
        excess: used - room,
        clusters: [lost.cluster],
      });
    }
  }
}

interface Loss {
  readonly lost: Instance;
  readonly used: bigint;
  /** What the namespace has available in its other clusters. */
  readonly room: bigint;
}

function worstLoss(all: readonly Instance[], key: string): Loss | undefined {
  const available = all.map(({ ledger, node }): Limit => ledger.accounts.get(key)?.available(node) ?? null);
  const unlimited = available.filter((amount) => amount === null).length;
  const total = available.reduce((sum: bigint, amount) => sum + (amount ?? 0n), 0n);
  const { usageKey } = all.values().map(({ ledger }) => ledger.accounts.get(key)).find((account) => account)!;
  const losses = all.flatMap((lost, i): Loss[] => {
    if (unlimited > (available[i] === null ? 1 : 0)) return [];
    const [used, room] = [usageOf(lost, usageKey), total - (available[i] ?? 0n)];
    return used > room ? [{ lost, used, room }] : [];
  });
  return losses.reduce<Loss | undefined>((a, b) => a && a.used - a.room >= b.used - b.room ? a : b, undefined);
}

/** A cluster that does not limit the key has no account of it, but its usage would still have to move. */
function usageOf({ ledger, node }: Instance, usageKey: string): bigint {
  return ledger.usage?.namespaces.get(node.name)?.used.get(usageKey) ?? 0n;
}
