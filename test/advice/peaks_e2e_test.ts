import assert from "node:assert/strict";
import { writeHistory } from "../../src/usage/history/write_history.ts";
import { Folder, tenants } from "../support/folder.ts";
import { cpuHistory } from "./peaks_support.ts";

Deno.test("suggest sizes by a history alone, reports its back-test, and then has nothing to add", async () => {
  using folder = new Folder(tenants({
    org: { budget: { cpu: 100 } },
    team: { parent: "org", budget: { cpu: 60 }, namespaces: ["shop"] },
  }));
  const shop = Array.from({ length: 21 * 24 }, (_, hour) => hour === 30 ? 10 : 6);
  Deno.writeFileSync(folder.at("history.json"), writeHistory(cpuHistory({ shop })));
  const run = (...flags) => folder.allot(["suggest", "--history", "history.json", "--only", "idle", ...flags]);
  const { suggestions, sizing, written } = JSON.parse(
    (await run("--headroom", "20", "--write", "--format", "json")).stdout,
  );
  assert.deepEqual([suggestions.map(({ edits }) => edits[0].after), written.length], [["12"], 1]);
  const score = { limits: 2, breached: 0 };
  const resources = [{ resource: "requests.cpu", ...score, idlePercent: 50 }];
  assert.deepEqual(sizing, [{
    headroom: 20,
    leftOut: [],
    backTest: { sizedOnDays: 14, triedOnDays: 7, ...score, resources },
  }]);
  assert.match(
    (await run()).stdout,
    /^back-test of the peak plus 50%.*\nit would have left idle 60% of requests.cpu\nnothing to suggest\n$/,
  );
  const refused = await run("--headroom", "1.5");
  assert.equal(refused.code, 2);
  assert.match(refused.stderr, /whole number from 0 to 1000/);
});

Deno.test("suggest keeps room for growth, raises a limit that runs out, and says that a history is old", async () => {
  const team = (cpu, name) => ({ parent: "org", budget: { cpu }, namespaces: [name] });
  // Each ends at 23 and gains 1 a day, so in 30 days it is at 53. Its peak plus a half is only 34.5.
  const growing = Array.from({ length: 14 * 24 }, (_, hour) => 10 + Math.floor(hour / 24));
  using folder = new Folder({
    ...tenants({ org: { budget: { cpu: 500 } }, large: team(200, "a"), small: team(40, "b") }),
    "allot.yaml": { history: "history.json" },
    "history.json": writeHistory(cpuHistory({ a: growing, b: growing })),
  });
  const warned = async () =>
    (await folder.check("--now", "2027-01-10")).findings.filter(({ code }) => code === "runs-out");
  assert.deepEqual((await warned()).map(({ namespace }) => namespace), ["b"]);
  const { stdout } = await folder.allot([
    "suggest",
    "--now",
    "2027-01-10",
    "--only",
    "idle",
    "--only",
    "full",
    "--write",
  ]);
  assert.match(stdout, /at its trend it needs 53 in 30 days\n.*large: budget of requests.cpu 200 → 53 /);
  assert.match(stdout, /at its trend it needs 53 in 30 days\n.*small: budget of requests.cpu 40 → 53 /);
  assert.deepEqual(await warned(), []);
  for (const command of [["suggest"], ["tree"], ["explain", "a"]]) {
    assert.match((await folder.allot([...command, "--now", "2028-01-10"])).stderr, /^The history ends at 2027-01-10/);
  }
});
