// The workbench. SITE has it, and the folder `samples` beside SITE has synthetic files.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import puppeteer from "puppeteer-core";
import { unzipSync } from "../../../tools/web/node_modules/fflate/esm/index.mjs";
import { DESKTOP, PHONE, findProgram, host, openHosted, workbenchSize } from "./harness.js";

const scratch = (...names) => path.join(process.env.SITE, "..", ...names);
const BINDER = scratch("samples", "banner.partsbnd.dcx");
const layoutc = (...args) => execFileSync(process.env.LAYOUTC, args, { cwd: scratch(), encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });

const TOY = `layoutc: 1
name: toy
root: header
records:
  header:
    size: 8
    fields:
      - { offset: 0, size: 4, type: char, field: magic, confidence: proven, value: "TOY1", required: true }
      - { offset: 4, size: 4, type: u32, field: width, confidence: observed, holds: width < 100 }
`;
const toyFile = (width) => Buffer.from([...Buffer.from("TOY1"), width, 0, 0, 0]);

async function openWorkbench(t, options) {
  const page = await openHosted(t, "workbench/index.html", options);
  await page.locator("#bench:not([inert])").waitFor();
  return page;
}

const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, [name, [...bytes]]);
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

async function write(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

async function startToy(page) {
  await page.getByRole("button", { name: "New" }).click();
  await write(page, TOY);
  await drop(page, "a.toy", toyFile(7));
  await shows(page, "#tree", "width7observed");
}

async function save(page, button, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  await download.saveAs(scratch(name));
  return readFileSync(scratch(name));
}

async function find(page, query) {
  await page.fill("#query", query);
  await page.keyboard.press("Enter");
}

test("a member of a container is shown, linked to the site, changed and written back", async (t) => {
  const page = await openWorkbench(t);
  await page.setInputFiles("#pickFile", BINDER);
  await shows(page, "#about", "bnd4");
  await page.selectOption("#files", await page.locator("#files option", { hasText: "flver2" }).getAttribute("value"));
  await shows(page, "#about", "flver2");
  assert.equal(await page.inputValue("#schema"), "flver2");

  await find(page, "materials[0].name");
  const [file, anchor] = (await page.getAttribute("#row", "href")).split("#");
  assert(readFileSync(path.join(process.env.SITE, "workbench", file), "utf8").includes(`id="${anchor}"`));
  await page.fill("#value", "a much longer name than before");
  await page.keyboard.press("Enter");
  await shows(page, "#tree .chosen", "a much longer name than before");
  await save(page, "#saveFile", "written.dcx");
  assert.match(layoutc("inspect", "written.dcx", "--member", ".flver"), /name -> "a much longer name than before"/);
});

test("a file of no known format says which schema it is tried with", async (t) => {
  const page = await openWorkbench(t);
  await drop(page, "a.toy", toyFile(7));
  await shows(page, "#message", /No schema describes this file, so it is read with \w+/);
  await page.getByRole("button", { name: "New" }).click();
  await shows(page, "#about", "my-format");
  assert(await page.isHidden("#message"));
});

test("a value that does not fit is refused, and a constant has no box", async (t) => {
  const page = await openWorkbench(t);
  await startToy(page);
  await find(page, "width");
  await page.fill("#value", "-1");
  await page.keyboard.press("Enter");
  await shows(page, "#message", /width.*does not fit/);
  await page.fill("#value", "0x21");
  await page.keyboard.press("Enter");
  await shows(page, "#tree", "width33");
  assert.deepEqual(await save(page, "#saveFile", "a.toy"), toyFile(33));
  await find(page, "magic");
  await page.locator("#edit").waitFor({ state: "hidden" });
});

test("edits recolour the bytes, show their errors, survive a reload and download as a schema", async (t) => {
  const page = await openWorkbench(t);
  await startToy(page);
  await write(page, TOY.replace("observed", "observd"));
  await shows(page, "#problems", /format.yaml:9:.*observed/);
  await page.locator(".cm-lintRange-error").waitFor();
  assert.equal(await page.locator("#hex b.observed").count(), 4);
  await write(page, TOY.replace("observed", "inferred"));
  await page.locator("#hex b.inferred").first().waitFor();

  await page.reload();
  await shows(page, ".cm-content", "field: width, confidence: inferred");
  for (const [name, bytes] of Object.entries(unzipSync(await save(page, "#saveSchema", "schema.zip")))) {
    mkdirSync(path.dirname(scratch(name)), { recursive: true });
    writeFileSync(scratch(name), bytes);
  }
  assert.match(layoutc("check", "--schema", "my-format"), /toy: ok/);
});

test("every schema of the site passes the checker there", async (t) => {
  const page = await openWorkbench(t);
  assert.deepEqual((await page.locator("#schema option").allTextContents()).sort(), readdirSync(path.join(process.env.SITE, "formats")).sort());
});

test("a schema starts from an import, and may import another", async (t) => {
  const page = await openWorkbench(t);
  const table = "# Note\n\n| Offset | Size | Type | Field |\n|---|---|---|---|\n| 0x00 | 4 | u32 | first |\n| 0x04 | 4 | u32 | second |\n";
  await page.setInputFiles("#pickImport", { name: "note.md", mimeType: "text/markdown", buffer: Buffer.from(table) });
  await shows(page, ".cm-content", "field: second");
  await drop(page, "a.note", toyFile(5));
  await shows(page, "#tree", "second5");
  await page.setInputFiles("#pickImport", { name: "note.md", mimeType: "text/markdown", buffer: Buffer.from(table) });
  await shows(page, ".cm-content", "name: note-2");
  await page.getByRole("button", { name: "New" }).click();
  await write(page, "{ layoutc: 1, name: other, root: header, byte_order: big, imports: [dcx] }");
  await drop(page, "a.dcx", readFileSync(BINDER).subarray(0, 70));
  await shows(page, "#about", "other");
});

test("a schema starts from a .ksy file and one that it imports", async (t) => {
  const page = await openWorkbench(t);
  const ksy = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.setInputFiles("#pickImport", [
    ksy("pair.ksy", "meta: { id: pair, endian: le }\nseq: [{ id: low, type: u2 }, { id: high, type: u2 }]"),
    ksy("note.ksy", "meta: { id: note, imports: [/common/pair] }\nseq: [{ id: magic, contents: TOY1 }, { id: both, type: pair }]"),
  ]);
  await shows(page, ".cm-content", "name: note");
  await drop(page, "a.note", toyFile(5));
  await find(page, "low");
  await shows(page, "#tree", "low5");
});

const INDEX = `${TOY.replace("root:", "companion: { replace: .idx, with: .dat }\nroot:").replace("size: 8", "size: 12")}\
      - { offset: 8, size: 4, type: u32, field: start, confidence: observed }
    links:
      data: { in: companion, at: start, size: width, holds: file }
`;

/** Puts the schema `INDEX` in the editor, and gives an index with the one member that is its companion file. */
async function startIndex(page) {
  await page.getByRole("button", { name: "New" }).click();
  await write(page, INDEX);
  const member = readFileSync(scratch("samples", "Cloth.matbin"));
  const index = Buffer.from("TOY1".padEnd(12, "\0"));
  index.writeUInt32LE(member.length, 4);
  return { index, member };
}

test("a value in a companion file is changed, and both files are downloaded", async (t) => {
  const page = await openWorkbench(t);
  const { index, member } = await startIndex(page);
  const files = [["a.dat", member], ["a.idx", index]].map(([name, buffer]) => ({ name, mimeType: "", buffer }));
  await page.setInputFiles("#pickFile", files[1]);
  await shows(page, "#message", "are in a.dat");
  await page.setInputFiles("#pickFile", files);
  await page.selectOption("#files", await page.locator("#files option", { hasText: "matbin" }).getAttribute("value"));
  await shows(page, "#about", "matbin");
  await find(page, "shader_path");
  await page.fill("#value", "another.spx");
  await page.keyboard.press("Enter");
  await shows(page, "#tree .chosen", "another.spx");
  for (const [name, bytes] of Object.entries(unzipSync(await save(page, "#saveFile", "split.zip")))) writeFileSync(scratch(name), bytes);
  mkdirSync(scratch("index"), { recursive: true });
  writeFileSync(scratch("index", "format.yaml"), INDEX);
  assert.match(layoutc("dump", "a.idx", "--schema", "index", "--format", "matbin"), /shader_path: 'another.spx'/);
});

test("the editor completes keys and values", async (t) => {
  const page = await openWorkbench(t);
  await page.getByRole("button", { name: "New" }).click();
  for (const [before, typed, offered] of [
    ["", "byte_", "byte_order"],
    ["    ", "lin", "links"],
    ["      - { offset: 8, ", "conf", "confidence"],
    ["      - { offset: 8, confidence: ", "obs", "observed"],
    ["    links:\n      body: { ", "termi", "terminator"],
  ]) {
    await write(page, TOY + before);
    await page.keyboard.type(typed);
    await shows(page, ".cm-tooltip-autocomplete", offered);
    await page.keyboard.press("Escape");
  }
});

/** A DCX envelope with the sample's header around another payload. */
function envelope(codec, payload, decodedSize) {
  const header = readFileSync(BINDER).subarray(0, 76);
  header.writeUInt32BE(decodedSize, 0x1c);
  header.writeUInt32BE(payload.length, 0x20);
  header.write(codec, 0x28);
  return Buffer.concat([header, Buffer.from(payload)]);
}

test("Zstandard and Kraken are decoded", async (t) => {
  const page = await openWorkbench(t);
  await startToy(page);
  // Each stream has one block that is stored as it is.
  await drop(page, "z.dcx", envelope("ZSTD", [0x28, 0xb5, 0x2f, 0xfd, 0x20, 8, 0x41, 0, 0, ...toyFile(11)], 8));
  await shows(page, "#tree", "width11");
  await drop(page, "k.dcx", envelope("KRAK", [0xcc, 0x06, ...toyFile(12)], 8));
  await shows(page, "#tree", "width12");
});

// The Kraken decoder panics on this stream.
const CORRUPT_KRAKEN = envelope("KRAK", Buffer.from("8c0b000c140774f80100017c04a20107bd", "hex"), 261);

test("a corrupt stream and a huge file give messages, and the edits stay", async (t) => {
  const page = await openWorkbench(t);
  await startToy(page);
  await drop(page, "bad.dcx", CORRUPT_KRAKEN);
  await shows(page, "#error", /payload at 0x4C.*kraken.*gave up/);
  writeFileSync(scratch("huge"), "TOY1");
  truncateSync(scratch("huge"), 600 << 20);
  await page.setInputFiles("#pickFile", scratch("huge"));
  await shows(page, "#message", "up to 512 MiB");
  await drop(page, "b.toy", toyFile(9));
  await shows(page, "#tree", "width9observed");
});

/** The report of `layoutc census`, whatever its exit code. */
const reportOfCommand = (...args) =>
  JSON.parse(spawnSync(process.env.LAYOUTC, ["census", ...args, "--json"], { cwd: scratch(), maxBuffer: Infinity }).stdout);

async function takeCensus(page, folder, files) {
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(path.dirname(scratch(folder, name)), { recursive: true });
    writeFileSync(scratch(folder, name), bytes);
  }
  await page.click("#showCensus");
  await page.selectOption("#origin", "corpus.yaml" in files ? "" : "retail");
  await page.setInputFiles("#pickFolder", scratch(folder));
}

