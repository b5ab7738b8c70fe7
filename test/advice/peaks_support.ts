import { suggest } from "../../src/advice/suggest.ts";
import { judgeAll } from "../../src/gate/fleet/judge_fleet.ts";
import { runFleet } from "../fleet/support.ts";
import { historyOf } from "../support/history.ts";

export const advise = (verdict, kinds, more = {}) =>
  suggest(verdict, { kinds, applied: kinds, idle: 50, full: 90, ...more });

export const editsOf = ({ suggestions }) =>
  suggestions.flatMap(({ edits }) => edits).map(({ tenant, namespace, after }) => `${namespace ?? tenant} ${after}`);

/** From the hourly CPU of each namespace. */
export const cpuHistory = (series) =>
  historyOf(Object.fromEntries(Object.entries(series).map(([name, peaks]) => [name, { "requests.cpu": peaks }])));

/** `histories` has one for some of the clusters. */
export async function judgeFleet(files, histories, usage = {}) {
  const { inputs } = (await runFleet(files, { usage, review: undefined })).verdict;
  const clusters = new Map(
    Object.keys(files["allot.yaml"].clusters).map((name) => [name, {
      ...inputs.fleet.clusters.get(name),
      history: histories[name],
    }]),
  );
  return judgeAll({ ...inputs, fleet: { ...inputs.fleet, clusters } });
}
