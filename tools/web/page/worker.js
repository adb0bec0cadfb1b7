// Runs the WebAssembly. A panic there is a trap that spoils the instance, so this script then starts a new one and
// brings it to the state that the old one had.
import { XzReadableStream } from "xz-decompress";
import { readInto } from "./reader.js";
/** @import { Call, Reply, Schema } from "./protocol.js" */

/** How often one request starts again after a trap. */
const MOST_RESTARTS = 100;
const PROGRESS_INTERVAL_MS = 100;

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
let lastProgress = 0;

/** @type {(address: number, length: number) => Uint8Array<ArrayBuffer>} */
const memoryAt = (address, length) => new Uint8Array(/** @type {Exports} */ (instance).memory.buffer, address >>> 0, length >>> 0);
/** @type {(address: number, length: number) => string} */
const textAt = (address, length) => new TextDecoder().decode(memoryAt(address, length));

/** @type {Record<string, (...numbers: number[]) => unknown>} What src/wasm.rs imports. */
const host = {
  request: (address, length) => memoryAt(address, length).set(running.input),
  // The page parses the JSON, which is quicker than being sent a copy of its objects.
  answer: (address, length) => (running.reply.json = memoryAt(address, length).slice()),
  refuse: (address, length) => (running.reply.error = textAt(address, length)),
  attach: (address, length) => (running.reply.bytes = memoryAt(address, length).slice()),
  panicked: (address, length) => (running.panic = textAt(address, length)),
  read_file(file, address, length) {
    try {
      readInto(running.call.files, file, memoryAt(address, length));
      return true;
    } catch {
      return false;
    }
  },
  step: (step) => (running.step = step),
  progress(progress) {
    if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
    lastProgress = performance.now();
    postMessage({ id: running.call.id, progress });
  },
};

/**
 * @param {Exports} exports
 * @param {Call} call
 */
function run(exports, call) {
  const { request: { do: name, ...job }, failed = {} } = call;
  const files = call.files.map((file) => ({ name: file.webkitRelativePath || file.name, size: file.size }));
  running = { call, input: new TextEncoder().encode(JSON.stringify({ job: { [name]: job }, files, failed })), reply: { id: call.id } };
  exports.call(running.input.length);
  return running.reply;
}

async function start() {
  instance = /** @type {Exports} */ ((await WebAssembly.instantiate(await compiled, { host })).exports);
  if (schemas.size) run(instance, { id: -1, request: { do: "check", schemas: [...schemas.values()] }, files: [] });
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
}

/**
 * Runs a call. Where one of its steps traps, it runs again and takes that step as failed.
 * @param {Call} call
 * @returns {Promise<Reply>}
 */
async function serve(call) {
  /** @type {Record<number, string>} */
  const failed = {};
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
