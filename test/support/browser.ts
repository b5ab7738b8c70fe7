/** A real Chromium, for the HTML report. */
import { type Browser, chromium } from "playwright-core";
import { program, testWith } from "./programs.ts";

function findChromium(): string | undefined {
  return Deno.env.get("CHROME_PATH") || ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => {
    try {
      return program(name);
    } catch {
      return [];
    }
  })[0];
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium() });
}

/** All steps of the test share one browser. */
export function browserTest(name: string, body: (t: Deno.TestContext, browser: Browser) => Promise<void>): void {
  testWith(findChromium() === undefined ? ["chromium"] : [], name, async (t) => {
    await using browser = await launchBrowser();
    await body(t, browser);
  });
}
