import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { Failure } from "../../../src/failure.ts";
import { HistorySize } from "../../../src/usage/history/combine.ts";
import { readHistory } from "../../../src/usage/history/read_history.ts";
import { writeHistory } from "../../../src/usage/history/write_history.ts";
import { snapshot } from "../../support/folder.ts";
import { historyOf } from "../../support/history.ts";

const read = (content, size = new HistorySize()) => readHistory("h.json", Buffer.from(content), size);

const WEB = { "requests.memory": ["1Gi", "1Gi", null, "1536Mi"], "requests.cpu": ["250m", 1, 1, 0] };
const HISTORY = { ...historyOf({ web: WEB, db: { pods: [0, 0, 0, null] } }), cluster: "prod-é" };
/** Users keep such files, so every later release must read this text. */
const TEXT =
  `{"apiVersion":"allot.dev/v1alpha1","kind":"History","cluster":"prod-é","start":"2027-01-09T20:00:00Z","hours":4,"series":[
{"namespace":"db","resource":"pods","quota":"allot","unit":"1","peaks":"0*3 -"},
{"namespace":"web","resource":"requests.cpu","quota":"allot","unit":"250m","peaks":"1 4*2 0"},
{"namespace":"web","resource":"requests.memory","quota":"allot","unit":"512Mi","peaks":"2*2 - 3"}
]}
`;

Deno.test("a history is written in a fixed order, with units and run lengths", () => {
  assert.equal(writeHistory(HISTORY).toString(), TEXT);
  assert.equal(writeHistory(read(TEXT)).toString(), TEXT);
});

Deno.test("any peaks read back exactly", () => {
  const peak = fc.oneof(fc.bigInt(-1n, 3n), fc.bigInt(0n, 2n ** 63n - 1n), fc.bigInt(0n, 9n).map((n) => n << 40n));
  const resource = fc.constantFrom("requests.cpu", "requests.storage", "pods");
  fc.assert(fc.property(fc.array(peak, { minLength: 1 }), resource, fc.string(), (peaks, resource, scope) => {
    const namespaces = new Map([["a", [{ resource, scope, peaks: BigInt64Array.from(peaks) }]]]);
    const history = { start: 0, hours: peaks.length, namespaces };
    assert.deepEqual(read(writeHistory(history)), history);
  }));
});

Deno.test("a history reads the same however it was saved", () => {
  const saved = [
    `\uFEFF${TEXT}`,
    TEXT.replaceAll("\n", "\r\n"),
    TEXT.replaceAll("\n", "\r"),
    Buffer.from(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`, "utf16le"),
    Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16(),
    Buffer.from(TEXT, "latin1"),
    TEXT.trim(),
    `${TEXT}\n\n`,
    `${TEXT}\x1a`,
    JSON.stringify(JSON.parse(TEXT)),
    JSON.stringify(JSON.parse(TEXT), null, 2),
    JSON.stringify({ series: [], note: "x".repeat(5000), ...JSON.parse(TEXT) }),
  ];
  for (const content of saved) assert.deepEqual(read(content), read(TEXT));
});

Deno.test("a history that is cut anywhere is refused", () => {
  for (const whole of [TEXT.trim(), JSON.stringify(JSON.parse(TEXT), null, 2)]) {
    for (let length = 0; length < whole.length; length++) {
      const expected = length < whole.indexOf("cluster") ? /^history h.json/ : /h.json(:\d+)?: it is cut short/;
      assert.throws(() => read(whole.slice(0, length)), { name: "Failure", message: expected }, `${length}`);
    }
  }
});

Deno.test("a damaged history is refused with its place", () => {
  const cases = [
    ["", /h.json: it is empty/],
    [snapshot({ web: { pods: "1" } }), /this is a snapshot, not a history/],
    ["apiVersion: v1\nitems:\n- kind: ResourceQuota\n", /this is a snapshot, not a history/],
    ["version https://git-lfs.github.com/spec/v1\n", /Git LFS pointer/],
    ["<html>", /this is not a history/],
    [TEXT.replace("v1alpha1", "v2"), /:1: its apiVersion is not allot.dev\/v1alpha1/],
    [TEXT.replace("20:00:00", "20:30:00"), /:1: start must be a whole hour/],
    [TEXT.replace('"hours":4', '"hours":4e9'), /:1: hours must be a whole number from 1 to 26400/],
    [TEXT.replace("4*2", "4*3"), /:3: its peaks cover more than the history's 4 hours/],
    [TEXT.replace("4*2", "4"), /:3: its peaks cover 3 hours, but the history has 4/],
    ...["4*0", "4*", "-4", "4.5", "x", "9".repeat(19), "9".repeat(400)].map((word) => [
      TEXT.replace("4*2", word),
      /:3: ".+" in its peaks is not a value/,
    ]),
    [TEXT.replace("512Mi", "0"), /:4: unit must be more than 0/],
    [TEXT.replace("512Mi", "512MB"), /:4: unit: "512MB" is not a quantity/],
    [TEXT.replace('"namespace":"db",', ""), /:2: namespace is missing/],
    [TEXT.replace('"db",', '"db"'), /:2: it is damaged/],
    [TEXT.replace('{"namespace":"db"', '<<<<<<< HEAD\n{"namespace":"db"'), /:2: a merge left conflict markers/],
    [TEXT + TEXT, /:6: the history has ended before this line/],
    [JSON.stringify(JSON.parse(TEXT.replace("4*2", "4"))), /h.json, series 2: its peaks cover 3 hours/],
  ];
  for (const [content, message] of cases) assert.throws(() => read(content), { name: "Failure", message });
});

Deno.test("whatever is changed in a history, it is read or refused", () => {
  fc.assert(fc.property(fc.nat(TEXT.length), fc.nat(5), fc.string({ maxLength: 3 }), (at, removed, added) => {
    try {
      const { hours, namespaces } = read(TEXT.slice(0, at) + added + TEXT.slice(at + removed));
      assert.ok([...namespaces.values()].flat().every(({ peaks }) => peaks.length === hours));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  }));
});

Deno.test("the limit on values holds for all the histories of a run together", () => {
  const size = new HistorySize();
  size.addValues(150_000_000 - 12);
  read(TEXT, size);
  assert.throws(() => read(TEXT, size), /h.json:2: the history is too large/);
});
