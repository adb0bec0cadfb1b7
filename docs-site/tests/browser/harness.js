// What the tests share. LAYOUTC is the command; SITE is a site built from the bundled schemas.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
assert(executablePath, "chromium is not on the PATH, and CHROMIUM is not set");
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

export const PHONE = { viewport: { width: 375, height: 740 } };
export const DESKTOP = { viewport: { width: 1500, height: 900 } };

export const address = (file) => `${pathToFileURL(process.env.SITE)}/${file}`;

// Opens a page. The test fails if the page logs an error, or asks for anything that is not under `within`.
export async function open(t, url, options = DESKTOP, within = address("")) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(15_000);
  const page = await context.newPage();
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => { faults.push(`a script ran: ${dialog.message()}`); dialog.dismiss(); });
  page.on("request", (request) => request.url().startsWith(within) || faults.push(`asked for ${request.url()}`));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}