test("a census shows its verdicts, and its report is the command's", async (t) => {
  const page = await openWorkbench(t);
  await startToy(page);
  const files = { a: toyFile(1), copy: toyFile(1), b: toyFile(200), cut: "TOY1", empty: "", other: "what is this" };
  await takeCensus(page, "toys", { ...files, "c.dcx": envelope("KRAK", [0xcc, 0x06, ...toyFile(12)], 8) });
  await shows(page, "#verdicts details[open]", /refuted: 1.*width.*width < 100.*fails in 1 of 4.*toys\/b: width at 0x4: found 200/s);
  const report = await save(page, "#saveReport", "census.json");
  mkdirSync(scratch("toy"), { recursive: true });
  writeFileSync(scratch("toy", "format.yaml"), TOY);
  assert.throws(
    () => layoutc("census", "toys", "--schema", "toy", "--origin", "retail", "--json"),
    ({ stdout }) => (assert.deepEqual(JSON.parse(report), JSON.parse(stdout)), true),
  );
});

test("a census follows corpus.yaml and runs the probes, as the command does", async (t) => {
  const page = await openWorkbench(t);
  await takeCensus(page, "sets", {
    "corpus.yaml": "sets: [{ path: shipped, game: elden-ring, origin: retail }, { path: made, origin: synthetic }]",
    "shipped/banner.flver": readFileSync(scratch("samples", "banner.flver")),
    "made/banner.dcx": readFileSync(BINDER),
    "made/bad.dcx": envelope("KRAK", [0xcc, 0x06, ...CORRUPT_KRAKEN], CORRUPT_KRAKEN.length),
  });
  await shows(page, "#verdicts", /header_bounds\s.*elden-ring/s);
  const report = JSON.parse(await save(page, "#saveReport", "census.json"));
  assert(report.formats.flver2.every(({ checks }) => checks.header_bounds.of === 1));
  assert.deepEqual(report, reportOfCommand("sets"));
});

