// The page of `layoutc inspect --html`, which holds its files. Each is parsed only when it is opened.
import { $ } from "./dom.js";
import { shortName, showMenu } from "./menu.js";
import { showFile } from "./view.js";
/** @import { Listed, Reading } from "./tree.js" */

/** @type {Listed[]} */
const files = JSON.parse($("listing").textContent);

/** @param {string} base64 */
function decode(base64) {
  const binary = atob(base64);
  const decoded = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) decoded[at] = binary.charCodeAt(at);
  return decoded;
}

// The address names the file, so that Back, a reload and a link all show the right one.
function showAddressed() {
  const wanted = Number(location.hash.slice(1));
  const index = wanted in files ? wanted : 0;
  const shown = files[index];
  const held = document.getElementById(`file${index}`);
  document.title = `${shortName(shown)} · layoutc inspect`;
  showMenu(files, index, (picked) => (location.hash = String(picked)));
  if (held) return showFile(shown, JSON.parse(held.textContent), decode(held.nextElementSibling?.textContent ?? ""));
  const message = shown.error ?? `The page had no room for this file. To see it, add --member "${shortName(shown)}".`;
  /** @type {Reading} */
  const nothing = { error: { path: "", offset: null, message }, findings: [], uncovered: [], rows: [] };
  showFile({ ...shown, format: null }, nothing, new Uint8Array());
}

addEventListener("hashchange", showAddressed);
showAddressed();
