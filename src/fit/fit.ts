/** Says whether manifests will run and roll out. It is pure. */
import { Failure } from "../failure.ts";
import { LIMIT_RANGES, NAMESPACES, QUOTAS } from "../kube/resources.ts";
import type { Ledger } from "../model/ledger.ts";
import { byText } from "../model/order.ts";
import { placementsOf, poolsOf } from "../model/pools.ts";
import { didYouMean } from "../model/spelling.ts";
import type { Usage } from "../model/usage.ts";
import { objectId } from "../model/workload.ts";
import { observe } from "../usage/observe.ts";
import { isOf, scalingOf } from "../usage/workloads/controllers.ts";
import { demandOf, type Surroundings } from "./demand.ts";
import { requireBoundedWork } from "./bounded_work.ts";
import { dumpWithoutQuotas, type Gap, gapsIn, staleSnapshot } from "./gaps.ts";
import { isFailing, judgeNamespace, type NamespaceJudgement } from "./judge_namespace.ts";
import type { InputManifest } from "./manifest.ts";
import { byNamespace } from "./namespaces.ts";
import { notesOn } from "./notes.ts";
import { type Editable, planRaise, type RaisePlan } from "./raise_edit.ts";
import { rulesOf } from "./rules.ts";
import { type Raise, raisesFor } from "./ways_out.ts";

export interface FitInputs {
  readonly manifests: readonly InputManifest[];
  /** For the manifests that name none. */
  readonly namespace?: string;
  /** Absent if there are no declarations. */
  readonly ledger?: Ledger;
  /** Absent if there is no snapshot. */
  readonly usage?: Usage;
  /** Present if an edit of the declarations can be tried. */
  readonly editable?: Editable;
  /** The clock, in milliseconds since the epoch. Without it, no snapshot is stale. */
  readonly now?: number;
  /** Any gap makes `ok` false. */
  readonly strict?: boolean;
}

export interface NamespaceFit extends NamespaceJudgement {
  readonly name: string;
  /** The limits with which its manifests pass as they are. */
  readonly raises: readonly Raise[];
}

export interface Fit {
  /** True if no workload is `refused` or `stuck`, and under `strict` there is no gap. */
  readonly ok: boolean;
  readonly namespaces: readonly NamespaceFit[];
  /** What the verdict could not take into account. */
  readonly gaps: readonly Gap[];
  readonly notes: readonly string[];
  /** Absent if no limit must rise. */
  readonly raise?: RaisePlan;
}

/** Throws a Failure if a manifest has no namespace, or one that nothing is known of. */
export function judgeFit({ manifests, namespace, ledger, usage, editable, now, strict }: FitInputs): Fit {
  const placed = byNamespace(manifests, namespace);
  const created = new Set(manifests.filter(({ object }) => isOf(object, NAMESPACES)).map(nameOf));
  const placements = placementsOf(ledger ? poolsOf(ledger) : []);
  const nodes = usage?.machines.filter(({ source }) => source === "Node") ?? [];
  const hasNodes = nodes.length > 0 || usage?.stamps.some(({ listed }) => listed.includes("nodes"));
  const gaps = [
    ...staleSnapshot(usage, now, editable?.inputs.head.settings.maxSnapshotAge),
    ...dumpWithoutQuotas(usage, ledger),
    ...placed.gaps,
  ];
  const namespaces = [...placed.namespaces].sort(([a], [b]) => byText(a, b)).map(([name, own]): NamespaceFit => {
    const [node, observed] = [ledger?.tree.namespaces.get(name), usage?.namespaces.get(name)];
    if (node === undefined && observed === undefined && !created.has(name)) throw unknownNamespace(name, ledger, usage);
    const isNew = observed === undefined && usage?.listsNamespaces === true;
    const ruling = own.map(({ object }) => object).filter((each) => isOf(each, QUOTAS) || isOf(each, LIMIT_RANGES));
    const rules = rulesOf({
      declared: node && { ledger: ledger!, node, placement: placements.get(name) },
      observed,
      applied: observe(ruling).namespaces.get(name),
      isNew,
    });
    requireBoundedWork(name, own, rules);
    const scalings = own.flatMap(({ object }) => scalingOf(object) ?? []);
    const around: Surroundings = {
      limitRanges: rules.limitRanges,
      classes: usage?.classes,
      running: usage?.runningIn?.(name),
      nodes: hasNodes ? nodes : undefined,
      autoscalers: new Map(scalings.map(({ target, ...autoscaler }) => [objectId(target), autoscaler])),
    };
    const judged = judgeNamespace(own.map((each) => demandOf(each, around)), rules.limits);
    const snapshot = { hasSnapshot: usage !== undefined, stamps: usage?.stamps ?? [] };
    gaps.push(...gapsIn({ namespace: name, manifests: own, rules, around, isNew, observed, ...snapshot, ...judged }));
    return { name, ...judged, raises: raisesFor(judged) };
  });
  const ok = !namespaces.some(({ judgements }) => judgements.some(isFailing)) && !(strict && gaps.length > 0);
  const notes = [...placed.notes, ...namespaces.flatMap((each) => notesOn(each.name, each))];
  return {
    ok,
    namespaces,
    gaps,
    notes,
    raise: planRaise(namespaces.map(({ name, raises }) => [name, raises]), editable),
  };
}

function nameOf({ object }: InputManifest): string {
  return object.metadata.name;
}

function unknownNamespace(name: string, ledger: Ledger | undefined, usage: Usage | undefined): Failure {
  const known = [...ledger?.tree.namespaces.keys() ?? [], ...usage?.namespaces.keys() ?? []];
  const where = ledger && usage ? "the declarations or the snapshot" : ledger ? "the declarations" : "the snapshot";
  const advice = didYouMean(name, known) || ", so its quotas are unknown";
  const hint = name === "default" ? "\nhelm template writes that name unless it is given --namespace" : "";
  return new Failure(`the namespace ${JSON.stringify(name)} is not in ${where}${advice}${hint}`);
}
