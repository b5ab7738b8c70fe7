import { project, type Projection, strayFleetFields } from "../fleet/project.ts";
import { LIMITS } from "../limits.ts";
import type { Declarations } from "../model/declarations.ts";
import { type Finding, finding } from "../model/finding.ts";
import { Place } from "../model/place.ts";
import { builtInDeclarations } from "./declarations/built_in.ts";
import { collectDeclarations } from "./declarations/collect.ts";
import { type DeclarationFile, readDeclarationFile } from "./declarations/read_file.ts";
import type { Source, SourceFile } from "./files/source.ts";
import { findDeclarationFiles, findSettingsFile, findTemplateFiles } from "./find_files.ts";
import { reportMisnamedFiles } from "./misnamed_files.ts";
import { readFiles, readTexts, type TextFile } from "./read_files.ts";
import { unknownPricedScopes } from "./read_prices.ts";
import { readSettings, type Settings, SETTINGS_FILE } from "./settings.ts";

/** The files of one cluster's folder (DIR), each read and parsed by itself. */
interface Contents {
  readonly source: Source;
  /** Absent when there is no allot.yaml. */
  readonly settingsFile?: TextFile;
  readonly settings: Settings;
  /** The files of declarations, by their path in the store. */
  readonly files: ReadonlyMap<string, DeclarationFile>;
  readonly templates: readonly TextFile[];
  /** The errors in allot.yaml, and those that kept a file of declarations from being read. */
  readonly readErrors: readonly Finding[];
  /** The errors that kept a template from being read. */
  readonly templateErrors: readonly Finding[];
}

/** Everything that one cluster's folder declares, at one commit or on disk. */
export interface Repository extends Contents {
  readonly declarations: Declarations;
  /** Every error that was found without building the tree. */
  readonly findings: readonly Finding[];
  /** Some document could not be read at all, so a name that seems undeclared may be declared there. */
  readonly hasUnreadableDocuments: boolean;
  /** Present if the folder is a fleet. Only `clusterOf` such a repository may be judged. */
  readonly projection?: Projection;
  /** Present in the result of `clusterOf`: the fleet that it is a cluster of. `settings.cluster` is its name. */
  readonly fleet?: Repository;
}

/** Another version of the repository that is already loaded. Files that are the same in both are not read again. */
export interface LoadedVersion {
  readonly repository: Repository;
  readonly isUnchanged: (path: string) => boolean;
}

export async function loadRepository(source: Source, earlier?: LoadedVersion): Promise<Repository> {
  const readErrors: Finding[] = [];
  const { settingsFile, settings } = await loadSettings(source, readErrors);
  const { found, misnamed } = findDeclarationFiles(source, settings, readErrors);
  await reportMisnamedFiles(source, misnamed, readErrors);
  const known = found.map(({ file, path }) => {
    const before = earlier?.repository.files.get(path);
    return before?.file === file && earlier!.isUnchanged(path) ? before : undefined;
  });
  const files = await readFiles(source, found, known, readErrors);
  const templateErrors: Finding[] = [];
  const templateFiles = findTemplateFiles(source, templateErrors);
  const templates = await readTexts(source, templateFiles, LIMITS.templateLength, templateErrors);
  return assemble({ source, settingsFile, settings, files, templates, readErrors, templateErrors });
}

export async function loadSettings(
  source: Source,
  findings: Finding[],
): Promise<Pick<Contents, "settingsFile" | "settings">> {
  const [settingsFile] = await readTexts(source, findSettingsFile(source, findings), LIMITS.documentLength, findings);
  return { settingsFile, settings: readSettings(SETTINGS_FILE, settingsFile?.text ?? "", findings) };
}

/** The file of declarations or the allot.yaml that has this name, which is relative to DIR. */
export function fileNamed({ files, settingsFile }: Repository, name: string): TextFile | undefined {
  if (name === settingsFile?.file) return settingsFile;
  for (const [path, { file, text }] of files) if (file === name) return { file, path, text };
}

