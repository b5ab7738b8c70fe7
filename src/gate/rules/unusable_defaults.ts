import type { Account } from "../../model/account.ts";
import { type BarePod, type BarePodFault, barePodOf, faultsOf, originOf } from "../../model/bare_pod.ts";
import type { Defaults } from "../../model/declarations.ts";
import { type Finding, finding } from "../../model/finding.ts";
import { isCpuOrMemory, resourceOf, scopeOf, whyUnenforced } from "../../model/key.ts";
import type { Ledger } from "../../model/ledger.ts";
import { isUnder } from "../../model/limit.ts";
import { memoize } from "../../model/memoize.ts";
import { scopeFor } from "../../model/scope.ts";
import { type Node, subjectOf } from "../../model/tree.ts";
import { type Charge, isInScope } from "../../model/charge.ts";
import { chargePod } from "../../usage/charges/pod.ts";
import type { Comparison } from "../change/comparison.ts";
import type { RuleContext } from "../rule_context.ts";
import { isFilledByAnother } from "./defaults.ts";

/** A bare pod after the LimitRange has been applied to it, and before any quota has. */
interface DefaultedPod {
  readonly resources: BarePod;
  readonly charge: Charge;
  readonly faults: readonly BarePodFault[];
}

const defaultedPod = memoize((defaults: Defaults): DefaultedPod => {
  const resources = barePodOf(defaults);
  const texts = (side: keyof BarePod): Record<string, string> =>
    Object.fromEntries(Object.entries(resources[side]).map(([name, { text }]) => [name, text]));
  const container = { name: "bare", resources: { requests: texts("requests"), limits: texts("limits") } };
  const charge = chargePod({ metadata: { name: "bare" }, spec: { containers: [container] } });
  return { resources, charge, faults: [...faultsOf(defaults, resources)] };
});

/**
 * The API server accepts a LimitRange and a quota that together refuse every bare pod, or that give each one a device.
 * Against a base this is an error, which becomes a warning if it is inherited.
 */
export function* unusableDefaults({ ledger, comparison }: RuleContext): Generator<Finding> {
  const accounts = [...ledger.accounts.values()];
  const severity = comparison === undefined ? "warning" : "error";
  for (const node of ledger.tree.namespaces.values()) {
    const pod = podIn(node, ledger);
    if (pod === undefined) continue;
    const faults = [...pod.faults, ...accounts.flatMap((account) => quotaFault(pod, account, node) ?? [])]
      .filter(({ missing }) => missing === undefined || !isFilledByAnother(missing, node, ledger.usage));
    // A key can have several faults, such as a device that also exceeds the quota. The first is enough to act on.
    for (const [first] of Map.groupBy(faults, ({ key }) => key).values()) {
      const { effect, key, place, reason } = first!;
      const headline = effect === "device"
        ? `namespace ${node.name} will give ${key.slice("requests.".length)} to every container that does not set it`
        : `namespace ${node.name} will refuse every pod that sets no resources, because of ${key}`;
      const details = { ...subjectOf(node), resource: key, severity, cause: reason } as const;
      yield finding("unusable-defaults", place, `${headline}\n${reason}`, details);
    }
  }
}

/**
 * Whether the namespace's limit in `trial` refuses a bare pod, although its limit in the base did not. A search for a
 * budget that passes must avoid this, because it is the error `unusable-defaults`.
 */
export function newlyRefusesBarePod(trial: Account, node: Node, comparison: Comparison | undefined): boolean {
  if (comparison === undefined) return false;
  const refuses = (account: Account, each: Node, ledger: Ledger): boolean => {
    const pod = podIn(each, ledger);
    return pod !== undefined && quotaFault(pod, account, each) !== undefined;
  };
  return refuses(trial, node, comparison.head) &&
    !comparison.figureBefore(trial, node, (old, oldNode) => refuses(old, oldNode, comparison.base));
}

/** Undefined if allot renders no LimitRange for the namespace, or if the namespace may have no pod at all. */
function podIn(node: Node, { accounts }: Ledger): DefaultedPod | undefined {
  if (node.kind === "tenant" || node.selected || !node.defaults?.size) return undefined;
  const isClosed = ["pods", "count/pods"].some((key) => accounts.get(key)?.limit(node) === 0n);
  return isClosed ? undefined : defaultedPod(node.defaults);
}

/** Why the quota on this account's key refuses the pod in an empty namespace, if it does. */
function quotaFault(pod: DefaultedPod, account: Account, node: Node): BarePodFault | undefined {
  const { key, tree } = account;
  const [limit, resource] = [account.limit(node), resourceOf(key)];
  const charged = pod.charge.amounts.get(resource);
  const isRefused = charged === undefined ? limit !== null && isCpuOrMemory(resource) : isUnder(limit, charged);
  if (!isRefused || whyUnenforced(resource) !== "") return undefined;
  if (!isInScope(pod.charge, scopeFor(key, tree.declarations.scopes))) return undefined;
  const fault = { effect: "refused", key, place: node.declared.place } as const;
  const [, side, name] = /^(requests|limits)\.(.*)/.exec(resource) as [string, keyof BarePod, string] | null ?? [];
  if (side === undefined) {
    const reason = `with these defaults the pod is in the scope ${scopeOf(key)}, where no pod is allowed: ` +
      "raise the limit, or set defaults that keep the pod out of that scope";
    return { ...fault, reason };
  }
  const given = pod.resources[side][name!];
  if (given === undefined) {
    const reason = `the quota requires every pod to set ${resource}: add ${name} to defaults.${side}`;
    return { ...fault, reason, missing: resource };
  }
  const reason = `${originOf(side, given)}, but the quota allows ${account.limitText(node)}: ` +
    "set a lower default, or raise the namespace's limit";
  return { ...fault, reason };
}
