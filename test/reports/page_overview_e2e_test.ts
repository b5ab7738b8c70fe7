/** The report's rankings, cost, history, drift and clusters. */
import assert from "node:assert/strict";
import { writeHistory } from "../../src/usage/history/write_history.ts";
import { fleet } from "../fleet/advice_support.ts";
import { browserTest } from "../support/browser.ts";
import { Folder, snapshot, tenants } from "../support/folder.ts";
import { historyOf } from "../support/history.ts";
import { assertUsable, figures, lines, open, shows } from "./page_support.ts";

const PRICES = { currency: "USD", monthly: { "requests.cpu": 10, "requests.memory": 2 } };
const team = (name, cpu, memory) => ({ parent: "org", budget: { cpu, memory, pods: 10 }, namespaces: [name] });

/** ml has the most unused CPU, and db the most unused money. The usage of `new` is unknown. */
function company(settings = {}) {
  return {
    "allot.yaml": { snapshot: "usage.json", ...settings },
    ...tenants({
      org: { budget: { cpu: 44, memory: "220Gi", pods: 40 }, defaults: { requests: { cpu: "100m", memory: "1Mi" } } },
      db: team("db", 10, "200Gi"),
      ml: team("ml", 20, "10Gi"),
      web: team("web", 10, "5Gi"),
      new: team("new", 4, "5Gi"),
    }),
    "usage.json": snapshot({
      db: { cpu: 8, memory: "50Gi", pods: 1 },
      ml: { cpu: 5, memory: "8Gi", pods: 1 },
      web: { cpu: "9500m", memory: "4Gi", pods: 1 },
    }),
  };
}

