/**
 * The edits that only the rendered bytes show. The comparison of the two trees ignores order, spelling and the node on
 * which an inherited value is written, but a manifest can show each of them. Without these edits, a plan could be empty
 * while the output differs.
 */
import type { Repository } from "../../input/repository.ts";
import { subjectOf } from "../../model/tree.ts";
import { TemplateError } from "../../output/manifest.ts";
import { contextsOf, type TemplateContext } from "../../output/templates/context.ts";
import { renderCustom } from "../../output/templates/custom.ts";
import { type WatcherObject, watcherObjects } from "../../output/watcher_objects.ts";
import type { Comparison } from "./comparison.ts";
import type { Edit } from "./edits.ts";
import { isSame } from "./equality.ts";

/** A change or an edit. */
type PlanEntry = Pick<Edit, "tenant" | "namespace" | "cause">;

/** Says that rendered text differs, where no single field holds the difference. */
const MANIFESTS = { kind: "other", field: "manifests" } as const;

/** `listed` is the rest of the plan. A namespace or tenant that it names gets no `manifests` edit. */
export function renderedEdits(
  comparison: Comparison,
  head: Repository,
  base: Repository,
  listed: readonly PlanEntry[],
): Edit[] {
  const respelled = [...respelledLimits(comparison)];
  const known = [...listed, ...respelled];
  return [
    ...respelled,
    ...head.templates.length + base.templates.length > 0 ? templateOutputEdits(comparison, head, base, known) : [],
    ...head.settings.watcher && base.settings.watcher ? watcherObjectEdits(comparison, known) : [],
  ];
}

/** A limit that keeps its value and is written another way, such as 1Gi and 1073741824. */
function* respelledLimits(comparison: Comparison): Generator<Edit> {
  const nodes = comparison.touchedNamespaces();
  for (const [key, is] of comparison.head.accounts) {
    const was = comparison.base.accounts.get(key);
    if (was === undefined) continue;
    for (const node of nodes) {
      const old = comparison.before(node);
      if (old === undefined || old.selected || node.selected || was.limit(old) !== is.limit(node)) continue;
      const [before, after] = [was.limitText(old), is.limitText(node)];
      if (before !== after) yield { kind: "other", ...subjectOf(node), field: `hard.${key}`, before, after };
    }
  }
}

/** Custom templates are slow, so a namespace is rendered again only if its templates or their variables differ. */
function templateOutputEdits(
  comparison: Comparison,
  head: Repository,
  base: Repository,
  known: readonly PlanEntry[],
): Edit[] {
  const named = new Set(known.map(({ namespace }) => namespace));
  const textsOf = ({ templates }: Repository): string[][] => templates.map(({ file, text }) => [file, text]);
  const hasSameTemplates = isSame(textsOf(head), textsOf(base));
  const before = new Map(
    contextsOf(comparison.base, base.settings.createNamespaces).map((old) => [old.namespace, old]),
  );
  const suspects = [...contextsOf(comparison.head, head.settings.createNamespaces)].filter((context) => {
    const old = before.get(context.namespace);
    if (old === undefined || named.has(context.namespace)) return false;
    // Unlike `isSame`, this keeps the order of keys, which a template's `each` follows.
    return !hasSameTemplates || JSON.stringify(old) !== JSON.stringify(context);
  });
  const was = renderedTexts(suspects.map(({ namespace }) => before.get(namespace)!), base);
  const is = renderedTexts(suspects, head);
  return suspects.filter((_, i) => was[i] !== is[i]).map(({ tenant, namespace }) => ({
    ...MANIFESTS,
    tenant: tenant.name,
    namespace,
  }));
}

/** A template that fails renders nothing at all. The gate's rules report the failure. */
function renderedTexts(contexts: readonly TemplateContext[], { templates }: Repository): string[] {
  try {
    return [...renderCustom(contexts, templates)].map(({ text }) => text);
  } catch (error) {
    if (error instanceof TemplateError) return [];
    throw error;
  }
}

function watcherObjectEdits({ head, base }: Comparison, known: readonly PlanEntry[]): Edit[] {
  const idOf = ({ kind, metadata }: WatcherObject): string => `${kind} ${metadata.name}`;
  const [was, is] = [base, head].map(({ tree }) => new Map(watcherObjects(tree).map((each) => [idOf(each), each])));
  const named = new Set(known.map(({ tenant, cause }) => tenant === undefined ? cause : `Tenant ${tenant}`));
  return [...new Map([...was!, ...is!])].flatMap(([id, { kind, metadata }]): Edit[] => {
    const [old, fresh] = [was!.get(id), is!.get(id)];
    if (named.has(id) || JSON.stringify(old) === JSON.stringify(fresh) || isSame(old, fresh)) return [];
    if (kind !== "Tenant") return [{ ...MANIFESTS, cause: id }];
    // A tenant that only the base has is renamed, and the plan lists that under its new name.
    return fresh === undefined ? [] : [{ ...MANIFESTS, tenant: metadata.name }];
  });
}
