// The workbench's page.
import jsonSchema from "../../../schema/layoutc.schema.json";
import { $ } from "../../hex-view/assets/dom.js";
import { CensusPanel } from "./census-panel.js";
import { Drafts } from "./drafts.js";
import { Engine, loadBundled } from "./engine.js";
import { FilePanel } from "./file-panel.js";
import { SchemaPanel } from "./schema-panel.js";
import { say } from "./ui.js";
/** @import { JsonSchema } from "./completion.js" */

/**
 * @param {"File" | "Census" | "Schema"} name
 * @param {boolean} isShown
 */
function showPanel(name, isShown) {
  $(`${name.toLowerCase()}Panel`).hidden = !isShown;
  $(`show${name}`).ariaPressed = String(isShown);
}

/** @param {"File" | "Census"} name */
function switchTo(name) {
  showPanel("File", name === "File");
  showPanel("Census", name === "Census");
}

async function start() {
  const bundled = await loadBundled(location.href);
  const engine = new Engine(location.href);
  const drafts = new Drafts(bundled, () => say("This browser does not store your edits. Download the schema to keep them."));
  const schemas = new SchemaPanel(engine, drafts, /** @type {JsonSchema} */ (/** @type {unknown} */ (jsonSchema)), async () => {
    const shown = files.onSchemaChanged();
    census.listGames();
    await shown;
  });
  /** @type {FilePanel} */
  const files = new FilePanel(engine, schemas);
  /** @type {CensusPanel} */
  const census = new CensusPanel(schemas);
  await schemas.checkStale();
  $("bench").inert = false;
  return { files, census };
}

// Whatever fails, from a file that cannot be read to a trap in the worker, ends here as a message.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  say(event.reason?.message ?? String(event.reason));
});
$("showFile").onclick = () => switchTo("File");
$("showCensus").onclick = async () => {
  switchTo("Census");
  (await started).census.prepare();
};
$("showSchema").onclick = () => {
  // On a narrow screen the editor is below the file and hides nothing, so the button leads to it.
  const isBelow = getComputedStyle($("bench")).flexDirection === "column";
  showPanel("Schema", isBelow || !!$("schemaPanel").hidden);
  if (isBelow) $("schemaPanel").scrollIntoView();
};
$("bench").inert = true;
const started = start();

addEventListener("dragover", (event) => event.preventDefault());
// In the capturing phase, or the editor would insert a file that is dropped on it.
addEventListener("drop", async (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.length) return;
  event.preventDefault();
  event.stopPropagation();
  switchTo("File");
  await (await started).files.open(files);
}, true);

// A record's page that opened this one hands over its file.
addEventListener("message", async (/** @type {MessageEvent<{ file: File, index: number }>} */ { source, origin, data }) => {
  if (source !== opener || origin !== location.origin) return;
  const { files } = await started;
  await files.open([data.file]);
  await files.pick(data.index);
});
opener?.postMessage("ready", location.origin);