browserTest("the HTML report's overview", async (t, browser) => {
  await t.step("ranks who is nearly full, and who holds the most unused capacity", async () => {
    using folder = new Folder(company());
    await using report = await open(browser, folder);
    const { page } = report;
    assert.match(await page.innerText("#fullest"), /2 limits are at least 90% full/);
    assert.equal((await lines(page, "#fullest li"))[0], "web 95% requests.cpu: 9.5 of 10 cores");
    assert.deepEqual(await lines(page, "#unused li"), [
      "ml 15 cores of 20 cores that it holds",
      "db 2 cores of 10 cores that it holds",
      "web 0.5 cores of 10 cores that it holds",
    ]);
    assert.match(await page.innerText("#unused"), /Usage is unknown in 1 tenant/);
    assert.equal(await page.isVisible("#cost"), false);
    await page.click('#unused a:text-is("ml")');
    assert.deepEqual(await lines(page, "#unused li a"), ["ml"]);
    assert.match(await page.innerText("#fullest"), /No limit is 90% full/);
  });

  await t.step("ranks in money, agrees with allot cost, and names what has no price", async () => {
    using folder = new Folder();
    await folder.commit(company({ prices: PRICES }));
    folder.write(tenants({ ml: team("ml", 18, "10Gi") }));
    await using report = await open(browser, folder, "--base", "main");
    const { page } = report;
    const { total, rows } = JSON.parse((await folder.allot(["cost", "--format", "json"])).stdout);
    assert.deepEqual([total.charged, rows[0].name, rows[0].idle], ["880.00", "db", "320.00"]);
    assert.deepEqual(await lines(page, "#cost :is(.figure, dl div)"), [
      "≥ $880.00 a month",
      "Used $349.00",
      "Unused $481.00",
      "Usage unknown $50.00",
    ]);
    assert.deepEqual(await lines(page, "#unused li :is(a, strong)"), [
      ...["db", "$320.00", "ml", "$134.00", "org", "$20.00", "web", "$7.00"],
    ]);
    assert.match(await page.innerText("#cost"), /No price, so not counted: pods/);
    assert.match(await page.innerText("#verdict"), /-\$20 a month, no longer charged to ml/);
    await assertUsable(page);
    await page.click('#unused a:text-is("db")');
    assert.deepEqual(await lines(page, "#cost :is(h3, .figure)"), ["Cost of db", "$500.00 a month"]);
  });

  await t.step("draws usage against the limit, keeps a spike of one hour, and leaves a gap empty", async () => {
    const hourly = (at) => ({ "requests.cpu": Array.from({ length: 720 }, (_, hour) => at(hour)) });
    const history = historyOf({
      db: hourly((hour) => hour === 101 ? 8 : hour >= 300 && hour < 348 ? null : 2),
      web: hourly((hour) => `${3500 + 200 * Math.floor(hour / 24)}m`),
    });
    using folder = new Folder({ ...company(), "history.json": writeHistory(history) });
    await using report = await open(browser, folder, "--history", "history.json", "--now", "2027-01-10");
    const { page } = report;
    /** Which layer is drawn at an hour, at a height in percent of the limit. */
    const drawnAt = (hour, percent) =>
      page.locator("#chart path").evaluateAll(
        (paths, [x, y]) => paths.filter((path) => path.isPointInFill({ x, y })).map((path) => path.classList[0]).join(),
        [hour + 0.5, 100 - percent],
      );
    await report.go("#tenant/db?requests.cpu");
    assert.match(
      await page.innerText("#chart"),
      /Peak of at least 8 cores on 15 Dec, 05:00 UTC[^]*limit 10[^]*672 of 720/,
    );
    const probes = [[101, 79], [101, 81], [110, 19], [110, 22], [320, 1]];
    assert.deepEqual(await Promise.all(probes.map((each) => drawnAt(...each))), ["whole", "", "whole", "", "gap"]);
    await assertUsable(page);

    await report.go("#tenant/web?requests.cpu");
    assert.match(
      await page.innerText("#chart"),
      /Peak of 9.3 cores[^]*grows by about 1.\d cores a week, and reaches the limit around 1\d Jan/,
    );
    await report.go("#tenant/org?requests.cpu");
    assert.equal(await drawnAt(10, 5), "partial");
    await report.go("#tenant/ml?requests.cpu");
    assert.match(await page.innerText("#usage"), /The history has nothing about requests.cpu here/);
  });

  await t.step("shows drift without a base, and never calls what it did not compare the same", async () => {
    const estate = (pods) => tenants({ org: { budget: { pods }, namespaces: ["web"] } });
    const object = (kind, metadata, rest) => ({ apiVersion: "v1", kind, metadata, ...rest });
    const quota = (pods) =>
      object("ResourceQuota", { name: "allot", namespace: "web" }, {
        spec: { hard: { pods } },
        status: { used: { pods: "1" } },
      });
    const rest = [
      ...["kube-system", "web"].map((name) => object("Namespace", { name, labels: {} })),
      object("LimitRange", { name: "other", namespace: "kube-system" }, { spec: { limits: [] } }),
    ];
    using folder = new Folder({
      "edited.json": snapshot({}, quota("99"), ...rest),
      "whole.json": snapshot({}, quota("10"), ...rest),
      "quotas.json": snapshot({}, quota("10")),
      "used.json": snapshot({ web: { pods: 1 } }),
    });
    await folder.commit(estate(10));
    const driftWith = async (...flags) => {
      await using report = await open(browser, folder, ...flags);
      const [tag, text] = await lines(report.page, "#verdict .jump .tag, #drift");
      if (flags.includes("edited.json")) await assertUsable(report.page);
      return `${tag}: ${text}`;
    };
    assert.match(
      await driftWith("--snapshot", "edited.json"),
      /^the cluster has drifted.*web ResourceQuota\/allot changed pods: rendered 10, live 99/,
    );
    assert.match(
      await driftWith("--snapshot", "quotas.json"),
      /^drift partly compared.*Not compared.*unmanaged namespaces/,
    );
    assert.match(await driftWith("--snapshot", "used.json"), /^drift not compared.*the name but not the spec/);
    assert.match(await driftWith(), /^drift not compared.*no snapshot/);
    folder.write(estate(12));
    assert.match(await driftWith("--snapshot", "whole.json", "--base", "main"), /^no drift:/);
  });

  await t.step("shows a fleet's clusters side by side, and opens on the one that has errors", async () => {
    const search = { parent: "org", clusters: ["prod"], budget: { cpu: 40 }, namespaces: ["index"] };
    using folder = new Folder({ ...fleet({ search }, { prices: PRICES }), "us.json": snapshot({ api: { cpu: 16 } }) });
    await using report = await open(browser, folder, "--snapshot", "us-1=us.json");
    const { page } = report;
    assert.equal(await page.inputValue("#cluster"), "eu-1");
    assert.match(await page.innerText("#fleet"), /payments\s+all\s+100\s+≥ 16[^]*dev \(pinned\)\s+4\s+unknown/);
    await assertUsable(page);
    await page.click('#members a:text-is("payments")');
    await shows(page, "payments");
    const cards = await lines(page, "#clusters li");
    assert.match(cards[0], /^dev .*Limit 4 Used unknown .*\$40.00 drift not compared$/i);
    assert.match(cards[2], /^us-1 50% Limit 32 Used 16 .*\$320.00/i);
    const tops = await page.locator("#clusters li").evaluateAll((all) => all.map(({ offsetTop }) => offsetTop));
    assert.deepEqual(tops, [tops[0], tops[0], tops[0]]);
    await page.selectOption("#cluster", "us-1");
    assert.equal((await figures(page))[0], "32");
    await page.click("#trail a");
    assert.match(await page.innerText("#verdict"), /failed[^]* in eu-1/i);
    await page.click('#members a:text-is("search")');
    assert.match((await lines(page, "#clusters li"))[0], /search is not in this cluster/);
    await page.selectOption("#cluster", "dev");
    assert.match(await page.innerText("#about"), /The cluster dev has no tenant search/);
  });
});
