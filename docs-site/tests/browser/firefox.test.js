// The main paths through the site, in Firefox. Puppeteer drives it, since Playwright needs a Firefox of its own build.
import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { DESKTOP, findProgram, host } from "./harness.js";

test("Firefox searches, filters, and keeps the theme and the filter on Back", { timeout: 120_000 }, async (t) => {
  const executablePath = findProgram("FIREFOX", "firefox-esr", "firefox");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport: DESKTOP.viewport });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  // The driver loses track of a page that comes out of the back/forward cache, so the page reports on itself.
  let report;
  const reported = new Promise((resolve) => (report = resolve));
  const root = await host((name) => void (name.startsWith("report/") && report(name)));
  await page.goto(`${root}formats/flver2/record-header.html`);
  await page.evaluate(() => addEventListener("pageshow", () => setTimeout(() => {
    fetch(`../../report/${document.documentElement.dataset.theme}/${document.getElementById("field:header.magic").hidden}`);
  })));

  await page.click("#uiOpenSearch");
  await page.keyboard.type("mesh 0x4");
  await page.waitForSelector('[aria-selected=true][href$="mesh.material_index"]');
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  await page.locator("[data-pick=unknown]").click();
  assert.match(await page.$eval("#uiFiltered", (notice) => notice.textContent), /nothing on this page matches.*shown anyway/);
  await page.click("#uiTheme");
  const theme = await page.$eval("html", (root) => root.dataset.theme);

  await page.evaluate(() => setTimeout(() => history.back()));
  assert.equal(await reported, `report/${theme}/true`);
  assert.deepEqual(errors, []);
});
