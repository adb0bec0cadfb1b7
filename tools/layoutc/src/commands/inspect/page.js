"use strict";
const ROW = 22, WIDTH = 16, TALLEST = 8e6, MOST_FINDINGS = 500;
const LEVELS = ["proven", "observed", "sourced", "inferred", "unknown"];
// What owns a byte that no node does.
const PADDING = -1, UNCOVERED = -2;

/** @typedef {{ path: string, offset: number | null, level?: string, message: string }} Note A fault or a finding. */
/** @typedef {[depth: number, name: string, offset: number, size: number, level: string, value: string, own: number]} Row */
/** @typedef {{ name: string, format: string, error: Note | null, findings: Note[], uncovered: number[][], nodes: Row[] }} Inspected */
/**
 * @typedef {{ index: number, depth: number, name: string, offset: number, size: number, level: string, value: string,
 *   own: number, parent?: TreeNode, path: string, children: TreeNode[], open?: boolean }} TreeNode
 */
/** @typedef {Partial<TreeNode> & { offset: number, size: number }} Thing A node, or a gap between nodes. */
/** @typedef {Element & { at?: number, node?: TreeNode }} Drawn An element that stands for a byte or for a node. */

/** @param {string} id */
const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(number: number, digits: number) => string} */
const hex = (number, digits) => number.toString(16).toUpperCase().padStart(digits, "0");
/** @param {number} count */
const bytesOf = (count) => `${count.toLocaleString("en")} byte${count === 1 ? "" : "s"}`;

/**
 * @param {string} tag
 * @param {string} className
 */
function element(tag, className, text = "", more = {}) {
  return Object.assign(document.createElement(tag), { className, textContent: text }, more);
}

/** A list that draws only the rows in sight. Its scroll bar is scaled where the rows are too many for a browser. */
class Pane {
  /**
   * @param {HTMLElement} node
   * @param {(row: number) => HTMLElement} draw
   */
  constructor(node, draw) {
    this.node = node;
    this.draw = draw;
    this.count = 0;
    this.top = 0;
    this.step = ROW;
    /** @type {number | undefined} */
    this.placed = undefined;
    this.space = element("div", "");
    this.window = element("div", "window");
    node.append(this.space);
    this.space.append(this.window);
    node.onscroll = () => {
      if (node.scrollTop !== this.placed) this.top = Math.round(node.scrollTop / this.step);
      this.placed = undefined;
      this.paint();
    };
    new ResizeObserver(() => this.resize(this.count)).observe(node);
  }

  get rows() { return Math.max(1, Math.floor(this.node.clientHeight / ROW)); }

  /** @param {number} count */
  resize(count) {
    const hidden = Math.max(0, count - this.rows);
    Object.assign(this, { count, top: Math.min(this.top, hidden), step: Math.min(ROW, TALLEST / hidden) });
    this.window.style.height = `${this.node.clientHeight}px`;
    this.space.style.height = `${this.node.clientHeight + hidden * this.step}px`;
    this.paint();
  }

  paint() {
    const shown = Math.min(this.rows + 1, this.count - this.top);
    this.window.replaceChildren(...Array.from({ length: shown }, (_, row) => this.draw(this.top + row)));
  }

  /** @param {number} row */
  reveal(row) {
    if (row < this.top || row >= this.top + this.rows) {
      const near = row === this.top - 1 ? 0 : row === this.top + this.rows ? this.rows - 1 : this.rows >> 2;
      this.top = Math.max(0, Math.min(row - near, this.count - this.rows));
      this.node.scrollTop = this.top * this.step;
      this.placed = this.node.scrollTop;
    }
    this.paint();
  }
}

/** @type {Inspected} */
let file;
/** @type {Uint8Array} */
let bytes;
/** @type {TreeNode[]} */
let nodes;
/** @type {Int32Array} */
let owners;
/** @type {TreeNode[]} */
let visible;
/** @type {Thing | undefined} The node or gap that is selected. */
let chosen;
/** @type {Thing | undefined} The node or gap under the pointer. */
let near;
let cursor = 0;

