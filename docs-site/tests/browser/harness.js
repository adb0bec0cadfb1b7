// What the tests share. LAYOUTC is the command; SITE is a site built from the bundled schemas.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

// The program that an environment variable names, or else the first of some names that is on the PATH.
export function findProgram(variable, ...names) {
  const candidates = names.flatMap((name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)));
  const program = process.env[variable] ?? candidates.find(existsSync);
  assert(program, `${names[0]} is not on the PATH, and ${variable} is not set`);
  return program;
}

// Readers' browsers have the back/forward cache, which Playwright turns off by default.
const browser = await chromium.launch({ executablePath: findProgram("CHROMIUM", "chromium"), ignoreDefaultArgs: ["--disable-back-forward-cache"] });
after(() => browser.close());

export const PHONE = { viewport: { width: 390, height: 740 } };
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
  page.on("request", (request) => request.url().replace(/^blob:.*/, within).startsWith(within) || faults.push(`asked for ${request.url()}`));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

// Serves SITE under a sub-path, and gives its address. `replace` may give other content for a file.
export async function host(replace = () => undefined) {
  const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".json": "application/json", ".xz": "application/x-xz" };
  const server = createServer(async ({ url }, response) => {
    const name = url.replace("/a/b/", "").split("?")[0];
    const body = replace(name) ?? (await readFile(path.join(process.env.SITE, name)).catch(() => null));
    response.writeHead(body ? 200 : 404, { "content-type": types[path.extname(name)] ?? "font/woff2" }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  server.unref();
  return `http://127.0.0.1:${server.address().port}/a/b/`;
}

export async function openHosted(t, file, options = DESKTOP, replace = undefined) {
  const root = await host(replace);
  return open(t, root + file, options, root);
}

// The bytes of the workbench's files, as a host that has gzip sends them: all, and all but what only Import fetches.
export function workbenchSize() {
  const folder = path.join(process.env.SITE, "workbench");
  const sizeOf = (name) => gzipSync(readFileSync(path.join(folder, name))).length;
  const total = readdirSync(folder).reduce((sum, name) => sum + sizeOf(name), 0);
  return { total, loaded: total - sizeOf("importer.wasm.xz") };
}
