import assert from "node:assert/strict";
import { writeHistory } from "../../src/usage/history/write_history.ts";
import { cpuHistory } from "../advice/peaks_support.ts";
import { Folder, tenants } from "../support/folder.ts";

Deno.test("tree and explain show the peak and the trend, and say what is unknown", async () => {
  const daily = (amountOn) => Array.from({ length: 14 * 24 }, (_, hour) => amountOn(Math.floor(hour / 24)));
  const namespaces = ["grows", "flat", "young", "unseen"].map((name) => ({ name, budget: { cpu: 33 } }));
  using folder = new Folder({
    ...tenants({ team: { budget: { cpu: 200 }, namespaces } }),
    "history.json": writeHistory(
      cpuHistory({ grows: daily((day) => 10 + day), flat: daily(() => 5), young: daily((day) => day < 12 ? null : 2) }),
    ),
  });
  const printed = async (...args) =>
    (await folder.allot([...args, "--history", "history.json", "--now", "2027-01-10"])).stdout;

  const tree = await printed("tree");
  const rows = ["grows .* 23 +\\+7/week +2027-01-20", "flat .* 5 +none", "young .* 2\\+\\? +\\?", "unseen .* \\? +\\?"];
  for (const row of ["PEAK +TREND +RUNS OUT", "team .* 30\\+\\? +\\?", ...rows]) {
    assert.match(tree, RegExp(`${row}$`, "m"));
  }

  const json = JSON.parse(await printed("tree", "--format", "json")).namespaces;
  const figuresOf = (name) => {
    const { peak, peakAt, trend, runsOut } = json.find((each) => each.name === name).resources["requests.cpu"];
    return [peak, peakAt, trend, runsOut];
  };
  assert.deepEqual(figuresOf("grows"), ["23", "2027-01-09T23:00:00Z", "7", "2027-01-20"]);
  assert.deepEqual(figuresOf("unseen"), [null, undefined, null, undefined]);

  assert.match(
    await printed("explain", "grows"),
    /peak 23, in the hour from 2027-01-09 23:00 UTC\n.*grows by about 7 a week, and reaches the limit around 2027-01-20/,
  );
  assert.match(await printed("explain", "young"), /peak at least 2, .*most of its history is missing\n.*trend unknown/);
});
