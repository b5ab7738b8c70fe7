import { Failure } from "../failure.ts";
import { LIMITS } from "../limits.ts";
import { asMapping } from "../text/value.ts";
import { controllerOf } from "../usage/workloads/controllers.ts";
import type { InputManifest } from "./manifest.ts";
import type { NamespaceRules } from "./rules.ts";

/** Every part is held against every rule, and the manifests can bring both. Throws a Failure if that is too much. */
export function requireBoundedWork(
  namespace: string,
  manifests: readonly InputManifest[],
  rules: NamespaceRules,
): void {
  const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);
  const parts = sum(manifests.map(({ object }) => {
    const pod = controllerOf(object)?.template;
    return Math.max(1, sum([pod?.containers, pod?.initContainers].map((each) => each?.length ?? 0)));
  }));
  const fields = rules.limitRanges.flatMap(({ limits }) => limits.flatMap((entry) => Object.values(asMapping(entry))));
  const count = rules.limits.length + sum(fields.map((amounts) => Object.keys(asMapping(amounts)).length));
  if (parts * count <= LIMITS.partsTimesRules) return;
  throw new Failure(
    `the namespace ${namespace} has ${parts} containers and objects, and ${count} limits and bounds; ` +
      `allot judges at most ${LIMITS.partsTimesRules} such pairs`,
  );
}
