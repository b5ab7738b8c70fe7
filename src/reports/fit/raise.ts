/** How people and programs are told to get higher limits. `allot fit` and `allot why` share it. */
import { amountText } from "../../fit/message.ts";
import type { QuotaRaise, RaisePlan } from "../../fit/raise_edit.ts";
import type { Approval } from "../../gate/change/approvals.ts";
import { formatAmount } from "../../model/key.ts";
import { listOf } from "../../text/wording.ts";

interface QuotaRaiseJson {
  readonly namespace: string;
  readonly name: string;
  readonly resource: string;
  readonly limit: string;
  readonly needs: string;
  /** The file, line and column from DIR. Absent for a quota that `allot edit` does not change. */
  readonly declaredAt?: string;
}

export interface RaiseJson {
  /** Every quota that is too low. */
  readonly quotas: readonly QuotaRaiseJson[];
  /** To be run in this order. Empty if no edit helps. If DIR is a URL, they are for the top of a clone. */
  readonly commands: readonly string[];
  readonly approvals: readonly Pick<Approval, "tenant" | "owners" | "required">[];
  /** The harm that the commands do, or may do, to other namespaces. */
  readonly warnings: readonly string[];
  /** Why there are no commands for a quota that is declared. */
  readonly obstacle?: string;
}

export function raiseJson({ raises, edit, obstacle }: RaisePlan): RaiseJson {
  return {
    quotas: raises.map(({ namespace, key, bound: { quota, amount }, place, to }) => ({
      namespace,
      name: quota,
      resource: key,
      limit: formatAmount(key, amount),
      needs: formatAmount(key, to),
      declaredAt: place?.toString(),
    })),
    commands: edit?.commands ?? edit?.commandsInClone ?? [],
    approvals: edit?.approvals.map(({ tenant, owners, required }) => ({ tenant, owners, required })) ?? [],
    warnings: edit?.warnings ?? [],
    obstacle,
  };
}

/** A plan in sentences. They hold users' text, and are not yet `printable`. */
export interface RaiseWords {
  /** One for each quota. */
  readonly quotas: readonly string[];
  /** Introduces the commands, or says why there are none. */
  readonly lead?: string;
  readonly commands: readonly string[];
  /** Who gives up room, and who must approve. */
  readonly consequences: readonly string[];
}

/** `isElsewhere` is for a reader who does not have this run's files, as in a pull request. */
export function raiseWords({ raises, edit, obstacle }: RaisePlan, isElsewhere: boolean = false): RaiseWords {
  const byQuota = Map.groupBy(raises, ({ namespace, bound }) => `${namespace}/${bound.quota}`);
  const quotas = [...byQuota.values()].map(quotaSentence);
  if (edit === undefined) {
    return { quotas, lead: obstacle && `there is no command for that: ${obstacle}`, commands: [], consequences: [] };
  }
  const here = isElsewhere ? undefined : edit.commands;
  return {
    quotas,
    lead: `to change the declarations, run${here === undefined ? " at the top of a clone of their repository" : ""}:`,
    commands: here ?? edit.commandsInClone,
    consequences: [
      ...edit.donors.length > 0 ? [`that takes unused budget from ${listOf(edit.donors)}`] : [],
      ...edit.warnings,
      ...edit.pinned.map((name) => `${name} is then pinned in this cluster: it no longer follows its fleet budget`),
      ...new Set(edit.approvals.map(approvalSentence)),
    ],
  };
}

/** The same as lines of a terminal, with the commands indented. They are not yet `printable`. */
export function raiseLines(plan: RaisePlan, most: number = Infinity): string[] {
  const { quotas, lead, commands, consequences } = raiseWords(plan);
  const more = quotas.length > most ? [`and ${quotas.length - most} more quotas`] : [];
  return [
    ...quotas.slice(0, most),
    ...more,
    ...lead ? [lead] : [],
    ...commands.map((each) => `  ${each}`),
    ...consequences,
  ];
}

function quotaSentence(own: readonly QuotaRaise[]): string {
  const { namespace, bound: { quota, pool }, place } = own[0]!;
  const figures = own.map(({ key, bound, to }) =>
    `${key} from ${amountText(key, bound.amount)} to ${amountText(key, to)}`
  );
  const what = pool === undefined
    ? `the quota ${quota} of ${namespace}`
    : `what the pool of ${pool} leaves ${namespace}`;
  const where = place === undefined
    ? "allot has no declaration of it, so ask whoever manages it"
    : `declared at ${place}`;
  return `raise ${what}: ${listOf(figures, 8)} (${where})`;
}

function approvalSentence({ tenant = "the gate", owners, required }: Approval): string {
  const who = listOf(owners, 8, "or");
  return required
    ? `${who} must approve the change to ${tenant}`
    : `the change to ${tenant} is that team's own business: ${who} may write or approve it`;
}