test("a census of all the files of a game compares their records with the published counts", async (t) => {
  const page = await openWorkbench(t);
  await takeCensus(page, "whole", {
    "corpus.yaml": "sets: [{ path: ., game: elden-ring, origin: retail, complete: true }]",
    "banner.flver": readFileSync(scratch("samples", "banner.flver")),
  });
  await shows(page, "#verdicts", /header:population.*1 in a complete set, published/s);
});

test("a file that is removed after the folder is picked is unreadable, and an empty one is not", async (t) => {
  const page = await openWorkbench(t);
  await startToy(page);
  let release;
  const removal = new Promise((resolve) => (release = resolve));
  await page.context().route("**/layoutc.wasm.xz", (route) => removal.then(() => route.fallback()));
  await takeCensus(page, "changing", { a: toyFile(1), empty: "", gone: toyFile(2) });
  rmSync(scratch("changing", "gone"));
  release();
  await shows(page, "#verdicts", /1 unreadable file.*changing\/gone: .*has changed or moved/s);
});

test("a census of many batches finds companions and large files, and survives several traps", async (t) => {
  const page = await openWorkbench(t);
  const { index, member } = await startIndex(page);
  const fillers = Array.from({ length: 200 }, (_, number) => [`m/${number}`, number % 90 ? member : CORRUPT_KRAKEN]);
  const large = Buffer.concat([member, Buffer.alloc(5 << 20)]);
  await takeCensus(page, "many", { "a.idx": index, "a.dat": member, "z.idx": index, large, ...Object.fromEntries(fillers) });
  await shows(page, "#verdicts", "3 unreadable files");
  const report = JSON.parse(await save(page, "#saveReport", "census.json"));
  mkdirSync(scratch("index"), { recursive: true });
  writeFileSync(scratch("index", "format.yaml"), INDEX);
  assert.deepEqual(report, reportOfCommand("many", "--schema", "index", "--origin", "retail"));
  assert.equal(report.formats.matbin[0].files, 200);
});

