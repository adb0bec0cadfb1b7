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
  await page.locator("#query").fill("0x4");
  await page.keyboard.press("Enter");
  assert.deepEqual(await chosenBytes(page), ["BC", "02", "00", "00"]);
});

test("a bad file is shown up to its fault", async (t) => {
  const page = await open(t, address("cut.html"));
  assert.match(await page.locator("#error").textContent(), /has no terminator/);
  assert.equal(await page.locator("#hex b.uncovered").count(), 6);
});

async function search(page, query) {
  await page.locator("#query").fill(query);
  await page.keyboard.press("Enter");
  return page.locator("#status").textContent();
}

test("the search finds values, printed offsets and the YAML's names", async (t) => {
  const page = await open(t, address("large.html"));
  for (const query of ["700", "00000004", "Width"]) {
    await search(page, "magic");
    assert.match(await search(page, query), /^width /, query);
  }
  assert.match(await search(page, "0x2BC"), /^1 of 2.*byte 0x2BC/);
  assert.match(await search(page, "0x2BC"), /^2 of 2.*width/);
  assert.match(await search(page, "70"), /^No field/);
  assert.match(await search(page, "0xFFFFFFF"), /past the end/);
  assert.match(await chosenField(page), /width/);
});

test("the picked byte is marked, and neither PageDown nor the wheel skips a row", async (t) => {
  const page = await open(t, address("large.html"));
  const offsets = async () => (await page.locator("#hex .row > :first-child").allTextContents()).map((text) => parseInt(text, 16));
  await page.locator("#hex b").nth(200).click();
  assert.equal(await page.locator("#hex b.cursor").evaluate((cell) => cell.at), 200);
  const first = await offsets();
  await page.keyboard.press("PageDown");
  const second = await offsets();
  assert.equal(second[0], first.at(-1));
  await page.mouse.wheel(0, 110);
  await page.waitForFunction((old) => parseInt(document.querySelector("#hex .row span").textContent, 16) !== old, second[0]);
  assert.equal((await offsets())[0], second[5]);
});

test("every member can be reached, a damaged one is marked, and Back restores both menu and panes", async (t) => {
  const page = await open(t, address("many.html"));
  const shows = async (name) => {
    await page.getByRole("heading", { name }).waitFor();
    assert.match(await page.locator("#files :checked").textContent(), new RegExp(name));
  };
  assert.match(await page.locator("#files").textContent(), /101 more files/);
  await page.locator("#filter").fill("ITEM0599");
  await page.locator("#files").selectOption("600");
  await shows("item0599");
  assert.match(await page.locator("#tree").textContent(), /width599/);
  await page.getByRole("button", { name: "1 damaged" }).click();
  await shows("item0550");
  assert.match(await page.locator("#files :checked").textContent(), /⚠/);
  assert.match(await page.locator("#error").textContent(), /has no terminator/);
  await page.evaluate(() => history.back());
  await shows("item0599");
});

test("axe finds nothing serious", async (t) => {
  for (const options of [DESKTOP, { ...PHONE, colorScheme: "dark" }]) {
    const page = await open(t, address("cut.html"), options);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => axe.run());
    assert.deepEqual(violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(({ id }) => id), []);
  }
});
