import { isSame } from "../../model/leases/borrower.ts";
import type { Context } from "../context.ts";
import type { Estate } from "../estate.ts";
import type { Job } from "../job_queue.ts";
import { CLAIM_ANNOTATION, SEALED_ANNOTATION, type Slot } from "./pool_quota.ts";

/** Keeps a Shared namespace's pool quota at the most that it could hold now. */
export function sharedJob({ writer, caches }: Context, { ledger }: Estate, slot: Slot): Job[] {
  const hard = new Map(slot.keys.map((key) => [key, ledger.accounts.get(key)!.live(slot.node)!]));
  const { existing } = slot;
  const wasLeased = existing?.metadata.annotations?.[CLAIM_ANNOTATION] !== undefined;
  if (slot.isInOrder && !wasLeased && isSame(slot.holdings(existing!.spec?.hard), hard)) return [];
  const quota = slot.build(hard, { [CLAIM_ANNOTATION]: undefined, [SEALED_ANNOTATION]: undefined });
  return [{
    id: slot.id,
    run: () => existing ? writer.update(caches.quotas, quota) : writer.create(caches.quotas, quota),
  }];
}
