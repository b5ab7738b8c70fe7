const MIB = 1024 * 1024;

/** The gate reads untrusted files, so every input has a maximum size, far above real use. docs/limits.md lists them. */
export const LIMITS = {
  fileBytes: 32 * MIB,
  /** All the declarations of one cluster. */
  totalBytes: 128 * MIB,
  documentLength: 2 * MIB,
  documents: 500_000,
  /** Lines, list items and mapping entries, counted over all declarations and within one document. */
  entries: 2_500_000,
  documentEntries: 250_000,
  /** After this many errors in the declarations, the remaining files are not read. */
  declarationErrors: 20_000,
  /** How deeply mappings, lists and folders may nest. */
  depth: 64,
  /** Aliases may expand a document to this many values, plus ten for each character of the document. */
  expandedValues: 10_000,
  /** The total for all the snapshots of a run. */
  snapshotBytes: 256 * MIB,
  snapshotEntries: 20_000_000,
  /** One file. */
  historyBytes: 1024 * MIB,
  historyDays: 1_100,
  /** The totals for all the histories of a run. A value is one hour of one series, and takes eight bytes. */
  historySeries: 1_000_000,
  historyValues: 150_000_000,
  keys: 1_000,
  /** The resources in one mapping of defaults, ratios or a qualifier. */
  resources: 100,
  protectedNamespaces: 1_000,
  /** The number of keys times the number of tenants and namespaces. The model's memory grows with this product. */
  keysTimesNodes: 5_000_000,
  clusters: 1_000,
  /** The number of clusters times the number of tenants and namespaces. Every cluster's tree is in memory at once. */
  clustersTimesNodes: 2_000_000,
  /** The findings of one run, including waived ones. */
  findings: 1_000_000,
  /** For `allot fit`: the containers or the volumes of one pod, and the entries of one LimitRange. */
  podParts: 200,
  /** For `allot fit`: the containers and objects of a namespace, times its limits and its LimitRanges' bounds. */
  partsTimesRules: 2_000_000,
  templateLength: 64 * 1024,
  /** What one template may write for one namespace. */
  templateOutput: MIB,
  templateIterations: 100_000,
  /** The rendered output of all namespaces together. */
  totalOutput: 256 * MIB,
  expressionLength: 4096,
  /** The CEL cost of evaluating one Check for one tenant. */
  ruleCost: 1_000_000,
  /** The CEL cost of all Checks in one run of the gate. Each tenant adds 2,000 to it. */
  totalRuleCost: 3_000_000,
} as const;

export function exceedsTreeLimits(keys: number, nodes: number): boolean {
  return keys > LIMITS.keys || keys * nodes > LIMITS.keysTimesNodes;
}

export function formatSize(bytes: number): string {
  return bytes < MIB ? `${bytes / 1024} KiB` : `${bytes / MIB} MiB`;
}
