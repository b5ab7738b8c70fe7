import { amountText } from "../../fit/message.ts";
import { objectId } from "../../model/workload.ts";
import { formatAge } from "../../text/duration.ts";
import { countOf, listOf, printable } from "../../text/wording.ts";
import type { Occupancy } from "../../why/occupants.ts";
import { isRefusal, type Problem } from "../../why/problem.ts";
import type { Why } from "../../why/why.ts";
import { raiseWords } from "../fit/raise.ts";
import { columns, type Style } from "../style.ts";
import { timeText } from "../../model/time.ts";

const MAX_PROBLEMS = 10;
const MAX_OCCUPANTS = 5;

/** A heading and the lines beneath it. Both may hold text from the cluster. */
interface Section {
  readonly heading: string;
  readonly colour?: "red" | "yellow" | "green";
  readonly lines: readonly string[];
}

/** The verdict, each problem, what uses the room, and what to raise. */
export function whyText(why: Why, { colours }: Style, all: boolean): string {
  const shown = all ? why.problems : why.problems.slice(0, MAX_PROBLEMS);
  const hidden = why.problems.length - shown.length;
  const short = new Set(why.problems.flatMap(({ blockers = [] }) => blockers.map(({ limit }) => limit.key)));
  const isSure = why.problems.some((each) => each.blockers && each.cause !== "pool");
  const lists: Section[] = [
    ...why.occupancy.filter(({ limit }) => all || short.has(limit.key)).map((each) => occupancySection(each, all)),
    {
      heading: `${isSure ? "The" : "If the pool is drained, the"} smallest raise that lets it in:`,
      lines: raiseLines(why),
    },
    { heading: "Also:", lines: why.notes },
    { heading: "Not seen:", lines: why.unseen.map(({ right, wouldAdd }) => `${wouldAdd}: you would need to ${right}`) },
  ];
  const sections: Section[] = [
    { heading: verdictOf(why), colour: why.ok ? "green" : "red", lines: [] },
    ...shown.map((each) => problemSection(each, why)),
    ...hidden > 0 ? [{ heading: `and ${hidden} more, which --all lists`, lines: [] }] : [],
    ...lists.filter(({ lines }) => lines.length > 0),
  ];
  return sections.map(({ heading, colour, lines }) =>
    [colours[colour ?? "bold"](printable(heading)), ...lines.map((line) => `  ${printable(line)}`), ""].join("\n")
  ).join("\n");
}

function verdictOf({ namespace, problems }: Why): string {
  const refused = problems.filter(isRefusal).length;
  if (refused > 0) return `${namespace}: ${countOf(refused, "workload")} ${refused === 1 ? "is" : "are"} being refused`;
  const others = new Set(problems.map(objectId)).size;
  const rest = others === 0 ? "" : `, but ${countOf(others, "workload")} ${others === 1 ? "is" : "are"} waiting`;
  return `${namespace}: no quota, pool or LimitRange is refusing anything${rest}`;
}

function problemSection(problem: Problem, why: Why): Section {
  const { lines: [headline, ...details], said, since, lastSeen, missing, waysOut = [], isUnconfirmed } = problem;
  const ago = (time: number): string => `${formatAge(why.now - time)} ago`;
  const state = [
    missing && `${countOf(missing, "pod")} missing`,
    since && `since ${timeText(since)} (${ago(since)})`,
  ].filter(Boolean).join(" ");
  const lines = [
    ...details,
    state,
    said === undefined
      ? "the cluster has no recent Event about it, so this comes from the arithmetic alone"
      : `the cluster said${lastSeen ? `, ${ago(lastSeen)}` : ""}: ${said}`,
    isUnconfirmed && "only that Event shows this, so it may have stopped trying since",
    originOf(problem, why),
    ...waysOut.map((each, i) => `${i === 0 ? "fix" : "or"}: ${each}`),
  ];
  const colour = isRefusal(problem) ? "red" : "yellow";
  return { heading: `${objectId(problem)}: ${headline}`, colour, lines: lines.filter((line) => !!line) as string[] };
}

function originOf({ quota, limitRange, tenant, declaredAt }: Problem, { tenants }: Why): string | undefined {
  if (limitRange === undefined && !tenants.has(quota ?? "")) return undefined;
  const what = limitRange === undefined ? `the quota ${quota}` : `the LimitRange ${limitRange}`;
  if (declaredAt !== undefined) return `${what} comes from ${declaredAt}${tenant ? `, for the tenant ${tenant}` : ""}`;
  return tenant === undefined
    ? `${what} is not managed by allot, so ask whoever created it`
    : `${what} comes from the declaration of the tenant ${tenant}`;
}

function occupancySection(
  { limit: { key, used, bounds: [{ quota, amount }] }, occupants }: Occupancy,
  all: boolean,
): Section {
  const shown = all ? occupants : occupants.slice(0, MAX_OCCUPANTS);
  const sumOf = (some: typeof occupants): bigint => some.reduce((sum, each) => sum + each.amount, 0n);
  const [hidden, unknown] = [occupants.slice(shown.length), (used ?? 0n) - sumOf(occupants)];
  const rows = [
    ...shown.map((each) => [each.amount, objectId(each)] as const),
    ...hidden.length > 0 ? [[sumOf(hidden), `${hidden.length} more`] as const] : [],
    ...unknown > 0n ? [[unknown, "objects that allot does not read, or that are gone and still counted"] as const] : [],
  ];
  return {
    heading: `What uses ${key} (${amountText(key, used ?? 0n)} of ${amountText(key, amount)} in the quota ${quota}):`,
    lines: columns(rows.map(([value, what]) => [amountText(key, value), what]), [0]),
  };
}

function raiseLines({ raises, tenants, plan }: Why): string[] {
  const figures = raises.flatMap(({ limit: { key, bounds }, to, toRollOut }) =>
    bounds.map(({ quota, amount, pool }) => {
      const what = pool === undefined ? `in the quota ${quota}` : `that the pool of ${pool} leaves the namespace`;
      const more = toRollOut > to ? ` (${amountText(key, toRollOut)} also leaves room for the next rollout)` : "";
      return `${key} ${what}, from ${amountText(key, amount)} to ${amountText(key, to)}${more}`;
    })
  );
  const owners = new Set(raises.flatMap(({ limit }) => limit.bounds.flatMap(({ quota }) => tenants.get(quota) ?? [])));
  if (plan === undefined) {
    const hint = `ask the owners of the tenant ${listOf([...owners])}; with --dir, allot names the file and the edit`;
    return [...figures, ...owners.size > 0 ? [hint] : []];
  }
  if (plan.edit?.commandsInClone.length === 0) {
    const isPool = raises.some(({ limit }) => limit.bounds.some(({ pool }) => pool !== undefined));
    const doubt = isPool ? ", unless neighbours use more than allot could see" : "";
    return [...figures, `the declarations already allow that much${doubt}`];
  }
  const { lead, commands, consequences } = raiseWords(plan);
  return [...figures, ...lead ? [lead] : [], ...commands.map((each) => `  ${each}`), ...consequences];
}
