/** What the reports for people say about a `Fit`, and what they leave out of a large one. */
import type { Fit, NamespaceFit } from "../../fit/fit.ts";
import type { Gap } from "../../fit/gaps.ts";
import { isFailing, type Judgement, type WorkloadVerdict } from "../../fit/judge_namespace.ts";
import { amountText } from "../../fit/message.ts";
import { VOLUME_CLAIMS } from "../../kube/resources.ts";
import { objectId } from "../../model/workload.ts";
import { countOf, listOf } from "../../text/wording.ts";

/** The worst comes first. */
const VERDICTS: readonly WorkloadVerdict[] = ["refused", "stuck", "capped", "slow", "fits"];

/** How many of a kind are shown. */
export const SHOWN = 10;

export const FIGURES = ["limit", "others", "steady", "peak"] as const;
export const LEGEND = "others: what the rest of the namespace uses; steady: these manifests at their replicas; " +
  "peak: with every rollout and autoscaler at its maximum";

export interface NamespaceOutline {
  readonly name: string;
  /** The worst come first. */
  readonly shown: readonly Judgement[];
  /** Counts the workloads that are not shown. "" if there are none. */
  readonly hidden: string;
  /** Each is a key, and then its `FIGURES`. */
  readonly rows: readonly (readonly string[])[];
}

export interface Outline {
  /** The worst come first. */
  readonly namespaces: readonly NamespaceOutline[];
  /** Counts the namespaces that are not shown. "" if there are none. */
  readonly hidden: string;
}

/** Services and objects that are only counted are listed only if they are refused. */
export function isListed({ verdict, needs: { demand } }: Judgement): boolean {
  return verdict !== "fits" || demand.pod.length > 0 || demand.kind === VOLUME_CLAIMS.kind;
}

/** It holds none of the users' text. */
export function headlineOf({ ok, namespaces, gaps }: Fit): { readonly verdict: string; readonly reason: string } {
  const all = namespaces.flatMap(({ judgements }) => judgements.filter(isListed));
  const has = (wanted: WorkloadVerdict): boolean => all.some(({ verdict }) => verdict === wanted);
  const missing = gaps.length === 0 ? "" : `; ${countOf(gaps.length, "thing")} could not be counted`;
  const reason = (all.length === 0 ? "the manifests hold no workload that allot knows" : tallyOf(all)) + missing;
  if (has("refused")) return { verdict: "Will not run", reason };
  if (has("stuck")) return { verdict: "Will not roll out", reason };
  if (gaps.length > 0) return { verdict: ok ? "Fits as far as allot can tell" : "Not certain to fit", reason };
  return { verdict: has("capped") || has("slow") ? "Fits, with little room" : "Fits", reason };
}

/** "1 workload is refused and 2 fit". */
function tallyOf(judgements: readonly Judgement[], noun: string = "workload"): string {
  const groups = Map.groupBy(judgements, ({ verdict }) => verdict);
  return listOf(
    VERDICTS.filter((verdict) => groups.has(verdict)).map((verdict, i) => {
      const { length } = groups.get(verdict)!;
      const predicate = verdict === "fits"
        ? (length === 1 ? "fits" : "fit")
        : `${length === 1 ? "is" : "are"} ${verdict}`;
      return `${i === 0 ? countOf(length, noun) : length} ${predicate}`;
    }),
  );
}

/** `most` is how many namespaces are shown, and how many workloads of each verdict. */
export function outlineOf({ namespaces }: Fit, most: number): Outline {
  const rankOf = ({ judgements }: NamespaceFit): number =>
    judgements.reduce((worst, { verdict }) => Math.min(worst, VERDICTS.indexOf(verdict)), VERDICTS.length);
  const sorted = namespaces.map((each) => ({ each, rank: rankOf(each) })).sort((a, b) => a.rank - b.rank).map((
    { each },
  ) => each);
  const rest = sorted.slice(most);
  const listed = rest.flatMap(({ judgements }) => judgements.filter(isListed));
  return {
    namespaces: sorted.slice(0, most).map((each) => namespaceOutline(each, most)),
    hidden: rest.length === 0
      ? ""
      : `in ${countOf(rest.length, "more namespace")}, ${tallyOf(listed) || "there is no workload"}`,
  };
}

function namespaceOutline({ name, judgements, resources }: NamespaceFit, most: number): NamespaceOutline {
  const groups = Map.groupBy(judgements.filter(isListed), ({ verdict }) => verdict);
  const [shown, hidden]: [Judgement[][], Judgement[][]] = [[], []];
  for (const verdict of VERDICTS) {
    const group = groups.get(verdict) ?? [];
    // The first few of many that fit tell the reader nothing.
    const count = verdict === "fits" && group.length > most ? 0 : most;
    shown.push(group.slice(0, count));
    hidden.push(group.slice(count));
  }
  return {
    name,
    shown: shown.flat(),
    hidden: tallyOf(hidden.flat(), shown.flat().length > 0 ? "more workload" : "workload"),
    rows: resources.map(({ limit: { key, bounds: [{ amount }] }, others, steady, peak }) => [
      key,
      ...[amount, others, steady, peak].map((value) => amountText(key, value)),
    ]),
  };
}

/** The workloads that are shown and fail, each with a name that is unique in the report. */
export function failingIn({ namespaces }: Outline): [title: string, Judgement][] {
  return namespaces.flatMap(({ name, shown }) =>
    shown.filter(isFailing).map((each): [string, Judgement] => [
      objectId(each.needs.demand) + (namespaces.length > 1 ? ` in ${name}` : ""),
      each,
    ])
  );
}

/** Gaps with the same message share a sentence, which names up to `most` of their objects or namespaces. */
export function gapSentences(gaps: readonly Gap[], most: number): string[] {
  return [...Map.groupBy(gaps, ({ message }) => message)].map(([message, same]) => {
    const subjects = same.flatMap(({ kind, name, namespace }) =>
      kind !== undefined ? objectId({ kind, name: name! }) : namespace !== undefined ? `namespace ${namespace}` : []
    );
    const place = same.length === 1 && same[0]!.place ? ` (${same[0]!.place})` : "";
    return subjects.length === 0 ? message : `${listOf(subjects, most)}${place}: ${message}`;
  });
}

/** More room does not help a pod that breaks a rule, such as a bound of a LimitRange. */
export function raiseTitle({ namespaces }: Fit, followsOtherWays: boolean): string {
  if (namespaces.some(({ judgements }) => judgements.some(({ refusals }) => refusals.length > 0))) {
    return "more room solves only a lack of room; to get it";
  }
  return followsOtherWays ? "or get more room" : "get more room";
}
