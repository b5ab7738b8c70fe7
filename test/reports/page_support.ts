import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import type { Browser, Page } from "playwright-core";
import { Folder, snapshot, tenants } from "../support/folder.ts";

export const MARKUP = `</script><img src=x onerror="document.title='run'"><!-- {{title}} $& `;
export const [PHONE, DESKTOP] = [{ width: 390, height: 700 }, { width: 1280, height: 720 }];

/** Opens a report. On disposal, the test fails if the page has logged, thrown or fetched anything. */
export async function open(browser: Browser, folder: Folder, ...flags: string[]) {
  const { code, stderr } = await folder.allot(["report", "--out", "new/report.html", ...flags]);
  assert.notEqual(code, 2, stderr);
  const page = await browser.newPage({ viewport: DESKTOP });
  const url = pathToFileURL(folder.at("new/report.html")).href;
  const incidents: string[] = [];
  page.on("pageerror", (error) => incidents.push(error.message));
  page.on("console", (message) => incidents.push(message.text()));
  page.on("request", (request) => request.url() === url || incidents.push(request.url()));
  await page.goto(url);
  const close = async (): Promise<void> => {
    await page.close();
    assert.deepEqual(incidents, []);
  };
  return { page, code, go: (hash: string) => page.goto(url + hash), [Symbol.asyncDispose]: close };
}

export const shows = (page: Page, name: string) => page.getByRole("heading", { level: 2, name, exact: true }).waitFor();
export const figures = (page: Page) => page.locator("#figures .figure").allTextContents();

/** The text of each match on one line. */
export async function lines(page: Page, selector: string): Promise<string[]> {
  return (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}

/** On a phone and on a desktop, in light and in dark: axe finds nothing, and nothing sticks out sideways. */
export async function assertUsable(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  for (const viewport of [PHONE, DESKTOP]) {
    await page.setViewportSize(viewport);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), viewport.width);
    const cut = await page.locator("main :is(td, th, dd, p, h2, h3)").evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth + 1 && each.clientWidth > 0).map((each) =>
        each.outerHTML
      )
    );
    assert.deepEqual(cut, []);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      // By default axe fetches style sheets, which the page's policy refuses.
      const { violations } = await page.evaluate("axe.run({ preload: false })") as axe.AxeResults;
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0]!.html}`),
        [],
        `${viewport.width} ${colorScheme}`,
      );
    }
  }
}

export async function refusedChange(): Promise<Folder> {
  const folder = new Folder();
  const web = (cpu: number) => ({
    parent: "acme",
    budget: { cpu, pods: 7 },
    owners: [MARKUP],
    namespaces: ["web-dev", "web-prod"],
  });
  await folder.commit({
    ...tenants({
      acme: { budget: { cpu: 20, pods: 50 }, waivers: [{ code: "needs-defaults", reason: MARKUP }] },
      data: { parent: "acme", budget: { cpu: 6 }, namespaces: ["lake"] },
      web: web(10),
    }),
    "allot.yaml": { snapshot: "usage.json", cluster: MARKUP },
    "usage.json": snapshot({
      "lake": { cpu: 1, pods: 1 },
      "web-dev": { cpu: 1, pods: 1 },
      "web-prod": { cpu: 4, pods: 2 },
    }),
  });
  return folder.write(tenants({ web: web(6) }));
}
