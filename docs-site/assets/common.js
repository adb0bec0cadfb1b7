// What the other scripts share. They are not modules, since a page opened from a folder may not import.
/* exported all, one, setting */

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * An element that the page is known to have.
 * @param {string} selector
 */
const one = (selector) => all(selector)[0];

/**
 * A choice that outlasts the page. `show` is called with its value now, and whenever that may have changed: another
 * page can change it while this one waits in the back/forward cache or in another tab.
 * Session storage would not do: in Firefox, a page in that cache never sees what later pages store there.
 * @param {string} name
 * @param {(value: string | null) => void} show
 * @returns {(value: string) => void} The function that changes the choice.
 */
const setting = (name, show) => {
  const key = `layoutc.${name}`;
  /** @type {string | null} */
  let value = null;
  const load = () => {
    try {
      value = localStorage.getItem(key);
    } catch {
      // A browser may deny storage. A choice then lasts for one page.
    }
    show(value);
  };
  load();
  addEventListener("pageshow", load);
  addEventListener("storage", (event) => event.key === key && load());
  return (chosen) => {
    value = chosen;
    show(value);
    try {
      localStorage.setItem(key, value);
    } catch {
      // The same holds when storage is full.
    }
  };
};
