import { readBuiltIn } from "../builtin.ts";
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
  readonly template: Template;
  /** Absent for a built-in one. */
  readonly file?: string;
}

/** In the order of the output: a Namespace must be applied before what is in it. */
const BUILT_IN = ["namespace", "limitrange", "resourcequota"];
const BATCH = 250;

export function renderManifests(ledger: Ledger, { settings, templates: files }: Repository): Manifests {
  const contexts = contextsOf(ledger, settings.createNamespaces);
  const hasDefaults = ledger.tree.nodes.some(({ defaults }) => defaults?.size);
  const needed = BUILT_IN.filter((name) =>
    ({ namespace: settings.createNamespaces, limitrange: hasDefaults })[name] ?? true
  );
  const namespaces: Manifest[] = [];
  let length = 0;
  try {
    for (const manifest of files.length === 0 ? renderBuiltIn(contexts, needed) : renderOwn(contexts, files)) {
      if (manifest.objects > 0) namespaces.push(manifest);
      length += manifest.text.length;
      if (length > LIMITS.totalOutput) {
        throw new TemplateError("templates", `the output passes ${formatSize(LIMITS.totalOutput)}`);
      }
    }
  } catch (error) {
    if (error instanceof TemplateError) return { namespaces: [], findings: [error.finding] };
    throw error;
  }
  const watcher = settings.watcher ? (watcherObjects(ledger.tree) as Identified[]).map(watcherManifest) : undefined;
  return { namespaces, watcher, findings: [] };
}

function builtInText(name: string): string {
  return readBuiltIn(`templates/manifests/${name}.yaml.hbs`);
}

/** `names` are the templates that can write anything. */
function* renderBuiltIn(contexts: Generator<Context>, names: readonly string[]): Generator<Manifest> {
  const render = compileBuiltIn(names.map(builtInText).join(""));
  for (let batch: Context[] = [];; batch = []) {
    for (let next; batch.length < BATCH && !(next = contexts.next()).done;) batch.push(next.value);
    if (batch.length === 0) return;
    const texts = render(batch);
    yield* batch.map(({ namespace, quotas, limitRange, createNamespace }, i) => ({
      name: namespace,
      text: texts[i]!,
      objects: quotas.length + Number(limitRange !== undefined) + Number(createNamespace),
      quotas: quotas.length,
    }));
  }
}

/** The built-in templates, each replaced by the repository's of the same name, and then its others. */
function* renderOwn(contexts: Iterable<Context>, files: Repository["templates"]): Generator<Manifest> {
  const templates = new Map<string, NamedTemplate>(
    BUILT_IN.map((name) => [name, { template: compileUntrusted(builtInText(name)) }]),
  );
  for (const { file, text } of files) {
    const rival = templates.get(nameOf(file))?.file;
    if (rival !== undefined) throw new TemplateError(file, `${rival} has the same name: rename one of the two`);
    templates.set(nameOf(file), { file, template: within(file, "", () => compileUntrusted(text)) });
  }
  const verifier = new Verifier();
  for (const context of contexts) yield renderVerified(context, templates, verifier);
}

function nameOf(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1).toLowerCase().replace(/(\.ya?ml)?\.\w+$/, "");
}

function renderVerified(context: Context, templates: ReadonlyMap<string, NamedTemplate>, verifier: Verifier): Manifest {
  const where = `for namespace ${context.namespace}, `;
  let [text, objects] = ["", 0];
  for (const { template, file = "templates" } of templates.values()) {
    within(file, where, () => {
      const output = asDocuments(template(context));
      const count = verifier.admit(output, context);
      if (count > 0) text += output;
      objects += count;
    });
  }
  const quotaFile = templates.get("resourcequota")?.file ?? "templates";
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
