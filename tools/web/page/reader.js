// Reads files in the worker, which has to wait for each.

/** Each read is a round trip to another process, so files up to this size are read many at a time. */
const SMALL = 256 << 10, BATCH = 128;
/** Larger files are read in pieces, so that none is in memory twice. */
const PIECE = 32 << 20;

/** @type {Map<File, Uint8Array | undefined>} The small files that were read last. */
let batch = new Map();

/** @param {Blob} blob */
const bytesOf = (blob) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));

/** @param {File[]} files */
function readBatch(files) {
  try {
    const bytes = bytesOf(new Blob(files));
    let end = 0;
    return new Map(files.map((file) => [file, bytes.subarray(end, (end += file.size))]));
  } catch {
    // One of them cannot be read, which shows when each is read alone.
    return new Map(files.map((file) => [file, undefined]));
  }
}

/**
 * Fills `target` from the start of one of some files. It throws if that cannot be read.
 * @param {File[]} files They are best asked for in this order.
 * @param {number} index
 * @param {Uint8Array} target
 */
export function readInto(files, index, target) {
  const file = files[index];
  if (file.size <= SMALL && !batch.has(file)) batch = readBatch(files.slice(index, index + BATCH).filter(({ size }) => size <= SMALL));
  const known = batch.get(file);
  if (known) return target.set(known.subarray(0, target.length));
  for (let at = 0; at < target.length; at += PIECE) target.set(bytesOf(file.slice(at, Math.min(at + PIECE, target.length))), at);
}
