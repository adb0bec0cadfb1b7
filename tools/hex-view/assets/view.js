// The hex view: a file's bytes beside its tree. It draws into the elements of view.html.
import { $, counted, element, hex } from "./dom.js";
import { shortName } from "./menu.js";
import { Owners, PADDING } from "./owners.js";
import { Pane } from "./pane.js";
import { findNodes, offsetIn } from "./search.js";
import { buildTree } from "./tree.js";
/** @import { Listed, Note, Reading, TreeNode } from "./tree.js" */

const WIDTH = 16, MOST_FINDINGS = 500;
const LEVELS = ["proven", "observed", "sourced", "inferred", "unknown"];

/** @typedef {Partial<TreeNode> & { offset: number, size: number }} Thing A node, or a gap between nodes. */
/** @typedef {Element & { at?: number, node?: TreeNode }} Drawn An element that stands for a byte or for a node. */

/** @type {Reading} */
let file;
/** @type {Uint8Array} */
let bytes = new Uint8Array();
/** @type {TreeNode[]} */
let nodes = [];
/** @type {Owners} */
let owners;
/** @type {TreeNode[]} */
let visible = [];
/** @type {Thing | undefined} The node or gap that is selected. */
let chosen;
/** @type {Thing | undefined} The node or gap under the pointer. */
let near;
/** The byte that is picked. */
let cursor = 0;
/** The last search, and which of its matches is shown. */
let search = { query: "", shown: -1 };
/** @type {(thing: Thing | undefined) => void} */
let onChosen = () => {};

/** @param {typeof onChosen} listener Called with whatever is selected from now on. */
export function watchSelection(listener) {
  onChosen = listener;
}

/** @type {(range: Thing | undefined, at: number | undefined) => boolean | undefined} */
const within = (range, at) => range && at !== undefined && at >= range.offset && at < range.offset + range.size;
/** @param {number} owner */
const kindOf = (owner) => owner >= 0 ? nodes[owner].level : owner === PADDING ? "padding" : "uncovered";
const gapName = () => file.error ? "not read" : "uncovered";