test("a census gets past a corrupt stream, and can be cancelled", async (t) => {
  const page = await openWorkbench(t);
  await startToy(page);
  await takeCensus(page, "mixed", { a: toyFile(1), "bad.dcx": CORRUPT_KRAKEN, c: toyFile(2) });
  await shows(page, "#verdicts", /mixed\/bad.dcx: .*kraken.*toy: 2 files/);
  // The census cannot end while its program does not arrive.
  await page.context().route("**/layoutc.wasm.xz", () => {});
  await takeCensus(page, "mixed", {});
  await page.click("#cancel");
  await shows(page, "#summary", "cancelled");
  assert(await page.isHidden("#saveReport"));
});

test("a record's page shows a file's values, and loads the program only then", async (t) => {
  const asked = [];
  const page = await openHosted(t, "formats/flver2/record-material.html", DESKTOP, (name) => void asked.push(name));
  assert.deepEqual(asked.filter((name) => name.startsWith("workbench/")), []);
  await page.setInputFiles("#uiTry input", BINDER);
  const [, name] = /name -> (".*")/.exec(layoutc("inspect", BINDER, "--member", ".flver").split(/ materials -> /)[1]);
  await shows(page, '[id="field:material.name"] .file-value', name);
});

test("a record's page offers each file of a container, and hands it to the workbench", async (t) => {
  layoutc("unpack", BINDER, "-o", "twins");
  const model = readdirSync(scratch("twins"), { recursive: true }).find((name) => name.endsWith(".flver"));
  const listing = readFileSync(scratch("twins", "layoutc.yaml"), "utf8");
  const member = listing.split(/^(?= {4}- )/m).find((entry) => entry.includes(path.basename(model))).replace(/^(?! {4}).*\n?/gm, "");
  const twin = member.replace(/^(.*\bname: .*)\.flver/m, "$1-twin.flver");
  writeFileSync(scratch("twins", "layoutc.yaml"), listing.replace(member, () => member + twin));
  layoutc("pack", "twins", "-o", "twins.dcx");
  const page = await openHosted(t, "formats/flver2/record-material.html");
  await page.setInputFiles("#uiTry input", scratch("twins.dcx"));
  await page.selectOption("#uiTry select", { index: 1 });
  await page.locator("#uiTry button").waitFor();
  await page.waitForTimeout(200);
  const [workbench] = await Promise.all([page.waitForEvent("popup"), page.click("#uiTry button")]);
  await shows(workbench, "#name", "-twin.flver");
  await shows(workbench, "#about", "flver2");
});

