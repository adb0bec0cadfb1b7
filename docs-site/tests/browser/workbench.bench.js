// Times the workbench in Chromium: SITE=out node workbench.bench.js LARGE_FILE SMALL_FILE CONTAINER FOLDER
// Each time runs from the input's event to the frame after the page shows the result.
import { loadavg } from "node:os";
import { test } from "node:test";
import { openHosted } from "./harness.js";

const RUNS = 5;
const [large, small, container, folder] = process.argv.slice(2);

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
  return Math.round(await page.evaluate(() => window.timed));
}

test("the workbench's speed", async (t) => {
  const page = await openHosted(t, "workbench/index.html");
  await page.locator("#bench:not([inert])").waitFor();
  const report = async (title, measure) => {
    const times = [];
    for (let run = 0; run < RUNS; run++) times.push(await measure());
    console.log(`${title}: ${times.join(", ")} ms (load ${loadavg()[0].toFixed(1)})`);
  };
  const open = (file) => time(page, "change", "#legend", () => page.setInputFiles("#pickFile", file));

  await report(`open ${large}`, () => open(large));
  await report(`open ${container}`, () => open(container));
  await open(small);
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await report(`a keystroke, with ${small}`, () => time(page, "keydown", "#legend", () => page.keyboard.press("Enter")));
  await page.click("#showCensus");
  await report(`census of ${folder}`, () => time(page, "change", "#saveReport", () => page.setInputFiles("#pickFolder", folder)));
});
