// Choosing, editing, checking and downloading schemas.
import { $, element } from "../../hex-view/assets/dom.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";
import { coalesced, downloadZip, onPicked, say, select } from "./ui.js";
/** @import { JsonSchema } from "./completion.js" */
/** @import { Drafts } from "./drafts.js" */
/** @import { Checked } from "./protocol.js" */

const MANIFEST = "format.yaml";

/** @param {string} name */
const emptySchema = (name) => `layoutc: 1
name: ${name}
root: header
byte_order: little

# Add a row for each field that you work out. Once the magic is known, give it \`value: "…", required: true\`.
records:
  header:
    size: 16
    partial: true
    fields:
      - { offset: 0x00, size: 4, type: char, field: magic, confidence: inferred }
`;

export class SchemaPanel {
  /**
   * @param {Engine} engine
   * @param {Drafts} drafts
   * @param {JsonSchema} jsonSchema
   * @param {() => Promise<void>} onChanged Called when another schema is chosen, or an edit passes the checker.
   */
  constructor(engine, drafts, jsonSchema, onChanged) {
    this.engine = engine;
    this.drafts = drafts;
    this.onChanged = onChanged;
    this.folder = "";
    this.file = MANIFEST;
    /** @type {Map<string, Checked>} */
    this.checked = new Map();
    /** @type {Set<string>} The folders that have changed since they were checked. */
    this.stale = new Set(drafts.folders);
    this.checkStale = coalesced(() => this.check());
    this.editor = new Editor($("editor"), jsonSchema, (text) => {
      drafts.save(this.folder, this.file, text);
      this.changed(this.folder);
    });

    select("schema").onchange = () => {
      this.open(select("schema").value);
      onChanged();
    };
    select("schemaFile").onchange = () => this.open(this.folder, select("schemaFile").value);
    $("newSchema").onclick = () => this.add("my-format", (name) => ({ [MANIFEST]: emptySchema(name) }));
    onPicked("pickImport", (files) => this.import(files));
    $("saveSchema").onclick = () => this.download();
    $("discard").onclick = () => {
      const { folder } = this;
      if (!confirm(`Your work on ${folder} will be lost.`)) return;
      drafts.discard(folder);
      this.open(folder);
      this.changed(folder);
    };
    // Another tab has edited a schema. Without this, the next key here would undo that.
    addEventListener("storage", ({ key, newValue }) => {
      const folder = drafts.adopt(key ?? "", newValue);
      if (!folder) return;
      if (folder === this.folder) this.open(folder, this.file);
      this.changed(folder);
    });
    const last = history.state?.schema;
    this.open(last?.folder ?? drafts.folders.findLast((folder) => drafts.editedFiles(folder).length), last?.file);
  }

  /** Whether the schema in the editor is the user's own, and none of the site's. */
  get isOwn() { return !this.drafts.bundled.has(this.folder); }

  /**
   * @param {string | undefined} folder
   * @param {string} file
   */
  open(folder, file = MANIFEST) {
    const { folders } = this.drafts;
    this.folder = folder !== undefined && folders.includes(folder) ? folder : folders[0];
    const { files } = this.drafts.schema(this.folder);
    this.file = file in files ? file : MANIFEST;
    history.replaceState({ schema: { folder: this.folder, file: this.file } }, "");
    select("schemaFile").replaceChildren(...Object.keys(files).map((name) => new Option(name, name, false, name === this.file)));
    this.editor.open(this.file, files[this.file]);
    const outdated = this.drafts.outdated(this.folder);
    $("outdated").hidden = !outdated.length;
    $("outdated").textContent = `The site has a newer ${outdated.join(" and ")} than the one that you edited. Download your edits, and then discard them to see it.`;
    this.draw();
  }

  /**
   * Starts a schema of the user's own.
   * @param {string} wanted Its folder, which gets a number if it is taken.
   * @param {(folder: string) => Record<string, string>} filesFor
   */
  add(wanted, filesFor) {
    let folder = wanted;
    for (let number = 2; this.drafts.folders.includes(folder); number++) folder = `${wanted}-${number}`;
    for (const [file, text] of Object.entries(filesFor(folder))) this.drafts.save(folder, file, text);
    say("");
    this.open(folder);
    this.changed(folder);
  }

  /** @param {File[]} files A page of Markdown tables, or a .ksy file with those that it imports. */
  async import(files) {
    const texts = Object.fromEntries(await Promise.all(files.map(async (file) => [file.name, await file.text()])));
    const importer = new Engine(location.href, "importer");
    /** @type {{ answer: { name: string, files: Record<string, string>, notes: string[] } }} */
    const { answer } = await importer.call({ do: "import", texts }).finally(() => importer.stop("The import has ended."));
    // A second import of one file gets another folder, and two formats may not have the same name.
    this.add(answer.name, (name) => ({ ...answer.files, [MANIFEST]: answer.files[MANIFEST].replace(/^name: .*$/m, `name: ${name}`) }));
    say(answer.notes.join("\n"));
  }

  /** @param {string} folder */
  changed(folder) {
    this.stale.add(folder);
    this.checkStale();
  }

  async check() {
    const schemas = [...this.stale].map((folder) => this.drafts.schema(folder));
    this.stale.clear();
    /** @type {{ answer: Record<string, Checked> }} */
    const { answer } = await this.engine.call({ do: "check", schemas });
    for (const [folder, checked] of Object.entries(answer)) this.checked.set(folder, checked);
    // The worker reads the file again while this panel is drawn.
    const shown = Object.values(answer).some(({ problems }) => !problems.length) && this.onChanged();
    this.draw();
    await shown;
  }

  draw() {
    select("schema").replaceChildren(...this.drafts.folders.map((folder) => {
      const isEdited = this.drafts.bundled.has(folder) && this.drafts.editedFiles(folder).length;
      const note = this.checked.get(folder)?.problems.length ? " (has errors)" : isEdited ? " (edited)" : "";
      return new Option(folder + note, folder, false, folder === this.folder);
    }));
    $("discard").textContent = this.isOwn ? "Delete" : "Discard edits";
    $("discard").hidden = !this.drafts.editedFiles(this.folder).length;
    const problems = this.checked.get(this.folder)?.problems ?? [];
    this.editor.mark(problems.filter(({ file }) => file === this.file));
    $("problems").replaceChildren(...problems.map((problem) => {
      const onclick = () => {
        if (problem.file !== this.file) this.open(this.folder, problem.file);
        this.editor.goTo(problem);
      };
      const item = element("li", "");
      item.append(element("button", "", `${problem.file}:${problem.line}: ${problem.message}; ${problem.help}`, { onclick }));
      return item;
    }));
  }

  download() {
    const { folder, files } = this.drafts.schema(this.folder);
    const entries = Object.entries(files).map(([name, text]) => [`${folder}/${name}`, new TextEncoder().encode(text)]);
    downloadZip(folder, Object.fromEntries(entries));
    say(this.checked.get(folder)?.problems.length ? "The schema is downloaded with its errors." : "");
  }
}
