/** What the namespaces of a cluster used, hour by hour. Like a snapshot, it changes verdicts and advice, never output. */
import { measureOf } from "./key.ts";
import { ONE } from "./quantity.ts";

export const HOUR = 60 * 60 * 1000;

/** Stands for an hour of which nothing is known. */
export const GAP = -1n;

/** The usage of one resource in one namespace, as one quota reported it. */
export interface Series {
  /** A canonical key without a scope. */
  readonly resource: string;
  /** The name of the quota. Prometheus knows only that, and not the quota's scope. */
  readonly quota?: string;
  /** The signature of the scope, if it is known. */
  readonly scope?: string;
  /** The most that was in use in each hour, in multiples of `stepOf(resource)`, or `GAP`. */
  readonly peaks: BigInt64Array;
}

export interface History {
  /** When the first hour starts, in milliseconds since the epoch. */
  readonly start: number;
  /** The length of every series. */
  readonly hours: number;
  readonly cluster?: string;
  readonly namespaces: ReadonlyMap<string, readonly Series[]>;
}

/** The amount that 1 stands for in a series. Bytes are whole there, so that 64 bits hold the storage of any cluster. */
export function stepOf(key: string): bigint {
  return measureOf(key) === "bytes" ? ONE : 1n;
}
