import type { Finding } from "../model/finding.ts";
import { Place } from "../model/place.ts";
import { type Found, normalPath, type Source, type Walk } from "../source/source.ts";
import { refuse } from "./read_values.ts";
import { type Settings, SETTINGS_FILE } from "./settings.ts";

/** A slip of the finger, or what Notepad adds. Passing over such a file would drop its tenants. */
const MISNAMED = /\.(ymal|yalm|yam|yaml+l|jsno|(ya?ml|json)\.txt)$/i;
export const DEFAULT_SOURCES = ["tenants", "policies"];

/** allot.yaml, if there is one. Settings under a name that is nearly right would be ignored, so that is an error. */
export function findSettingsFile(source: Source, findings: Finding[]): Found[] {
  for (const { name } of source.store.entriesOf(source.dir)) {
    if (name === SETTINGS_FILE || !/^\.?allot\.(ya?ml|json)$/i.test(name)) continue;
    refuse(Place.inFile(name), `settings are read from ${SETTINGS_FILE} only: rename this file`, findings);
  }
  const resolved = source.resolve(SETTINGS_FILE);
  if (typeof resolved !== "string") {
    return resolved.kind === "file" ? [{ file: SETTINGS_FILE, path: resolved.path }] : [];
  }
  refuse(Place.inFile(SETTINGS_FILE), `${SETTINGS_FILE} ${resolved}`, findings);
  return [];
}

export function findDeclarationFiles(source: Source, settings: Settings, findings: Finding[]): Found[] {
  const walk = walkFor(new RegExp(`\\.(ya?ml|json)$|${MISNAMED.source}`, "i"), findings);
  const pathOf = (file: string, place: Place): ReturnType<Source["resolve"]> => {
    const resolved = source.resolve(file);
    if (typeof resolved === "string") refuse(place, `${file} ${resolved}`, findings);
    return resolved;
  };
  // These may lie among the sources, and the output even holds Tenants, but they declare nothing.
  const others = [
    source.resolve(SETTINGS_FILE),
    ...settings.snapshots.map((file) => pathOf(file, settings.place.at("snapshot"))),
    ...settings.output === undefined ? [] : [pathOf(settings.output, settings.place.at("output"))],
  ];
  for (const other of others) if (typeof other !== "string") walk.seen.add(other.path);

  const found: Found[] = [];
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
      // Git keeps no empty folder, so the usual one for policies may be listed and absent.
      refuse(place, `the source ${written} does not exist: correct the path, or remove it`, findings);
    }
  }
  const named = new Set(settings.sources?.map(normalPath));
  return found.filter(({ file }) => {
    const isMisnamed = MISNAMED.test(file) && !named.has(file);
    if (isMisnamed) walk.refuse(file, "is not read: rename it to end in .yaml, or move it away");
    return !isMisnamed;
  });
}

export function findTemplateFiles(source: Source, findings: Finding[]): Found[] {
  const walk = walkFor(/\.(hbs|handlebars)$/i, findings);
  const resolved = source.resolve("templates");
  if (typeof resolved === "string") walk.refuse("templates", resolved);
  else if (resolved.kind === "folder") return source.walk({ file: "templates", path: resolved.path }, walk);
  return [];
}

function walkFor(extension: RegExp, findings: Finding[]): Walk {
  return {
    wants: (name: string) => extension.test(name),
    seen: new Set(),
    refuse: (file: string, reason: string) => refuse(Place.inFile(file), `${file} ${reason}`, findings),
  };
}
