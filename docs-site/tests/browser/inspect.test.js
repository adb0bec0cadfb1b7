// The pages of `layoutc inspect --html`, which SITE holds here.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, PHONE, address, open } from "./harness.js";

const chosenBytes = (page) => page.locator("#hex b.chosen").allTextContents();
const chosenField = (page) => page.locator("#tree .chosen").textContent();

test("bytes and fields point at each other", async (t) => {
  const page = await open(t, address("large.html"));
  await page.locator("#hex b").nth(5).click();
  assert.match(await chosenField(page), /width700observed/);
  await page.getByRole("treeitem", { name: "mystery" }).click();
  assert.deepEqual(await chosenBytes(page), ["07", "00", "00", "00"]);
  await page.keyboard.press("ArrowDown");
  assert.match(await chosenField(page), /<\/script><img src=x onerror=alert\(1\)>/);
});

test("only the rows in sight are drawn, and the end can be reached", async (t) => {
  const page = await open(t, address("large.html"));
  await page.locator("#hex").evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
  await page.locator("#hex b.uncovered", { hasText: "79" }).waitFor();
  assert((await page.locator("#hex .row").count()) < 100);
  await page.getByRole("searchbox").fill("0x4");
  await page.keyboard.press("Enter");
  assert.deepEqual(await chosenBytes(page), ["BC", "02", "00", "00"]);
});

test("a bad file is shown up to its fault", async (t) => {
  const page = await open(t, address("cut.html"));
  assert.match(await page.locator("#error").textContent(), /has no terminator/);
  assert.equal(await page.locator("#hex b.uncovered").count(), 6);
});

test("axe finds nothing serious", async (t) => {
  for (const options of [DESKTOP, { ...PHONE, colorScheme: "dark" }]) {
    const page = await open(t, address("cut.html"), options);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => axe.run());
    assert.deepEqual(violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(({ id }) => id), []);
  }
});
