// On a record's page: shows the values of a file beside the rows. The page loads this only once it is given a file.
import { counted, element } from "../../hex-view/assets/dom.js";
import { buildTree } from "../../hex-view/assets/tree.js";
import { Engine, loadBundled } from "./engine.js";
/** @import { Listed, Reading, TreeNode } from "../../hex-view/assets/tree.js" */

/**
 * The first file of a format in `file`, which may be a container.
 * @param {File} file
 * @param {string} format
 */
async function read(file, format) {
  const bundled = await loadBundled(import.meta.url);
  const engine = new Engine(import.meta.url);
  try {
    await engine.call({ do: "check", schemas: bundled });
    /** @type {{ answer: { listed: Listed[] } }} */
    const { answer: { listed } } = await engine.call({ do: "open" }, [file]);
    const index = Math.max(0, listed.findIndex((it) => it.format === format));
    /** @type {{ answer: { format: string | null, reading: Reading } }} */
    const { answer } = await engine.call({ do: "show", target: { index, folder: format } });
    if (answer.format !== format) throw new Error(listed.find((it) => it.error)?.error ?? `${file.name} holds no ${format} file.`);
    return { name: listed[index].name, reading: answer.reading };
  } finally {
    engine.stop("The file is read.");
  }
}

/** @param {TreeNode} [record] */
function showValues(record) {
  for (const old of document.querySelectorAll(".file-value")) old.remove();
  for (const { name, value } of record?.children ?? []) {
    const row = document.getElementById(`field:${record?.record}.${name}`);
    row?.querySelector(".name")?.after(element("output", "file-value", value));
  }
}

/**
 * @param {File} file
 * @param {string} format
 * @param {string} record
 * @param {HTMLElement} status Gets a line about the file, with a way to step through its records.
 */
export async function showRecords(file, format, record, status) {
  showValues();
  const { name, reading } = await read(file, format);
  const records = buildTree(reading.rows).filter((node) => node.record === record && node.children.length);
  status.textContent = `${name} has ${counted(records.length, "such record")}${reading.error ? ` before its fault (${reading.error.message})` : ""}. `;
  showValues(records[0]);
  if (records.length < 2) return;
  const path = element("code", "", records[0].path);
  const number = /** @type {HTMLInputElement} */ (element("input", "", "", { type: "number", min: 1, max: records.length, value: 1, ariaLabel: "Which record" }));
  number.oninput = () => {
    const chosen = records[number.valueAsNumber - 1];
    path.textContent = chosen?.path ?? "";
    showValues(chosen);
  };
  status.append(number, " ", path);
}
