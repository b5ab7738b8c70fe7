/** Reads the histories of a run, and gives each to its cluster. */
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { Failure } from "../failure.ts";
import { LIMITS } from "../limits.ts";
import { type History, HOUR } from "../model/history.ts";
import { decodeText } from "../text/decode.ts";
import { formatAge } from "../text/duration.ts";
import { listOf } from "../text/wording.ts";
import { HistorySize, joinHistories } from "../usage/history/combine.ts";
import { isHistory } from "../usage/history/history_parts.ts";
import { readHistory } from "../usage/history/read_history.ts";
import { Samples } from "../usage/history/samples.ts";
import { readSnapshots } from "../usage/read_snapshot.ts";
import { historyFilesOfFlag, historyFilesOfSetting } from "./find_histories.ts";
import { type GivenFile, HistoryClusters } from "./history_clusters.ts";
import { tooLarge } from "./snapshots.ts";
import type { UsageLookup } from "./trusted_copy.ts";
import { timeText } from "../model/time.ts";

/** A history whose end is further than this from the present gets a note. */
const OFF_THE_PRESENT = 48 * HOUR;

/**
 * `entries` are each FILE, FOLDER or CLUSTER=FILE. Without any, allot.yaml names them. The result goes by the cluster
 * of a fleet, or has the key "" for a repository of one cluster. `only` is the cluster that the run is narrowed to.
 */
export async function loadHistories(
  lookup: UsageLookup,
  entries: readonly string[],
  only: string | undefined,
  now: number,
): Promise<Map<string, History>> {
  const { histories, notes } = await readTrusted(lookup, entries, only);
  lookup.notes.push(
    ...notes,
    ...[...histories].flatMap(([cluster, history]) => notesOnFit(cluster, history, lookup, now)),
  );
  return histories;
}

interface HistoriesRead {
  readonly histories: Map<string, History>;
  readonly notes: readonly string[];
}

/**
 * The base's copy is used. The change's copy is read too, because every run after the merge will need it. It is used
 * only if the base's cannot be read, so that the change that repairs a history can pass.
 */
async function readTrusted(
  lookup: UsageLookup,
  entries: readonly string[],
  only: string | undefined,
): Promise<HistoriesRead> {
  const files = filesOf(entries, lookup);
  const isRenamed = entries.length === 0 &&
    String(namedInSettings(lookup)) !== String(namedInSettings({ head: lookup.head }));
  if (!isRenamed && !files.some(({ isOfBase }) => isOfBase)) return await readFiles(files, lookup, only);
  const own = await readFiles(filesOf(entries, { ...lookup, base: undefined }), lookup, only);
  try {
    const trusted = await readFiles(files, lookup, only);
    // Git reports a file as changed if it has only been touched.
    if (isDeepStrictEqual(trusted.histories, own.histories)) return trusted;
    return {
      ...trusted,
      notes: ["The history differs from the copy in the base, so the base's copy was used.", ...trusted.notes],
    };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const note = `The base's history cannot be read, so the change's was used: ${error.message.split("\n")[0]}.`;
    return { ...own, notes: [note, ...own.notes] };
  }
}

async function readFiles(
  files: readonly GivenFile[],
  lookup: UsageLookup,
  only: string | undefined,
): Promise<HistoriesRead> {
  const [size, clusters] = [new HistorySize(), new HistoryClusters(lookup, only)];
  const [histories, samples] = [new Map<string, History[]>(), new Map<string, Samples>()];
  const add = (cluster: string | undefined, history: History): unknown =>
    cluster !== undefined && history.hours > 0 && histories.getOrInsert(cluster, []).push(history);
  const [unstamped, notes]: [string[], string[]] = [[], []];
  for (const file of files) {
    const bytes = await file.read();
    if (!file.isListed || isHistory(bytes)) {
      const history = readHistory(file.name, bytes, size);
      add(clusters.clusterOf(file, history.cluster), history);
      continue;
    }
    if (bytes.length > LIMITS.snapshotBytes) throw tooLarge(file.name);
    const usage = readSnapshots([{ name: file.name, text: decodeText(bytes) }]);
    const stamp = usage.stamps.findLast(({ time }) => time !== undefined);
    const cluster = stamp && clusters.clusterOf(file, stamp.cluster);
    if (stamp === undefined) unstamped.push(file.name);
    else if (cluster !== undefined) samples.getOrInsertComputed(cluster, () => new Samples()).add(usage, stamp.time!);
  }
  for (const [cluster, each] of samples) add(cluster, each.finish(cluster || undefined, size));
  if (unstamped.length > 0) {
    const why = `only allot snapshot records when a snapshot was taken: ${listOf(unstamped)}`;
    if (histories.size === 0) throw new Failure(`the history has no snapshot with a time, because ${why}`);
    notes.push(`The history leaves out the files that have no time, because ${why}.`);
  }
  const joined = new Map(histories.entries().map(([cluster, all]) => [cluster, joinHistories(all, size)]));
  return { histories: joined, notes: [...notes, ...clusters.notes] };
}

function filesOf(entries: readonly string[], lookup: UsageLookup): GivenFile[] {
  if (entries.length === 0) return namedInSettings(lookup).flatMap((name) => historyFilesOfSetting(name, lookup));
  return [...new Set(entries)].flatMap((entry) => {
    const mayNameCluster = lookup.head.settings.clusters !== undefined && !existsSync(entry);
    const [, cluster, name = entry] = (mayNameCluster && /^([^=/\\]+)=(.+)$/.exec(entry)) || [];
    return historyFilesOfFlag(name, lookup).map((file) => ({ ...file, cluster, isFromFlag: true }));
  });
}

/** The base's setting wins, unless the change turns one cluster into a fleet or back, where it would not fit. */
function namedInSettings({ head, base }: Pick<UsageLookup, "head" | "base">): string[] {
  const before = base?.repository;
  const isAlike =
    ((before?.fleet ?? before)?.settings.clusters === undefined) === (head.settings.clusters === undefined);
  return [
    ...new Set(isAlike && before?.settings.histories.length ? before.settings.histories : head.settings.histories),
  ];
}

/** Says if a history is not about the present, or not about these namespaces. */
function notesOnFit(cluster: string, history: History, { head }: UsageLookup, now: number): string[] {
  const end = history.start + history.hours * HOUR;
  const subject = cluster === "" ? "The history" : `The history of ${cluster}`;
  const declared = [...head.declarations.tenants.values()].flatMap(({ namespaces }) => namespaces);
  const isForeign = declared.length > 0 && !declared.some(({ name }) => history.namespaces.has(name));
  return [
    now - end > OFF_THE_PRESENT &&
    `${subject} ends at ${timeText(end)}, ${formatAge(now - end)} ago, so it shows no later peak.`,
    end - now > OFF_THE_PRESENT && `${subject} ends at ${timeText(end)}, which is in the future.`,
    isForeign && `${subject} has none of the declared namespaces, but ${listOf([...history.namespaces.keys()])}.`,
  ].filter((note) => note !== false);
}
