import { listBuiltIn, readBuiltIn } from "../builtin.ts";
import type { Repository } from "../declarations/repository.ts";
import { reasonOf } from "../failure.ts";
import { formatSize, LIMITS } from "../limits.ts";
import { type Finding, finding } from "../model/finding.ts";
import type { Ledger } from "../model/ledger.ts";
import { Place } from "../model/place.ts";
import { type Context, contextsOf } from "./context.ts";
import { compileBuiltIn, compileUntrusted, type Template } from "./engine.ts";
import { type Identified, Verifier } from "./verify.ts";
import { watcherObjects } from "./watcher_objects.ts";
import { block } from "./yaml_text.ts";

/** The objects of one namespace, or one of the watcher's objects. */
export interface Manifest {
  /** The namespace; for the watcher's, the kind and the name, as in `tenants/payments`. */
  readonly name: string;
  /** YAML documents, each after a `---`. */
  readonly text: string;
  readonly objects: number;
  readonly quotas: number;
}

export interface Manifests {
  /** By name. A namespace with no object is left out. */
  readonly namespaces: readonly Manifest[];
  /** Absent unless `watcher` is on. */
  readonly watcher?: readonly Manifest[];
  /** What is wrong with the repository's templates. With any, the manifests must not be used. */
  readonly findings: readonly Finding[];
}

interface NamedTemplate {
  readonly name: string;
  readonly template: Template;
  /** Absent for a built-in one. */
  readonly file?: string;
}

const FOLDER = "templates/manifests";

export function renderManifests(ledger: Ledger, { settings, templates: files }: Repository): Manifests {
  const namespaces: Manifest[] = [];
  const watcher = settings.watcher ? (watcherObjects(ledger.tree) as Identified[]).map(watcherManifest) : undefined;
  try {
    const templates = compileAll(files);
    const verifier = files.length === 0 ? undefined : new Verifier();
    let length = 0;
    for (const context of contextsOf(ledger, settings.createNamespaces)) {
      const manifest = verifier === undefined
        ? renderPlainly(context, templates)
        : renderVerified(context, templates, verifier);
      if (manifest.objects > 0) namespaces.push(manifest);
      length += manifest.text.length;
      if (length > LIMITS.totalOutput) {
        throw new TemplateError("templates", `the output passes ${formatSize(LIMITS.totalOutput)}`);
      }
    }
    return { namespaces, watcher, findings: [] };
  } catch (error) {
    if (error instanceof TemplateError) return { namespaces: [], findings: [error.finding] };
    throw error;
  }
}

/** The built-in templates, a Namespace first, each replaced by the repository's of the same name; then its others. */
function compileAll(files: Repository["templates"]): NamedTemplate[] {
  const all = new Map<string, NamedTemplate>();
  const builtIn = listBuiltIn(FOLDER).sort((a, b) =>
    Number(b.startsWith("namespace")) - Number(a.startsWith("namespace"))
  );
  for (const file of builtIn) {
    all.set(nameOf(file), { name: nameOf(file), template: compileBuiltIn(readBuiltIn(`${FOLDER}/${file}`)) });
  }
  for (const { file, text } of files) {
    const name = nameOf(file);
    const rival = all.get(name)?.file;
    if (rival !== undefined) throw new TemplateError(file, `${rival} has the same name: rename one of the two`);
    all.set(name, { name, file, template: within(file, "", () => compileUntrusted(text)) });
  }
  return [...all.values()];
}

function nameOf(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1).toLowerCase().replace(/(\.ya?ml)?\.\w+$/, "");
}

function renderPlainly(context: Context, templates: readonly NamedTemplate[]): Manifest {
  const { namespace, quotas, limitRange, createNamespace } = context;
  let text = "";
  for (const { template } of templates) text += template(context);
  const objects = quotas.length + Number(limitRange !== undefined) + Number(createNamespace);
  return { name: namespace, text, objects, quotas: quotas.length };
}

function renderVerified(context: Context, templates: readonly NamedTemplate[], verifier: Verifier): Manifest {
  const where = `for namespace ${context.namespace}, `;
  let [text, objects] = ["", 0];
  for (const { template, file = "templates" } of templates) {
    within(file, where, () => {
      const output = asDocuments(template(context));
      const count = verifier.admit(output, context);
      if (count > 0) text += output;
      objects += count;
    });
  }
  const quotaFile = templates.find(({ name }) => name === "resourcequota")?.file ?? "templates";
  within(quotaFile, where, () => verifier.requireQuotas(context));
  return { name: context.namespace, text, objects, quotas: context.quotas.length };
}

function asDocuments(output: string): string {
  const body = output.replace(/^\s*\n/, "");
  return `${/^---\s/.test(body) ? "" : "---\n"}${body}${body.endsWith("\n") ? "" : "\n"}`;
}

function watcherManifest(object: Identified): Manifest {
  const kind = object.kind.toLowerCase();
  const name = `${kind}${kind.endsWith("s") ? "es" : "s"}/${object.metadata.name}`;
  return { name, text: `---\n${block(object, 0)}\n`, objects: 1, quotas: 0 };
}

class TemplateError extends Error {
  readonly finding: Finding;

  constructor(file: string, message: string, line: number = 1, column: number = 1) {
    super(message);
    this.finding = finding("invalid", Place.inFile(file, { line, column }), message);
  }
}

/** Ascribes whatever goes wrong to a template, at the line that Handlebars names. */
function within<Result>(file: string, where: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const reason = reasonOf(error).replace(/ in \[object Object\]| - \d+:\d+$/g, "");
    const { lineNumber = Number(/^\w+ error on line (\d+)/.exec(reason)?.[1] ?? 1), column = 0 } =
      error as Handlebars.Exception;
    throw new TemplateError(file, `${where}this template fails: ${reason}`, lineNumber, column + 1);
  }
}
