// Filters, and the ties between a figure and its table.
{
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  // Elements that share a word of `data-tie` with the one under the pointer or the focus light up.
  const light = ({ target }) => {
    const [key] = target.closest?.("[data-tie]")?.dataset.tie.split(" ") ?? [];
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
      cells[cells.indexOf(event.target) + step]?.focus();
    });
  }

  const side = document.querySelector(".side");
  const current = side.querySelector("[aria-current]");
  if (current?.offsetTop > side.clientHeight - 60) side.scrollTop = current.offsetTop - side.clientHeight / 2;

  const filters = document.querySelector(".filters");
  if (filters) {
    const storage = remembered("sessionStorage");
    const key = `filters.${filters.dataset.format}`;
    const buttons = all("[data-pick]", filters);
    const select = filters.querySelector("select");
    const clear = document.getElementById("uiClear");
    let { game, levels } = JSON.parse(storage.get(key)) ?? { game: "", levels: [] };
    if (!all("option", filters).some((option) => option.value === game)) game = "";

    const passes = ({ dataset }) => {
      const games = new Map(dataset.games.split(" ").map((pair) => pair.split(":")));
      const level = game ? games.get(game) : dataset.level;
      return level && (!levels.length || levels.includes(level));
    };
    const apply = () => {
      const rated = all("[data-level]");
      let left = 0;
      for (const element of rated) {
        const out = !passes(element);
        left += out && !element.matches(".cell");
        // Grids and paragraphs keep their shape, and the row that a link leads to stays in sight.
        const fades = element.matches(".cell, .said, :target");
        element.classList.toggle("faded", out && element.matches(".cell, .said"));
        element.hidden = out && !fades;
      }
      for (const element of all("[data-game]")) element.hidden = Boolean(game) && element.dataset.game !== game;
      for (const button of buttons) button.ariaPressed = levels.includes(button.dataset.pick);
      if (select) select.value = game;
      clear.hidden = !game && !levels.length;
      document.getElementById("uiFiltered").textContent = clear.hidden ? "" : `${left} filtered out`;
      storage.set(key, JSON.stringify({ game, levels }));
    };

    for (const button of buttons) {
      const level = button.dataset.pick;
      button.disabled = false;
      button.onclick = () => {
        levels = levels.includes(level) ? levels.filter((other) => other !== level) : [...levels, level];
        apply();
      };
    }
    select?.addEventListener("change", () => { game = select.value; apply(); });
    clear.onclick = () => { game = ""; levels = []; apply(); };
    addEventListener("hashchange", () => { apply(); document.querySelector(":target")?.scrollIntoView(); });
    addEventListener("load", apply);
    apply();
  }
}
