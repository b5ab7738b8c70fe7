import { formatAmount } from "../../model/key.ts";
import type { Occupancy } from "../../why/occupants.ts";
import { isRefusal, type Problem } from "../../why/problem.ts";
import type { Why } from "../../why/why.ts";
import { raiseJson } from "../fit/raise.ts";
import { timeText } from "../../model/time.ts";

/** docs/workloads.md describes the fields. */
export function whyJson({ ok, namespace, problems, occupancy, raises, tenants, plan, notes, unseen }: Why): object {
  const { commands = [], approvals = [], warnings = [], obstacle } = plan ? raiseJson(plan) : {};
  const quotas = raises.flatMap(({ limit: { key, bounds }, to, toRollOut }) =>
    bounds.map(({ quota, amount, pool }) => ({
      name: quota,
      tenant: tenants.get(quota) ?? null,
      pool: pool ?? null,
      resource: key,
      limit: formatAmount(key, amount),
      needs: formatAmount(key, to),
      needsToRollOut: formatAmount(key, toRollOut),
    }))
  );
  return {
    ok,
    namespace,
    problems: problems.map(problemJson),
    resources: Object.fromEntries(occupancy.map((each) => [each.limit.key, resourceJson(each)])),
    raise: quotas.length === 0 ? null : { quotas, commands, approvals, warnings, obstacle },
    notes,
    notSeen: unseen,
  };
}

function problemJson(problem: Problem): object {
  const timeOf = (time: number | undefined): string | null => time === undefined ? null : timeText(time);
  return {
    kind: problem.kind,
    name: problem.name,
    refused: isRefusal(problem),
    cause: problem.cause,
    missingPods: problem.missing ?? null,
    since: timeOf(problem.since),
    lastSeen: timeOf(problem.lastSeen),
    resource: problem.key ?? null,
    quota: problem.quota ?? null,
    limitRange: problem.limitRange ?? null,
    tenant: problem.tenant ?? null,
    declaredAt: problem.declaredAt ?? null,
    message: problem.lines.join("\n"),
    clusterSays: problem.said ?? null,
    waysOut: problem.waysOut ?? [],
  };
}

function resourceJson({ limit: { key, used, bounds: [{ quota, amount }] }, occupants }: Occupancy): object {
  return {
    quota,
    limit: formatAmount(key, amount),
    used: used === undefined ? null : formatAmount(key, used),
    usedBy: occupants.map(({ kind, name, amount }) => ({ kind, name, amount: formatAmount(key, amount) })),
  };
}
