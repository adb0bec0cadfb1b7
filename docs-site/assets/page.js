// The ties between a figure and its table, the keys of the byte grids, and the menu.
/* global all, one */
{
  /**
   * Lights the elements that share a word of `data-tie` with the one under the pointer or the focus.
   * @param {Event} event
   */
  const light = ({ target }) => {
    const tied = target instanceof Element ? target.closest("[data-tie]") : null;
    const key = tied?.getAttribute("data-tie")?.split(" ")[0];
    for (const element of all(".lit")) element.classList.remove("lit");
    if (key) for (const element of all(`[data-tie~="${CSS.escape(key)}"]`)) element.classList.add("lit");
  };
  addEventListener("pointerover", light);
  addEventListener("focusin", light);

  // A grid is one stop of the tab key, and the arrows move within it.
  for (const grid of all(".grid")) {
    const cells = all(".cell", grid);
    cells.forEach((cell, index) => (cell.tabIndex = index ? -1 : 0));
    grid.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      cells[cells.findIndex((cell) => cell === event.target) + step]?.focus();
    });
  }

  const menu = one("#uiMenu");
  const [current] = all("[aria-current]", menu);
  if (current?.offsetTop > menu.clientHeight - 60) menu.scrollTop = current.offsetTop - menu.clientHeight / 2;
  // Otherwise Back would return to a page that is still covered by its menu.
  addEventListener("pagehide", () => menu.togglePopover(false));
}
