import { element } from "./dom.js";

/** The height of a row, and of the tallest element that every browser can scroll, in pixels. */
const ROW = 22, TALLEST = 8e6;

/** A list that draws only the rows in sight. Its scroll bar is scaled where the rows are too many for a browser. */
export class Pane {
  /**
   * @param {HTMLElement} node
   * @param {(row: number) => HTMLElement} draw
   */
  constructor(node, draw) {
    this.node = node;
    this.draw = draw;
    this.count = 0;
    /** The first row in sight. The wheel can leave it between two rows. */
    this.position = 0;
    /** How far the scroll bar moves for one row. */
    this.step = ROW;
    /** Where this class last put the scroll bar, which is less exact than `position`. */
    this.placed = 0;
    this.space = element("div", "");
    this.window = element("div", "window");
    node.append(this.space);
    this.space.append(this.window);
    node.onscroll = () => {
      if (node.scrollTop === this.placed) return;
      this.placed = node.scrollTop;
      this.position = node.scrollTop / this.step;
      this.paint();
    };
    node.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    new ResizeObserver(() => this.resize(this.count)).observe(node);
  }

  get top() { return Math.round(this.position); }

  get rows() { return Math.max(1, Math.floor(this.node.clientHeight / ROW)); }

  /**
   * With a scaled scroll bar, the browser's own scrolling would skip rows.
   * @param {WheelEvent} event
   */
  onWheel(event) {
    if (this.step === ROW || event.ctrlKey || event.shiftKey || !event.deltaY) return;
    event.preventDefault();
    const rowsPerUnit = [1 / ROW, 1, this.rows][event.deltaMode];
    this.scrollTo(this.position + event.deltaY * rowsPerUnit);
  }

  /** @param {number} count */
  resize(count) {
    const hidden = Math.max(0, count - this.rows);
    this.count = count;
    this.step = Math.min(ROW, TALLEST / hidden);
    this.window.style.height = `${this.node.clientHeight}px`;
    this.space.style.height = `${this.node.clientHeight + hidden * this.step}px`;
    this.scrollTo(this.position);
  }

  /** @param {number} row */
  scrollTo(row) {
    this.position = Math.max(0, Math.min(row, this.count - this.rows));
    this.node.scrollTop = this.position * this.step;
    this.placed = this.node.scrollTop;
    this.paint();
  }

  paint() {
    const shown = Math.min(this.rows + 1, this.count - this.top);
    this.window.replaceChildren(...Array.from({ length: shown }, (_, row) => this.draw(this.top + row)));
  }

  /** @param {number} row */
  reveal(row) {
    if (row >= this.top && row < this.top + this.rows) return this.paint();
    const rowsAbove = row === this.top - 1 ? 0 : row === this.top + this.rows ? this.rows - 1 : this.rows >> 2;
    this.scrollTo(row - rowsAbove);
  }
}
