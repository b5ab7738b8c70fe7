import { isDeepStrictEqual } from "node:util";
import type { Condition } from "../cluster/objects.ts";
import { EVENTS } from "../cluster/resources.ts";
import { reasonOf } from "../failure.ts";
import { conditionOf, timestamp } from "./conditions.ts";
import type { Context } from "./context.ts";
import type { Job } from "./job_queue.ts";
import type { TenantObject, TenantStatus } from "./objects.ts";

/** The Events of an object that has no namespace belong here. */
export const EVENT_NAMESPACE = "default";

/** The write that gives a Tenant this status, unless it has it. */
export function statusJob(context: Context, object: TenantObject, status: TenantStatus): Job[] {
  if (isDeepStrictEqual(object.status, status)) return [];
  const run = async (): Promise<void> => {
    await context.writer.updateStatus(context.caches.tenants, object, status);
    const changed = (type: string): Condition | undefined => {
      const [before, after] = [object.status, status].map((each) => conditionOf(each?.conditions, type));
      return after?.reason !== before?.reason ? after : undefined;
    };
    const [ready, exhausted] = [changed("Ready"), changed("Exhausted")];
    if (ready?.reason === "Invalid") {
      context.log.warn({ tenant: object.metadata.name, error: ready.message }, "not valid");
    }
    if (exhausted?.status === "True") await announce(context, object, "Warning", "Exhausted", exhausted.message!);
    else if (exhausted && conditionOf(object.status?.conditions, "Exhausted")?.status === "True") {
      await announce(context, object, "Normal", "Replenished", "every resource has capacity again");
    }
  };
  return [{ id: `Tenant/${object.metadata.name}`, run }];
}

/** An Event is a courtesy: the condition is the record, so one that is lost is not sent again. */
async function announce(
  { writer, log }: Context,
  { apiVersion, kind, metadata: { name, uid } }: TenantObject,
  type: string,
  reason: string,
  message: string,
): Promise<void> {
  const now = timestamp();
  log.info({ tenant: name, reason }, message);
  await writer.send(EVENTS, "POST", { namespace: EVENT_NAMESPACE }, "", {
    metadata: { generateName: `${name}.` },
    involvedObject: { apiVersion, kind, name, uid },
    source: { component: "allot-watcher" },
    type,
    reason,
    message,
    count: 1,
    firstTimestamp: now,
    lastTimestamp: now,
  }).catch((error) => log.warn({ tenant: name, error: reasonOf(error) }, "cannot record an Event"));
}