const hexPane = new Pane($("hex"), (row) => {
  const line = element("div", "row"), letters = [];
  line.append(element("span", "quiet", hex(row * WIDTH, 8)));
  for (let at = row * WIDTH; at < (row + 1) * WIDTH; at++) {
    const byte = bytes[at], cell = element("b", "");
    line.append(cell);
    if (byte === undefined) continue;
    const owner = owners.of(at);
    const letter = element("i", "", byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·", { at });
    letters.push(Object.assign(letter, { className: kindOf(owner) }));
    Object.assign(cell, { at, textContent: hex(byte, 2), className: kindOf(owner) });
    cell.classList.toggle("first", owner !== owners.of(at - 1));
    cell.classList.toggle("fault", at === file.error?.offset);
    for (const part of [cell, letter]) {
      part.classList.toggle("chosen", !!within(chosen, at));
      part.classList.toggle("cursor", !!chosen && at === cursor);
      part.classList.toggle("near", !!within(near, at));
    }
  }
  line.append(...letters);
  return line;
});

/** @type {Pane} */
const treePane = new Pane($("tree"), (row) => {
  const node = visible[row];
  const line = element("div", "row", "", { node, id: `node${node.index}`, role: "treeitem", ariaLevel: node.depth + 1 });
  line.classList.toggle("chosen", node === chosen);
  line.classList.toggle("near", node === near);
  line.ariaSelected = String(node === chosen);
  if (node.children.length) line.ariaExpanded = String(!!node.open);
  const twist = element("span", "twist", node.children.length ? (node.open ? "▾" : "▸") : "", { ariaHidden: true });
  twist.style.marginLeft = `${node.depth * 2}ch`;
  line.append(
    element("span", "offset quiet", hex(node.offset, 8)), twist, element("span", "", node.name),
    element("span", "value", node.value), element("span", `level ${node.level}`, node.level),
  );
  if (node === chosen) $("tree").setAttribute("aria-activedescendant", line.id);
  else if (row === treePane.top) $("tree").removeAttribute("aria-activedescendant");
  return line;
});

function listVisible() {
  visible = [];
  /** @param {TreeNode} node */
  const add = (node) => {
    visible.push(node);
    if (node.open) node.children.forEach(add);
  };
  if (nodes.length) add(nodes[0]);
  treePane.resize(visible.length);
}

/**
 * The node that owns a byte, or the gap that it is in.
 * @param {number} at
 * @returns {Thing}
 */
function thingAt(at) {
  const run = owners.runAt(at), owner = owners.owners[run];
  if (owner >= 0) return nodes[owner];
  const [offset, end] = owners.starts.subarray(run, run + 2);
  return { offset, size: end - offset, value: owner === PADDING ? "zeros that nothing points to" : gapName() };
}

/** @param {Thing} [thing] */
function describe(thing) {
  const place = thing && `0x${hex(thing.offset, 1)}, ${counted(thing.size, "byte")}`;
  const byte = thing && thing === chosen && cursor !== thing.offset ? `byte 0x${hex(cursor, 1)}` : "";
  const parts = thing ? [thing.path || thing.name, place, byte, thing.level, thing.value] : ["Pick a byte or a field."];
  $("status").textContent = parts.filter(Boolean).join("  ·  ");
}

/** @param {Thing} thing */
function choose(thing, at = thing.offset) {
  chosen = thing;
  cursor = at;
  for (let node = thing.parent; node; node = node.parent) node.open = true;
  listVisible();
  if (thing.children) treePane.reveal(visible.indexOf(/** @type {TreeNode} */ (thing)));
  hexPane.reveal(Math.floor(Math.min(at, bytes.length - 1) / WIDTH));
  describe(thing);
  onChosen(thing);
}

/** @param {number} at */
function chooseByte(at) {
  at = Math.max(0, Math.min(at, bytes.length - 1));
  if (bytes.length) choose(thingAt(at), at);
}

/** @param {Thing} [thing] */
function point(thing) {
  if (thing === near || (thing && near && !thing.children && thing.offset === near.offset)) return;
  near = thing;
  // Only classes change, so that the row under the pointer stays the one that a click lands on.
  for (const cell of $("hex").querySelectorAll("b, i")) cell.classList.toggle("near", !!within(near, /** @type {Drawn} */ (cell).at));
  for (const line of treePane.window.children) line.classList.toggle("near", /** @type {Drawn} */ (line).node === near);
  describe(near ?? chosen);
}

/**
 * @param {HTMLElement} button
 * @param {Note} note
 */
function noteButton(button, { path, offset, level, message }) {
  const place = [path, offset === null ? "" : `at 0x${hex(offset, 1)}`].filter(Boolean).join(" ");
  button.textContent = `${place ? `${place}: ` : ""}${message}${level ? ` (${level} rule)` : ""}`;
  button.onclick = () => chooseByte(offset ?? 0);
  return button;
}

function showLegend() {
  /** @type {Record<string, number>} The number of bytes of each kind. */
  const shares = {};
  owners.owners.forEach((owner, run) => {
    shares[kindOf(owner)] = (shares[kindOf(owner)] ?? 0) + owners.starts[run + 1] - owners.starts[run];
  });
  $("legend").replaceChildren(...[...LEVELS, "padding", "uncovered"].filter((kind) => shares[kind]).map((kind) => {
    const next = () => {
      let run = owners.runAt(chosen ? chosen.offset + chosen.size : 0);
      while (kindOf(owners.owners[run %= owners.owners.length]) !== kind) run++;
      chooseByte(owners.starts[run]);
    };
    const text = `${kind === "uncovered" ? gapName() : kind}: ${counted(shares[kind], "byte")}`;
    const item = element("li", "");
    item.append(element("button", kind, text, { title: "Go to the next", onclick: next }));
    return item;
  }));
}

function showNotes() {
  $("error").hidden = !file.error;
  if (file.error) noteButton($("error"), file.error).prepend("⚠ ");
  const findings = $("findings"), count = file.findings.length;
  findings.hidden = !count;
  findings.children[0].textContent = `${count} finding${count === 1 ? "" : "s"}` +
    (count > MOST_FINDINGS ? `, of which these are the first ${MOST_FINDINGS}` : "");
  findings.children[1].replaceChildren(...file.findings.slice(0, MOST_FINDINGS).map((finding) => {
    const item = element("li", "");
    item.append(noteButton(element("button", ""), finding));
    return item;
  }));
}

/**
 * Shows a file.
 * @param {Listed} listed
 * @param {Reading} reading
 * @param {Uint8Array} content
 * @param {boolean} keepPlace It is a new reading of the file that is shown, so the reader stays where they are.
 */
export function showFile(listed, reading, content, keepPlace = false) {
  /** @param {Partial<TreeNode>} node */
  const key = (node) => `${node.depth} ${node.path}`;
  const opened = new Set(keepPlace ? visible.filter((node) => node.open).map(key) : []);
  const before = keepPlace ? chosen : undefined;
  file = reading;
  bytes = content;
  nodes = buildTree(file.rows);
  // Only what is in sight is looked up, since spelling out every path takes longer than the rest.
  for (const node of keepPlace ? nodes : []) node.open ||= !!node.parent?.open && opened.has(key(node));
  owners = new Owners(nodes, file.uncovered, bytes);
  showLegend();
  showNotes();
  $("name").textContent = shortName(listed);
  $("about").textContent = listed.format ? `${listed.format}, ${counted(bytes.length, "byte")}` : "";

  near = undefined;
  chosen = before && nodes.find((node) => node.path === before.path && node.depth === before.depth);
  if (before && !chosen && cursor < bytes.length) chosen = thingAt(cursor);
  search = { query: "", shown: -1 };
  if (!keepPlace) hexPane.position = treePane.position = 0;
  hexPane.resize(Math.ceil(bytes.length / WIDTH));
  listVisible();
  describe(chosen);
  onChosen(chosen);
  if (!keepPlace && typeof file.error?.offset === "number") chooseByte(file.error.offset);
}

/** @param {Event} event */
const byteOf = (event) => /** @type {Drawn} */ (event.target).at;
/** @param {Event} event */
const nodeOf = (event) => /** @type {Drawn | null} */ (/** @type {Element} */ (event.target).closest(".row"))?.node;
$("hex").onclick = (event) => {
  const at = byteOf(event);
  if (at !== undefined) chooseByte(at);
};
$("hex").onmousemove = (event) => {
  const at = byteOf(event);
  point(at === undefined ? undefined : thingAt(at));
};
$("tree").onmousemove = (event) => point(nodeOf(event));
$("hex").onmouseleave = $("tree").onmouseleave = () => point();
$("tree").onclick = (event) => {
  const node = nodeOf(event);
  if (!node) return;
  node.open = !(node.open && (node === chosen || /** @type {Element} */ (event.target).matches(".twist")));
  choose(node);
};

/**
 * @param {Pane} pane
 * @param {Record<string, () => void>} actions
 */
function onKeys(pane, actions) {
  pane.node.onkeydown = (event) => {
    if (!(event.key in actions) || event.altKey || !nodes.length) return;
    event.preventDefault();
    actions[event.key]();
  };
}

/** @param {number} rows */
const moveInTree = (rows) => choose(visible[Math.max(0, Math.min(visible.findIndex((node) => node === chosen) + rows, visible.length - 1))]);
/** @param {boolean} open */
const setOpen = (open) => chosen && choose(Object.assign(chosen, { open }));
/** @param {number} pages */
function turnBytes(pages) {
  const rows = pages * hexPane.rows;
  const isInSight = chosen && within({ offset: hexPane.top * WIDTH, size: hexPane.rows * WIDTH }, cursor);
  const from = isInSight ? cursor : hexPane.top * WIDTH;
  hexPane.scrollTo(hexPane.top + rows);
  chooseByte(from + rows * WIDTH);
}
onKeys(hexPane, {
  PageUp: () => turnBytes(-1),
  PageDown: () => turnBytes(1),
  " ": () => turnBytes(1),
  Home: () => chooseByte(0),
  End: () => chooseByte(bytes.length),
  ArrowLeft: () => chooseByte((chosen?.offset ?? 0) - 1),
  ArrowRight: () => chooseByte(chosen ? chosen.offset + chosen.size : 0),
  ArrowUp: () => chooseByte(cursor - WIDTH),
  ArrowDown: () => chooseByte(cursor + WIDTH),
});
onKeys(treePane, {
  PageUp: () => moveInTree(-treePane.rows),
  PageDown: () => moveInTree(treePane.rows),
  " ": () => moveInTree(treePane.rows),
  Home: () => moveInTree(-visible.length),
  End: () => moveInTree(visible.length),
  ArrowUp: () => moveInTree(-1),
  ArrowDown: () => moveInTree(1),
  ArrowRight: () => chosen?.children?.length && !chosen.open ? setOpen(true) : moveInTree(1),
  ArrowLeft: () => chosen?.children?.length && chosen.open ? setOpen(false) : choose(chosen?.parent ?? nodes[0]),
});

// Each Enter goes to the next match: first the offset, if the query is one, and then the nodes.
$("find").onsubmit = (event) => {
  event.preventDefault();
  const query = /** @type {HTMLInputElement} */ ($("query")).value.trim();
  if (!query) return;
  const offset = offsetIn(query);
  const matches = [...(offset !== undefined && offset < bytes.length ? [offset] : []), ...findNodes(nodes, query)];
  if (!matches.length) {
    const pastEnd = offset === undefined ? "" : ` As an offset it is past the end, 0x${hex(bytes.length, 1)}.`;
    $("status").textContent = `No field has that name or value.${pastEnd}`;
    return;
  }
  search = { query, shown: query === search.query ? (search.shown + 1) % matches.length : 0 };
  const match = matches[search.shown];
  if (typeof match === "number") chooseByte(match);
  else choose(match);
  if (matches.length > 1) $("status").prepend(`${search.shown + 1} of ${matches.length.toLocaleString("en")}  ·  `);
};
