/**
 * The schema of files: one cluster's fields from schema.ts, and those of a fleet. Objects in a cluster never have the
 * latter, so the CRDs leave them out.
 */
// After a change, run `deno task generate`.
import type { Kind } from "../../model/kinds.ts";
import { about, count, documentSchema, list, map, NAME, object, type Schema, SETTINGS, SPECS } from "./schema.ts";

type Fields = Readonly<Record<string, Schema>>;

/** The fields that are the same in every cluster. An override may set any other. */
const NOT_OVERRIDDEN = ["name", "parent", "namespaces", "namespaceSelectors", "owners", "checks", "waivers"];

const TENANT = SPECS.Tenant.properties!;
const NAMESPACE = TENANT.namespaces!.items!;
const SETTING = SETTINGS.properties!;

const CLUSTERS = about(list(NAME), "Clusters or groups that it is in. Inherited; never more than its parent's.");

function overridesOf({ properties }: Schema): Schema {
  const fields = Object.entries(properties!).filter(([name]) => !NOT_OVERRIDDEN.includes(name));
  const clusters = about(list(NAME), "The clusters or groups in which these values apply.");
  return about(
    list(object({ clusters, ...Object.fromEntries(fields) }, "clusters")),
    "Other values for some clusters. Later entries win, key by key.",
  );
}

function extended(schema: Schema, fields: Fields): Schema {
  return { ...schema, properties: { ...schema.properties, ...fields } };
}

export const FILE_SPECS: Readonly<Record<Kind, Schema>> = {
  ...SPECS,
  Tenant: extended(SPECS.Tenant, {
    namespaces: {
      ...TENANT.namespaces!,
      items: extended(NAMESPACE, { clusters: CLUSTERS, overrides: overridesOf(NAMESPACE) }),
    },
    clusters: CLUSTERS,
    overrides: overridesOf(SPECS.Tenant),
    fleet: about(
      object({
        budget: about(TENANT.budget!, "Over all of its clusters together, by ResourceQuota key."),
        grants: about(TENANT.grants!, "Temporary additions to the fleet budget."),
        failover: about(SETTING.watcher!, "Each namespace beneath it must have room to lose any one cluster."),
      }),
      "What holds over all of the tenant's clusters.",
    ),
  }),
  Profile: extended(SPECS.Profile, { overrides: overridesOf(SPECS.Profile) }),
};

const FILE_SETTINGS = extended(SETTINGS, {
  clusters: about(
    map(object({
      groups: about(list(NAME), "Names that stand for several clusters."),
      weight: about(count(999_999_999), "Its part of a fleet budget. 1 by default."),
      context: about(SETTING.cluster!, "The kubeconfig context from which allot snapshot reads it."),
      snapshot: SETTING.snapshot!,
      shards: SETTING.shards!,
      resharding: SETTING.resharding!,
      createNamespaces: SETTING.createNamespaces!,
      watcher: SETTING.watcher!,
      prices: about(SETTING.prices!, "Prices that replace the common ones in this cluster, key by key."),
    })),
    "Makes this folder a fleet: its clusters, by name.",
  ),
});

export function fileSchema(subject: Kind | "Settings"): Schema {
  return subject === "Settings" ? FILE_SETTINGS : documentSchema(subject, FILE_SPECS[subject]);
}
