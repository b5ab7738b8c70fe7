import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { Folder } from "../support/folder.ts";

Deno.test("the demand benchmark scores each rule on the week after the two that sized it", () => {
  // Each series is at 10 for two weeks. Region 1 then has 6, and region 2 has 13, but for a day without rows.
  const rows = Array.from({ length: 21 * 24 }, (_, hour) => {
    const time = new Date(Date.UTC(2021, 1, 1, hour)).toISOString().replace("T", " ").slice(0, -1);
    const [calm, grown] = hour < 14 * 24 ? [10, 10] : [6, 13];
    return [`${time},1,A,${calm}`, `${time},1,B,${calm}`, ...hour < 20 * 24 ? [`${time},2,A,${grown}`] : []];
  });
  const csv = ["USAGE_HOUR,REGION_NUM,INSTANCE_TYPE,NORM_USAGE", ...rows.flat()].join("\r\n");
  using folder = new Folder({ "demand.csv": csv });
  Deno.writeFileSync(folder.at("demand.csv.gz"), gzipSync(csv));
  const run = (file) => execFileSync(Deno.execPath(), ["task", "-q", "bench:demand", folder.at(file)]).toString();
  const output = run("demand.csv");
  const [namespaces, tenants] = output.split("Tenants: 2 weeks");
  assert.match(namespaces, /^Namespaces: 3 weeks/);
  // Limits of 12 leave 6, 6 and 0 idle. Limits of 15 leave 9, 9 and 2.
  assert.ok(namespaces.includes("| the peak, plus 20% | 33.3% | 33.3% |"), output);
  assert.ok(namespaces.includes("| the peak, plus 50% (the default) | 0.0% | 44.4% |"), output);
  assert.ok(tenants.includes("| the peak, plus 20% | 50.0% | 33.3% |"), output);
  assert.equal(run("demand.csv.gz"), output);
});
