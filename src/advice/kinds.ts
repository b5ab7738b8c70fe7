/** What `suggest` looks for, the most pressing first. */
export const KINDS = ["fit", "expired", "full", "idle"] as const;

export type SuggestionKind = typeof KINDS[number];
