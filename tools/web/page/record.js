// On a record's page: shows the values of a file beside the rows. The page loads this only once it is given a file.
import { counted, element } from "../../hex-view/assets/dom.js";
import { buildTree } from "../../hex-view/assets/tree.js";
import { Engine, loadBundled, sourceOf } from "./engine.js";
/** @import { Listed, Reading, TreeNode } from "../../hex-view/assets/tree.js" */

/** @type {Engine | undefined} The worker that has the file. */
let engine;

/** @type {WeakMap<MessageEventSource, { file: File, index: number }>} What each workbench that was opened is given when it is ready. */
const handovers = new WeakMap();
addEventListener("message", ({ source }) => {
  if (source && handovers.has(source)) source.postMessage(handovers.get(source), { targetOrigin: location.origin });
});

/** @param {TreeNode} [record] */
function showValues(record) {
  for (const old of document.querySelectorAll(".file-value")) old.remove();
  for (const { name, value } of record?.children ?? []) {
    const row = document.getElementById(`field:${record?.record}.${name}`);
    row?.querySelector(".name")?.after(element("output", "file-value", value));
  }
}

/**
 * A line about one file's records, with a way to step through them.
 * @param {Reading} reading
 * @param {string} record
 */
function stepper(reading, record) {
  const records = buildTree(reading.rows).filter((node) => node.record === record && node.children.length);
  const count = ` has ${counted(records.length, "such record")}${reading.error ? ` before its fault (${reading.error.message})` : ""}. `;
  showValues(records[0]);
  if (records.length < 2) return [count];
  const path = element("code", "", records[0].path);
  const number = /** @type {HTMLInputElement} */ (element("input", "", "", { type: "number", min: 1, max: records.length, value: 1, ariaLabel: "Which record" }));
  number.oninput = () => {
    const chosen = records[number.valueAsNumber - 1];
    path.textContent = chosen?.path ?? "";
    showValues(chosen);
  };
  return [count, number, " ", path, " "];
}

/**
 * Opens the workbench on one of the files that `file` holds.
 * @param {File} file
 * @param {number} index
 */
function openWorkbench(file, index) {
  const workbench = open(new URL("index.html", import.meta.url));
  if (workbench) handovers.set(workbench, { file, index });
}

/**
 * @param {File} file It may be a container.
 * @param {string} format
 * @param {string} record
 * @param {HTMLElement} status Gets a line about the file, with a menu if it holds several of the format.
 */
export async function showRecords(file, format, record, status) {
  showValues();
  engine?.stop("Another file was given.");
  const own = engine = new Engine(import.meta.url);
  await own.call({ do: "check", schemas: await loadBundled(import.meta.url) });
  /** @type {{ answer: { listed: Listed[] } }} */
  const { answer: { listed } } = await own.call({ do: "open" }, [sourceOf(file)]);
  const indices = [...listed.keys()].filter((index) => listed[index].format === format);
  const menu = /** @type {HTMLSelectElement} */ (element("select", "", "", { ariaLabel: "Which file" }));
  for (const index of indices) menu.append(new Option(listed[index].name, String(index)));
  const details = element("span", "");
  const show = async () => {
    const index = Number(menu.value);
    /** @type {{ answer: { format: string | null, reading: Reading } }} */
    const { answer } = await own.call({ do: "show", target: { index, folder: format } });
    if (answer.format !== format) throw new Error(listed.find((it) => it.error)?.error ?? `${file.name} holds no ${format} file.`);
    details.replaceChildren(...stepper(answer.reading, record), element("button", "", "Show its bytes", { onclick: () => openWorkbench(file, index) }));
  };
  menu.onchange = () => show().catch((error) => (details.textContent = ` ${error.message}`));
  await show();
  status.replaceChildren(indices.length > 1 ? menu : listed[indices[0] ?? 0].name, details);
}
