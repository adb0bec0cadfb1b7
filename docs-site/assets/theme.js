// Runs before the first paint, so that a page never flashes in the other theme.
/* global setting */
{
  const root = document.documentElement;
  const setTheme = setting("theme", (theme) => (root.dataset.theme = theme ?? ""));
  root.classList.add("scripted");
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("#uiTheme"))) return;
    const now = root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    setTheme(now === "dark" ? "light" : "dark");
  });
}
