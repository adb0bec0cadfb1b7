// The level buttons and the game menu, which hide rows and fade sentences.
/* global all, one, setting */
if (document.querySelector(".filters")) {
  /** @typedef {{ game: string, levels: string[] }} Filter An empty game, or no levels, lets everything pass. */

  const buttons = all("[data-pick]");
  const gameMenu = document.querySelector(".filters")?.querySelector("select");
  const games = [...(gameMenu?.options ?? [])];
  const rated = all("[data-level]");
  /** @type {Filter} */
  let filter = { game: "", levels: [] };

  /** @param {HTMLElement} element */
  const passes = ({ dataset }) => {
    const rating = dataset.games?.split(" ").map((pair) => pair.split(":")).find(([game]) => game === filter.game);
    const level = filter.game ? rating?.[1] : dataset.level;
    return level !== undefined && (!filter.levels.length || filter.levels.includes(level));
  };

  /** Says what the filter is, and what it does to this page. */
  const explain = () => {
    const levels = buttons.filter((button) => button.ariaPressed === "true").map((button) => button.textContent);
    const game = games.find(({ value }) => value && value === filter.game)?.text;
    const name = [levels.join(" or "), game].filter(Boolean).join(" in ");
    const items = rated.filter((element) => !element.matches(".cell") && !element.parentElement?.closest("[hidden]"));
    const hidden = items.filter((element) => element.hidden).length;
    const faded = items.filter((element) => element.matches(".faded")).length;
    const counts = [hidden && `${hidden} hidden`, faded && `${faded} faded`].filter(Boolean).join(", ");
    const effect = items.some(passes) ? counts || "everything here matches" : `nothing on this page matches (${counts})`;
    const isTargetKept = items.some((element) => element.matches(":target") && !passes(element));
    return `Showing only ${name}: ${effect}.${isTargetKept ? " The item that you followed a link to is shown anyway." : ""}`;
  };

  const apply = () => {
    for (const element of rated) {
      // Grids and paragraphs keep their shape, and the row that a link leads to stays in sight.
      const keepsShape = element.matches(".cell, .said");
      element.classList.toggle("faded", keepsShape && !passes(element));
      element.hidden = !keepsShape && !passes(element) && !element.matches(":target");
    }
    for (const element of all("[data-game]")) element.hidden = filter.game !== "" && element.dataset.game !== filter.game;
    for (const button of buttons) button.ariaPressed = String(filter.levels.includes(button.dataset.pick ?? ""));
    if (gameMenu) gameMenu.value = filter.game;
    const isOn = filter.game !== "" || filter.levels.length > 0;
    one("#uiFilterNotice").hidden = !isOn;
    one("#uiFiltered").textContent = isOn ? explain() : "";
  };

  const store = setting(`filters.${document.body.dataset.format}`, (stored) => {
    filter = JSON.parse(stored ?? "null") ?? { game: "", levels: [] };
    if (!games.some(({ value }) => value === filter.game)) filter.game = "";
    apply();
  });
  /** @param {Partial<Filter>} changes */
  const change = (changes) => store(JSON.stringify({ ...filter, ...changes }));

  for (const button of buttons) {
    const level = button.dataset.pick ?? "";
    button.removeAttribute("disabled");
    button.onclick = () => {
      const others = filter.levels.filter((other) => other !== level);
      change({ levels: filter.levels.includes(level) ? others : [...others, level] });
    };
  }
  gameMenu?.addEventListener("change", () => change({ game: gameMenu.value }));
  one("#uiClear").onclick = () => change({ game: "", levels: [] });

  const showTarget = () => {
    apply();
    document.querySelector(":target")?.scrollIntoView();
  };
  addEventListener("hashchange", showTarget);
  // The browser cannot scroll to a row that was hidden before it became the target.
  if (rated.some(({ id, hidden }) => hidden && location.hash === `#${encodeURI(id)}`)) addEventListener("load", showTarget);
}
