/** Suggestions that change a fleet budget. */
import { Failure } from "../failure.ts";
import { type Division, totalCounted } from "../fleet/shares.ts";
import { eachCluster } from "../gate/fleet/each_cluster.ts";
import { max } from "../model/limit.ts";
import { roundedUp } from "../model/rounding.ts";
import { DEFAULT_HEADROOM } from "../model/sizing.ts";
import { Plain } from "../text/literals.ts";
import { headlineOf } from "../text/wording.ts";
import { type DryRun, refusalFor } from "./dry_run.ts";
import { amountAsWritten } from "./edit.ts";
import type { Advice, EditJson, Suggestion } from "./suggestion.ts";
import { idleBudgets } from "./utilisation.ts";

/** Each is tried on the whole fleet by itself. */
const MAX_LOWERED = 20;

/** `value` includes the grants. A proposal with a `refusal` is not tried. */
interface FleetProposal extends Pick<Suggestion, "kind" | "message"> {
  readonly division: Division;
  readonly value: bigint;
  readonly refusal?: string;
}

/** Raises each fleet budget that is exceeded, if one above it has room. Like a root's limit, the highest one stays. */
export function raiseFleetBudgets(from: DryRun): Advice {
  const divisions = from.head.projection?.divisions ?? [];
  const proposals = from.errors.filter(({ code }) => code === "exceeds-fleet-budget").map((error): FleetProposal => {
    const division = divisions.find(({ tenant, key }) => tenant.name === error.tenant && key === error.resource)!;
    const refusal = divisions.some(({ beneath }) => beneath.includes(division))
      ? undefined
      : "no fleet budget is above it, so only a person can say whether there is more to give";
    return { kind: "fit", message: headlineOf(error), division, value: division.budget.value + error.excess!, refusal };
  });
  return tryEach(from, proposals);
}

/**
 * Pinning an idle derived budget would only hand the rest to the tenant's other clusters. So the fleet budget is lowered
 * instead, as far as leaves each cluster what would be suggested there.
 */
export function lowerFleetBudgets(from: DryRun, percent: number, headroom?: number): Advice {
  const { projection, settings } = from.head;
  if (!projection?.divisions.length || from.cluster !== undefined) return { suggestions: [], result: from };
  const enough = new Map(
    eachCluster(from.whole).flatMap(([cluster, verdict]) =>
      idleBudgets(verdict, percent, headroom).filter(({ node }) => node.kind === "tenant")
        .map(({ node, key, edits }) => [`${cluster} ${node.name} ${key}`, edits[0]!.value] as const)
    ),
  );
  const proposals = projection.divisions.flatMap((division): FleetProposal[] => {
    const { tenant: { name }, key, budget, shares } = division;
    const derived = shares.filter(({ isPinned }) => !isPinned).map(({ cluster, counted }) => ({
      counted,
      wanted: enough.get(`${cluster} ${name} ${key}`),
      weight: BigInt(settings.clusters!.get(cluster)!.weight),
    }));
    if (derived.length === 0 || derived.some(({ wanted, weight }) => wanted === undefined || weight === 0n)) return [];
    const weights = derived.reduce((sum, { weight }) => sum + weight, 0n);
    const rest = derived.map(({ counted, wanted, weight }) => ((wanted! - counted) * weights + weight - 1n) / weight)
      .reduce((most, each) => max(most, each), 0n);
    const value = roundedUp(key, totalCounted(shares) + rest);
    const message = `${name} has a fleet budget of ${budget.text} ${key}, and is idle in each cluster that divides it`;
    return value * 10n > budget.value * 9n ? [] : [{ kind: "idle", message, division, value }];
  });
  return tryEach(from, proposals.slice(0, MAX_LOWERED), headroom ?? DEFAULT_HEADROOM);
}

function tryEach(start: DryRun, proposals: readonly FleetProposal[], headroom = 0): Advice {
  let result = start;
  const suggestions = proposals.map(({ kind, message, division, value, refusal }): Suggestion => {
    const { tenant: { name: tenant }, key: resource, budget } = division;
    const tried = refusal ?? withFleetBudget(result, division, value, headroom);
    if (typeof tried === "string") {
      return { kind, message: `${message}\nnot edited: ${tried}`, tenant, resource, edits: [] };
    }
    result = tried;
    const edit: EditJson = {
      action: "set",
      file: budget.place.file,
      tenant,
      field: "fleet.budget",
      resource,
      before: amountAsWritten(resource, budget.value),
      after: amountAsWritten(resource, value),
      written: budget.granted ? amountAsWritten(resource, value - budget.granted) : undefined,
    };
    return { kind, message, tenant, resource, edits: [edit] };
  });
  return { suggestions, result };
}

/** The result, or why there is none. */
function withFleetBudget(
  from: DryRun,
  { tenant, key, budget }: Division,
  value: bigint,
  headroom: number,
): DryRun | string {
  const written = value - (budget.granted ?? 0n);
  if (written < 0n) return "its grants alone exceed the new value";
  const place = from.head.declarations.tenants.get(tenant.name)!.fields;
  try {
    const result = from.with([{
      place,
      fields: { fleet: { budget: { [key]: new Plain(amountAsWritten(key, written)) } } },
    }]);
    const [worse] = result.harmSince(from, headroom);
    return worse === undefined ? result : refusalFor(worse);
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  }
}
