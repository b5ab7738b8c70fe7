import { parseDuration } from "../text/duration.ts";
import { readDocuments } from "../text/read_documents.ts";
import { LIMITS } from "../limits.ts";
import type { Waiver } from "../model/declarations.ts";
import { type Code, CODES, type Finding, isUnwaivable, type Severity } from "../model/finding.ts";
import { DEFAULT_PROTECTED_NAMESPACES } from "../model/membership.ts";
import { Place } from "../model/place.ts";
import type { Prices } from "../model/prices.ts";
import { didYouMean } from "../model/spelling.ts";
import { type ClusterSettings, readClusters } from "./cluster_settings.ts";
import { readEach, readFlag, readWaiver, reportInvalid } from "./declarations/read_values.ts";
import { readPrices } from "./read_prices.ts";
import { validate } from "./schema/validate.ts";
import type { WrittenSettings } from "./schema/written.ts";
import { DAY } from "../model/time.ts";

export const SETTINGS_FILE = "allot.yaml";

/** allot.yaml, with its defaults filled in. Paths are relative to DIR. */
export interface Settings {
  readonly place: Place;
  /** If absent, the sources are `tenants` and `policies`, and neither has to exist. */
  readonly sources?: readonly string[];
  readonly snapshots: readonly string[];
  readonly histories: readonly string[];
  readonly base?: string;
  readonly output?: string;
  /** In milliseconds. */
  readonly maxSnapshotAge: number;
  readonly cluster?: string;
  /** Present if the folder is a fleet. */
  readonly clusters?: ReadonlyMap<string, ClusterSettings>;
  readonly shards: number;
  readonly resharding: boolean;
  readonly createNamespaces: boolean;
  readonly watcher: boolean;
  readonly protectedNamespaces: readonly string[];
  readonly severity: ReadonlyMap<Code, Severity | "off">;
  readonly waivers: readonly Waiver[];
  readonly prices?: Prices;
}

/** Reads the text of allot.yaml. The text is empty if there is no such file. */
export function readSettings(file: string, text: string, findings: Finding[]): Settings {
  const { documents: [first, second], problems } = readDocuments(file, text);
  findings.push(...problems);
  if (second !== undefined) {
    reportInvalid(second.place, `${file} must be one YAML document: merge its documents into one`, findings);
  }
  const place = first?.place ?? Place.inFile(file);
  const written = (first && validate("Settings", first.value, place, findings) || {}) as WrittenSettings;
  const prices = readPrices(written.prices, place.at("prices"), findings);
  return {
    place,
    sources: written.sources?.flat(),
    snapshots: [written.snapshot ?? []].flat(),
    histories: [written.history ?? []].flat(),
    base: written.base,
    output: written.output,
    maxSnapshotAge: written.maxSnapshotAge === undefined
      ? DAY
      : readDuration(written.maxSnapshotAge, place.at("maxSnapshotAge"), findings) ?? Infinity,
    cluster: written.cluster,
    clusters: readClusters(written, place, prices, findings),
    shards: Number(written.shards ?? 1),
    resharding: readFlag(written.resharding) ?? false,
    createNamespaces: readFlag(written.createNamespaces) ?? false,
    watcher: readFlag(written.watcher) ?? false,
    protectedNamespaces: readProtected(written.protectedNamespaces?.flat(), place.at("protectedNamespaces"), findings),
    severity: readSeverity(written.severity ?? {}, place.at("severity"), findings),
    waivers: readEach(written.waivers, place, "waivers", readWaiver, findings),
    prices,
  };
}

function readProtected(patterns: string[] | undefined, place: Place, findings: Finding[]): readonly string[] {
  const most = LIMITS.protectedNamespaces;
  if (patterns === undefined || patterns.length <= most) return patterns ?? DEFAULT_PROTECTED_NAMESPACES;
  return reportInvalid(
    place,
    `at most ${most} namespaces may be listed: use * to match several with one entry`,
    findings,
  ) ??
    [];
}

function readDuration(text: string, place: Place, findings: Finding[]): number | undefined {
  return parseDuration(text) ??
    reportInvalid(place, `${JSON.stringify(text)} is not a duration: write it like 30m, 24h or 7d`, findings);
}

function readSeverity(
  written: NonNullable<WrittenSettings["severity"]>,
  place: Place,
  findings: Finding[],
): Settings["severity"] {
  const severity = new Map<Code, Severity | "off">();
  for (const [code, level] of Object.entries(written)) {
    if (!Object.hasOwn(CODES, code)) {
      reportInvalid(
        place.at(code).key,
        `no finding has the code "${code}"${didYouMean(code, Object.keys(CODES))}`,
        findings,
      );
    } else if (isUnwaivable(code as Code) && level !== "error") {
      reportInvalid(
        place.at(code),
        `${code} is always an error, so its severity cannot be lowered: remove this line`,
        findings,
      );
    } else severity.set(code as Code, level);
  }
  return severity;
}
