/** Documents as they are written, once the schema has passed them. schema.ts describes the fields. */
import type { DefaultsField, Sharing } from "../../model/declarations.ts";
import type { Code } from "../../model/finding.ts";
import type { ScopeFields } from "../../model/scope.ts";
import type { LabelRequirement } from "../../model/selector.ts";

/** Text that YAML may have read as a number. */
export type WrittenScalar = string | number;
export type WrittenAmounts = Readonly<Record<string, WrittenScalar>>;
export type WrittenLabels = Readonly<Record<string, WrittenScalar | boolean>>;

export interface WrittenSelector {
  readonly matchLabels?: WrittenLabels;
  readonly matchExpressions?:
    readonly (Omit<LabelRequirement, "values"> & { values?: readonly (WrittenScalar | boolean)[] })[];
}

export type WrittenFlag = boolean | string;
export type WrittenOverride<Fields> = Fields & { readonly clusters: readonly WrittenScalar[] };

export interface WrittenProfile {
  readonly overrides?: readonly WrittenOverride<WrittenTenant>[];
  readonly budget?: WrittenAmounts;
  readonly ceiling?: WrittenAmounts;
  readonly defaults?: Readonly<Partial<Record<DefaultsField, WrittenAmounts>>>;
}

export interface WrittenMember extends WrittenProfile {
  readonly clusters?: readonly WrittenScalar[];
  readonly profile?: WrittenScalar;
  readonly weight?: WrittenScalar;
  readonly grants?: readonly { readonly add: WrittenAmounts; readonly until?: string; readonly reason?: string }[];
  readonly quotaName?: string;
  readonly formerQuotaNames?: readonly string[];
  readonly limitRangeName?: string;
  readonly scopedQuotaNames?: Readonly<Record<string, string>>;
}

export interface WrittenWaiver {
  readonly code: Code;
  readonly namespace?: WrittenScalar;
  readonly resource?: string;
  readonly until?: string;
  readonly reason: string;
}

export interface WrittenDraw {
  readonly class: WrittenScalar;
  readonly percent?: WrittenScalar;
  readonly resources?: readonly string[];
}

export interface WrittenTenant extends WrittenMember {
  readonly parent?: WrittenScalar;
  readonly sharing?: Sharing;
  readonly ratios?: WrittenAmounts;
  readonly overcommit?: WrittenAmounts;
  readonly namespaceProfile?: WrittenScalar;
  readonly namespaces?: readonly (WrittenScalar | WrittenMember & { readonly name: WrittenScalar })[];
  readonly namespaceSelectors?: readonly WrittenSelector[];
  readonly owners?: readonly string[];
  readonly checks?: readonly WrittenScalar[];
  readonly capacity?: readonly WrittenDraw[];
  readonly waivers?: readonly WrittenWaiver[];
  readonly fleet?: Pick<WrittenMember, "budget" | "grants"> & { readonly failover?: WrittenFlag };
}

export interface WrittenCheck {
  readonly rules?: readonly {
    readonly expression: string;
    readonly message?: string;
    readonly messageExpression?: string;
  }[];
  readonly params?: WrittenLabels;
  readonly controllerName?: string;
}

export interface WrittenClass {
  readonly source?: "Node" | "Server";
  readonly selector?: WrittenSelector;
  readonly qualifiers?: readonly {
    readonly architecture?: string;
    readonly minAllocatable?: WrittenAmounts;
    readonly selector?: WrittenSelector;
    readonly hardware?: Readonly<Record<string, unknown>>;
  }[];
}

export interface WrittenSpecs {
  readonly Tenant: WrittenTenant;
  readonly Profile: WrittenProfile;
  readonly QuotaScope: ScopeFields;
  readonly Check: WrittenCheck;
  readonly CapacityClass: WrittenClass;
}

export interface WrittenDeclaration<Spec> {
  readonly metadata: {
    readonly name: WrittenScalar;
    readonly labels?: WrittenLabels;
    readonly annotations?: WrittenLabels;
  };
  readonly spec?: Spec;
}

export interface WrittenPrices {
  readonly currency?: string;
  readonly monthly?: WrittenAmounts;
}

/** The settings that a fleet's cluster may have for itself. */
interface WrittenDelivery {
  readonly snapshot?: string | readonly string[];
  readonly shards?: WrittenScalar;
  readonly resharding?: WrittenFlag;
  readonly createNamespaces?: WrittenFlag;
  readonly watcher?: WrittenFlag;
  readonly prices?: WrittenPrices;
}

export interface WrittenCluster extends WrittenDelivery {
  readonly groups?: readonly WrittenScalar[];
  readonly weight?: WrittenScalar;
  readonly context?: string;
}

export interface WrittenSettings extends WrittenDelivery {
  readonly sources?: readonly string[];
  readonly history?: string | readonly string[];
  readonly base?: string;
  readonly output?: string;
  readonly maxSnapshotAge?: string;
  readonly cluster?: string;
  readonly clusters?: Readonly<Record<string, WrittenCluster>>;
  readonly protectedNamespaces?: readonly string[];
  readonly severity?: Readonly<Record<string, "error" | "warning" | "off">>;
  readonly waivers?: readonly WrittenWaiver[];
}
