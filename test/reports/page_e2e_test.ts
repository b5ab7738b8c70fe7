import assert from "node:assert/strict";
import { browserTest } from "../support/browser.ts";
import { document, Folder, snapshot, tenants } from "../support/folder.ts";
import { assertUsable, DESKTOP, figures, lines, MARKUP, open, PHONE, refusedChange, shows } from "./page_support.ts";

browserTest("the HTML report", async (t, browser) => {
  using folder = await refusedChange();

  await t.step("shows figures, findings and changes, and opens a tenant on a click", async () => {
    await using report = await open(browser, folder, "--base", "main");
    const { page } = report;
    assert.equal(report.code, 1);
    assert.deepEqual(await figures(page), ["20", "6", "6", "8"]);
    assert.match(await page.innerText("#verdict"), /web-prod uses 4 requests.cpu, 1 more[^]*below-usage/);
    assert.match(await page.innerText("#changes"), /web-prod\s+requests.cpu, in cores\s+5\s+3/);
    const web = page.locator('#picture a[href^="#tenant/web?"]');
    assert.match(await web.innerText(), /1 error\s+was 10\s+5 \/ 6/);
    const [used, whole] = [await web.locator(".used").boundingBox(), await web.locator(".bar").boundingBox()];
    assert.equal(Math.round(6 * used!.width / whole!.width), 5);

    await page.click('#picture a[href^="#tenant/data?"]');
    await shows(page, "data");
    assert.doesNotMatch(String(await lines(page, "#view > :not(#drift)")), /web-prod/);
    await page.goBack();
    await shows(page, "acme");
    await page.selectOption("#resource", "pods");
    await page.locator("#figures dd", { hasText: "50" }).waitFor();
  });

  await t.step("shows what an overcommitted root really has beside its limit", async () => {
    using overcommitted = new Folder({
      ...tenants({ acme: { budget: { pods: 100 }, overcommit: { pods: 2.5 }, namespaces: ["web"] } }),
      "usage.json": snapshot({ web: { pods: 95 } }),
    });
    await using report = await open(browser, overcommitted, "--snapshot", "usage.json");
    const { page } = report;
    assert.deepEqual(await figures(page), ["250", "100", "95", "0", "155"]);
    assert.match(await page.innerText("#resources"), /100 real × 2.5\s*nearly full[^]*95% of real/);
    await assertUsable(page);
    await page.click('#picture a[href^="#ns/web?"]');
    await shows(page, "ns/web");
    assert.deepEqual(await figures(page), ["250", "95", "0", "155"]);
  });

  await t.step("groups edits by cause, counts those beneath the open node, and keeps their text as text", async () => {
    const estate = (memory, payFields, webNamespaces) => ({
      "policies/standard.yaml": document("Profile", "standard", { defaults: { limits: { memory } } }),
      ...tenants({
        org: { budget: { pods: 100 }, namespaceProfile: "standard" },
        pay: { parent: "org", budget: { pods: 20 }, namespaces: ["pay-a", "pay-b"], ...payFields },
        web: { parent: "org", budget: { pods: 20 }, namespaces: webNamespaces },
      }),
    });
    using edited = new Folder();
    await edited.commit(estate("1Gi", { grants: [{ add: { pods: 2 }, reason: MARKUP }] }, ["web-a", "web-old"]));
    {
      await using unchanged = await open(browser, edited, "--base", "main");
      assert.equal(await unchanged.page.innerText("#changes"), "Nothing changes against the base");
    }
    edited.write(estate("2Gi", {}, ["web-a", "web-new"]));
    await using report = await open(browser, edited, "--base", "main");
    const { page } = report;
    assert.deepEqual(await page.locator("#edits li").allInnerTexts(), [
      "namespace web-old: removed from tenant web",
      "namespace web-new: new, in tenant web",
      `tenant pay: end of the grant of 2 pods (${MARKUP})`,
      "Profile standard: default memory limit 1Gi → 2Gi, in 3 namespaces",
    ]);
    assert.equal(await page.locator("img").count(), 0);
    assert.match(await page.innerText("#changes"), /web-new\s+pods\s+new\s+10\s+web-old\s+pods\s+10\s+removed/);
    await page.click("#edits summary");
    await assertUsable(page);
    await page.click('#edits details a:text-is("pay-b")');
    await shows(page, "ns/pay-b");
    assert.deepEqual(await page.locator("#edits li").allInnerTexts(), [
      "Profile standard: default memory limit 1Gi → 2Gi, in namespace pay-b",
    ]);

    edited.write(estate("1Gi", { namespaces: ["pay-a"] }, ["web-a", "web-old", "pay-b"]));
    await using moved = await open(browser, edited, "--base", "main");
    await moved.page.click('#members a[href^="#tenant/pay"]');
    await shows(moved.page, "pay");
    assert.match(await moved.page.innerText("#edits"), /namespace pay-b: moved from tenant pay to tenant web/);
  });

  await t.step("keeps users' text as text", async () => {
    await using report = await open(browser, folder);
    const { page } = report;
    await page.click('#members a[href^="#tenant/web"]');
    await shows(page, "web");
    for (const id of ["h1", "#about", "#warnings"]) assert.ok((await page.textContent(id))!.includes(MARKUP), id);
    assert.equal(await page.locator("img").count(), 0);
  });

  await t.step("works by keyboard, and passes axe in light and dark", async () => {
    await using report = await open(browser, folder, "--base", "main");
    const { page } = report;
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const isInPicture = () => page.evaluate("document.activeElement.matches('#picture a')");
    for (let stops = 0; stops < 40 && !await isInPicture(); stops++) await press("Tab");
    await press("ArrowRight", "ArrowLeft", "ArrowDown", "Enter");
    await shows(page, "data");
    await press("Enter");
    await shows(page, "ns/lake");
    await press("Escape");
    await shows(page, "data");
    await press("/", "w", "e", "ArrowDown", "Enter");
    await shows(page, "ns/web-dev");
    await page.click("#trail a");
    await shows(page, "acme");

    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await background();
    await assertUsable(page);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
    await page.click("#theme");
    assert.equal(await background(), light);
  });

  await t.step("draws a bounded page for 1,500 namespaces under two roots, and reaches each", async () => {
    const namespaces = Array.from({ length: 1500 }, (_, i) => ({ name: `app-${i}`, budget: { pods: i + 1 } }));
    using large = new Folder(tenants({ big: { namespaces }, small: { namespaces: ["lone"] } }));
    await using report = await open(browser, large);
    const { page } = report;
    await shows(page, "All tenants");
    await page.click('#picture a[href^="#tenant/big"]');
    await shows(page, "big");
    assert.ok(await page.locator("*").count() < 2000);
    assert.match(await page.innerText("#picture"), /ns\/app-1499[^]*1,471 more namespaces/);
    await page.click('#members th:has-text("limit") button');
    assert.match(await page.innerText("#members tbody tr"), /^ns\/app-0\s/);
    await page.click("#members .more");
    assert.equal(await page.locator("#members tbody tr").count(), 440);
    await page.fill("#search", "APP-777");
    await page.click("#match-0");
    await shows(page, "ns/app-777");
    assert.deepEqual(await figures(page), ["778", "unknown", "0", "unknown"]);
    await page.setViewportSize({ width: 360, height: 700 });
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  });

  await t.step(
    "gives the reason of a refusal on the first screen, grouped, and at the team that caused it",
    async () => {
      using squeezed = new Folder();
      const org = { budget: { pods: 30 }, namespaces: ["ci", "tools"] };
      const search = (pods) => ({ parent: "org", budget: { pods }, namespaces: ["index"] });
      await squeezed.commit({
        ...tenants({ org, search: search(10), calm: { parent: "org", budget: { pods: 2 } } }),
        "allot.yaml": { snapshot: "usage.json" },
        "usage.json": snapshot({ ci: { pods: 6 }, tools: { pods: 6 }, index: { pods: 1 } }),
      });
      squeezed.write(tenants({ search: search(20) }));
      const { stdout } = await squeezed.allot(["check", "--base", "main"]);
      const [headline, also] = [/^error .*\n {2}(.*)/m.exec(stdout)[1], stdout.match(/(?<=^ {2})also.*/gm)];
      await using report = await open(browser, squeezed, "--base", "main");
      const { page } = report;
      assert.deepEqual(await lines(page, "#verdict :is(.headline, .related li)"), [headline, ...also]);
      assert.match(await page.innerText("#verdict"), /to set that: allot edit set tenant\/search pods=16/);
      assert.equal(await page.innerText("#usage h3"), "org: pods");
      for (const viewport of [PHONE, DESKTOP]) {
        await page.setViewportSize(viewport);
        const { y, height } = await page.locator("#verdict .headline").boundingBox();
        assert.ok(y + height < viewport.height / 2);
      }
      await page.click('#members a:text-is("search")');
      await shows(page, "search");
      assert.deepEqual(await lines(page, "#verdict .headline"), [headline]);
      await report.go("#tenant/calm");
      assert.match(await page.innerText("#verdict"), /No error is about calm\. See \d errors elsewhere/);
    },
  );

  await t.step("explains its words where they are used", async () => {
    await using report = await open(browser, folder, "--base", "main");
    const { page } = report;
    assert.match(await page.innerText("#figures"), /Reserved\s+6\s+Held by budgets beneath it/);
    assert.match(
      await page.innerText("#verdict .footnotes"),
      /promised\s*The sum of the budgets[^]*part\s*A member's/i,
    );
  });

  await t.step("has each name and its figures on a phone's screen together", async () => {
    await using report = await open(browser, folder, "--base", "main");
    const { page } = report;
    await page.setViewportSize(PHONE);
    for (const id of ["members", "resources", "changes"]) {
      const boxes = await page.locator(`#${id} tbody tr:first-child td`).evaluateAll((cells) =>
        cells.map((cell) => cell.getBoundingClientRect().toJSON())
      );
      assert.ok(boxes.length >= 4);
      for (const { left, right, width, bottom } of boxes) {
        assert.ok(left >= 0 && right <= PHONE.width && width > 0 && bottom - boxes[0].top < 70, id);
      }
    }
  });

  await t.step("keeps to one unit for a resource, and claims nothing where usage is unknown", async () => {
    const member = (name, cpu, memory) => ({ name, budget: { cpu, memory }, ceiling: { cpu, memory } });
    const namespaces = [member("a", "500m", "512Mi"), member("b", 2, "1Ti"), member("c", "1k", "1G")];
    using mixed = new Folder({
      ...tenants({
        org: { budget: { cpu: 2000, memory: "2Ti" }, namespaces },
        pool: { budget: { pods: 10 }, sharing: "Shared", namespaces: ["seen", "unseen"] },
      }),
      "usage.json": snapshot({ a: { cpu: "250m", memory: "1Mi" }, b: { cpu: 1, memory: "100Gi" }, seen: { pods: 4 } }),
    });
    await using report = await open(browser, mixed, "--snapshot", "usage.json");
    const { page } = report;
    await report.go("#tenant/org?requests.cpu");
    assert.deepEqual(await lines(page, "#members :is(h3, tbody tr)"), [
      "3 members: requests.cpu, in cores",
      "ns/c 1,000 unknown 0 unknown",
      "ns/b 2 1 0 1 50%",
      "ns/a 0.5 0.25 0 0.25 50%",
    ]);
    assert.deepEqual(await figures(page), ["2,000", "≥ 1.25", "≤ 1,001.25", "unknown"]);
    assert.equal(await page.locator("#usage .bar .available").count(), 0);
    await page.selectOption("#resource", "requests.memory");
    assert.deepEqual(await lines(page, "#members :is(h3, td:nth-child(2), td:nth-child(3))"), [
      ...["3 members: requests.memory, in GiB", "1,024", "100", "0.931", "unknown", "0.5", "0.001"],
    ]);
    await report.go("#ns/seen?pods");
    assert.deepEqual(await figures(page), ["10", "4", "0", "≤ 6"]);
  });

  await t.step("follows an encoded link, and says so if a link leads nowhere", async () => {
    await using report = await open(browser, folder);
    const { page } = report;
    await report.go(`#${encodeURIComponent("ns/web-prod?pods")}`);
    assert.deepEqual(await lines(page, "h2, #usage h3"), ["ns/web-prod", "ns/web-prod: pods"]);
    const links = {
      "#tenant/gone?pods": "no tenant gone.",
      "#ns/100%": "no namespace 100%.",
      "#tenant/web?gpus": "no limit on gpus.",
      "#eu-1:tenant/web": "no cluster eu-1.",
      [`#${encodeURIComponent("<img src=x>")}`]: "no <img src=x>.",
    };
    for (const [hash, sentence] of Object.entries(links)) {
      await report.go(hash);
      await shows(page, "Not found");
      assert.ok((await page.innerText("#about")).startsWith(`This report has ${sentence}`), hash);
      assert.equal(await page.isVisible("#figures"), false);
    }
    await page.click("#about a");
    await shows(page, "acme");
  });

  await t.step("returns on Back to the same place, order, length of list and link", async () => {
    const namespaces = Array.from({ length: 120 }, (_, i) => ({ name: `app-${i}`, budget: { pods: i + 1 } }));
    using long = new Folder(tenants({ big: { namespaces } }));
    await using report = await open(browser, long);
    const { page } = report;
    for (const viewport of [DESKTOP, PHONE]) {
      await page.setViewportSize(viewport);
      await report.go(`#tenant/big?${viewport === PHONE ? "pods" : ""}`);
      await page.click('#members th:has-text("limit") button');
      await page.click("#members .more");
      const link = page.locator('#members a:text-is("ns/app-90")');
      await link.scrollIntoViewIfNeeded();
      const before = await link.boundingBox();
      await link.click();
      await shows(page, "ns/app-90");
      assert.equal(await page.evaluate("scrollY"), 0);
      await page.goBack();
      await shows(page, "big");
      assert.deepEqual(await link.boundingBox(), before);
      assert.equal(await page.evaluate("document.activeElement.textContent"), "ns/app-90");
    }
  });

  await t.step("waits for approvals if it is told about the review, and otherwise names them", async () => {
    using raised = new Folder();
    const web = (pods) => ({ parent: "org", budget: { pods }, owners: ["@web"], namespaces: ["shop"] });
    await raised.commit(tenants({ org: { budget: { pods: 50 }, owners: ["@platform"] }, web: web(10) }));
    raised.write(tenants({ web: web(20) }));
    for (
      const [flags, code, text] of [
        [[], 0, /^passed[^]*needs approval from @platform, which this verdict does not wait for/i],
        [["--author", "@web"], 1, /^waiting for approval/i],
        [["--approved-by", "@platform"], 0, /^passed(?![^]*needs approval)/i],
      ]
    ) {
      await using report = await open(browser, raised, "--base", "main", ...flags);
      assert.equal(report.code, code);
      assert.match(await report.page.innerText("#verdict"), text);
    }
  });

  await t.step("shows the findings of declarations that cannot be read", async () => {
    using broken = new Folder({ "tenants/a.yaml": "kind: Tenant\nspec: [" });
    await using report = await open(browser, broken);
    assert.match(await report.page.innerText("body"), /failed[^]*invalid\s+tenants\/a.yaml:2[^]*partial/i);
  });
});
