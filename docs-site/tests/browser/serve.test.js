import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { DESKTOP, open } from "./harness.js";

const schema = (doc, type = "u32") => `layoutc: 1
name: toy
title: Toy
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: ${type}, field: count, confidence: inferred, doc: "${doc}" }
`;

test("saving reloads the page, and an error shows until it is mended", async (t) => {
  const folder = await mkdtemp(path.join(tmpdir(), "layoutc-"));
  const file = path.join(folder, "toy/format.yaml");
  await mkdir(path.dirname(file));
  await writeFile(file, schema("The first note."));
  const server = spawn(process.env.LAYOUTC, ["serve", "--schema", folder, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const [root] = String(await once(server.stdout, "data")).match(/http:\S+/);
  const stop = () => { server.kill(); return rm(folder, { recursive: true }); };
  const page = await open(t, `${root}formats/toy/record-header.html`, DESKTOP, root).finally(() => t.after(stop));
  await page.getByText("The first note.").waitFor();

  await writeFile(file, schema("<img src=x onerror=alert(1)> stays text."));
  await page.getByText("<img src=x onerror=alert(1)> stays text.").waitFor();

  await writeFile(file, schema("<img src=x onerror=alert(2)>", "u33"));
  assert.match(await page.locator(".fault").textContent(), /u33[^]*format\.yaml:8:/);

  await writeFile(file, schema("Mended."));
  await page.getByText("Mended.").waitFor();
});