/** @type {(range: Thing | undefined, at: number | undefined) => boolean | undefined} */
const within = (range, at) => range && at !== undefined && at >= range.offset && at < range.offset + range.size;
/** @param {number} at */
const kindOf = (at) => owners[at] >= 0 ? nodes[owners[at]].level : owners[at] === PADDING ? "padding" : "uncovered";
const gapName = () => file.error ? "not read" : "uncovered";

const hexPane = new Pane($("hex"), (row) => {
  const line = element("div", "row"), letters = [];
  line.append(element("span", "quiet", hex(row * WIDTH, 8)));
  for (let at = row * WIDTH; at < (row + 1) * WIDTH; at++) {
    const byte = bytes[at], cell = element("b", "");
    line.append(cell);
    if (byte === undefined) continue;
    const letter = element("i", "", byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·", { at });
    letters.push(Object.assign(letter, { className: kindOf(at) }));
    Object.assign(cell, { at, textContent: hex(byte, 2), className: kindOf(at) });
    cell.classList.toggle("first", owners[at] !== owners[at - 1]);
    cell.classList.toggle("fault", at === file.error?.offset);
    for (const part of [cell, letter]) {
      part.classList.toggle("chosen", !!within(chosen, at));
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
  add(nodes[0]);
  treePane.resize(visible.length);
}

/**
 * The node that owns a byte, or the gap that it is in.
 * @param {number} at
 * @returns {Thing}
 */
function thingAt(at) {
  if (owners[at] >= 0) return nodes[owners[at]];
  const [offset, end] = /** @type {number[]} */ (file.uncovered.find(([start, end]) => at >= start && at < end));
  return { offset, size: end - offset, value: owners[at] === PADDING ? "zeros that nothing points to" : gapName() };
}

/** @param {Thing} [thing] */
function describe(thing) {
  const place = thing && `0x${hex(thing.offset, 1)}, ${bytesOf(thing.size)}`;
  const parts = thing ? [thing.path || thing.name, place, thing.level, thing.value] : ["Pick a byte or a field."];
  $("status").textContent = parts.filter(Boolean).join("  ·  ");
}

/** @param {Thing} thing */
function choose(thing, at = thing.offset) {
  [chosen, cursor] = [thing, at];
  for (let node = thing.parent; node; node = node.parent) node.open = true;
  listVisible();
  if (thing.children) treePane.reveal(visible.indexOf(/** @type {TreeNode} */ (thing)));
  hexPane.reveal(Math.floor(Math.min(at, bytes.length - 1) / WIDTH));
  describe(thing);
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

/** @param {Record<string, number>} shares */
function showLegend(shares) {
  $("legend").replaceChildren(...[...LEVELS, "padding", "uncovered"].filter((kind) => shares[kind]).map((kind) => {
    const next = () => {
      let at = chosen ? chosen.offset + chosen.size : 0;
      while (kindOf(at %= bytes.length) !== kind) at++;
      chooseByte(at);
    };
    const text = `${kind === "uncovered" ? gapName() : kind}: ${bytesOf(shares[kind])}`;
    const item = element("li", "");
    item.append(element("button", kind, text, { title: "Go to the next", onclick: next }));
    return item;
  }));
}

/** @param {Element} script */
function openFile(script) {
  file = JSON.parse(script.textContent);
  const binary = atob(script.nextElementSibling?.textContent ?? "");
  bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);

  /** @type {TreeNode[]} */
  const line = [];
  /** @type {Record<string, number>} */
  const shares = {};
  nodes = file.nodes.map(([depth, name, offset, size, level, value, own], index) => {
    const parent = line[depth - 1];
    // A link to one record and that record have one path.
    const step = level || name.startsWith("[") ? name : "";
    const path = parent ? parent.path + (parent.path && level ? "." : "") + step : "";
    /** @type {TreeNode} */
    const node = line[depth] = { index, depth, name, offset, size, level, value, own, parent, path, children: [] };
    node.open = !level && !step;
    parent?.children.push(node);
    return node;
  });
  owners = new Int32Array(bytes.length).fill(PADDING);
  for (const node of nodes.toReversed()) if (node.own) owners.fill(node.index, node.offset, node.offset + node.size);
  for (const [start, end] of file.uncovered) {
    if (bytes.subarray(start, end).some(Boolean)) owners.fill(UNCOVERED, start, end);
  }
  for (let start = 0, at = 1; at <= bytes.length; at++) {
    if (at < bytes.length && owners[at] === owners[start]) continue;
    shares[kindOf(start)] = (shares[kindOf(start)] ?? 0) + at - start;
    start = at;
  }

  document.title = `${file.name} · layoutc inspect`;
  $("name").textContent = file.name.split(/[\\/]/).pop() ?? "";
  $("about").textContent = `${file.format}, ${bytesOf(bytes.length)}`;
  showLegend(shares);
  $("error").hidden = !file.error;
  if (file.error) noteButton($("error"), file.error).prepend("Read up to a fault. ");
  const findings = $("findings"), count = file.findings.length;
  findings.hidden = !count;
  findings.children[0].textContent = `${count} finding${count === 1 ? "" : "s"}` +
    (count > MOST_FINDINGS ? `, of which these are the first ${MOST_FINDINGS}` : "");
  findings.children[1].replaceChildren(...file.findings.slice(0, MOST_FINDINGS).map((finding) => {
    const item = element("li", "");
    item.append(noteButton(element("button", ""), finding));
    return item;
  }));

  chosen = near = undefined;
  for (const pane of [hexPane, treePane]) pane.top = pane.node.scrollTop = 0;
  hexPane.resize(Math.ceil(bytes.length / WIDTH));
  listVisible();
  describe();
  if (typeof file.error?.offset === "number") chooseByte(file.error.offset);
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
    if (!(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  };
}

/** @param {number} rows */
const moveInTree = (rows) => choose(visible[Math.max(0, Math.min(visible.findIndex((node) => node === chosen) + rows, visible.length - 1))]);
/** @param {boolean} open */
const setOpen = (open) => chosen && choose(Object.assign(chosen, { open }));
onKeys(hexPane, {
  ArrowLeft: () => chooseByte((chosen?.offset ?? 0) - 1),
  ArrowRight: () => chooseByte(chosen ? chosen.offset + chosen.size : 0),
  ArrowUp: () => chooseByte(cursor - WIDTH),
  ArrowDown: () => chooseByte(cursor + WIDTH),
});
onKeys(treePane, {
  ArrowUp: () => moveInTree(-1),
  ArrowDown: () => moveInTree(1),
  ArrowRight: () => chosen?.children?.length && !chosen.open ? setOpen(true) : moveInTree(1),
  ArrowLeft: () => chosen?.children?.length && chosen.open ? setOpen(false) : choose(chosen?.parent ?? nodes[0]),
});

$("find").onsubmit = (event) => {
  event.preventDefault();
  const query = /** @type {HTMLInputElement} */ ($("query")).value.trim().toLowerCase(), from = (chosen?.index ?? -1) + 1;
  if (/^(0x[0-9a-f]+|\d+)$/.test(query)) return chooseByte(Number(query));
  /** @param {TreeNode} node */
  const matches = (node) => node.path.endsWith(query) || `${node.name} ${node.value}`.toLowerCase().includes(query);
  const found = nodes.slice(from).find(matches) ?? nodes.find(matches);
  if (found) choose(found);
  else $("status").textContent = "No field has that path or value.";
};

const scripts = [...document.querySelectorAll("script.file")];
// The name and the format come first in each file's data, so the rest is not parsed until it is opened.
const heads = scripts.map(({ textContent: json }) => JSON.parse(`${json.slice(0, json.indexOf(',"error":'))}}`));
$("files").append(...heads.map(({ name, format }) => new Option(`${format}: ${name.split(/[\\/]/).pop()}`)));
$("files").hidden = scripts.length < 2;
$("files").onchange = () => openFile(scripts[/** @type {HTMLSelectElement} */ ($("files")).selectedIndex]);
if (scripts.length) openFile(scripts[0]);
