import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, PHONE, address, open, openHosted } from "./harness.js";

const HEADER = "formats/flver2/record-header.html";
const row = (page, field) => page.locator(`[id="field:header.${field}"]`);
const cell = (page, field) => page.locator(`.cell[data-tie="field:header.${field}"]`).first();
const has = (locator, name) => locator.evaluate((element, name) => element.classList.contains(name), name);

const chapter = (await readdir(path.join(process.env.SITE, "formats/flver2"))).find((name) => name.startsWith("page-"));
const KINDS = [
  "index.html",
  "guide/site.html",
  ...["index.html", chapter, "record-face_set.html", "structure.html", "values.html", "unknowns.html", "schema-header.yaml.html"]
    .map((name) => `formats/flver2/${name}`),
  "formats/matbin/claims.html",
];

test("the keyboard finds a field and goes to its row", async (t) => {
  const page = await open(t, address("index.html"));
  await page.keyboard.press("/");
  await page.keyboard.type("mesh node index");
  await page.getByRole("option").first().waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  assert.equal(await page.locator("[aria-selected=true] b").textContent(), "mesh.node_index");
  await page.keyboard.press("Enter");
  await page.waitForURL(/record-mesh\.html#field:mesh\.node_index$/);
  assert.match(await page.locator("tr:target").textContent(), /0x10/);
});

test("search finds offsets and prose, and says when it finds nothing", async (t) => {
  const page = await open(t, address(HEADER));
  await page.getByRole("button", { name: "Search" }).click();
  const search = (words) => page.getByRole("combobox", { name: "Search" }).fill(words);
  await search("header 0x4C");
  await page.getByRole("option", { name: /header\.unknown_4c/ }).waitFor();
  await search("byte grid dashed");
  await page.getByRole("option", { name: /Reading a page/ }).waitFor();
  await search("<img src=x onerror=alert(1)>");
  assert.equal(await page.locator("#uiFound").textContent(), "No results");
  await page.keyboard.press("Escape");
  assert(await page.getByRole("dialog").isHidden());
});

test("search finds the notes of claims and encodings, and numbers in any spelling", async (t) => {
  const page = await open(t, address(HEADER));
  await page.keyboard.press("/");
  await page.getByText("Type a name").waitFor();
  const search = async (words) => {
    await page.getByRole("combobox", { name: "Search" }).fill(words);
    return page.getByRole("option").and(page.locator("a")).evaluateAll((rows) => rows.map((row) => row.hash));
  };
  assert((await search("waterfall")).some((hash) => hash.startsWith("#claim:")));
  assert((await search("pivot")).some((hash) => hash.startsWith("#encodings:")));
  for (const words of ["header 0xC", "header 0x0000000c", "header 12"]) assert.equal((await search(words))[0], "#field:header.data_offset");
  const fields = (await search("mesh 0x4")).filter((hash) => hash.startsWith("#field:mesh."));
  assert.deepEqual(fields, ["#field:mesh.material_index"]);
  const [mask] = await search("0x04000000");
  assert.match(mask, /^#enum:/);
  assert.equal((await search("67,108,864"))[0], mask);
});

test("search says when its index does not load, and tries again", async (t) => {
  let isDown = true;
  const page = await openHosted(t, HEADER, DESKTOP, (name) => (isDown && name.includes("search-index") ? " " : undefined));
  await page.keyboard.press("/");
  await page.getByText("could not be loaded").waitFor();
  isDown = false;
  await page.keyboard.type("mesh");
  await page.getByRole("option", { name: /^mesh flver2/ }).waitFor();
});

test("Back keeps the filter and the theme that were chosen on a later page", async (t) => {
  const page = await openHosted(t, HEADER, { ...DESKTOP, colorScheme: "light" });
  // Playwright loses track of a page that comes out of the cache, so the page reports on itself.
  await page.evaluate(() => addEventListener("pageshow", ({ persisted }) => setTimeout(() => {
    const isHidden = document.getElementById("field:header.magic").hidden;
    fetch(`../../index.html?${new URLSearchParams({ persisted, isHidden, theme: document.documentElement.dataset.theme })}`);
  })));
  await page.locator("#uiMenu").getByRole("link", { name: "mesh", exact: true }).click();
  await page.waitForURL(/record-mesh/);
  await page.getByRole("button", { name: "Unknown" }).click();
  await page.getByRole("button", { name: /light and dark/ }).click();
  const report = page.waitForRequest(/persisted/);
  await page.evaluate(() => setTimeout(() => history.back()));
  assert.equal(new URL((await report).url()).search, "?persisted=true&isHidden=true&theme=dark");
});

test("a filter is explained in view, wherever a link leads", async (t) => {
  const page = await open(t, address(HEADER), PHONE);
  const notice = page.locator("#uiFilterNotice");
  assert(await notice.isHidden());
  await page.getByRole("button", { name: "Unknown" }).click();
  assert.match(await notice.textContent(), /Showing only Unknown: \d+ hidden\./);
  await page.goto(address("formats/flver2/record-node.html"));
  assert.match(await notice.textContent(), /nothing on this page matches/);
  for (const [file, words] of [[`${HEADER}#field:header.texture_count`, /shown anyway/], ["formats/flver2/page-gx.html#gxmd", /\d+ faded/]]) {
    await page.goto(address(file));
    await page.waitForFunction(() => {
      const [notice, target] = ["#uiFilterNotice", ":target"].map((name) => document.querySelector(name).getBoundingClientRect());
      return notice.top > 0 && notice.bottom <= target.top && target.top < innerHeight;
    });
    assert.match(await notice.textContent(), words);
  }
});

test("no label of a grid and no verdict is cut off", async (t) => {
  for (const options of [PHONE, { viewport: { width: 800, height: 900 } }, DESKTOP]) {
    const page = await open(t, address("index.html"), options);
    for (const file of [HEADER, "formats/flver2/record-mesh.html", "formats/flver2/claims.html"]) {
      await page.goto(address(file));
      const cut = await page.evaluate(async () => {
        for (const details of document.querySelectorAll("main details")) details.open = true;
        await document.fonts.ready;
        const labels = [...document.querySelectorAll(".cell span")].filter((label) => label.checkVisibility({ opacityProperty: true }));
        const overflows = (box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2;
        const tables = [...document.querySelectorAll(".scroll:has(.verdict)")];
        return [...labels, ...tables].filter(overflows).map((box) => box.textContent);
      });
      assert.deepEqual(cut, [], `${file} at ${options.viewport.width}`);
    }
  }
});

test("a tap beside the menu closes it and follows no link", async (t) => {
  for (const javaScriptEnabled of [true, false]) {
    const page = await open(t, address("index.html"), { ...PHONE, hasTouch: true, javaScriptEnabled });
    const tile = await page.locator(".tiles a").first().boundingBox();
    await page.getByRole("button", { name: "Menu", exact: true }).tap();
    await page.touchscreen.tap(tile.x + tile.width - 10, tile.y + 20);
    await page.locator("#uiMenu").waitFor({ state: "hidden" });
    await page.getByRole("button", { name: "Menu", exact: true }).tap();
    assert.equal(page.url(), address("index.html"));
  }
});

test("the level filter hides rows, fades cells and holds on the next page", async (t) => {
  const page = await open(t, address(HEADER));
  await page.getByRole("button", { name: "Unknown" }).click();
  assert(await row(page, "magic").isHidden());
  assert(await row(page, "unknown_4c").isVisible());
  assert(await has(cell(page, "magic"), "faded"));
  await page.goto(address("formats/flver2/record-mesh.html#field:mesh.node_index"));
  assert(await page.locator('[id="field:mesh.dynamic"]').isHidden());
  assert(await page.locator("tr:target").isVisible());
  await page.getByRole("button", { name: "Show all" }).click();
  assert(await page.locator('[id="field:mesh.dynamic"]').isVisible());
});

test("the game filter keeps what is rated for that game", async (t) => {
  const page = await open(t, address(HEADER));
  await page.getByRole("combobox", { name: "Game" }).selectOption("sekiro");
  assert(await row(page, "magic").isVisible());
  assert(await row(page, "is_speedtree").isHidden());
  await page.getByRole("combobox", { name: "Game" }).selectOption("elden-ring");
  assert(await row(page, "is_speedtree").isVisible());
});

test("the grid is to scale and tied to the table", async (t) => {
  const page = await open(t, address(HEADER));
  const [magic, order, version] = await Promise.all(["magic", "byte_order", "version"].map((name) => cell(page, name).boundingBox()));
  assert(Math.abs((order.x - magic.x) / (version.x - order.x) - 3) < 0.05);
  await cell(page, "version").hover();
  assert(await has(row(page, "version"), "lit"));
  await row(page, "magic").hover();
  assert(await has(cell(page, "magic"), "lit"));
  assert(!(await has(row(page, "version"), "lit")));
  await cell(page, "magic").focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("tr:target").getAttribute("id"), "field:header.byte_order");
});

test("the theme follows the system until it is switched", async (t) => {
  const page = await open(t, address("index.html"), { colorScheme: "dark" });
  const red = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert((await red()) < 50);
  await page.getByRole("button", { name: /light and dark/ }).click();
  await page.reload();
  assert((await red()) > 200);
});

test("a phone with no JavaScript has the menu, the tables and the evidence", async (t) => {
  const page = await open(t, address(HEADER), { ...PHONE, javaScriptEnabled: false });
  assert(await page.getByRole("button", { name: "Search" }).isHidden());
  await row(page, "version").locator("summary").click();
  assert(await row(page, "version").locator(".histogram").first().isVisible());
  await page.getByRole("button", { name: "Menu", exact: true }).click();
  await page.locator("#uiMenu").getByRole("link", { name: "mesh", exact: true }).click();
  assert.equal(await page.locator("h1").textContent(), "mesh");
});

test("it works under a sub-path of a host", async (t) => {
  const page = await openHosted(t, HEADER);
  await page.keyboard.press("Control+k");
  await page.keyboard.type("face set");
  await page.getByRole("option", { name: /^face_set flver2/ }).click();
  await page.waitForURL("**/a/b/formats/flver2/record-face_set.html");
});

for (const [name, options] of Object.entries({ "a light desktop": DESKTOP, "a dark phone": { ...PHONE, colorScheme: "dark" } })) {
  test(`each kind of page fits ${name}, with no serious axe-core finding`, async (t) => {
    const page = await open(t, address("index.html"), options);
    const findings = [];
    for (const file of KINDS) {
      await page.goto(address(file));
      await page.evaluate(() => [...document.querySelectorAll("main details")].slice(0, 8).forEach((details) => (details.open = true)));
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) findings.push(`${file} is too wide`);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => axe.run({ preload: false, resultTypes: ["violations"] }));
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      findings.push(...serious.map(({ id, nodes }) => `${file}: ${id} in ${nodes.length}, such as ${nodes[0].html}`));
    }
    assert.deepEqual(findings, []);
  });
}
