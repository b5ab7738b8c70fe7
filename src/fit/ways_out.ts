/** Changes that let a workload run and roll out. Each is tried before it is offered. */
import type { V1Container, V1PodSpec } from "@kubernetes/client-node";
import { amountAsWritten } from "../advice/edit.ts";
import { DAEMON_SETS, DEPLOYMENTS, JOBS, PODS } from "../kube/resources.ts";
import { amountsOf } from "../model/charge.ts";
import { unitOf } from "../model/key.ts";
import { max } from "../model/limit.ts";
import { paceOf } from "../model/rollout.ts";
import { countOf } from "../text/wording.ts";
import type { Demand } from "./demand.ts";
import { isFailing, type Judgement, judgeNamespace, type NamespaceJudgement } from "./judge_namespace.ts";
import { amountText } from "./message.ts";
import { largest, Needs } from "./needs.ts";
import type { QuotaLimit } from "./rules.ts";

/** A change to a workload's own manifest. */
export interface WayOut {
  readonly change: "resources" | "strategy" | "replicas";
  readonly message: string;
}

/** A limit that must rise, if the manifests stay as they are. */
export interface Raise {
  readonly limit: QuotaLimit;
  readonly to: bigint;
}

export function waysOutOf(judgement: Judgement): WayOut[] {
  if (!isFailing(judgement)) return [];
  const { kind, held } = judgement.needs.demand;
  const isImmutable = (kind === JOBS.kind || kind === PODS.kind) && held.besidePods.length > 0;
  const again = `; delete the ${kind} first, because Kubernetes refuses that change to one that exists`;
  return changesFor(judgement).map((way) =>
    isImmutable && way.change === "resources" ? { ...way, message: way.message + again } : way
  );
}

function changesFor(judgement: Judgement): WayOut[] {
  const remedies = new Set(judgement.refusals.map(({ remedy }) => remedy));
  if (remedies.size > 0) return [{ change: "resources", message: [...remedies].join("; and ") }];
  return [smallerPods(judgement), strategyWithoutSurge(judgement), fewerReplicas(judgement)].flatMap((way) =>
    way ?? []
  );
}

function passes(demand: Demand, { needs, room }: Judgement): boolean {
  const trial = new Needs(demand, needs.limits);
  return trial.refusals.length === 0 && trial.shortToPass(room).length === 0;
}

/** For each key that is short, lowers the container that has the most of it. */
function smallerPods(judgement: Judgement): WayOut | undefined {
  const { needs, room } = judgement;
  let { demand } = needs;
  const steps: { readonly container: string; readonly words: string }[] = [];
  // Keys are sorted, so a limit comes before its request, which may have to follow it down.
  const short = new Set(needs.shortToPass(room).map(({ limit }) => limit));
  for (const limit of needs.limits.filter((each) => short.has(each))) {
    const key = limit.resource;
    const [, side, name] = /^(requests|limits)\.(.+)/.exec(key) ?? [];
    if (demand.template === undefined || (side !== "requests" && side !== "limits")) return undefined;
    const excess = excessOfPod(demand, limit, judgement);
    if (excess === 0n) continue;
    const target = largestContainer(demand, side, name!);
    if (excess === undefined || target === undefined || target.amount <= excess) return undefined;
    const { container, amount } = target;
    const value = amount - excess;
    const to = amountAsWritten(key, value);
    const { requests, limits } = container.resources ?? {};
    const resources = { requests, limits, [side]: { ...container.resources?.[side], [name!]: to } };
    // A request may not exceed its limit, and a device's must equal it.
    const isDevice = name!.includes("/") || name!.startsWith("hugepages-");
    const isRequestOver = (amountsOf(requests).get(name!) ?? 0n) > value;
    const follows = side === "limits" ? isRequestOver && "requests" : isDevice && "limits";
    if (follows) resources[follows] = { ...resources[follows], [name!]: to };
    demand = demand.withTemplate!(replaced(demand.template, container, { ...container, resources }));
    const words = `${key} from ${amountText(key, amount)} to ${to}${
      follows ? ` (and ${follows}.${name} with it)` : ""
    }`;
    steps.push({ container: container.name, words });
  }
  if (steps.length === 0 || !passes(demand, judgement)) return undefined;
  const clauses = [...Map.groupBy(steps, ({ container }) => container)].map(([container, own]) =>
    `in container ${container}, lower ${own.map(({ words }) => words).join(", and ")}`
  );
  return { change: "resources", message: clauses.join("; and ") };
}

