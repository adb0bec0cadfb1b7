import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, PHONE, address, open } from "./harness.js";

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
  await page.getByRole("button", { name: "Menu" }).click();
  await page.locator("#uiMenu").getByRole("link", { name: "mesh", exact: true }).click();
  assert.equal(await page.locator("h1").textContent(), "mesh");
});

test("it works under a sub-path of a host", async (t) => {
  const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
  const server = createServer(async ({ url }, response) => {
    const body = await readFile(path.join(process.env.SITE, url.replace("/a/b/", ""))).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": types[path.extname(url)] ?? "font/woff2" }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const root = `http://127.0.0.1:${server.address().port}/a/b/`;
  const page = await open(t, root + HEADER, DESKTOP, root).finally(() => t.after(() => server.close()));
  await page.keyboard.press("Control+k");
  await page.keyboard.type("face set");
  await page.getByRole("option", { name: /^face_set flver2/ }).click();
  await page.waitForURL(`${root}formats/flver2/record-face_set.html`);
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
