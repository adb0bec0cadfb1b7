// What the workbench's panels share.
import { zipSync } from "fflate";
import { $, element } from "../../hex-view/assets/dom.js";

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ ($(id));
/** @param {string} id */
export const select = (id) => /** @type {HTMLSelectElement} */ ($(id));

/** @param {string} text An empty text takes the message away. */
export function say(text) {
  $("message").textContent = text;
  $("message").hidden = !text;
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", "", "", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} name Without its extension.
 * @param {Record<string, Uint8Array>} files
 */
export function downloadZip(name, files) {
  download(`${name}.zip`, new Uint8Array(zipSync(files)));
}

/**
 * Calls `use` with the files that are picked in an input, also when they are picked a second time.
 * @param {string} id
 * @param {(files: File[]) => unknown} use
 */
export function onPicked(id, use) {
  input(id).onchange = () => {
    const files = [...(input(id).files ?? [])];
    input(id).value = "";
    if (files.length) use(files);
  };
}

/**
 * A function that runs `work`. Calls that come while it runs cause one more run, so the last call is never lost.
 * @param {() => Promise<void>} work
 */
export function coalesced(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}
