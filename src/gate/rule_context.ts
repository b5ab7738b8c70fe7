import type { Settings } from "../input/settings.ts";
import type { Finding } from "../model/finding.ts";
import type { Ledger } from "../model/ledger.ts";
import type { Comparison } from "./change/comparison.ts";
import type { Inputs } from "./inputs.ts";

/** Everything that a rule may look at. Like the model, rules touch no file, clock or socket. */
export interface RuleContext extends Pick<Inputs, "now" | "history" | "review" | "isMerged" | "skipsSearches"> {
  /** The head's tree and arithmetic. */
  readonly ledger: Ledger;
  readonly settings: Settings;
  /** Absent when there is no base, or when errors leave either tree incomplete. */
  readonly comparison?: Comparison;
  readonly baseSettings?: Settings;
  /** The files under templates/ that differ from the base's. */
  readonly changedTemplates?: readonly string[];
  /**
   * Present when the rule runs on the base: its findings in the head, under the base's names. A costly rule may skip
   * the work that cannot raise one of them.
   */
  readonly sought?: readonly Finding[];
}
