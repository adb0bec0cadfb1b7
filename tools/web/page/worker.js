// Runs the WebAssembly. A panic there is a trap that spoils the instance, so this script then starts a new one and
// brings it to the state that the old one had.
import { XzReadableStream } from "xz-decompress";
/** @import { Call, Reply, Schema, Source } from "./protocol.js" */

/** How often one request starts again after a trap. */
const MOST_RESTARTS = 100;
/** Larger files are read in pieces, so that none is in memory twice. */
const PIECE = 32 << 20;

/** The worker is named for its program. */
const PROGRAM = `${self.name}.wasm.xz`;
const compiled = fetch(PROGRAM).then(async ({ ok, status, body }) => {
  if (!ok || !body) throw new Error(`${PROGRAM} could not be loaded (${status})`);
  return WebAssembly.compile(await new Response(new XzReadableStream(body)).arrayBuffer());
});

/** @typedef {{ memory: WebAssembly.Memory, call: (length: number) => void }} Exports */
/** @type {Exports | undefined} */
let instance;
/** @type {Map<string, Schema>} The schemas that the instance has, by their folders. */
const schemas = new Map();
/** @type {Call | undefined} The call that opened its file. */
let opening;
/** @type {{ call: Call, input: Uint8Array, reply: Reply, step?: number, panic?: string }} The call that is running. */
let running;
/** @type {Map<string, Source>} The files that the census reads out of turn, by their names. */
let shared = new Map();

/** @type {(address: number, length: number) => Uint8Array<ArrayBuffer>} */
const memoryAt = (address, length) => new Uint8Array(/** @type {Exports} */ (instance).memory.buffer, address >>> 0, length >>> 0);
/** @type {(address: number, length: number) => string} */
const textAt = (address, length) => new TextDecoder().decode(memoryAt(address, length));

/**
 * Fills `target` from the start of a file, and says whether it could.
 * @param {string} name
 * @param {Uint8Array} target
 */
function readInto(name, target) {
  const content = (running.call.files.findLast((file) => file.name === name) ?? shared.get(name))?.content;
  try {
    if (content instanceof Blob) {
      // Chromium gives a file that is gone the size 0, and only reading it tells.
      if (!content.size) new FileReaderSync().readAsArrayBuffer(content);
      for (let at = 0; at < target.length; at += PIECE) {
        target.set(new Uint8Array(new FileReaderSync().readAsArrayBuffer(content.slice(at, Math.min(at + PIECE, target.length)))), at);
      }
    } else if (content) {
      target.set(content.subarray(0, target.length));
    }
    return !!content;
  } catch {
    return false;
  }
}

/** @type {Record<string, (...numbers: number[]) => unknown>} What src/wasm.rs imports. */
const host = {
  request: (address, length) => memoryAt(address, length).set(running.input),
  // The page parses the JSON, which is quicker than being sent a copy of its objects.
  answer: (address, length) => (running.reply.json = memoryAt(address, length).slice()),
  refuse: (address, length) => (running.reply.error = textAt(address, length)),
  attach: (address, length) => (running.reply.bytes = memoryAt(address, length).slice()),
  panicked: (address, length) => (running.panic = textAt(address, length)),
  read_file: (name, nameLength, address, length) => readInto(textAt(name, nameLength), memoryAt(address, length)),
  step: (step) => (running.step = step),
};

/**
 * @param {Exports} exports
 * @param {Call} call
 */
function run(exports, call) {
  const { request: { do: name, ...job }, failed } = call;
  const files = call.files.map(({ name, size }) => ({ name, size }));
  running = { call, input: new TextEncoder().encode(JSON.stringify({ job: { [name]: job }, files, failed })), reply: { id: call.id, failed } };
  exports.call(running.input.length);
  return running.reply;
}

async function start() {
  instance = /** @type {Exports} */ ((await WebAssembly.instantiate(await compiled, { host })).exports);
  if (schemas.size) run(instance, { id: -1, request: { do: "check", schemas: [...schemas.values()] }, files: [], failed: {} });
  // If opening the file traps, it is forgotten, or no later start would get past it.
  const call = opening;
  opening = undefined;
  if (call) run(instance, call);
  opening = call;
  return instance;
}

/** @param {Call} call */
function remember(call) {
  const { request } = call;
  if (request.do === "check") for (const schema of /** @type {Schema[]} */ (request.schemas)) schemas.set(schema.folder, schema);
  if (request.do === "open") opening = call;
  if (request.do === "census") shared = new Map(call.files.map((file) => [file.name, file]));
}

/**
 * Runs a call. Where one of its steps traps, it runs again and takes that step as failed.
 * @param {Call} call
 * @returns {Promise<Reply>}
 */
async function serve(call) {
  const failed = { ...call.failed };
  for (let restarts = 0; ; restarts++) {
    const attempt = { ...call, failed };
    try {
      const reply = run(instance ?? (await start()), attempt);
      if (!reply.error) remember(attempt);
      return reply;
    } catch (error) {
      instance = undefined;
      const isOwn = running?.call === attempt;
      const why = (isOwn && running.panic) || `the reader stopped, which it does when memory runs out (${error})`;
      const step = isOwn ? running.step : undefined;
      if (step === undefined || step in failed || restarts === MOST_RESTARTS) return { id: call.id, error: running ? why : String(error) };
      failed[step] = why;
    }
  }
}

let queue = Promise.resolve();
onmessage = (/** @type {MessageEvent<Call>} */ { data }) => {
  queue = queue.then(async () => {
    const reply = await serve(data);
    postMessage(reply, [reply.json, reply.bytes].flatMap((part) => part?.buffer ?? []));
  });
};
