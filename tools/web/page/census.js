// Gives the files of a census to its worker. The page reads them, so that the worker seldom has to wait for one.
import { pathOf, sourceOf } from "./engine.js";
/** @import { Engine } from "./engine.js" */
/** @import { Failed, Request } from "./protocol.js" */

/** Each read is a round trip to another process, so files are read in batches of up to this many files and bytes. */
const BATCH_FILES = 64, BATCH_BYTES = 4 << 20;
/** How many batches are on their way to the worker at once. */
const IN_FLIGHT = 3;
/** How often a census starts again after a trap. */
const MOST_RESTARTS = 100;

/** @param {File} file */
export const isManifest = (file) => file.name === "corpus.yaml";

/**
 * Asking for a file's size is a round trip too, so each batch is made only when it is wanted.
 * @param {File[]} files
 */
function* batchesOf(files) {
  let batch = { files: /** @type {File[]} */ ([]), size: 0 };
  for (const file of files) {
    if (batch.files.length === BATCH_FILES || (batch.files.length && batch.size + file.size > BATCH_BYTES)) {
      yield batch;
      batch = { files: [], size: 0 };
    }
    batch.files.push(file);
    batch.size += file.size;
  }
  if (batch.files.length) yield batch;
}

/**
 * Reads the files of a batch into memory. Three kinds are left for the worker to read:
 * - a file larger than a batch, because the first bytes are enough if its format is unknown;
 * - the files of a batch that fails, because the worker can tell which one is at fault;
 * - a file of size 0, because it may have been removed.
 * @param {{ files: File[], size: number }} batch
 */
async function read({ files, size }) {
  const buffer = size <= BATCH_BYTES && await new Blob(files).arrayBuffer().catch(() => undefined);
  if (!buffer || buffer.byteLength !== size) return files.map(sourceOf);
  let start = 0;
  return files.map((file) => {
    const content = file.size ? new Uint8Array(buffer, start, file.size) : file;
    start += file.size;
    return { ...sourceOf(file), content };
  });
}

/**
 * Counts the files. The result is false if a trap ended the census, which then has to start again.
 * @param {Engine} engine
 * @param {File[]} files
 * @param {Map<File, Failed | undefined>} trapped The steps that have trapped, by the first file of their batch. New traps are added.
 * @param {(done: number) => void} onProgress
 */
async function countAll(engine, files, trapped, onProgress) {
  const batches = batchesOf(files);
  let done = 0;
  const countInTurn = async () => {
    for (const batch of batches) {
      const { answer: isCounted, failed } = await engine.call({ do: "count" }, await read(batch), trapped.get(batch.files[0]));
      trapped.set(batch.files[0], failed);
      if (!isCounted) return false;
      onProgress(done += batch.files.length);
    }
    return true;
  };
  return (await Promise.all(Array.from({ length: IN_FLIGHT }, countInTurn))).every(Boolean);
}

/**
 * Takes a census, and gives the answer to `report`.
 * @template Summary
 * @param {Engine} engine
 * @param {Request} order
 * @param {File[]} picked
 * @param {string[]} companionEndings
 * @param {(done: number) => void} onProgress
 * @returns {Promise<{ answer: Summary, bytes: Uint8Array<ArrayBuffer> }>}
 */
export async function takeCensus(engine, order, picked, companionEndings, onProgress) {
  // Sending a file's handle is slow, so the worker starts with only the manifests and the companion files.
  const isShared = (/** @type {File} */ file) => isManifest(file) || companionEndings.some((ending) => file.name.toLowerCase().endsWith(ending));
  const files = picked.filter((file) => !isManifest(file));
  const trapped = new Map();
  for (let restarts = 0; restarts <= MOST_RESTARTS; restarts++) {
    await engine.call({ ...order, paths: picked.map(pathOf) }, picked.filter(isShared).map(sourceOf));
    if (await countAll(engine, files, trapped, onProgress)) return engine.call({ do: "report" });
  }
  throw new Error(`More than ${MOST_RESTARTS} files or members stopped the reader. The layoutc command has no such limit.`);
}
