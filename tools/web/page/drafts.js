// The schemas as the user has edited them. Local storage has an entry for each file that differs from the site's, so
// two tabs that edit different files keep both, and a file that was never edited follows the site.
/** @import { Bundled } from "./engine.js" */
/** @import { Schema } from "./protocol.js" */

/** The 1 is the version of what is stored. Several sites can share one origin, so each has its own entries. */
const PREFIX = `layoutc.workbench.1:${new URL(".", location.href).pathname}:`;

/** The same for a hash of the site's text from which each edit started. */
const BASE_PREFIX = PREFIX.replace("workbench", "workbench-base");

/** @param {string} text */
const hash = (text) => String([...text].reduce((sum, character) => (Math.imul(sum, 31) + character.charCodeAt(0)) | 0, 0));

export class Drafts {
  /**
   * @param {Bundled[]} bundled
   * @param {() => void} onRefused Called when the browser does not store an edit.
   */
  constructor(bundled, onRefused) {
    this.bundled = new Map(bundled.map((schema) => [schema.folder, schema]));
    this.onRefused = onRefused;
    /** @type {Map<string, string>} Each edited file's text, by `FOLDER/FILE`. */
    this.edited = new Map();
    try {
      for (const [key, text] of Object.entries(localStorage)) this.adopt(key, text);
    } catch {
      // A browser may deny storage. The first edit says so.
    }
  }

  /**
   * Takes in an entry of local storage, and gives the folder that it belongs to, if any.
   * @param {string} key
   * @param {string | null} text
   */
  adopt(key, text) {
    if (!key.startsWith(PREFIX)) return undefined;
    const path = key.slice(PREFIX.length);
    if (text === null) this.edited.delete(path);
    else this.edited.set(path, text);
    return path.split("/")[0];
  }

  get folders() {
    return [...new Set([...this.bundled.keys(), ...[...this.edited.keys()].map((path) => path.split("/")[0])])];
  }

  /** @param {string} folder */
  editedFiles(folder) {
    return [...this.edited].filter(([path]) => path.startsWith(`${folder}/`)).map(([path, text]) => [path.slice(folder.length + 1), text]);
  }

  /**
   * @param {string} folder
   * @returns {Schema}
   */
  schema(folder) {
    return { folder, files: { ...this.bundled.get(folder)?.files, ...Object.fromEntries(this.editedFiles(folder)) } };
  }

  /**
   * @param {string} folder
   * @param {string} file
   * @param {string | null} text With null, the file is the site's again.
   */
  save(folder, file, text) {
    const key = `${PREFIX}${folder}/${file}`;
    const base = this.bundled.get(folder)?.files[file];
    const edit = text === base ? null : text;
    const isFirstEdit = !this.edited.has(`${folder}/${file}`);
    this.adopt(key, edit);
    try {
      if (edit === null) localStorage.removeItem(key);
      else localStorage.setItem(key, edit);
      if (isFirstEdit && base !== undefined) localStorage.setItem(`${BASE_PREFIX}${folder}/${file}`, hash(base));
    } catch {
      this.onRefused();
    }
  }

  /**
   * The edited files of a schema that the site has changed since their edits began.
   * @param {string} folder
   */
  outdated(folder) {
    const files = this.bundled.get(folder)?.files ?? {};
    const hasChanged = (/** @type {string} */ file) => ![null, hash(files[file])].includes(localStorage.getItem(`${BASE_PREFIX}${folder}/${file}`));
    try {
      return this.editedFiles(folder).map(([file]) => file).filter((file) => file in files && hasChanged(file));
    } catch {
      // Where the browser denies storage, no edit is older than the page.
      return [];
    }
  }

  /** @param {string} folder */
  discard(folder) {
    for (const [file] of this.editedFiles(folder)) this.save(folder, file, null);
  }
}
