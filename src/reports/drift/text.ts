/** The report of `allot diff` for people. */
import type { DriftedObject } from "../../gate/drift/compare.ts";
import type { Diff } from "../../gate/drift/diff.ts";
import type { AnyDiff } from "../../gate/drift/diff_fleet.ts";
import { titleOf } from "../../gate/drift/rendered_objects.ts";
import type { Difference, DifferenceKind } from "../../gate/drift/values.ts";
import { countOf, listOf, printable } from "../../text/wording.ts";
import { columns, type Style } from "../style.ts";
import { fixOf } from "./fixes.ts";
import { timeText } from "../../model/time.ts";

interface View {
  readonly style: Style;
  readonly all: boolean;
  /** DIR as it was given, unless it is the working directory or a URL. */
  readonly dir?: string;
}

/** Of each kind, so that many of one kind do not hide the others. */
const OBJECTS_SHOWN = 10;

const WHOLE_OBJECT: Readonly<Partial<Record<DifferenceKind, string>>> = {
  missing: "rendered, and not in the cluster",
  orphaned: "labelled as allot's, and no longer rendered",
  unmanaged: "no tenant holds it, and it is not protected",
};

/** A fleet has a section for each cluster that was compared, and a last line for them all. */
export function diffText(result: AnyDiff, view: View): string {
  if (!("clusters" in result)) return clusterText(result, view);
  const { clusters, unseen } = result;
  const { bold, green, red, yellow } = view.style.colours;
  const differing = [...clusters.keys()].filter((name) => clusters.get(name)!.drifted.length > 0);
  const sections = [...clusters].map(([name, diff]) => `${bold(`Cluster ${name}`)}\n${clusterText(diff, view)}`);
  const isWhole = unseen.length === 0 && clusters.values().every(({ notCompared }) => notCompared.length === 0);
  const outcome = differing.length > 0
    ? red(bold(`differences in ${listOf(differing, Infinity)}`))
    : (isWhole ? green : yellow)(bold(isWhole ? "no differences" : "no differences in what could be compared"));
  const missing = unseen.length === 0 ? "" : `; not compared, for lack of a snapshot: ${listOf(unseen, Infinity)}`;
  return [...sections, `${countOf(clusters.size, "cluster")} compared: ${outcome}${missing}\n`].join("\n");
}

function clusterText(diff: Diff, view: View): string {
  const { drifted, notCompared, notes } = diff;
  const byKind = Map.groupBy(drifted, ({ differences }) => differences[0]!.kind);
  const shown = new Set(
    [...byKind.values()].flatMap((objects) => view.all ? objects : objects.slice(0, OBJECTS_SHOWN)),
  );
  const blocks = drifted.filter((each) => shown.has(each)).map((each) => objectText(each, diff, view));
  if (shown.size < drifted.length) {
    blocks.push(view.style.colours.dim(`and ${countOf(drifted.length - shown.size, "more object")}; --all lists them`));
  }
  if (notCompared.length > 0) {
    blocks.push(["Not compared:", ...notCompared.map(({ message }) => `  ${printable(message)}`)].join("\n"));
  }
  return `${
    [...blocks, [...[...notes, ...origins(diff)].map(printable), diffSummary(diff, view.style)].join("\n")].join("\n\n")
  }\n`;
}

function objectText(object: DriftedObject, diff: Diff, { style: { colours }, dir }: View): string {
  const title = object.kind === "Namespace" ? titleOf(object) : `${titleOf(object)} in ${object.namespace}`;
  const rows = object.differences.map((
    each,
  ) => [colours.yellow(each.kind), ...describeDifference(each).map(printable)]);
  const { advice, command } = fixOf(object, diff, dir);
  const lines = [...columns(rows), colours.dim(`to fix, ${printable(advice)}:`), `  ${printable(command)}`];
  return [colours.bold(printable(title)), ...lines.map((line) => `  ${line}`)].join("\n");
}

export function describeDifference({ kind, resource, rendered = "none", live = "none" }: Difference): string[] {
  return resource === undefined ? [WHOLE_OBJECT[kind]!] : [resource, `rendered ${rendered}, live ${live}`];
}

/** kubectl acts on its current context, so the reader must know which cluster the commands are meant for. */
function origins({ usage: { stamps }, inputs: { head }, drifted }: Diff): string[] {
  const { cluster } = head.settings;
  const isGuessed = drifted.length > 0 && head.fleet &&
    head.fleet.settings.clusters!.get(cluster!)!.context === undefined;
  const guess = isGuessed ? [`allot.yaml gives ${cluster} no context, so the commands use its name as one.`] : [];
  return guess.concat(stamps.flatMap(({ time, cluster }) => {
    if (time === undefined) return [];
    const taken = timeText(time);
    return `The snapshot${cluster === undefined ? "" : ` of ${cluster}`} was taken at ${taken}.`;
  }));
}

export function diffSummary({ drifted, compared, notCompared }: Diff, { colours }: Style): string {
  const kinds = drifted.flatMap(({ differences }) => differences.map(({ kind }) => kind));
  if (kinds.length > 0) {
    const counts = [...Map.groupBy(kinds, (kind) => kind)].map(([kind, { length }]) => `${length} ${kind}`);
    return `${colours.red(colours.bold(countOf(kinds.length, "difference")))}: ${counts.join(", ")}`;
  }
  const objects = countOf(compared, "object");
  if (notCompared.length === 0) return `${colours.green(colours.bold("no differences"))}: ${objects} compared`;
  if (compared === 0) return colours.yellow(colours.bold("no object could be compared"));
  return `${colours.yellow(colours.bold("no differences"))} in the ${objects} that could be compared`;
}
