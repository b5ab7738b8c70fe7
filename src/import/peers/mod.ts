/** The importers of other tools' objects. docs/import.md says what each field becomes. */
import type { Drafts } from "../draft.ts";
import type { Estate } from "../estate.ts";
import type { Item, Type } from "../item.ts";
import { poolsOfCapsule } from "./capsule.ts";
import { addCozystack } from "./cozystack.ts";
import { addHnc } from "./hnc.ts";
import { addKueue } from "./kueue.ts";
import { poolsOfOpenShift } from "./openshift.ts";
import { addPools } from "./pools.ts";

export function addPeers(estate: Estate, drafts: Drafts): void {
  addCozystack(estate, drafts);
  addHnc(estate, drafts);
  addPools([...poolsOfCapsule(estate), ...poolsOfOpenShift(estate)], estate, drafts);
  addKueue(estate, drafts);
}

/** How to know the objects that a controller derives from one of its own kinds. */
const COPIES: readonly (readonly [Type, (item: Item) => boolean])[] = [
  [
    "capsule.clastix.io/Tenant",
    ({ labels }) => "capsule.clastix.io/resource-quota" in labels || "capsule.clastix.io/limit-range" in labels,
  ],
  ["capsule.clastix.io/GlobalResourceQuota", ({ labels }) => "projectcapsule.dev/global-resource-quota" in labels],
  ["apps.cozystack.io/Tenant", ({ name }) => name === "tenant-quota" || name === "tenant-quota-allocated"],
  ["hnc.x-k8s.io/HierarchicalResourceQuota", ({ name }) => name.startsWith("hrq.hnc.x-k8s.io")],
];

/** A copy holds one moment's share of a total. Where the total is in the input, that is what counts. */
export function isPeersCopy(item: Item, estate: Estate): boolean {
  const [origin] = COPIES.find(([, isCopy]) => isCopy(item)) ?? [];
  if (origin === undefined) return false;
  if (estate.all(origin).length > 0) return true;
  estate.remarks.lost("copy", `${item.title} is made from a ${origin}: add those to the input to keep shared totals`);
  return false;
}
