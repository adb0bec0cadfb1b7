// What a query in the search box means.
/** @import { TreeNode } from "./tree.js" */

/**
 * The offset that a query spells: with `0x`, or as the eight digits that the panes print.
 * @param {string} query
 */
export function offsetIn(query) {
  return /^(0x[0-9a-f]+|[0-9a-f]{8})$/i.test(query) ? parseInt(query, 16) : undefined;
}

/**
 * The nodes that a query finds, with those whose path ends in it first.
 * @param {TreeNode[]} nodes
 * @param {string} query
 */
export function findNodes(nodes, query) {
  const text = query.toLowerCase();
  const number = /^(0x[0-9a-f]+|-?\d+)$/.test(withoutCommas(text)) ? BigInt(withoutCommas(text)) : undefined;
  if (number !== undefined) {
    const whole = new RegExp(`(?<![\\w.-])${number}(?![\\w.])`);
    return nodes.filter((node) => whole.test(withoutCommas(node.value)));
  }
  // The YAML's `Data Offset` is the tree's `data_offset`.
  const name = text.replace(/[\s-]+/g, "_");
  /** @param {TreeNode} node */
  const hasPath = (node) => `.${node.path}`.toLowerCase().endsWith(`.${name}`);
  /** @param {TreeNode} node */
  const hasText = (node) => node.name.toLowerCase().includes(name) || node.value.toLowerCase().includes(text);
  return [...new Set([...nodes.filter(hasPath), ...nodes.filter(hasText)])];
}

/** @param {string} text */
const withoutCommas = (text) => text.replace(/(?<=\d),(?=\d{3})/g, "");
