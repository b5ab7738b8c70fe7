/** The work of `allot diff`. Like `judge`, it is pure. */
import { Failure } from "../../failure.ts";
import { type Finding, isError, isUnwaivable } from "../../model/finding.ts";
import type { Ledger } from "../../model/ledger.ts";
import { byText } from "../../model/order.ts";
import type { Usage } from "../../model/usage.ts";
import { renderManifests } from "../../output/render_manifests.ts";
import { countOf, headlineOf, listOf, printable } from "../../text/wording.ts";
import type { Inputs } from "../inputs.ts";
import { judge } from "../judge.ts";
import { compareObjects, type DriftedObject, unmanagedNamespaces } from "./compare.ts";
import { Coverage } from "./coverage.ts";
import { type NotCompared, outsideSnapshots, unseenExtras, withReasons } from "./not_compared.ts";
import { documentsOf, objectOf, objectsOfModel } from "./rendered_objects.ts";

export interface Diff {
  readonly inputs: Inputs;
  readonly ledger: Ledger;
  readonly usage: Usage;
  /** Sorted by namespace. */
  readonly drifted: readonly DriftedObject[];
  /** How many rendered objects were compared. */
  readonly compared: number;
  readonly notCompared: readonly NotCompared[];
  readonly notes: readonly string[];
}

/** `inputs` must have no base. Throws a Failure if there is no snapshot, or if the declarations render nothing. */
export function diff(inputs: Inputs): Diff {
  const { head, usage } = inputs;
  if (usage === undefined) {
    const advice = "take one with allot snapshot, and pass it as --snapshot";
    const unplaced = inputs.conflicts.map((each) => printable(`${each.place}: ${headlineOf(each)}`));
    throw new Failure(["there is no snapshot to compare with", ...inputs.notes, ...unplaced, advice].join("\n"));
  }
  const { ledger, findings, isComplete } = judge({ ...inputs, skipsSearches: true }, "stream");
  const errors = findings.filter(isError);
  const fatal = errors.find(({ code }) => isUnwaivable(code)) ?? (isComplete ? undefined : errors[0]);
  if (fatal !== undefined) throw cannotRender(fatal);

  const documents = head.templates.length > 0 ? documentsOf(renderManifests(ledger, head).manifests!) : undefined;
  const objects = documents?.flatMap((each) => objectOf(each) ?? []) ??
    [...objectsOfModel(ledger, head.settings.createNamespaces)].sort((a, b) => byText(a.namespace, b.namespace));
  const coverage = new Coverage(usage, ledger.tree.namespaces.size);
  const { drifted, skipped } = compareObjects(objects, usage, coverage);
  const unmanaged = unmanagedNamespaces(usage, [ledger.tree], head.settings.protectedNamespaces).map((
    name,
  ): DriftedObject => ({ kind: "Namespace", namespace: name, name, differences: [{ kind: "unmanaged" }] }));
  return {
    inputs,
    ledger,
    usage,
    drifted: drifted.concat(unmanaged).sort((a, b) => byText(a.namespace, b.namespace)),
    compared: objects.length - skipped.length,
    notCompared: [
      ...withReasons(skipped),
      ...outsideSnapshots(documents ?? [], head.settings),
      ...unseenExtras(coverage, documents ?? []),
    ],
    notes: [...inputs.notes, ...notesOn(findings)],
  };
}

function cannotRender(error: Finding): Failure {
  return new Failure(
    "the declarations cannot be rendered, so there is nothing to compare; allot check shows every error\n" +
      printable(`${error.place ?? error.code}: ${headlineOf(error)}`),
  );
}

/** Errors that depend on usage must not hide drift: a limit that was raised by hand and then used causes one. */
function* notesOn(findings: readonly Finding[]): Generator<string> {
  if (findings.some(({ code }) => code === "stale-snapshot")) {
    yield "The snapshot is older than maxSnapshotAge allows, so the cluster may have changed since.";
  }
  const errors = findings.filter(isError);
  if (errors.length === 0) return;
  const codes = listOf([...new Set(errors.map(({ code }) => code))]);
  yield `The gate refuses these declarations with ${countOf(errors.length, "error")} (${codes}). ` +
    "Run allot check before you apply any of them by hand.";
}
