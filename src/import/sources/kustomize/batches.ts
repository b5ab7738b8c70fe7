/**
 * Runs the real kustomize. Starting it costs as much as building about a hundred objects, and its time grows with the
 * square of their number. So small kustomizations are built together, and large ones in parts.
 */
import pLimit from "p-limit";
import { valuesOf } from "../../../text/read_documents.ts";
import { asMapping, isMapping } from "../../../text/value.ts";
import type { SourceObject } from "../source_object.ts";
import { closureOf, hasOnly, type Kustomization, type ListedResource, listIn } from "./kustomization.ts";
import { type Program, runBuild } from "./program.ts";
import type { Stage } from "./stage.ts";

const OBJECTS_IN_BATCH = 150;
/** A batch that fails is run again in this many parts, until the kustomization at fault is alone. */
const PARTS = 6;
/** These fields act on each object by itself. */
const PER_OBJECT = ["namespace", "namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations", "images"];

/** The objects, or kustomize's message. */
export type BuildResult = SourceObject[] | string;

export async function buildInBatches(
  kustomizations: readonly Kustomization[],
  program: Program,
  stage: Stage,
  sizeOf: (resource: ListedResource) => number,
): Promise<Map<Kustomization, BuildResult>> {
  const limit = pLimit(navigator.hardwareConcurrency);
  const outcomes = new Map<Kustomization, BuildResult>();
  const build = async (batch: readonly Kustomization[]): Promise<void> => {
    const result = await limit(() => runBuild(program, stage.addBatch(batch)));
    const read = "output" in result ? valuesOf(result.output, "objects") : { message: result.error };
    if ("values" in read) {
      const traced = read.values.filter(isMapping).map((object) => stage.trace(object, batch));
      const byBuild = Map.groupBy(traced, (each) => each.build);
      for (const each of batch) outcomes.set(each, byBuild.get(each)?.map(({ manifest }) => manifest) ?? []);
    } else if (batch.length === 1) outcomes.set(batch[0]!, stage.withOriginalPaths(read.message));
    else await Promise.all(groupsOf(batch, () => 1, Math.ceil(batch.length / PARTS)).map(build));
  };
  const parts = new Map(kustomizations.map((each) => [each, partsOf(each, sizeOf)]));
  const weigh = (each: Kustomization): number => hasGlobalFields(each) ? Infinity : sizeOf(each) + 1;
  await Promise.all(groupsOf([...parts.values()].flat(), weigh, OBJECTS_IN_BATCH).map(build));
  return new Map([...parts].map(([whole, each]) => {
    const results = each.map((part) => outcomes.get(part)!);
    return [whole, results.find((result) => typeof result === "string") ?? (results as SourceObject[][]).flat()];
  }));
}

/** `vars` and `openapi` hold for the whole run, wherever they are set. */
export function hasGlobalFields(kustomization: Kustomization): boolean {
  return closureOf(kustomization).some(({ fields }) => "vars" in fields || "openapi" in fields);
}

function partsOf(kustomization: Kustomization, sizeOf: (resource: ListedResource) => number): Kustomization[] {
  const canSplit = sizeOf(kustomization) > OBJECTS_IN_BATCH && hasOnly(kustomization, ...PER_OBJECT, "patches") &&
    kustomization.components.length === 0 && !hasGlobalFields(kustomization) &&
    // A patch without a target fails in each part that lacks its object.
    listIn(kustomization, "patches").every((patch) => isMapping(asMapping(patch).target));
  if (!canSplit) return [kustomization];
  const resources = kustomization.resources
    .flatMap((each): ListedResource[] => typeof each === "string" ? [each] : partsOf(each, sizeOf));
  return groupsOf(resources, sizeOf, OBJECTS_IN_BATCH).map((part) => ({ ...kustomization, resources: part }));
}

/** Cuts a list into runs that weigh at most `most`. A heavier item is alone. */
function groupsOf<Item>(items: readonly Item[], weigh: (item: Item) => number, most: number): Item[][] {
  const groups: Item[][] = [];
  let total = Infinity;
  for (const item of items) {
    const weight = weigh(item);
    if ((total += weight) > most) {
      groups.push([]);
      total = weight;
    }
    groups.at(-1)!.push(item);
  }
  return groups;
}
