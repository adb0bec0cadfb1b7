import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { DESKTOP, open } from "./harness.js";

const schema = (doc, type = "u32") => `layoutc: 1
name: toy
title: Toy
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: ${type}, field: count, confidence: inferred, doc: "${doc}" }
claims:
${Array.from({ length: 30 }, (_, at) => `  below_${at}: { says: It is small., holds: count < ${at}, confidence: inferred }`).join("\n")}
`;

// A test's own hooks stop at the first that fails, which would leave the server running.
const stops = [];
after(() => Promise.all(stops.map((stop) => stop())));

test("saving reloads the page, and an error shows until it is mended, and the view is kept", async (t) => {
  const folder = await mkdtemp(path.join(tmpdir(), "layoutc-"));
  const file = path.join(folder, "toy/format.yaml");
  await mkdir(path.dirname(file));
  await writeFile(file, schema("The first note."));
  const server = spawn(process.env.LAYOUTC, ["serve", "--schema", folder, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const [root] = String(await once(server.stdout, "data")).match(/http:\S+/);
  stops.push(() => { server.kill(); return rm(folder, { recursive: true }); });
  const page = await open(t, `${root}formats/toy/record-header.html`, DESKTOP, root);
  await page.getByText("The first note.").waitFor();
  const evidence = page.locator('[id="claim:below_20"] details');
  await evidence.locator("summary").click();
  const top = await page.evaluate(() => scrollY);
  assert(top > 500);
  const assertViewKept = async () => {
    await page.waitForFunction((top) => document.readyState === "complete" && scrollY === top, top);
    assert.equal(await page.locator("main details[open]").count(), 1);
    assert(await evidence.evaluate((details) => details.open));
  };

  await writeFile(file, schema("<img src=x onerror=alert(1)> stays text."));
  await page.getByText("<img src=x onerror=alert(1)> stays text.").waitFor();
  await assertViewKept();

  await writeFile(file, schema("<img src=x onerror=alert(2)>", "u33"));
  assert.match(await page.locator(".fault").textContent(), /u33[^]*format\.yaml:8:/);

  await writeFile(file, schema("Mended."));
  await page.getByText("Mended.").waitFor();
  await assertViewKept();
});