test("an edit says when the site's file has changed since, and a mended schema takes its error away", async (t) => {
  const page = await openWorkbench(t);
  await page.selectOption("#schema", "flver2");
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText("bogus: 1\n");
  await page.reload();
  await shows(page, "#problems", "bogus");
  assert(await page.isHidden("#outdated"));
  await page.route("**/schemas.json", async (route) => {
    const schemas = await (await route.fetch()).json();
    schemas.find(({ folder }) => folder === "flver2").files["format.yaml"] += "# Newer.\n";
    await route.fulfill({ json: schemas });
  });
  await page.reload();
  await shows(page, "#outdated", "newer format.yaml");
  await page.setInputFiles("#pickFile", scratch("samples", "banner.flver"));
  await shows(page, "#message", "has errors");
  page.removeAllListeners("dialog").on("dialog", (dialog) => dialog.accept());
  await page.click("#discard");
  await shows(page, "#about", "flver2");
  assert(await page.isHidden("#message") && await page.isHidden("#outdated"));
});

test("a phone reaches the workbench, its editor and the whole picked value", async (t) => {
  const site = await openHosted(t, "formats/flver2/record-mesh.html", PHONE);
  await site.click(".bar .menu");
  assert(await site.isVisible("#uiMenu .workbench"));
  const page = await openWorkbench(t, PHONE);
  await page.setInputFiles("#pickFile", scratch("samples", "banner.flver"));
  await find(page, "version");
  assert(await page.$eval("#status", (it) => it.scrollWidth <= it.clientWidth && it.getBoundingClientRect().bottom <= innerHeight));
  await page.click("#showSchema");
  assert(await page.$eval("#editor", (it) => it.getBoundingClientRect().top < innerHeight / 2));
});

test("it is under 1.5 MB compressed, without the importer that it does not load", async (t) => {
  const asked = [];
  const page = await openHosted(t, "workbench/index.html", DESKTOP, (name) => void asked.push(name));
  await page.locator("#bench:not([inert])").waitFor();
  assert.deepEqual(asked.filter((name) => name.endsWith(".xz")), ["workbench/layoutc.wasm.xz"]);
  assert(workbenchSize().loaded < 1_500_000, `${workbenchSize().loaded} bytes`);
});

test("axe finds nothing serious", async (t) => {
  for (const options of [DESKTOP, { ...PHONE, colorScheme: "dark" }]) {
    const page = await openWorkbench(t, options);
    await startToy(page);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => axe.run());
    assert.deepEqual(violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(({ id, nodes }) => [id, nodes[0].html]), []);
  }
});

test("Firefox opens a container and checks an edit", { timeout: 120_000 }, async (t) => {
  const executablePath = findProgram("FIREFOX", "firefox-esr", "firefox");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport: DESKTOP.viewport });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${await host()}workbench/index.html`);
  await page.waitForSelector("#bench:not([inert]) .cm-content");
  await (await page.$("#pickFile")).uploadFile(BINDER);
  await page.waitForSelector("#hex b.proven");
  assert.match(await page.$eval("#about", (about) => about.textContent), /^bnd4/);
  await page.focus(".cm-content");
  await page.keyboard.type("x");
  await page.waitForSelector("#problems button");
});
