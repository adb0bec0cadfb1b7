// Search. The index is a script, since a page opened from a folder may not fetch.
/* global all, one */
{
  /** @typedef {{ kind: string, title: string, text: string, href: string, group: string, number?: string }} Stored */
  /** @typedef {Stored & { name: string, words: string, numbers: Set<string | undefined> }} Entry */

  const MAX_RESULTS = 40;
  const { root, format } = document.body.dataset;
  const dialog = /** @type {HTMLDialogElement} */ (one("#uiSearch"));
  const input = /** @type {HTMLInputElement} */ (one("#uiSearch input"));
  const results = one("#uiResults");
  const status = one("#uiFound");
  /** @type {Entry[] | undefined} */
  let entries;
  let isLoading = false;
  /** @type {HTMLElement | undefined} */
  let selected;

  /**
   * Drops what should not tell two spellings apart: case, separators, and the commas in a long number.
   * @param {string} text
   */
  const normalize = (text) => text.normalize("NFKC").toLowerCase().replace(/[_.\s-]+/g, " ").replace(/(?<=\d),(?=\d{3}\b)/g, "");

  /**
   * The value of a decimal or hexadecimal number, in decimal. Any other word has none.
   * @param {string} word
   */
  const numberOf = (word) => (/^(0x[\da-f]+|\d+)$/.test(word) ? String(BigInt(word)) : undefined);

  /**
   * @param {Stored} stored
   * @returns {Entry}
   */
  const prepare = (stored) => {
    const words = normalize(`${stored.group} ${stored.text}`);
    return { ...stored, name: ` ${normalize(stored.title)} `, words, numbers: new Set(words.split(/\W/).map(numberOf)) };
  };

  const loadIndex = () => {
    isLoading = true;
    status.textContent = "Loading the index…";
    const script = Object.assign(document.createElement("script"), { src: `${root}assets/search-index.js` });
    // A script that was cut short also loads, but sets nothing.
    script.onload = script.onerror = () => {
      script.remove();
      isLoading = false;
      entries = /** @type {{ searchIndex?: Stored[] }} */ (globalThis).searchIndex?.map(prepare);
      if (entries) show();
      else status.textContent = "The search index could not be loaded. Type again to retry.";
    };
    document.head.append(script);
  };

  /**
   * How well one word of the query fits an entry. A number matches its value in any base, and no longer number.
   * @param {Entry} entry
   * @param {string} word
   */
  const scoreWord = (entry, word) => {
    const number = numberOf(word);
    if (number !== undefined && entry.number === number) return 14;
    if (entry.name.startsWith(` ${word} `)) return 13;
    if (entry.name.includes(` ${word} `)) return 12;
    if (entry.name.includes(` ${word}`)) return 9;
    if (entry.name.includes(word)) return 5;
    return Number(number === undefined ? entry.words.includes(word) : entry.numbers.has(number));
  };

  /**
   * Zero unless every word fits.
   * @param {Entry} entry
   * @param {string} query
   */
  const score = (entry, query) => {
    const words = query.split(" ").map((word) => scoreWord(entry, word));
    if (words.includes(0)) return 0;
    const whole = entry.name === ` ${query} ` ? 30 : entry.name.endsWith(` ${query} `) ? 10 : 0;
    const place = (entry.group === format ? 8 : 0) + (["page", "format", "record"].includes(entry.kind) ? 4 : 0);
    return words.reduce((sum, word) => sum + word, whole + place + 1 / entry.name.length);
  };

  /**
   * @param {string} tag
   * @param {string} textContent
   */
  const textElement = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

  /**
   * @param {Entry} entry
   * @param {number} index
   * @param {string} word The excerpt starts near this word.
   */
  const resultRow = (entry, index, word) => {
    const link = Object.assign(document.createElement("a"), { href: root + entry.href, id: `uiResult${index}`, role: "option", tabIndex: -1 });
    const at = entry.text.toLowerCase().indexOf(word);
    const from = at < 60 ? 0 : entry.text.lastIndexOf(" ", at - 30) + 1;
    const excerpt = (from ? "…" : "") + entry.text.slice(from, from + 160);
    link.append(textElement("b", entry.title), textElement("small", `${entry.group} · ${entry.kind}`), textElement("span", excerpt));
    return link;
  };

  /** @param {number} index */
  const select = (index) => {
    const rows = all("a", results);
    selected = rows.at(index % rows.length);
    for (const row of rows) row.ariaSelected = String(row === selected);
    input.setAttribute("aria-activedescendant", selected?.id ?? "");
    selected?.scrollIntoView({ block: "nearest" });
  };

  const show = () => {
    if (!entries) return isLoading || loadIndex();
    const query = normalize(input.value).trim();
    const scored = query ? entries.map((entry) => ({ entry, score: score(entry, query) })) : [];
    const hits = scored.filter((hit) => hit.score).sort((a, b) => b.score - a.score);
    results.replaceChildren(...hits.slice(0, MAX_RESULTS).map(({ entry }, index) => resultRow(entry, index, query.split(" ")[0])));
    results.hidden = !hits.length;
    input.ariaExpanded = String(hits.length > 0);
    status.textContent = !query ? "Type a name, an offset such as 0x4C, or any words."
      : hits.length > MAX_RESULTS ? `The first ${MAX_RESULTS} of ${hits.length} results`
      : `${hits.length || "No"} result${hits.length === 1 ? "" : "s"}`;
    select(0);
  };

  const open = () => {
    dialog.showModal();
    input.select();
    show();
  };

  one("#uiOpenSearch").onclick = open;
  input.oninput = show;
  input.onkeydown = (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) select(all("a", results).findIndex((row) => row === selected) + step);
    else if (event.key === "Enter") selected?.click();
    else return;
    event.preventDefault();
  };
  dialog.onclick = ({ target }) => {
    if (target === dialog || (target instanceof Element && target.closest("a"))) dialog.close();
  };
  addEventListener("keydown", (event) => {
    const wanted = event.key === "/" || (event.key === "k" && (event.ctrlKey || event.metaKey));
    if (!wanted || dialog.open) return;
    event.preventDefault();
    open();
  });
}
