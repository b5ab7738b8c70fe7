const MIB = 1024 * 1024;

/** The gate reads strangers' files, so every input has a bound, far above real use. docs/limits.md lists them. */
export const LIMITS = {
  fileBytes: 32 * MIB,
  /** All the declarations of one cluster. */
  totalBytes: 128 * MIB,
  documentLength: 2 * MIB,
  documents: 500_000,
  /** Lines, items of lists and entries of mappings: in all declarations, and in one document. */
  entries: 2_500_000,
  documentEntries: 250_000,
  /** In the declarations. Past these, the rest is not read. */
  mistakes: 20_000,
  /** Of mappings and lists, and of folders. */
  depth: 64,
  /** Aliases may expand a document to this many values, and ten more for each of its characters. */
  expandedValues: 10_000,
  /** Of all the snapshots of a run together. */
  snapshotBytes: 256 * MIB,
  snapshotEntries: 20_000_000,
  keys: 1_000,
  /** In one mapping of defaults, ratios or a qualifier. */
  resources: 100,
  protectedNamespaces: 1_000,
  /** Tenants and namespaces, times keys: the size of the model. */
  cells: 5_000_000,
  /** In one run, waived or not. */
  findings: 1_000_000,
  templateLength: 64 * 1024,
  /** For one namespace. */
  templateOutput: MIB,
  templateIterations: 100_000,
  /** For all namespaces. */
  totalOutput: 256 * MIB,
  expressionLength: 4096,
  /** For one Check and one tenant. */
  ruleCost: 1_000_000,
  /** For all rules in one run of the gate, and 2,000 more for each tenant. */
  totalRuleCost: 3_000_000,
} as const;

export function formatSize(bytes: number): string {
  return bytes < MIB ? `${bytes / 1024} KiB` : `${bytes / MIB} MiB`;
}
