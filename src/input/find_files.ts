import type { Finding } from "../model/finding.ts";
import { Place } from "../model/place.ts";
import { normalPath, type Source, type SourceFile, type WalkOptions } from "./files/source.ts";
import { reportInvalid } from "./declarations/read_values.ts";
import { type Settings, SETTINGS_FILE } from "./settings.ts";
import {
  filesBesideSettings,
  filesInMisnamedFolders,
  MISNAMED,
  type MisnamedFile,
  POSSIBLY_MISNAMED,
  READ,
  RENAME,
} from "./misnamed_files.ts";

const HOME_NOT_EXPANDED = "is not in the repository, and allot does not expand ~: use a relative path";
export const DEFAULT_SOURCES = ["tenants", "policies"];

/** Finds allot.yaml, if there is one. A file such as allot.yml is an error, because its settings would be ignored. */
export function findSettingsFile(source: Source, findings: Finding[]): SourceFile[] {
  for (const { name } of source.store.entriesOf(source.dir)) {
    if (name === SETTINGS_FILE || !/^\.?allot\.(ya?ml|json)$/i.test(name.replace(MISNAMED, ".yaml"))) continue;
    reportInvalid(Place.inFile(name), `settings are read from ${SETTINGS_FILE} only: rename this file`, findings);
  }
  const resolved = source.resolve(SETTINGS_FILE);
  if (typeof resolved !== "string") {
    return resolved.kind === "file" ? [{ file: SETTINGS_FILE, path: resolved.path }] : [];
  }
  reportInvalid(Place.inFile(SETTINGS_FILE), `${SETTINGS_FILE} ${resolved}`, findings);
  return [];
}

export interface DeclarationFiles {
  readonly found: readonly SourceFile[];
  /** Files that are not read, although their names or places suggest that they may hold declarations. */
  readonly misnamed: readonly MisnamedFile[];
}

export function findDeclarationFiles(source: Source, settings: Settings, findings: Finding[]): DeclarationFiles {
  const unread: SourceFile[] = [];
  const walk: WalkOptions = { ...walkFor(READ, findings), onSkipped: (file) => unread.push(file) };
  const pathOf = (file: string, place: Place): ReturnType<Source["resolve"]> => {
    const resolved = file.startsWith("~/") ? HOME_NOT_EXPANDED : source.resolve(file);
    if (typeof resolved === "string") reportInvalid(place, `${file} ${resolved}`, findings);
    return resolved;
  };
  // The settings, usage and output may be inside a source folder. They are not declarations, although the output
  // can contain Tenants.
  const others = [
    source.resolve(SETTINGS_FILE),
    ...settings.snapshots.map((file) => pathOf(file, settings.place.at("snapshot"))),
    ...settings.histories.map((file) => pathOf(file, settings.place.at("history"))),
    ...settings.output === undefined ? [] : [pathOf(settings.output, settings.place.at("output"))],
  ];
  for (const other of others) if (typeof other !== "string") walk.seen.add(other.path);

  const found: SourceFile[] = [];
  for (const [i, written] of (settings.sources ?? DEFAULT_SOURCES).entries()) {
    const place = settings.sources === undefined ? Place.inFile(written) : settings.place.at("sources").at(i);
    const resolved = pathOf(written, place);
    if (typeof resolved === "string") continue;
    const entry = { file: normalPath(written), path: resolved.path };
    if (resolved.kind === "folder") source.walk(entry, walk, found);
    else if (resolved.kind === "file") {
      if (!walk.seen.has(entry.path)) found.push(entry);
      walk.seen.add(entry.path);
    } else if (settings.sources !== undefined && written !== "policies") {
      // Git does not store empty folders, so `policies` may be listed as a source without existing.
      reportInvalid(place, `the source ${written} does not exist: correct the path, or remove it`, findings);
    }
  }
  const misnamed = settings.sources === undefined ? filesInMisnamedFolders(source, walk.seen) : [];
  // If `sources` names a file directly in DIR, the user is choosing among the files there.
  if (found.every(({ file }) => file.includes("/"))) misnamed.push(...filesBesideSettings(source, walk.seen));
  // A skipped file is read after all if `sources` names it or a link leads to it.
  for (const { file, path } of unread.filter(({ path }) => !walk.seen.has(path))) {
    if (MISNAMED.test(file)) walk.onError(file, `is not read: ${RENAME}`);
    else if (POSSIBLY_MISNAMED.test(file.slice(file.lastIndexOf("/") + 1))) {
      misnamed.push({ file, path, advice: RENAME });
    }
  }
  return { found, misnamed };
}

export function findTemplateFiles(source: Source, findings: Finding[]): SourceFile[] {
  const walk = walkFor(/\.(hbs|handlebars)$/i, findings);
  const resolved = source.resolve("templates");
  if (typeof resolved === "string") walk.onError("templates", resolved);
  else if (resolved.kind === "folder") return source.walk({ file: "templates", path: resolved.path }, walk);
  return [];
}

function walkFor(extension: RegExp, findings: Finding[]): WalkOptions {
  return {
    wants: (name: string) => extension.test(name),
    seen: new Set(),
    onError: (file: string, reason: string) => reportInvalid(Place.inFile(file), `${file} ${reason}`, findings),
  };
}
