// Runs before the first paint, so that a page never flashes in the other theme.
const remembered = (storage) => ({
  // A browser may deny storage. A choice then lasts for one page.
  get(key) { try { return window[storage].getItem(`layoutc.${key}`); } catch { return null; } },
  set(key, value) { try { window[storage].setItem(`layoutc.${key}`, value); } catch {} },
});

{
  const root = document.documentElement;
  const storage = remembered("localStorage");
  root.classList.add("scripted");
  root.dataset.theme = storage.get("theme") ?? "";
  addEventListener("click", ({ target }) => {
    if (!target.closest("#uiTheme")) return;
    const now = root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = now === "dark" ? "light" : "dark";
    storage.set("theme", root.dataset.theme);
  });
}
