// Which node each byte of a file belongs to.
/** @import { TreeNode } from "./tree.js" */

// What owns a byte that no node does.
export const PADDING = -1, UNCOVERED = -2;

/** A file as runs of bytes that have one owner, so that the work follows the number of nodes and not of bytes. */
export class Owners {
  /**
   * @param {TreeNode[]} nodes Where they overlap, the first has the bytes.
   * @param {number[][]} gaps The start and the end of each stretch that no node has.
   * @param {Uint8Array} bytes
   */
  constructor(nodes, gaps, bytes) {
    const owning = nodes.filter((node) => node.own);
    const edges = [0, bytes.length];
    for (const { offset, size } of owning) edges.push(offset, offset + size);
    /** Where each run starts, and last where the file ends. */
    this.starts = Uint32Array.from(edges).sort().filter((edge, index, all) => edge !== all[index - 1]);
    /** The index of each run's node. */
    this.owners = new Int32Array(this.starts.length - 1).fill(PADDING);
    for (const { index, offset, size } of owning.reverse()) this.owners.fill(index, this.runAt(offset), this.runAt(offset + size));
    for (const [start, end] of gaps) if (bytes.subarray(start, end).some(Boolean)) this.owners[this.runAt(start)] = UNCOVERED;
  }

  /** @param {number} at A byte's offset. */
  runAt(at) {
    let low = -1, high = this.starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] <= at) low = middle;
      else high = middle;
    }
    return low;
  }

  /** @param {number} at A byte's offset. */
  of(at) {
    return this.owners[this.runAt(at)];
  }
}
