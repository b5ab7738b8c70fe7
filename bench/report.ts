/** Times `allot report`, and how long a real Chromium takes to open its page, without and with a history and prices. */
import { cpus } from "node:os";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { type History, HOUR, stepOf } from "../src/model/history.ts";
import { parseQuantity, type Quantity } from "../src/model/quantity.ts";
import { writeHistory } from "../src/usage/history/write_history.ts";
import { allotCommand } from "../test/support/allot.ts";
import { launchBrowser } from "../test/support/browser.ts";
import { Folder } from "../test/support/folder.ts";
import { writeEstate } from "./estate.ts";
import { measure, median, summaryOf } from "./measure.ts";

const { values: flags } = parseArgs({
  options: { runs: { type: "string", default: "5" }, tenants: { type: "string", default: "10000" } },
});
const TENANTS = Number(flags.tenants);
const HOURS = 30 * 24;
const MAX_SECONDS_TO_OPEN = 2;

/** What each namespace uses at most, in twentieths of which it follows a daily cycle. */
const PEAKS = { "requests.cpu": "2", "requests.memory": "8Gi", "requests.storage": "50Gi", "pods": "60" };

function historyOfEstate(): History {
  const seriesOf = (i: number) =>
    Object.entries(PEAKS).map(([resource, text]) => {
      const twentieth = (parseQuantity(text) as Quantity).value / stepOf(resource) / 20n;
      const at = (hour: number): number =>
        Math.round(14 + 4 * Math.sin((hour + i) * Math.PI / 12) + 2 * Math.sin(hour * i));
      return {
        resource,
        quota: "allot",
        peaks: BigInt64Array.from({ length: HOURS }, (_, hour) => twentieth * BigInt(at(hour))),
      };
    });
  const namespaces = new Map(Array.from({ length: TENANTS }, (_, i) => [`team-${i}`, seriesOf(i)]));
  return { start: (Math.floor(Date.now() / HOUR) - HOURS) * HOUR, hours: HOURS, namespaces };
}

using folder = new Folder();
await using browser = await launchBrowser();

/** From the request until the frame after the page is drawn. */
async function secondsToOpen(): Promise<number> {
  await using page = await browser.newPage();
  await page.goto(pathToFileURL(folder.at("report.html")).href);
  await page.locator("#figures").waitFor();
  const script = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))";
  return await page.evaluate<number>(script) / 1000;
}

async function row(title: string, ...more: string[]): Promise<void> {
  const command = [allotCommand(), "report", "--snapshot", "usage.json", "--out", "report.html", ...more];
  const written = measure({ dir: folder.path, command });
  const samples: number[] = [];
  while (samples.length < Number(flags.runs)) samples.push(await secondsToOpen());
  const megabytes = (Deno.statSync(folder.at("report.html")).size / 1e6).toFixed(1);
  console.log(`| ${title} | ${summaryOf([written])} | ${megabytes} MB | ${median(samples).toFixed(2)} s |`);
  if (median(samples) > MAX_SECONDS_TO_OPEN) Deno.exitCode = 1;
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Chromium ${browser.version()}, ${TENANTS} tenants\n`);
console.log("| Input | Time and memory to write the page | Its size | Time to open it |\n| --- | --: | --: | --: |");
writeEstate(folder.path, TENANTS, "tree");
await row("A snapshot");
folder.write({
  "allot.yaml": { prices: { currency: "USD", monthly: { "requests.cpu": 23, "requests.memory": 3.1 } } },
  "history.json": writeHistory(historyOfEstate()),
});
await row("With prices and 30 days of history", "--history", "history.json");
