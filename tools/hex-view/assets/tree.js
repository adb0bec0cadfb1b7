// What the crate's Rust writes about a file, and the tree that it describes.

/** @typedef {{ path: string, offset: number | null, level?: string, message: string }} Note A fault or a finding. */
/**
 * A record has no level, and anything else has no `record`. `own` is 1 if the node's bytes are not those of other nodes.
 * @typedef {[depth: number, name: string, offset: number, size: number, level: string, value: string, own: number,
 *   record: string]} Row
 */
/** @typedef {{ error: Note | null, findings: Note[], uncovered: number[][], rows: Row[] }} Reading */
/** @typedef {{ name: string, depth: number, format: string | null, error: string | null }} Listed A file in the menu. */
/**
 * @typedef {{ index: number, depth: number, name: string, offset: number, size: number, level: string, value: string,
 *   own: number, record: string, parent?: TreeNode, path: string, children: TreeNode[], open: boolean }} TreeNode
 */

/**
 * The nodes of some rows, in the same order: the root first, and each node before those below it.
 * @param {Row[]} rows
 */
export function buildTree(rows) {
  /** @type {TreeNode[]} */
  const ancestors = [];
  return rows.map(([depth, name, offset, size, level, value, own, record], index) => {
    const parent = ancestors[depth - 1];
    // A link to one record and that record have one path.
    const step = level || name.startsWith("[") ? name : "";
    const path = parent ? parent.path + (parent.path && level ? "." : "") + step : "";
    /** @type {TreeNode} */
    const node = { index, depth, name, offset, size, level, value, own, record, parent, path, children: [], open: !step };
    ancestors[depth] = node;
    parent?.children.push(node);
    return node;
  });
}
