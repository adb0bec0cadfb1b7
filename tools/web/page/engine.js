/** @import { Failed, Reply, Request, Source } from "./protocol.js" */

/** @param {File} file */
export const pathOf = (file) => file.webkitRelativePath || file.name;

/**
 * @param {File} file
 * @returns {Source}
 */
export const sourceOf = (file) => ({ name: pathOf(file), size: file.size, content: file });

/** A worker with the WebAssembly in it. Its answers come in the order of the calls. */
export class Engine {
  /**
   * @param {URL | string} folder Where the workbench's files are.
   * @param {"layoutc" | "importer"} program
   */
  constructor(folder, program = "layoutc") {
    /** @type {Map<number, { resolve: (reply: Reply) => void, reject: (error: Error) => void }>} */
    this.waiting = new Map();
    this.calls = 0;
    /** @type {Error | undefined} */
    this.ended = undefined;
    this.worker = new Worker(new URL("worker.js", folder), { name: program });
    this.worker.onerror = () => this.stop("The workbench's worker could not be started.");
    this.worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
      const waiting = this.waiting.get(data.id);
      this.waiting.delete(data.id);
      if (data.error === undefined) waiting?.resolve(data);
      else waiting?.reject(new Error(data.error));
    };
  }

  /**
   * @template Answer
   * @param {Request} request
   * @param {Source[]} files Content that is in memory moves to the worker.
   * @param {Failed} failed What an earlier run of the same request gave as `failed`.
   * @returns {Promise<{ answer: Answer, bytes: Uint8Array<ArrayBuffer>, failed?: Failed }>}
   */
  async call(request, files = [], failed = {}) {
    if (this.ended) throw this.ended;
    const id = this.calls++;
    const buffers = new Set(files.flatMap(({ content }) => content instanceof Uint8Array ? content.buffer : []));
    this.worker.postMessage({ id, request, files, failed }, [...buffers]);
    /** @type {Reply} */
    const reply = await new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    return { answer: JSON.parse(new TextDecoder().decode(reply.json)), bytes: reply.bytes ?? new Uint8Array(), failed: reply.failed };
  }

  /** @param {string} why The error of every call that has no answer yet. */
  stop(why) {
    this.worker.terminate();
    this.ended = new Error(why);
    for (const { reject } of this.waiting.values()) reject(this.ended);
    this.waiting.clear();
  }
}

/** @typedef {{ folder: string, files: Record<string, string>, pages: Record<string, string> }} Bundled `pages` has each record's URL from the top of the site. */

/**
 * The schemas of the site.
 * @param {URL | string} folder
 * @returns {Promise<Bundled[]>}
 */
export async function loadBundled(folder) {
  if (location.protocol === "file:") throw new Error("Browsers run the workbench only from a web server. Try `layoutc serve`.");
  const response = await fetch(new URL("schemas.json", folder));
  if (!response.ok) throw new Error(`The site's schemas could not be loaded (${response.status}).`);
  return response.json();
}
