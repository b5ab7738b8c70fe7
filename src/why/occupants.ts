/** What uses the room of each limit. */
import type { QuotaLimit } from "../fit/rules.ts";
import { amountIn, type Charge } from "../model/charge.ts";
import { byText } from "../model/order.ts";
import { objectId } from "../model/workload.ts";
import { quotaEvaluatorFor } from "../usage/charges/quota_evaluators.ts";
import { nameOf, PODS, SERVICES, VOLUME_CLAIMS } from "../kube/resources.ts";
import { controllerOf, isOf } from "../usage/workloads/controllers.ts";
import { type NamespaceView, ownerOf } from "./namespace_view.ts";

export interface Occupant {
  readonly kind: string;
  readonly name: string;
  readonly amount: bigint;
}

export interface Occupancy {
  readonly limit: QuotaLimit;
  /** Largest first. They may add up to less than `limit.used`, because not every kind of object is read. */
  readonly occupants: readonly Occupant[];
}

/** An object counts for its workload. One that an operator's resource controls counts for that resource. */
export function occupancyOf(view: NamespaceView): Occupancy[] {
  const charged = view.live.objects.flatMap((object): { kind: string; name: string; charge: Charge }[] => {
    const resource = [PODS, VOLUME_CLAIMS, SERVICES].find((each) => isOf(object, each)) ??
      controllerOf(object)?.resource;
    if (resource === undefined) return [];
    const top = view.workloadOf(object);
    const owner = view.withUid(ownerOf(top)?.uid) ? undefined : ownerOf(top);
    const { kind, name } = owner ?? { kind: top.kind!, name: top.metadata.name };
    return [{ kind, name, charge: quotaEvaluatorFor(nameOf(resource)).charge(object) }];
  });
  const groups = [...Map.groupBy(charged, objectId).values()];
  return view.limits.map((limit) => ({
    limit,
    occupants: groups.map((own) => ({
      kind: own[0]!.kind,
      name: own[0]!.name,
      amount: own.reduce((sum, { charge }) => sum + amountIn(charge, limit.resource, limit.scope, view.live.now), 0n),
    })).filter(({ amount }) => amount > 0n).sort((a, b) => Number(b.amount - a.amount) || byText(a.name, b.name)),
  }));
}