/** The repository with new texts for some files. A file without a text is left out. Nothing is read or written. */
export function withEditedFiles(
  repository: Repository,
  edited: readonly (SourceFile & { readonly text?: string })[],
): Repository {
  if (repository.fleet) return clusterOf(withEditedFiles(repository.fleet, edited), repository.settings.cluster!);
  let { settingsFile, settings } = repository;
  const files = new Map(repository.files);
  const readErrors = [...repository.readErrors];
  for (const { file, path, text } of edited) {
    if (text === undefined) files.delete(path);
    else if (path !== settingsFile?.path) files.set(path, readDeclarationFile(file, text));
    else [settingsFile, settings] = [{ file, path, text }, readSettings(file, text, readErrors)];
  }
  return assemble({ ...repository, settingsFile, settings, files, readErrors });
}

/** One cluster of a fleet, as an ordinary repository with the fleet's files. A cluster that it lacks has no tenants. */
export function clusterOf(fleet: Repository, name: string): Repository {
  const { groups: _groups, weight: _weight, context: _context, ...own } = fleet.settings.clusters!.get(name) ?? {};
  const { output } = fleet.settings;
  const settings = {
    ...fleet.settings,
    ...own,
    cluster: name,
    clusters: undefined,
    output: output && `${output}/${name}`,
  };
  const declarations = fleet.projection!.clusters.get(name) ?? { ...fleet.declarations, tenants: new Map() };
  return { ...fleet, settings, declarations, projection: undefined, fleet };
}

function assemble(contents: Contents): Repository {
  const files = [...contents.files.values()];
  const findings = [...contents.readErrors, ...files.flatMap((file) => file.findings)];
  const hasUnreadableDocuments = contents.readErrors.length > 0 || files.some((file) => file.hasUnreadableDocuments);
  const declarations = collectDeclarations(files.flatMap((file) => file.declarations), findings, builtInDeclarations());
  if (declarations.tenants.size === 0 && !hasUnreadableDocuments) findings.push(noTenants(contents.settings));
  const { clusters, prices } = contents.settings;
  const allPrices = [prices, ...clusters?.values().map((cluster) => cluster.prices) ?? []];
  if (!hasUnreadableDocuments) findings.push(...unknownPricedScopes(allPrices, declarations));
  const oversize = tooLargeFleet(declarations, contents.settings);
  if (oversize !== undefined) findings.push(oversize);
  const projection = clusters && project(oversize ? { ...declarations, tenants: new Map() } : declarations, clusters);
  // If allot.yaml has errors, its clusters may be missing for that reason.
  const fleetErrors = contents.readErrors.length > 0 ? [] : projection?.errors ?? strayFleetFields(declarations);
  return {
    ...contents,
    declarations,
    findings: findings.concat(fleetErrors, contents.templateErrors),
    hasUnreadableDocuments,
    projection,
  };
}

/** Placement is not considered, because even a tenant that is in one cluster is looked at for each. */
function tooLargeFleet({ tenants }: Declarations, { clusters, place }: Settings): Finding | undefined {
  if (clusters === undefined) return undefined;
  const nodes = tenants.values().reduce((sum, { namespaces }) => sum + 1 + namespaces.length, 0);
  if (clusters.size * nodes <= LIMITS.clustersTimesNodes) return undefined;
  const count = (value: number): string => value.toLocaleString("en-US");
  const message = `clusters times nodes (tenants and namespaces) may not exceed ${count(LIMITS.clustersTimesNodes)}\n` +
    `there are ${count(clusters.size)} clusters and ${count(nodes)} nodes: divide the fleet into several`;
  return finding("invalid", place.at("clusters").key, message);
}

function noTenants({ sources, place }: Settings): Finding {
  const message = `no Tenant is declared in ${sources?.join(", ") ?? "tenants/"}\n` +
    "an empty output would prune every quota: name the folder that holds allot.yaml or tenants/, or start one with allot init";
  return finding("invalid", sources === undefined ? Place.inFile("tenants") : place.at("sources"), message);
}
