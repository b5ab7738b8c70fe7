import { DEFAULT_PROTECTED_NAMESPACES, fitsPattern } from "../model/membership.ts";
import type { Estate } from "./estate.ts";
import type { Item } from "./item.ts";

/** What `kube-*` stands for in every cluster. */
const KUBERNETES_OWN = ["kube-system", "kube-public", "kube-node-lease"];

function covers(pattern: string, name: string): boolean {
  return fitsPattern(name, pattern.split("*"));
}

export function isProtected(name: string): boolean {
  return DEFAULT_PROTECTED_NAMESPACES.some((pattern) => covers(pattern, name));
}

/** A cloud provider's own quota, such as the one for critical pods, is not the estate's to take over. */
export function isProviders({ namespace, labels, metadata }: Item): boolean {
  return isProtected(namespace) && ("addonmanager.kubernetes.io/mode" in labels || "ownerReferences" in metadata);
}

/**
 * Leaves out the protected namespaces that have no limits. One that has them keeps them, and since that finding cannot
 * be waived, `protectedNamespaces` must make room. Returns the setting if it has to change.
 */
export function settleProtection(estate: Estate): string[] | undefined {
  const claimed: string[] = [];
  for (const { name, quotas, limitRanges } of [...estate.namespaces.values()].filter(({ name }) => isProtected(name))) {
    if (quotas.length + limitRanges.length === 0) estate.leaveOut(name, "it is protected, so no tenant may claim it");
    else {
      claimed.push(name);
      const others = covers("kube-*", name) ? "; of kube-*, only Kubernetes' other namespaces stay protected" : "";
      estate.remarks.note(
        "protected",
        `namespace ${name} has limits, so allot.yaml takes it off protectedNamespaces${others}`,
      );
    }
  }
  if (claimed.length === 0) return undefined;
  return DEFAULT_PROTECTED_NAMESPACES.flatMap((pattern) =>
    claimed.some((name) => covers(pattern, name))
      ? KUBERNETES_OWN.filter((name) => covers(pattern, name) && !claimed.includes(name))
      : pattern
  );
}