/** By how much each pod must shrink for this limit to let the workload pass. Undefined if no size would do. */
function excessOfPod(demand: Demand, limit: QuotaLimit, { needs, room }: Judgement): bigint | undefined {
  const [pod, ...claims] = demand.pod;
  const [amount, unit] = [pod!.amounts.get(limit.resource) ?? 0n, unitOf(limit.resource)];
  const isEnough = (value: bigint): boolean => {
    const smaller = { ...pod!, amounts: new Map(pod!.amounts).set(limit.resource, value) };
    const trial = new Needs({ ...demand, pod: [smaller, ...claims] }, [limit]);
    return trial.shortToPass([room[needs.limits.indexOf(limit)]!]).length === 0;
  };
  if (isEnough(amount)) return 0n;
  const units = largest(amount / unit, (count) => count === 0n || isEnough(count * unit));
  return units ? amount - units * unit : undefined;
}

/** Each container is charged by itself, so that a default counts as its own amount. */
function largestContainer(
  { template, withTemplate }: Demand,
  side: string,
  name: string,
): { readonly container: V1Container; readonly amount: bigint } | undefined {
  const chargeOf = (containers: V1Container[]): bigint =>
    withTemplate!({ containers }).pod[0]!.amounts.get(`${side}.${name}`) ?? 0n;
  const injected = chargeOf([]);
  return [...template!.containers, ...template!.initContainers ?? []]
    .map((container) => ({ container, amount: chargeOf([container]) - injected }))
    .sort((a, b) => Number(b.amount - a.amount))[0];
}

function replaced(template: V1PodSpec, old: V1Container, fresh: V1Container): V1PodSpec {
  const swap = (each: V1Container): V1Container => each === old ? fresh : each;
  return { ...template, containers: template.containers.map(swap), initContainers: template.initContainers?.map(swap) };
}

function strategyWithoutSurge(judgement: Judgement): WayOut | undefined {
  const { demand } = judgement.needs;
  const { kind, strategy, replicas } = demand;
  if (strategy === undefined || paceOf({ kind, strategy, replicas }).unavailable > 0) return undefined;
  if (!passes({ ...demand, strategy: { maxSurge: 0, maxUnavailable: 1 } }, judgement)) return undefined;
  const field = kind === DEPLOYMENTS.kind ? "strategy" : "updateStrategy";
  const cost = replicas === 1
    ? "its only pod is then down during a rollout"
    : "one pod is then down while it rolls out";
  return { change: "strategy", message: `set ${field}.rollingUpdate to {maxSurge: 0, maxUnavailable: 1}; ${cost}` };
}

/** Fewer replicas can need more room than one more would, because `maxUnavailable` rounds down. */
function fewerReplicas(judgement: Judgement): WayOut | undefined {
  const { needs, room } = judgement;
  const { demand } = needs;
  const { kind, autoscaler } = demand;
  if (kind === DAEMON_SETS.kind) return undefined;
  const most = needs.mostReplicas(room, demand.replicas - 1);
  const replicas = [most, most - 1].find((count) => count > 0 && passes({ ...demand, replicas: count }, judgement));
  if (replicas === undefined) return undefined;
  const fewer = `run ${countOf(replicas, "pod")} instead of ${demand.replicas}`;
  if (autoscaler === undefined) return { change: "replicas", message: fewer };
  const bounds = replicas < autoscaler.minReplicas ? "minimum and maximum" : "maximum";
  return { change: "replicas", message: `${fewer}: lower its autoscaler's ${bounds} to that` };
}

/** More room can let a Deployment scale up its old pods, which then needs more room again. That ends soon. */
const MAX_ROUNDS = 20;

/** The limits with which no workload is refused or stuck for want of room. */
export function raisesFor(first: NamespaceJudgement): Raise[] {
  const limits = first.resources.map(({ limit }) => limit);
  // A workload that a LimitRange refuses will need its room once it is fixed.
  const demands = first.judgements.map(({ needs }) => ({ ...needs.demand, refusals: [], lacking: () => [] }));
  if (!first.judgements.some((each) => isFailing(each) && each.shortfalls.length > 0)) return [];
  const amounts = limits.map(({ bounds: [{ amount }] }) => amount);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { resources, judgements } = judgeNamespace(demands, limits, amounts);
    const failing = judgements.filter(isFailing);
    if (failing.length === 0) break;
    const refused = failing.filter(({ verdict }) => verdict === "refused");
    const before = [...amounts];
    for (const { limit, needed, room } of (refused.length > 0 ? refused : failing).flatMap((each) => each.shortfalls)) {
      const i = limits.indexOf(limit);
      const { others, steady } = resources[i]!;
      amounts[i] = max(
        amounts[i]!,
        refused.length > 0 ? max(others + steady, before[i]! + 1n) : before[i]! + needed - room,
      );
    }
  }
  return limits.flatMap((limit, i) => amounts[i]! > limit.bounds[0].amount ? { limit, to: amounts[i]! } : []);
}
