// Reloads the page when the server has another edition, and then puts the reader back where they were.
{
  /** @typedef {{ x: number, y: number, open: Record<string, boolean> }} View */

  // A stand-in is the list of errors, or the "not found" page. It leaves the real page's view stored.
  const { poll = "", edition, standIn } = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;
  const key = `layoutc.view.${location.pathname}`;

  /**
   * Each disclosure of the page, under a name that an edit elsewhere on the page does not change.
   * @returns {[string, HTMLDetailsElement][]}
   */
  const disclosures = () => {
    /** @type {Record<string, number>} */
    const seen = {};
    return [...document.querySelectorAll("details")].map((details) => {
      const owner = `#${details.closest("[id]")?.id}`;
      seen[owner] = (seen[owner] ?? 0) + 1;
      return [`${owner}/${seen[owner]}`, details];
    });
  };

  const save = () => {
    const open = Object.fromEntries(disclosures().map(([name, details]) => [name, details.open]));
    sessionStorage.setItem(key, JSON.stringify({ x: scrollX, y: scrollY, open }));
  };

  const restore = async () => {
    /** @type {View | null} */
    const view = JSON.parse(sessionStorage.getItem(key) ?? "null");
    if (!view) return;
    for (const [name, details] of disclosures()) details.open = view.open[name] ?? details.open;
    await document.fonts.ready;
    scrollTo(view.x, view.y);
    sessionStorage.removeItem(key);
  };

  /** @param {() => void | Promise<void>} step */
  const onRealPage = async (step) => {
    try {
      if (standIn !== "true") await step();
    } catch {
      // A browser may deny storage. The page must reload all the same.
    }
  };

  // The page polls, because a browser has few connections to one host, and one held open by each tab would use them up.
  addEventListener("load", async () => {
    await onRealPage(restore);
    for (;;) {
      const current = await fetch(poll).then((response) => response.text()).catch(() => null);
      if (current && current !== edition) break;
      await new Promise((wake) => setTimeout(wake, current ? 50 : 2000));
    }
    await onRealPage(save);
    location.reload();
  });
}
