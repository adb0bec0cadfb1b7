// The menu of the files in a container.
import { $, counted, element } from "./dom.js";
/** @import { Listed } from "./tree.js" */

/** The most entries at a time. A browser takes seconds over a menu of tens of thousands. */
const MOST_ENTRIES = 500;

const menu = /** @type {HTMLSelectElement} */ ($("files"));
const menuFilter = /** @type {HTMLInputElement} */ ($("filter"));
/** @type {Listed[]} */
let listed = [];
let current = 0;

/** @param {Listed} file */
export const shortName = (file) => file.name.split(/[\\/]/).pop() ?? "";

function drawMenu() {
  const text = menuFilter.value.trim().toLowerCase();
  const matching = [...listed.keys()].filter((index) => listed[index].name.toLowerCase().includes(text));
  const shown = new Set([...matching.slice(0, MOST_ENTRIES), current]);
  menu.replaceChildren(...[...shown].sort((a, b) => a - b).map((index) => {
    const file = listed[index];
    const label = `${"\u2003".repeat(file.depth)}${file.error ? "⚠ " : ""}${shortName(file)} (${file.format ?? "not read"})`;
    return new Option(label, String(index), false, index === current);
  }));
  const rest = matching.length - MOST_ENTRIES;
  if (rest > 0) menu.append(element("option", "", `${counted(rest, "more file")}: type part of a name`, { disabled: true }));
  if (!matching.length) menu.append(element("option", "", "No name contains that", { disabled: true }));
}

/**
 * @param {Listed[]} files
 * @param {number} index The file that is shown.
 * @param {(index: number) => void} pick Called when the reader asks for another.
 */
export function showMenu(files, index, pick) {
  listed = files;
  current = index;
  const damaged = [...files.keys()].filter((index) => files[index].error);
  $("members").hidden = files.length < 2;
  menuFilter.placeholder = `Filter ${counted(files.length, "file")}`;
  $("damaged").hidden = !damaged.length;
  $("damaged").textContent = `⚠ ${damaged.length.toLocaleString("en")} damaged`;
  $("damaged").onclick = () => pick(damaged.find((index) => index > current) ?? damaged[0]);
  menu.onchange = () => pick(Number(menu.value));
  menuFilter.oninput = drawMenu;
  drawMenu();
}
