// Opening a file, showing it, and changing its values.
import { $ } from "../../hex-view/assets/dom.js";
import { showMenu } from "../../hex-view/assets/menu.js";
import { showFile, watchSelection } from "../../hex-view/assets/view.js";
import { sourceOf } from "./engine.js";
import { download, downloadZip, input, onPicked, say } from "./ui.js";
/** @import { Listed, Reading, TreeNode } from "../../hex-view/assets/tree.js" */
/** @import { Engine } from "./engine.js" */
/** @import { SchemaPanel } from "./schema-panel.js" */

/** How long after an edit of a schema the file's members are listed again, which takes longer than recolouring one. */
const RELIST_DELAY_MS = 700;

/**
 * Shows a word until some work is done, and takes no other value meanwhile. Compressing a large file can take a minute.
 * @template Result
 * @param {string} word
 * @param {Promise<Result>} work
 */
function whileBusy(word, work) {
  /** @param {string} text */
  const show = (text) => {
    $("busy").textContent = text;
    input("value").readOnly = !!text;
  };
  show(word);
  return work.finally(() => show(""));
}

export class FilePanel {
  /**
   * @param {Engine} engine
   * @param {SchemaPanel} schemas
   */
  constructor(engine, schemas) {
    this.engine = engine;
    this.schemas = schemas;
    /** @type {File[]} The open file and then any companion, with the values that were changed. The worker has copies. */
    this.files = [];
    this.isUnsaved = false;
    /** @type {Listed[]} */
    this.listed = [];
    this.index = 0;
    /** The folder of the schema that the shown file was read with. */
    this.readWith = "";
    /** @type {string | undefined} */
    this.selectedPath = undefined;
    this.relisting = 0;
    /** Whether the last attempt to show the file failed, so that its message is on the page. */
    this.hasFailed = false;

    onPicked("pickFile", (files) => this.open(files));
    watchSelection((thing) => this.showSelected(thing?.level ? thing : undefined));
    $("edit").onsubmit = (event) => {
      event.preventDefault();
      if (!input("value").readOnly) whileBusy("Writing…", this.setValue());
    };
    $("saveFile").onclick = async () => {
      const [file, companion] = this.files;
      const entry = async (/** @type {File} */ part) => [part.name, new Uint8Array(await part.arrayBuffer())];
      if (companion) downloadZip(file.name, Object.fromEntries(await Promise.all(this.files.map(entry))));
      else download(file.name, file);
      this.isUnsaved = false;
    };
    addEventListener("beforeunload", (event) => this.isUnsaved && event.preventDefault());
  }

  /** @param {File[]} files One file, or an index and its companion. */
  async open(files) {
    if (this.isUnsaved && !confirm("The values that you changed are not downloaded, and will be lost.")) return;
    say("");
    const companion = await whileBusy("Reading…", this.list(files));
    const [file] = this.files;
    this.isUnsaved = false;
    $("saveFile").hidden = true;
    // An envelope is of less interest than what it holds.
    const isEnvelope = (/** @type {number} */ index) => !this.listed[index].error && this.listed[index + 1]?.name === file.name && this.listed[index + 1].format;
    await this.pick(this.listed.findIndex((_, index) => !isEnvelope(index)));
    if (companion && this.files.length < 2) say(`${file.name} lists files that are in ${companion}. Open the two together to see them.`);
    else if (files.length > this.files.length) say(`Only ${file.name} is open. A census takes many files.`);
  }

  /**
   * Lists what a file holds, and gives the name of its companion if it is an index.
   * @param {File[]} files
   */
  async list(files) {
    clearTimeout(this.relisting);
    /** @type {{ answer: { listed: Listed[], companion: string | null } }} */
    const { answer: { listed, companion } } = await this.engine.call({ do: "open" }, files.map(sourceOf));
    this.files = [listed[0].name, companion].flatMap((name) => files.find((file) => file.name === name) ?? []);
    this.listed = listed;
    if (this.index >= listed.length) this.index = 0;
    return companion;
  }

  /** @param {number} index */
  async pick(index) {
    this.index = index;
    const [folder] = [...this.schemas.checked].find(([, { format }]) => format && format === this.listed[index].format) ?? [];
    if (folder && folder !== this.schemas.folder && !this.schemas.isOwn) this.schemas.open(folder);
    this.drawMenu();
    const { format, error } = this.listed[index];
    const isTried = !format && !error && !this.schemas.isOwn;
    say(isTried ? `No schema describes this file, so it is read with ${this.schemas.folder}. Press New to start one for it.` : "");
    await this.show(false);
  }

  drawMenu() {
    showMenu(this.listed, this.index, (index) => this.pick(index));
  }

  /** The file that is shown, and the schema that reads it if that one fits. */
  get target() { return { index: this.index, folder: this.schemas.folder }; }

  /** @param {boolean} keepPlace */
  async show(keepPlace) {
    const listed = this.listed[this.index];
    this.hasFailed = true;
    /** @type {{ answer: { folder: string, format: string | null, reading: Reading }, bytes: Uint8Array }} */
    const { answer, bytes } = await this.engine.call({ do: "show", target: this.target });
    this.hasFailed = false;
    this.readWith = answer.folder;
    $("welcome").hidden = true;
    $("view").hidden = false;
    showFile({ ...listed, format: answer.format }, answer.reading, bytes, keepPlace);
  }

  async onSchemaChanged() {
    if (!this.files.length) return;
    if (this.hasFailed) say("");
    await this.show(true);
    clearTimeout(this.relisting);
    this.relisting = setTimeout(async () => {
      const before = JSON.stringify(this.listed);
      await this.list(this.files);
      if (JSON.stringify(this.listed) === before) return;
      this.drawMenu();
      await this.show(true);
    }, RELIST_DELAY_MS);
  }

  /** @param {Partial<TreeNode>} [node] A field or a link. */
  async showSelected(node) {
    const record = node?.parent?.record ?? "";
    const page = this.schemas.drafts.bundled.get(this.readWith)?.pages[record];
    Object.assign($("row"), { hidden: !page, href: `../${page}#field:${record}.${node?.name}`, textContent: `${record}.${node?.name} on the site` });
    $("edit").hidden = true;
    const path = this.selectedPath = node?.path;
    if (path === undefined) return;
    /** @type {{ answer: string | null }} */
    const { answer } = await this.engine.call({ do: "get", target: this.target, path });
    if (path !== this.selectedPath || answer === null) return;
    input("value").value = answer;
    $("edit").hidden = false;
  }

  async setValue() {
    clearTimeout(this.relisting);
    /** @type {{ answer: { parts: { name: string, size: number }[], notices: string[] }, bytes: Uint8Array<ArrayBuffer> }} */
    const { answer: { parts, notices }, bytes } = await this.engine.call({ do: "set", target: this.target, path: this.selectedPath, value: input("value").value }, this.files.map(sourceOf));
    let end = 0;
    const written = parts.map(({ name, size }) => new File([bytes.subarray(end, (end += size))], name));
    await this.list([...written, ...this.files.slice(written.length)]);
    this.isUnsaved = true;
    $("saveFile").hidden = false;
    say(notices.join("; "));
    await this.show(true);
  }
}
