// Measures the workbench in Chromium against its five targets, and prints a table:
//   SITE=out LAYOUTC=layoutc node workbench.bench.js LARGE_FILE SMALL_FILE CONTAINER FOLDER...
// Each round is on a page that has just loaded. A time runs from the input's event to the frame after the result shows.
import { spawnSync } from "node:child_process";
import { loadavg } from "node:os";
import { basename, resolve } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { openHosted, workbenchSize } from "./harness.js";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const KEYSTROKES = 9;
/** How long it takes a user to pick a folder. The census starts its worker meanwhile. */
const PICKING_MS = 2000;
const [large, small, container, ...folders] = process.argv.slice(2).map((path) => resolve(path));

/** The milliseconds from the first `event` that `act` causes until `selector` changes and is visible. */
async function time(page, event, selector, act) {
  await page.evaluate(([event, selector]) => {
    window.timed = new Promise((resolve) => addEventListener(event, ({ timeStamp }) => {
      const target = document.querySelector(selector);
      new MutationObserver((_, observer) => {
        if (target.hidden) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      }).observe(target, { childList: true, attributes: true });
    }, { once: true, capture: true }));
  }, [event, selector]);
  await act();
  return page.evaluate(() => window.timed);
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
const open = (page, file) => time(page, "change", "#legend", () => page.setInputFiles("#pickFile", file));

/** Each new line has the whole schema checked and the file read and coloured again, as any other edit does. */
async function keystroke(page) {
  await open(page, small);
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  const times = [];
  while (times.length < KEYSTROKES) times.push(await time(page, "keydown", "#legend", () => page.keyboard.press("Enter")));
  return median(times);
}

async function census(page, folder) {
  await page.click("#showCensus");
  await page.waitForTimeout(PICKING_MS);
  return time(page, "change", "#saveReport", () => page.setInputFiles("#pickFolder", folder));
}

/** The command runs in the folder that the site was built in, so that it has the same schemas. */
async function nativeCensus(folder, pauseMs) {
  await pause(pauseMs);
  const start = performance.now();
  const options = { cwd: resolve(process.env.SITE, ".."), encoding: "utf8", maxBuffer: Infinity };
  const { stdout, stderr, error } = spawnSync(process.env.LAYOUTC, ["census", folder, "--json", "--threads", "1"], options);
  if (!stdout) throw error ?? new Error(stderr);
  return performance.now() - start;
}

test("the workbench's speed", async (t) => {
  const rounds = async (measure) => {
    const times = [];
    while (times.length < ROUNDS) {
      const page = await openHosted(t, "workbench/index.html");
      await page.locator("#bench:not([inert])").waitFor();
      times.push(await measure(page));
      await page.close();
    }
    return Math.round(median(times));
  };
  const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
  row("Work", "Measured", "Target");
  row("---", "---", "---");
  row("A large file on screen", `${await rounds((page) => open(page, large))} ms`, "500 ms");
  row("A keystroke to new colours", `${await rounds(keystroke)} ms`, "100 ms");
  row("A container's tree and its menu", `${await rounds((page) => open(page, container))} ms`, "2,000 ms");
  for (const folder of folders) {
    const ours = await rounds((page) => census(page, folder));
    // A machine that has been idle is slower at first, so the command is also timed after the pause that the page has.
    for (const [how, pauseMs] of [["after the same pause", PICKING_MS], ["with no pause", 0]]) {
      const times = [];
      while (times.length < ROUNDS) times.push(await nativeCensus(folder, pauseMs));
      const native = Math.round(median(times));
      row(`A census of ${basename(folder)}, against the command on one thread ${how}`, `${ours} ms against ${native} ms: ${(native / ours).toFixed(2)}×`, "0.33×");
    }
  }
  const [total, loaded] = Object.values(workbenchSize()).map((bytes) => `${(bytes / 1e6).toFixed(2)} MB`);
  row("The download, compressed", `${loaded}, or ${total} with the importer`, "1.5 MB");
  console.log(`The load average is ${loadavg()[0].toFixed(1)}.`);
});
